// Command pricewatch checks a route, prints the fares that fell since its last
// run, and keeps the prices in a file. Run it daily, with one file for each route.
//
//	go run ./examples/pricewatch                            # on bundled samples
//	go run ./examples/pricewatch -live SFO JFK 2027-03-10   # on the real sites
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/flights"
	"github.com/bowmark/bowmark/reach/fixture"
)

func main() {
	live := flag.Bool("live", false, "ask the real sites; give FROM TO DATE")
	file := flag.String("file", "prices.json", "where the last prices are kept")
	flag.Parse()
	if err := run(context.Background(), os.Stdout, *file, *live, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, w io.Writer, file string, live bool, args []string) error {
	cfg, req := fixture.SampleConfig(), flights.Request{From: "SFO", To: "JFK", Depart: "2027-03-10"}
	switch {
	case live && len(args) == 3:
		cfg, req = bowmark.Config{}, flights.Request{From: args[0], To: args[1], Depart: bowmark.Date(args[2])}
	case live || len(args) > 0:
		return errors.New("usage: pricewatch [-file FILE] [-live FROM TO YYYY-MM-DD]")
	default:
		fmt.Fprintf(w, "This is a sample, whose fares never change: raise one in %s and run it again.\n", file)
	}
	last, err := load(file)
	if err != nil {
		return err
	}
	client, err := bowmark.New(cfg)
	if err != nil {
		return err
	}
	defer client.Close()
	res, err := flights.Search(client.Bind(ctx), req)
	if err != nil {
		return err
	}

	// A flight that no site lists today keeps its last price.
	seen, fell := map[string]bool{}, 0
	for _, f := range res.Flights {
		if f.Price == nil || f.Currency != "USD" || seen[f.Key] {
			continue
		}
		if was, known := last[f.Key]; known && f.Price.Compare(was) < 0 {
			fell++
			fmt.Fprintf(w, "%s at %s fell by %s to %s USD on %s: %s\n",
				strings.Join(f.Airlines, ", "), f.Depart, was.Sub(*f.Price).Fixed(2), f.Price.Fixed(2), f.SiteName, f.URL)
		}
		seen[f.Key], last[f.Key] = true, *f.Price
	}
	fmt.Fprintf(w, "%d fares checked, %d fell\n", len(seen), fell)
	for _, warning := range res.Warnings {
		fmt.Fprintln(w, "warning:", warning)
	}
	return save(file, last)
}

// load returns the last price of each flight, by its key.
func load(file string) (map[string]bowmark.Amount, error) {
	var prices map[string]bowmark.Amount
	data, err := os.ReadFile(file)
	if err == nil {
		err = json.Unmarshal(data, &prices)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("reading %s: %w", file, err)
	}
	if prices == nil {
		prices = map[string]bowmark.Amount{}
	}
	return prices, nil
}

// save replaces the file whole, so that an interrupted run loses nothing.
func save(file string, prices map[string]bowmark.Amount) error {
	data, err := json.MarshalIndent(prices, "", "  ")
	if err == nil {
		err = os.WriteFile(file+".new", data, 0o600)
	}
	if err != nil {
		return err
	}
	return os.Rename(file+".new", file)
}
