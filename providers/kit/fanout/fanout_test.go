package fanout_test

import (
	"context"
	"encoding/json"
	"go/build"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit/fanout"
	"github.com/bowmark/bowmark/providers/providertest"
	"github.com/bowmark/bowmark/reach/fault"
)

type site = fanout.Site[query, books]

func answering(name string, err error) site {
	return site{Name: name, Ask: func(context.Context, query) (*books, error) { return &books{}, err }}
}

func TestTheseTestsImportNothingInternal(t *testing.T) {
	pkg, err := build.ImportDir(".", 0)
	require.NoError(t, err)
	assert.NotContains(t, strings.Join(pkg.XTestImports, " "), "/internal/")
}

func TestAUsersProviderConforms(t *testing.T) {
	providertest.Run(t, providertest.Site{
		Call: func(ctx context.Context) error {
			_, err := shops[0].Ask(ctx, query{Title: "Emma"})
			return err
		},
		Rows:      providertest.Answer(http.StatusOK, "text/html", `<html><ul id="results"><li id="1">$1<li id="2">$2</ul></html>`),
		NoResults: providertest.Answer(http.StatusOK, "text/html", `<html><p id="no-results"></html>`),
	})
}

func TestAUsersCapabilityIsInALibrary(t *testing.T) {
	lib, err := bowmark.NewLibrary([]bowmark.Function{searchBooks})
	require.NoError(t, err)
	raw, err := lib.Call(providertest.Bind(t, madeUpShops{}, nil), "books.search", json.RawMessage(`"Emma"`))
	require.NoError(t, err)
	assert.Contains(t, string(raw), `{"isbn":"111","price":9.99,"shop":"corner"}`)
	assert.Contains(t, string(raw), "dropped (site_changed)")

	_, err = searchBooks.Call(providertest.Bind(t, providertest.Answer(http.StatusBadGateway, "text/plain", ""), nil), query{})
	assert.Equal(t, bowmark.CodeAllFailed, bowmark.CodeOf(err))
}

func TestAFaultyAskCostsOnlyItsOwnRows(t *testing.T) {
	out, err := fanout.All(t.Context(), []site{
		{Name: "panics", Ask: func(context.Context, query) (*books, error) { panic("bug") }},
		{Name: "nothing", Ask: func(context.Context, query) (*books, error) { return nil, nil }},
		{Name: "unset"},
		answering("good", nil),
	}, query{}, 0)
	require.NoError(t, err)
	assert.Len(t, out.Answers, 1)
	require.Len(t, out.Warnings, 3)
	for _, w := range out.Warnings {
		assert.Equal(t, bowmark.CodeInternal, w.Code, w.Site)
	}
}

func TestBackups(t *testing.T) {
	main := answering("main", fault.New(fault.Unreachable, "down"))
	main.Backups = []site{answering("spare", nil)}
	out, err := fanout.First(t.Context(), []site{main}, query{}, 0)
	require.NoError(t, err)
	assert.Equal(t, []string{"spare", "main"}, []string{out.Answers[0].Site, out.Warnings[0].Site})

	named, err := fanout.Choose("search", []site{main}, []string{"main"}, nil)
	require.NoError(t, err)
	main.BackUpIf = func(err error) bool { return bowmark.CodeOf(err) == bowmark.CodeTimeout }
	for _, sites := range [][]site{named, {main}} {
		_, err = fanout.All(t.Context(), sites, query{}, 0)
		assert.Equal(t, bowmark.CodeAllFailed, bowmark.CodeOf(err))
	}
}

func TestNoSitesIsAnError(t *testing.T) {
	_, err := fanout.All(t.Context(), []site{}, query{}, 0)
	assert.ErrorContains(t, err, "no site is chosen")
}
