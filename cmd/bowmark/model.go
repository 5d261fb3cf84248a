package main

import (
	"os"

	"github.com/bowmark/bowmark/capabilities/browseragent/chat"
	"github.com/bowmark/bowmark/reach/fault"
)

// model returns the model that the environment names, or nil if it names none.
func model() (*chat.Client, error) {
	cfg := chat.Config{
		BaseURL: os.Getenv("BOWMARK_MODEL_URL"), Model: os.Getenv("BOWMARK_MODEL"),
		Key: os.Getenv("BOWMARK_MODEL_KEY"), Extra: os.Getenv("BOWMARK_MODEL_EXTRA"),
	}
	if cfg.BaseURL == "" && cfg.Model == "" {
		return nil, nil
	}
	client, err := chat.New(cfg)
	if err != nil && fault.From(err).Field == "Extra" {
		return nil, usagef("BOWMARK_MODEL_EXTRA: %w", err)
	} else if err != nil {
		return nil, usagef("a model needs both BOWMARK_MODEL_URL and BOWMARK_MODEL: %w", err)
	}
	return client, nil
}
