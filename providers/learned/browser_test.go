package learned_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/providers/learned"
	"github.com/bowmark/bowmark/reach"
)

const searchPage = `<!DOCTYPE html><title>Teas</title><label>Kind <input id=kind></label><button>Find</button><main id=out></main><script>
document.querySelector('button').onclick = async () => {
  const k = kind.value, res = await fetch(%s);
  out.textContent = 'Found: ' + (await res.json()).map(t => t.name).join(', ');
}</script>`

// The ways in which the page asks, as the site changes.
const (
	plainly int32 = iota
	withHeader
	signed
)

func TestBrowsing(t *testing.T) {
	testkit.Slow(t)
	testkit.NeedChromium(t)
	var way atomic.Int32
	srv := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		kind := r.FormValue("kind")
		switch now := way.Load(); {
		case r.URL.Path != "/teas":
			_, _ = fmt.Fprintf(w, searchPage, []string{
				`'/teas?kind=' + k`, `'/teas?kind=' + k, {headers: {'X-Client': 'web'}}`, `'/teas?kind=' + k + '&s=' + k.charCodeAt(0) * 7919`,
			}[now])
		case now == withHeader && r.Header.Get("X-Client") == "", now == signed && r.FormValue("s") != fmt.Sprint(int(kind[0])*7919):
			http.Error(w, "no", http.StatusNotAcceptable)
		default:
			_, _ = io.WriteString(w, toJSON(teas(kind)))
		}
	}))
	defer srv.Close()
	ctx := newClient(t, reach.Config{}).Bind(t.Context())
	herbal := learned.Request{"kind": "herbal"}

	var recordings []*learned.Recording
	for _, kind := range []string{"green", "black"} {
		b, err := learned.Open(ctx, srv.URL, nil)
		require.NoError(t, err)
		snapshot, err := b.Snapshot(ctx)
		require.NoError(t, err)
		refs := regexp.MustCompile(`@e\d+`).FindAllString(snapshot, -1)
		require.Len(t, refs, 2, snapshot)
		assert.Equal(t, bowmark.CodeBadArgument, bowmark.CodeOf(b.Act(ctx, learned.Action{Do: "dance"})))
		require.NoError(t, b.Act(ctx, learned.Action{Do: "fill", Target: refs[0], Value: kind, Name: "kind"}, click(refs[1])))
		rec, last, err := b.Finish(ctx)
		require.NoError(t, err)
		assert.Contains(t, last.Content, teas(kind)[0].Name)
		recordings = append(recordings, rec)
	}
	site, err := learned.Learn(ctx, learned.Options{Name: "teas"}, recordings...)
	require.NoError(t, err)
	assert.NotContains(t, string(site.YAML()), "@e")

	answers := func(via learned.Via, warnings int) {
		t.Helper()
		res, err := site.Call(ctx, herbal)
		require.NoError(t, err)
		assert.Equal(t, via, res.Via)
		assert.Len(t, res.Rows, 5)
		assert.Len(t, res.Warnings, warnings)
	}
	answers(learned.ViaHTTP, 0)

	way.Store(withHeader)
	_, err = site.Call(offlineBrowser(t), herbal)
	assert.Equal(t, bowmark.CodeSiteChanged, bowmark.CodeOf(err))
	answers(learned.ViaRendered, 1)
	site, err = site.Relearn(ctx)
	require.NoError(t, err)
	answers(learned.ViaHTTP, 0)

	way.Store(signed)
	site, err = site.Relearn(ctx)
	require.NoError(t, err)
	assert.Equal(t, []string{"query s of GET /teas, which varies, and is neither an input nor in an earlier answer"}, site.Unexplained())
	answers(learned.ViaRendered, 0)
	_, err = site.Call(offlineBrowser(t), herbal)
	assert.Equal(t, bowmark.CodeNoBrowser, bowmark.CodeOf(err))
}

func TestRelearnKeepsTheCorrections(t *testing.T) {
	testkit.Slow(t)
	testkit.NeedChromium(t)
	const before, renamed, moved = 0, 1, 2
	var stage atomic.Int32
	var traced atomic.Bool
	srv := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		list, now := teas(r.FormValue("kind")), stage.Load()
		switch r.URL.Path {
		case "/teas":
			_, _ = io.WriteString(w, toJSON(list))
		case "/stock":
			traced.Store(r.Header.Get("X-Trace") != "")
			last := object{"name": list[len(list)-1].Name, []string{"cost", "outlay", "outlay"}[now]: 3}
			_, _ = io.WriteString(w, toJSON(object{"all": list, []string{"last", "last", "latest"}[now]: []object{last}}))
		default:
			_, _ = fmt.Fprintf(w, searchPage,
				`await fetch('/stock?kind=' + k, {headers: {'X-Trace': 'on'}}).then(r => r.text()) && '/teas?kind=' + k`)
		}
	}))
	defer srv.Close()
	ctx := newClient(t, reach.Config{}).Bind(t.Context())

	var recordings []*learned.Recording
	for _, kind := range []string{"green", "black"} {
		b, err := learned.Open(ctx, srv.URL, nil)
		require.NoError(t, err)
		require.NoError(t, b.Act(ctx, learned.Action{Do: "fill", Target: "#kind", Value: kind, Name: "kind"}, click("button")))
		rec, _, err := b.Finish(ctx)
		require.NoError(t, err)
		recordings = append(recordings, rec)
	}
	site, err := learned.Learn(ctx, learned.Options{Name: "teas", Outcome: "/stock", Rows: "$.last[*]", Offline: true, Edits: &learned.Edits{
		Rename: map[string]string{"name": "tea"}, Drop: []string{"cost"}, DropHeaders: []string{"X-Trace"},
	}}, recordings...)
	require.NoError(t, err)

	stage.Store(renamed)
	site, err = learned.MustParse(site.YAML()).Relearn(ctx)
	require.NoError(t, err)
	res, err := site.Call(ctx, learned.Request{"kind": "herbal"})
	require.NoError(t, err)
	assert.JSONEq(t, `[{"tea": "Nettle", "outlay": 3}]`, toJSON(res.Rows))
	assert.False(t, traced.Load())
	assert.Contains(t, toJSON(site.Overview()), `the field \"cost\" was renamed or dropped`)

	stage.Store(moved)
	_, err = site.Relearn(ctx)
	assert.Equal(t, bowmark.CodeSiteChanged, bowmark.CodeOf(err))
	assert.ErrorContains(t, err, `"$.last[*]" selects no rows`)
}
