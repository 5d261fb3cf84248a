// Command fares is an HTTP service that answers with the cheapest fare.
//
//	go run ./examples/fares -samples
//	curl 'localhost:8080/cheapest?from=SFO&to=JFK&depart=2027-03-10'
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"log"
	"math"
	"net/http"
	"strconv"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/flights"
	"github.com/bowmark/bowmark/reach/fixture"
)

func main() {
	addr := flag.String("addr", "localhost:8080", "where to listen")
	samples := flag.Bool("samples", false, "answer from made-up samples, not from the sites")
	flag.Parse()
	cfg := bowmark.Config{CacheTTL: 5 * time.Minute}
	if *samples {
		cfg = fixture.SampleConfig()
	}
	client, err := bowmark.New(cfg)
	if err != nil {
		log.Fatal(err)
	}
	server := &http.Server{Addr: *addr, Handler: handler(client), ReadHeaderTimeout: 10 * time.Second}
	log.Fatal(errors.Join(server.ListenAndServe(), client.Close()))
}

type answer struct {
	// Cheapest is null if the sites that answered have no flight.
	Cheapest *flights.Flight   `json:"cheapest"`
	Warnings []bowmark.Warning `json:"warnings"`
}

func handler(client *bowmark.Client) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /cheapest", func(w http.ResponseWriter, r *http.Request) {
		// Sites that are slower than this are left out, and named in the warnings.
		ctx, cancel := context.WithTimeout(client.Bind(r.Context()), 20*time.Second)
		defer cancel()
		res, err := flights.Search(ctx, flights.Request{
			From: r.FormValue("from"), To: r.FormValue("to"), Depart: bowmark.Date(r.FormValue("depart")),
		})
		if err != nil {
			fail(w, err)
			return
		}
		a := answer{Warnings: res.Warnings}
		if len(res.Flights) > 0 {
			a.Cheapest = &res.Flights[0]
		}
		w.Header().Set("Content-Type", "application/json")
		if err := json.NewEncoder(w).Encode(a); err != nil {
			log.Print(err)
		}
	})
	return mux
}

func fail(w http.ResponseWriter, err error) {
	status := http.StatusBadGateway
	if e, ok := errors.AsType[*bowmark.Error](err); ok && e.Fixable {
		status = http.StatusBadRequest
	} else if ok && e.RetryAfter > 0 {
		w.Header().Set("Retry-After", strconv.Itoa(int(math.Ceil(e.RetryAfter.Seconds()))))
	}
	http.Error(w, err.Error(), status)
}
