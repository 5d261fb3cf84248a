package main

import (
	"context"
	"net/http"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/browseragent"
	"github.com/bowmark/bowmark/internal/server"
)

const watchPath = "/watch/"

// addAgent gives the client's browser agent the model that the environment names.
func (a *app) addAgent(client *bowmark.Client) error {
	// Most commands need no model, and the agent's own error names the settings.
	m, _ := model()
	if m == nil {
		return nil
	}
	folder, _ := ownFolder() // without one, tasks are not kept
	return browseragent.Configure(client, browseragent.Config{Model: m, Folder: folder, WatchURL: a.watchURL})
}

// watchRoute serves watch links until serving ends, so that an open page does
// not hold up the shutdown.
func watchRoute(serving context.Context, client *bowmark.Client) server.Route {
	pages := browseragent.WatchHandler(client)
	return server.Route{Pattern: watchPath + "{link}", Public: true, Handler: func(w http.ResponseWriter, r *http.Request) error {
		ctx, cancel := context.WithCancel(r.Context())
		defer cancel()
		defer context.AfterFunc(serving, cancel)()
		pages.ServeHTTP(w, r.WithContext(ctx))
		return nil
	}}
}
