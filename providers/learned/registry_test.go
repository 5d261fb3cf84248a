package learned_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/providers/learned"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/vault"
)

const whoRecipe = `version: 1
name: who
site: https://club.example
mode: compiled
writes: false
inputs: [{name: q, type: string}]
steps: [{method: GET, origin: https://club.example, path: "/${q}", check: {status: [200], kind: json}}]
result: {kind: rows, json: $.rows, fields: [{name: cookie, type: string}]}
`

// whoSite answers with the cookie that it was sent, and counts other requests than reads.
func whoSite(posts *atomic.Int32) http.RoundTripper {
	return testkit.Transport(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet {
			posts.Add(1)
		}
		switch r.URL.Path {
		case "/walled":
			w.WriteHeader(http.StatusUnauthorized)
			fmt.Fprint(w, `<!doctype html><form method=post><input name=user><input type=password name=pw></form>`)
		case "/away":
			http.Redirect(w, r, "http://localhost/who", http.StatusFound)
		default:
			http.SetCookie(w, &http.Cookie{Name: "member", Value: "ann"})
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprintf(w, `{"rows": [{"cookie": %q}], "hasMore": %t}`, r.Header.Get("Cookie"), strings.HasSuffix(r.URL.Path, "more"))
		}
	}))
}

func TestASharedSiteGetsNothingOfTheUsers(t *testing.T) {
	t.Parallel()
	var posts atomic.Int32
	client, err := bowmark.New(bowmark.Config{Reach: reach.Config{Transport: whoSite(&posts), AllowPrivate: true, NoBrowser: true,
		NoWait: true}, Secrets: vault.Memory()})
	require.NoError(t, err)
	defer client.Close()
	require.NoError(t, client.SaveLogin(t.Context(),
		bowmark.Login{Name: "club", Origins: []string{"https://club.example"}, Username: "ann", Password: "plum-and-otter"}))
	ctx := client.NewSession().Bind(t.Context())

	folder := learned.Folder(t.TempDir())
	own, err := folder.Save(learned.MustParse([]byte(whoRecipe)))
	require.NoError(t, err)
	listed, err := learned.Registry{Location: string(folder), Cache: t.TempDir()}.List(ctx)
	require.NoError(t, err)
	shared := listed[0].In(t.TempDir())

	cookie := func(site *learned.Site, path string) any {
		res, err := site.Call(ctx, learned.Request{"q": path})
		require.NoError(t, err)
		return res.Rows[0]["cookie"]
	}
	cookie(own, "who")
	assert.Equal(t, "member=ann", cookie(own, "who"))
	assert.Empty(t, cookie(shared, "who"))

	cookie(own, "away")
	_, err = shared.Call(ctx, learned.Request{"q": "away"})
	assert.Equal(t, bowmark.CodeForbiddenAddress, bowmark.CodeOf(err))

	_, err = shared.Call(bowmark.WithLogin(ctx, "club"), learned.Request{"q": "walled"})
	assert.Equal(t, bowmark.CodeBlocked, bowmark.CodeOf(err))
	assert.Zero(t, posts.Load(), "nobody signed in for it")
}

func TestASourceKeepsWarnings(t *testing.T) {
	t.Parallel()
	type answer struct {
		Rows     int
		Warnings []bowmark.Warning `json:"warnings"`
	}
	ask := func(site *learned.Site) (*answer, error) {
		return learned.Source(site,
			func(q string) learned.Request { return learned.Request{"q": q} },
			func(_ string, res *learned.Result) (*answer, error) { return &answer{Rows: len(res.Rows)}, nil },
		).Ask(newClient(t, reach.Config{Transport: whoSite(new(atomic.Int32)), NoBrowser: true}).Bind(t.Context()), "more")
	}
	site := learned.MustParse([]byte(whoRecipe))
	got, err := ask(site)
	require.NoError(t, err)
	assert.Equal(t, 1, got.Rows)
	assert.Len(t, got.Warnings, 1)

	_, err = ask(edited(t, site, "writes: false", "writes: true"))
	assert.Equal(t, bowmark.CodeUnsupported, bowmark.CodeOf(err))
}
