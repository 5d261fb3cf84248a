package main

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/learned"
)

const (
	// registryWait bounds how long a command waits for registries.
	registryWait = 20 * time.Second
	// registryEvery is how often a server reads them again.
	registryEvery = time.Minute
)

// registries returns those that --registry names, and then those of BOWMARK_REGISTRIES.
func (a *app) registries() (all []learned.Registry) {
	var cache string
	if dir, err := home(); err == nil {
		cache = filepath.Join(dir, "registries")
	}
	for _, location := range slices.Concat(a.registryFlags, strings.Split(os.Getenv("BOWMARK_REGISTRIES"), ",")) {
		if registry := (learned.Registry{Location: strings.TrimSpace(location), Cache: cache}); registry.Location != "" &&
			!slices.Contains(all, registry) {
			all = append(all, registry)
		}
	}
	return all
}

// consultRegistries adds the registries' sites to the library, and goes on doing so until exit.
func (a *app) consultRegistries() error {
	registries := a.registries()
	if a.offline() { // which promise no network
		registries = slices.DeleteFunc(registries, learned.Registry.Remote)
	}
	if len(registries) == 0 {
		return nil
	}
	if a.recordsPrivately() {
		a.note("warning: registries are left out, since their recipes cannot be kept from private addresses under --record with --allow-private")
		return nil
	}
	// The user named these addresses, so they may be private. Their recipes never run on this client.
	cfg := bowmark.Config{Reach: a.cfg.Reach}
	cfg.Reach.AllowPrivate, cfg.Reach.NoBrowser = true, true
	client, err := bowmark.New(cfg)
	if err != nil {
		return usageError{err}
	}
	ctx, stop := context.WithCancel(client.Bind(context.Background()))
	var told string
	consult := func() {
		limited, cancel := context.WithTimeout(ctx, registryWait)
		defer cancel()
		if err := a.index.Consult(limited, registries); err != nil && ctx.Err() == nil && err.Error() != told {
			told = err.Error()
			a.note("warning: %s", told)
		}
	}
	consult()
	var again sync.WaitGroup
	again.Go(func() {
		for {
			select {
			case <-time.After(registryEvery):
				consult()
			case <-ctx.Done():
				return
			}
		}
	})
	a.onExit(func() error { stop(); again.Wait(); return client.Close() })
	return nil
}

// recordsPrivately reports that all traffic goes through a recorder with no address guard.
func (a *app) recordsPrivately() bool { return a.record != "" && a.cfg.Reach.AllowPrivate }
