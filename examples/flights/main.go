// Command flights prints a table of fares.
//
//	go run ./examples/flights                            # on bundled samples
//	go run ./examples/flights -live SFO JFK 2027-03-10   # on the real sites
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/flights"
	"github.com/bowmark/bowmark/reach/fixture"
)

func main() {
	live := flag.Bool("live", false, "ask the real sites; give FROM TO DATE")
	flag.Parse()
	if err := run(context.Background(), os.Stdout, *live, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, w io.Writer, live bool, args []string) error {
	cfg, req := fixture.SampleConfig(), flights.Request{From: "SFO", To: "JFK", Depart: "2027-03-10"}
	switch {
	case live && len(args) == 3:
		cfg, req = bowmark.Config{}, flights.Request{From: args[0], To: args[1], Depart: bowmark.Date(args[2])}
	case live || len(args) > 0:
		return errors.New("usage: flights [-live FROM TO YYYY-MM-DD]")
	default:
		fmt.Fprintf(w, "This is a sample: made-up fares from %s to %s on %s, read by the real parsers.\n", req.From, req.To, req.Depart)
		fmt.Fprint(w, "For the real sites, add: -live SFO JFK YYYY-MM-DD\n\n")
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
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "PRICE\tDEPART\tARRIVE\tSTOPS\tAIRLINES\tSITES\tNOTE")
	for _, f := range res.Flights {
		price, note := "-", ""
		if f.Price != nil {
			price = f.Price.Fixed(2) + " " + f.Currency
		}
		if f.SelfTransfer {
			note += "self-transfer "
		}
		if f.NearbyAirport {
			note += "nearby airport"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%d\t%s\t%s\t%s\n", price, f.Depart, f.Arrive, f.Stops, strings.Join(f.Airlines, ", "),
			strings.Join(f.Sites, ", "), note)
	}
	fmt.Fprintf(table, "\n%d warnings\n", len(res.Warnings))
	for _, warning := range res.Warnings {
		fmt.Fprintln(table, "warning:", warning)
	}
	return table.Flush()
}
