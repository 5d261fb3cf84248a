// Command pcbuild prices a list of computer parts, each at its cheapest store.
//
//	go run ./examples/pcbuild                              # on bundled samples
//	go run ./examples/pcbuild -live "RTX 5070" "2TB NVMe"  # on the real stores
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"text/tabwriter"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/pcparts"
	"github.com/bowmark/bowmark/reach/fixture"
)

func main() {
	live := flag.Bool("live", false, "ask the real stores; give the parts")
	flag.Parse()
	if err := run(context.Background(), os.Stdout, *live, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, w io.Writer, live bool, parts []string) error {
	var cfg bowmark.Config
	if live != (len(parts) > 0) {
		return errors.New("usage: pcbuild [-live PART...]")
	}
	if !live {
		cfg, parts = fixture.SampleConfig(), []string{"RTX 4070", "Ryzen 7 7800X3D", "32GB DDR5"}
		fmt.Fprint(w, "This is a sample: made-up prices, read by the real parsers.\n\n")
	}
	client, err := bowmark.New(cfg)
	if err != nil {
		return err
	}
	defer client.Close()
	return price(client.Bind(ctx), w, parts)
}

func price(ctx context.Context, w io.Writer, parts []string) error {
	var total bowmark.Amount
	var notes []string
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "PART\tUSD\tSTORE\tOFFER")
	for _, part := range parts {
		res, err := pcparts.Search(ctx, pcparts.Request{Query: part})
		if err != nil {
			return fmt.Errorf("%s: %w", part, err)
		}
		for _, warning := range res.Warnings {
			notes = append(notes, part+": "+warning.String())
		}
		// The first offer is the best, but it may be only the best of poor matches.
		if len(res.Offers) == 0 || res.Offers[0].Match != pcparts.Exact || !res.Offers[0].InStock {
			notes = append(notes, part+": not in stock anywhere, so it is not in the total")
			continue
		}
		best := res.Offers[0]
		total = total.Add(*best.Price)
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", part, best.Price.Fixed(2), best.Store, best.Title)
	}
	fmt.Fprintf(table, "Total\t%s\t\twithout shipping and tax\n", total.Fixed(2))
	for _, note := range notes {
		fmt.Fprintln(table, "warning:", note)
	}
	return table.Flush()
}
