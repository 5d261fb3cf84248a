package main

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/server"
	"github.com/bowmark/bowmark/internal/server/durable"
	"github.com/bowmark/bowmark/internal/server/runs"
	"github.com/bowmark/bowmark/internal/server/store"
)

// namedStore returns the store that the user has chosen, or "".
func (a *app) namedStore() string {
	if a.offline() { // made-up answers stay out of a store that is set for good
		return a.storeAt
	}
	return cmp.Or(a.storeAt, os.Getenv("BOWMARK_STORE"))
}

// offline reports that answers come from samples or a recording, not from sites.
func (a *app) offline() bool { return a.samples || a.replay != "" }

// store returns the command's database, which is opened once and closed at exit.
func (a *app) store() (*store.DB, error) {
	if a.db != nil {
		return a.db, nil
	}
	location := a.namedStore()
	if location == "" {
		dir, err := home()
		if err != nil {
			return nil, err
		}
		location = filepath.Join(dir, "bowmark.db")
		if a.offline() {
			location = filepath.Join(dir, "rehearsal.db")
		}
	}
	db, err := store.Open(context.Background(), location)
	if err != nil {
		return nil, err
	}
	a.db = db
	a.onExit(db.Close)
	return db, nil
}

// queue names the processes that may take up one another's runs.
func (a *app) queue(command string) string {
	if command == "serve" && !a.offline() {
		return command
	}
	// Nobody sets these up as a group, so they must agree in where requests may go.
	flags := sha256.Sum256(fmt.Append(nil, a.samples, a.replay, a.hosted, a.cfg.Reach.AllowPrivate, a.cfg.Reach.Proxy))
	return fmt.Sprintf("%s-%x", command, flags[:6])
}

// addRuns gives a server durable runs, until ctx ends. Where the default store
// cannot be opened, as in a read-only home, it serves everything else.
func (a *app) addRuns(ctx context.Context, srv *server.Server, cfg runs.Config) (err error) {
	cfg.Model, err = model()
	if err != nil {
		return err
	}
	cfg.DB, err = a.store()
	if err != nil && a.namedStore() == "" {
		a.note("warning: durable runs are off: %v", err)
		durable.Mount(srv, nil, err)
		return nil
	} else if err != nil {
		return err
	}
	cfg.Client, cfg.Library, cfg.Catalog = srv.Client(), srv.Library, srv.Catalog
	cfg.Attend, cfg.HandOver, cfg.Writes, cfg.SyncRecipes = srv.Attend, srv.HandOver, a.recipeWrites, a.syncRecipes
	service, err := runs.Start(ctx, cfg)
	if err != nil {
		return err
	}
	a.onExit(service.Close)
	context.AfterFunc(ctx, func() { _ = service.Close() }) // the call at exit reports the error
	durable.Mount(srv, service, nil)
	return nil
}

// recipeWrites lists the writes of a learned function, as its recipe has them.
func (a *app) recipeWrites(path string) (writes []runs.Effect) {
	for _, site := range a.index.Sites() {
		if site.Function().Info().Path != path {
			continue
		}
		r, err := recipe.Parse(site.YAML())
		if err != nil {
			return nil
		}
		for _, step := range r.Steps {
			if step.Write {
				writes = append(writes, runs.Effect{Function: path, Method: step.Method, URL: step.Origin + step.Path})
			}
		}
	}
	return writes
}
