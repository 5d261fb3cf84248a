package main

import (
	"context"
	"log/slog"
	"os"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/server/recipesync"
	"github.com/bowmark/bowmark/internal/server/store"
	"github.com/bowmark/bowmark/providers/learned"
)

// sharing reports that the command's store is one that several machines use.
func (a *app) sharing() bool { return store.IsPostgres(a.namedStore()) }

// shareClient has a client keep its pace, its cache and its logins with the others on PostgreSQL.
func (a *app) shareClient(cfg *bowmark.Config) error {
	if !a.sharing() {
		return nil
	}
	db, err := a.store()
	if err != nil {
		return err
	}
	cfg.Reach.PaceStore = db.Peers(slog.New(slog.NewTextHandler(a.stderr, nil)))
	if a.offline() {
		return nil
	}
	if cfg.CacheTTL > 0 {
		cfg.Cache = db.Cache()
	}
	key, err := a.sharedKey()
	switch {
	case err != nil:
	case key == "":
		a.note("warning: logins, sessions and waiting choices stay on this machine; to share them, give every server one " +
			"BOWMARK_VAULT_KEY (`bowmark login --new-key` makes it)")
	default:
		cfg.Secrets, err = db.Secrets(key)
	}
	return err
}

// sharedKey returns the vault's key from the environment, or "". One that this
// machine made up for itself would be of no use to the others.
func (a *app) sharedKey() (string, error) {
	key, file := os.Getenv("BOWMARK_VAULT_KEY"), os.Getenv("BOWMARK_VAULT_KEY_FILE")
	if key != "" || file == "" {
		return key, nil
	}
	text, err := a.readText(file)
	if err != nil {
		return "", usagef("BOWMARK_VAULT_KEY_FILE: %w", err)
	}
	return string(text), nil
}

// shareRecipes brings a folder and a PostgreSQL store to the same recipes, now
// and again at exit, and sets a.syncRecipes.
func (a *app) shareRecipes(folder learned.Folder) error {
	if !a.sharing() || folder == "" {
		return nil
	}
	db, err := a.store()
	if err != nil {
		return err
	}
	a.syncRecipes = func(ctx context.Context) error { return recipesync.Sync(ctx, db, folder) }
	sync := func() error {
		ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
		defer cancel()
		if err := a.syncRecipes(ctx); err != nil {
			a.note("warning: not every recipe is shared: %v", err)
		}
		return nil
	}
	a.onExit(sync)
	return sync()
}
