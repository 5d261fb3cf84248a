// Package retailertest holds what the tests of the stores' providers share.
package retailertest

import (
	"context"
	"io"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/internal/recording/samples"
	"github.com/bowmark/bowmark/providers/providertest"
	"github.com/bowmark/bowmark/providers/rows/goods"
)

// Provider is a store's provider.
type Provider interface {
	Search(context.Context, goods.Query) (*goods.Result, error)
	GetProduct(context.Context, goods.ProductRequest) (*goods.ProductResult, error)
}

// Store is a provider with a query and a product's URL that the samples answer.
type Store struct {
	Provider   Provider
	Query, URL string
}

// Page returns a site that answers every request with one page.
func Page[T string | []byte](body T) http.RoundTripper {
	return providertest.Answer(http.StatusOK, "text/html; charset=utf-8", string(body))
}

// Corpus returns a site that answers every request with one real page.
func Corpus(tb testing.TB, name string) http.RoundTripper { return Page(testkit.Corpus(tb, name)) }

// Conform runs the conformance suite on both functions.
func (s Store) Conform(t *testing.T, noResults http.RoundTripper) {
	t.Run("search", func(t *testing.T) {
		providertest.Run(t, providertest.Site{Rows: samples.Transport{}, NoResults: noResults, Call: func(ctx context.Context) error {
			_, err := s.Provider.Search(ctx, goods.Query{Query: s.Query})
			return err
		}})
	})
	t.Run("getProduct", func(t *testing.T) {
		providertest.Run(t, providertest.Site{
			Rows: samples.Transport{}, NoResults: providertest.Answer(http.StatusNotFound, "text/html", "Not found"),
			NoResultsCode: bowmark.CodeNotFound,
			Call: func(ctx context.Context) error {
				_, err := s.Provider.GetProduct(ctx, goods.ProductRequest{URL: s.URL})
				return err
			},
		})
	})
}

// TrySearch searches site.
func (s Store) TrySearch(tb testing.TB, site http.RoundTripper) (*goods.Result, error) {
	return s.Provider.Search(providertest.Bind(tb, site, nil), goods.Query{Query: s.Query})
}

// Search searches site, which must answer without a warning.
func (s Store) Search(tb testing.TB, site http.RoundTripper) *goods.Result {
	tb.Helper()
	res, err := s.TrySearch(tb, site)
	require.NoError(tb, err)
	require.Empty(tb, res.Warnings)
	return res
}

// TryProduct reads the product from site.
func (s Store) TryProduct(tb testing.TB, site http.RoundTripper) (*goods.ProductResult, error) {
	return s.Provider.GetProduct(providertest.Bind(tb, site, nil), goods.ProductRequest{URL: s.URL})
}

// Product reads the product from site, which must answer without a warning.
func (s Store) Product(tb testing.TB, site http.RoundTripper) goods.Product {
	tb.Helper()
	res, err := s.TryProduct(tb, site)
	require.NoError(tb, err)
	require.Empty(tb, res.Warnings)
	return res.Product
}

// SecondPage returns the last request that a search for page 2 makes of the samples.
func (s Store) SecondPage(tb testing.TB) (last *http.Request) {
	site := testkit.RoundTripFunc(func(r *http.Request) (*http.Response, error) {
		last = r
		return samples.Transport{}.RoundTrip(r)
	})
	_, _ = s.Provider.Search(providertest.Bind(tb, site, nil), goods.Query{Query: s.Query, Page: 2}) // only the request matters
	return last
}

// Redirect returns a site that sends every request on to an ordinary page at path.
func Redirect(path string) http.RoundTripper {
	return testkit.Transport(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != path {
			http.Redirect(w, r, path, http.StatusFound)
		}
		_, _ = io.WriteString(w, "<html><p>One moment.</p></html>")
	}))
}

// Count returns how many listings fit.
func Count(res *goods.Result, fits func(goods.Listing) bool) (n int) {
	for _, l := range res.Listings {
		if fits(l) {
			n++
		}
	}
	return n
}

// Fuzz feeds both parsers changed samples. Neither may panic, which a function
// reports as an internal error, nor return a row without a title.
func (s Store) Fuzz(f *testing.F) {
	seeds := testkit.RoundTripFunc(func(r *http.Request) (*http.Response, error) {
		res, err := samples.Transport{}.RoundTrip(r)
		require.NoError(f, err)
		defer res.Body.Close()
		body, err := io.ReadAll(res.Body)
		require.NoError(f, err)
		f.Add(body)
		return Page(body).RoundTrip(r)
	})
	s.Search(f, seeds)
	s.Product(f, seeds)
	f.Fuzz(func(t *testing.T, page []byte) {
		res, err := s.TrySearch(t, Page(page))
		require.NotEqual(t, bowmark.CodeInternal, bowmark.CodeOf(err), err)
		if err == nil {
			require.Zero(t, Count(res, func(l goods.Listing) bool { return l.Title == "" }))
		}
		_, err = s.TryProduct(t, Page(page))
		require.NotEqual(t, bowmark.CodeInternal, bowmark.CodeOf(err), err)
	})
}
