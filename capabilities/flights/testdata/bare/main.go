// Command bare searches the samples, with Kayak behind a challenge, and prints
// the result as JSON.
package main

import (
	"context"
	"encoding/json"
	"log"
	"net/http"
	"os"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/flights"
	"github.com/bowmark/bowmark/internal/recording/samples"
	"github.com/bowmark/bowmark/reach"
)

type sites struct{}

func (sites) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.URL.Host == "www.kayak.com" {
		return &http.Response{StatusCode: http.StatusForbidden, Header: http.Header{"Cf-Mitigated": {"challenge"}}, Body: http.NoBody}, nil
	}
	return samples.Transport{}.RoundTrip(r)
}

func main() {
	c, err := bowmark.New(bowmark.Config{Now: samples.Now, Reach: reach.Config{Transport: sites{}, NoWait: true}})
	if err != nil {
		log.Fatal(err)
	}
	res, err := flights.Search(c.Bind(context.Background()), flights.Request{From: "SFO", To: "JFK", Depart: "2027-03-10"})
	if err == nil {
		err = json.NewEncoder(os.Stdout).Encode(res)
	}
	if err != nil {
		log.Fatal(err)
	}
}
