// Command provider writes a provider as another module would, with nothing from
// internal, and adds it to the hotels capability. It runs on made-up answers.
//
//	go run ./examples/provider
package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/hotels"
	"github.com/bowmark/bowmark/reach/fixture"
)

func main() {
	if err := run(context.Background(), os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, w io.Writer) error {
	cfg := fixture.SampleConfig()
	cfg.Reach.Transport = withInns{cfg.Reach.Transport}
	client, err := bowmark.New(cfg)
	if err != nil {
		return err
	}
	defer client.Close()

	res, err := hotels.Search(client.Bind(ctx), hotels.Request{
		Location: "Lisbon", CheckIn: "2027-03-10", CheckOut: "2027-03-14",
		Sites:   []string{"trivago", "booking"},
		Sources: []hotels.Source{{Name: "inns", Ask: searchInns.Call}},
	})
	if err != nil {
		return err
	}
	for _, h := range res.Hotels {
		fmt.Fprintln(w, h.Price, h.Currency, h.Name, h.Sites)
	}
	for _, warning := range res.Warnings {
		fmt.Fprintln(w, "warning:", warning)
	}
	return nil
}

const (
	innsHost   = "inns.example"
	innsAnswer = `{"inns":[{"id":"az","name":"Azulejo","total":430,"currency":"USD"},
		{"id":"tj","name":"Tejo Inn","total":315.5,"currency":"USD"}]}`
)

// withInns plays the made-up site, and leaves other hosts to the next transport.
type withInns struct{ next http.RoundTripper }

func (t withInns) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.URL.Host != innsHost {
		return t.next.RoundTrip(r)
	}
	return &http.Response{
		StatusCode: http.StatusOK, Request: r, Header: http.Header{"Content-Type": {"application/json"}},
		ContentLength: int64(len(innsAnswer)), Body: io.NopCloser(strings.NewReader(innsAnswer)),
	}, nil
}
