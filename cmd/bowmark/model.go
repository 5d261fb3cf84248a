package main

import (
	"os"

	"github.com/bowmark/bowmark/internal/llm"
)

// model returns the model that the environment names, or nil if it names none.
func model() (*llm.Client, error) {
	cfg := llm.Config{BaseURL: os.Getenv("BOWMARK_MODEL_URL"), Model: os.Getenv("BOWMARK_MODEL"), Key: os.Getenv("BOWMARK_MODEL_KEY")}
	if cfg.BaseURL == "" && cfg.Model == "" {
		return nil, nil
	}
	client, err := llm.New(cfg)
	if err != nil {
		return nil, usagef("a model needs both BOWMARK_MODEL_URL and BOWMARK_MODEL: %w", err)
	}
	return client, nil
}
