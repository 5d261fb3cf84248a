// Command cart finds a product at a Shopify or WooCommerce shop and puts two of
// it in a cart, which lives in a session. Nothing is bought.
//
//	go run ./examples/cart                                # on bundled samples
//	go run ./examples/cart -live shop.example.com coffee  # on a real shop
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/shops"
	"github.com/bowmark/bowmark/reach/fixture"
)

func main() {
	live := flag.Bool("live", false, "use a real shop; give HOST QUERY")
	flag.Parse()
	if err := run(context.Background(), os.Stdout, *live, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, w io.Writer, live bool, args []string) error {
	cfg, host, query := fixture.SampleConfig(), "www.deathwishcoffee.com", "coffee"
	switch {
	case live && len(args) == 2:
		cfg, host, query = bowmark.Config{}, args[0], args[1]
	case live || len(args) > 0:
		return errors.New("usage: cart [-live HOST QUERY]")
	default:
		fmt.Fprint(w, "This is a sample: a made-up product and cart, read by the real parsers.\n\n")
	}
	client, err := bowmark.New(cfg)
	if err != nil {
		return err
	}
	defer client.Close()

	session := client.NewSession()
	defer session.Close()
	return fill(session.Bind(ctx), w, host, query)
}

func fill(ctx context.Context, w io.Writer, host, query string) error {
	found, err := shops.Search(ctx, shops.SearchRequest{Shop: host, Query: query, InStockOnly: true, Limit: 1})
	if err != nil {
		return err
	}
	if len(found.Products) == 0 {
		return fmt.Errorf("%s has no %q in stock", host, query)
	}
	product, err := shops.GetProduct(ctx, shops.ProductRequest{Shop: host, Handle: found.Products[0].Handle})
	if err != nil {
		return err
	}
	i := slices.IndexFunc(product.Variants, func(v shops.Variant) bool { return v.Available })
	if i < 0 {
		return fmt.Errorf("no variant of %s can be bought", product.Title)
	}
	added, err := shops.AddToCart(ctx, shops.AddRequest{Shop: host, Items: []shops.Item{{VariantID: product.Variants[i].ID, Quantity: 2}}})
	if err != nil {
		return err // do not just try again: after outcome_unknown the items may be in
	}
	for _, warning := range added.Warnings {
		fmt.Fprintln(w, "warning:", warning)
	}

	// Any later call of the session sees the same cart.
	cart, err := shops.GetCart(ctx, shops.CartRequest{Shop: host})
	if err != nil {
		return err
	}
	for _, line := range cart.Lines {
		fmt.Fprintf(w, "%d x %s at %s\n", line.Quantity, line.ProductTitle, line.Price)
	}
	fmt.Fprintf(w, "Subtotal: %s %s\n", cart.Subtotal, cart.Currency)
	return nil
}
