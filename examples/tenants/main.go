// Command tenants is a travel backend for two companies. Each has its own key, client and durable runs. Both get a
// function of the backend's own, and one of them a private source of hotels.
//
//	go run ./examples/tenants -samples
//	curl -H 'Authorization: Bearer acme-key' localhost:8080/v1/functions/stays.quote \
//		-d '{"city": "Lisbon", "checkIn": "2027-03-10", "checkOut": "2027-03-14"}'
package main

import (
	"context"
	"crypto/subtle"
	"errors"
	"flag"
	"log"
	"net/http"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/hotels"
	"github.com/bowmark/bowmark/cmd/server"
	"github.com/bowmark/bowmark/cmd/server/durable"
	"github.com/bowmark/bowmark/reach/fixture"
)

// keys stands for the backend's table of accounts.
var keys = map[string]string{"acme": "acme-key", "globex": "globex-key"}

func main() {
	server.Init()
	addr := flag.String("addr", "localhost:8080", "where to listen")
	location := flag.String("store", "tenants.db", "a SQLite file, or a postgres:// URL")
	samples := flag.Bool("samples", false, "answer from made-up samples, not from the sites")
	flag.Parse()
	if err := serve(context.Background(), *addr, *location, *samples); err != nil {
		log.Fatal(err)
	}
}

func serve(ctx context.Context, addr, location string, samples bool) error {
	store, err := durable.Open(ctx, location)
	if err != nil {
		return err
	}
	defer store.Close()
	// Replicas on one PostgreSQL share answers and keep one pace.
	cfg := bowmark.Config{Cache: store.Cache(), CacheTTL: 5 * time.Minute}
	cfg.Reach.PaceStore = store.Pace(nil)
	if samples {
		cfg = fixture.SampleConfig()
	}
	root, err := bowmark.New(cfg)
	if err != nil {
		return err
	}
	defer root.Close()
	handler, stop, err := newService(ctx, root, store)
	if err != nil {
		return err
	}
	web := &http.Server{Addr: addr, Handler: handler, ReadHeaderTimeout: 10 * time.Second}
	return errors.Join(web.ListenAndServe(), stop())
}

func newService(ctx context.Context, root *bowmark.Client, store *durable.Store) (_ http.Handler, stop func() error, err error) {
	clients := tenants{}
	for id := range keys {
		if clients[id], err = root.Derive(bowmark.Tenant{ID: id, PublicOnly: true}); err != nil {
			return nil, nil, err
		}
	}
	if err := bowmark.AddSource(clients["acme"], hotels.Functions(), hotels.Source{Name: "guesthouse", Ask: askGuestHouse}); err != nil {
		return nil, nil, err
	}
	lib, err := bowmark.NewLibrary(hotels.Functions(), []bowmark.Function{quoteStay})
	if err != nil {
		return nil, nil, err
	}
	srv, err := server.New(server.Config{Client: root, Library: lib, Tenants: &server.Tenants{Authenticate: clients.authenticate}})
	if err != nil {
		return nil, nil, err
	}
	runs, err := durable.New(ctx, srv, durable.Config{Store: store, Tenant: clients.find})
	if err != nil {
		return nil, nil, errors.Join(err, srv.Close())
	}
	stop = func() error { return errors.Join(runs.Close(), srv.Close()) }
	if err := srv.OfferTools("stays.quote", "start_run", "get_run"); err != nil {
		return nil, nil, errors.Join(err, stop())
	}
	return srv, stop, nil
}

// tenants holds the clients by ID.
type tenants map[string]*bowmark.Client

func (t tenants) find(_ context.Context, id string) (*bowmark.Client, error) {
	if t[id] == nil {
		return nil, errors.New("no such tenant")
	}
	return t[id], nil
}

func (t tenants) authenticate(r *http.Request) (*bowmark.Client, error) {
	for id, key := range keys {
		if subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+key)) == 1 {
			return t[id], nil
		}
	}
	return nil, errors.New("unknown key")
}
