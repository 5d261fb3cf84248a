package learned_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/providers/learned"
	"github.com/bowmark/bowmark/reach"
)

// apps is four real applications on loopback, and a client with a browser to record them.
type apps struct {
	wiki, db, metrics, files string
	login                    bowmark.Login
	recorder                 *bowmark.Client
}

func startApps(tb testing.TB) *apps {
	tb.Helper()
	testkit.NeedChromium(tb)
	script, dir := testkit.Shared(tb, "realsites"), tb.TempDir()
	installed, err := exec.Command("bash", script, "install").CombinedOutput()
	require.NoError(tb, err, "%s", installed)
	tb.Cleanup(func() { assert.NoError(tb, exec.Command("bash", script, "stop", dir).Run()) })
	out, err := exec.Command("bash", script, "start", dir).Output()
	require.NoError(tb, err)
	env := map[string]string{}
	for line := range strings.Lines(string(out)) {
		name, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "=")
		env[name] = value
	}
	return &apps{
		wiki: env["DOKUWIKI"], db: env["PHPLITEADMIN"], metrics: env["PROMETHEUS"], files: env["JUPYTER"],
		login:    bowmark.Login{Username: env["LOGIN"], Password: env["PASSWORD"]},
		recorder: newClient(tb, reach.Config{}),
	}
}

func open(url string) learned.Action     { return learned.Action{Do: "open", Value: url} }
func click(target string) learned.Action { return learned.Action{Do: "click", Target: target} }
func press(key string) learned.Action    { return learned.Action{Do: "press", Value: key} }
func wait(target string) learned.Action  { return learned.Action{Do: "wait", Target: target} }
func insert(text string) learned.Action  { return learned.Action{Do: "type", Value: text} }
func fill(target, value string) learned.Action {
	return learned.Action{Do: "fill", Target: target, Value: value}
}

// task is how to do something in a browser, and the inputs to record it with.
type task struct {
	steps    func(in inputs) []learned.Action
	recorded [2]inputs
}

func one(name, first, second string) [2]inputs { return [2]inputs{{name: first}, {name: second}} }

func (a *apps) tasks() map[string]task {
	wikiLogin := []learned.Action{
		open(a.wiki + "/doku.php?id=start&do=login"),
		fill("#dw__login [name=u]", a.login.Username), fill("#dw__login [name=p]", a.login.Password), press("Enter"),
	}
	filesLogin := func(path string) []learned.Action {
		return []learned.Action{open(a.files + path), fill("#password_input", a.login.Password), click("#login_submit")}
	}
	query := func(expr string) []learned.Action {
		return []learned.Action{open(a.metrics), fill("textarea[name=expr]", expr), {Do: "press", Target: ".execute_btn", Value: "Enter"},
			wait(".console_table tbody td + td")}
	}
	return map[string]task{
		"D1": {func(in inputs) []learned.Action {
			return []learned.Action{open(a.wiki), fill("#qsearch__in", in["q"]), press("Enter"), wait(".search-results-form")}
		}, one("q", "marsh", "river")},
		"D2": {func(in inputs) []learned.Action {
			return append(slices.Clone(wikiLogin), open(a.wiki+"/doku.php?id=staff:"+in["hide"]))
		}, one("hide", "north", "south")},
		"D3": {func(in inputs) []learned.Action {
			return append(slices.Clone(wikiLogin), open(a.wiki+"/doku.php?id=log:"+in["day"]+"&do=edit"), fill("#wiki__text", in["text"]),
				click("#edbtn__save"))
		}, [2]inputs{{"day": "monday", "text": "Saw two herons"}, {"day": "tuesday", "text": "Fog all day"}}},
		"P1": {func(in inputs) []learned.Action {
			return []learned.Action{open(a.db + "/index.php?table=teas&action=table_search"), fill("[name=field_2_value]", in["origin"]),
				click("#main input[type=submit]")}
		}, one("origin", "Japan", "India")},
		"P2": {func(in inputs) []learned.Action {
			return []learned.Action{open(a.db + "/index.php?view=sql"), click(".CodeMirror"),
				insert("SELECT price FROM teas WHERE name='" + in["tea"] + "'"), click("[name=query]")}
		}, one("tea", "Uva", "Gyokuro")},
		"P3": {func(in inputs) []learned.Action {
			return []learned.Action{
				open(a.db + "/index.php?table=orders&action=row_create"),
				fill("#row_0_field_1_value", in["customer"]), fill("#row_0_field_2_value", in["tea"]), click("tr:last-child input[value=Insert]"),
			}
		}, [2]inputs{{"customer": "Ann", "tea": "Uva"}, {"customer": "Bob", "tea": "Assam"}}},
		"M1": {func(in inputs) []learned.Action { return query(in["q"]) }, one("q", "air_celsius", "wind_knots")},
		"M2": {func(in inputs) []learned.Action { return query(`air_celsius{station="` + in["station"] + `"}`) }, one("station", "lima", "oslo")},
		"M3": {func(in inputs) []learned.Action {
			return append(query(in["q"]), click(`a[href^="#graph"]`), wait(".graph svg"))
		}, one("q", "air_celsius", "wind_knots")},
		"J1": {func(in inputs) []learned.Action {
			return append(filesLogin("/tree/"+in["folder"]), wait(".item_name[class], .item_link"))
		}, one("folder", "recipes", "trips")},
		"J2": {func(in inputs) []learned.Action {
			return append(filesLogin("/edit/drafts/note.txt"), click(".CodeMirror"), press("Control+a"), insert(in["text"]), press("Control+s"))
		}, one("text", "Buy oats", "Mend the gate")},
		"J3": {func(in inputs) []learned.Action {
			return append(filesLogin("/tree/drafts"), click("#new-dropdown-button"), click("#new-folder"),
				click(`.list_item:has(a[href$="Untitled%20Folder"]) input[type=checkbox]`), click(".rename-button"),
				fill(".modal input", in["name"]), click(".modal .btn-primary"))
		}, one("name", "letters", "poems")},
	}
}

func record(ctx context.Context, tb testing.TB, in inputs, steps []learned.Action) *learned.Recording {
	tb.Helper()
	b, err := learned.Open(ctx, steps[0].Value, &learned.BrowserOptions{Inputs: in})
	require.NoError(tb, err)
	defer b.Close()
	require.NoError(tb, b.Act(ctx, steps[1:]...))
	rec, _, err := b.Finish(ctx)
	require.NoError(tb, err)
	return rec
}

// learn records a task twice and compiles it. It also compiles the bare
// traffic, as another tool would have recorded it.
func (a *apps) learn(tb testing.TB, name string) (named, inferred *learned.Site) {
	tb.Helper()
	ctx, t := a.recorder.Bind(tb.Context()), a.tasks()[name]
	var recordings, bare []*learned.Recording
	for _, in := range t.recorded {
		rec := record(ctx, tb, in, t.steps(in))
		data, err := rec.HAR()
		require.NoError(tb, err)
		require.NotContains(tb, string(data), "otter", "the password")
		stripped, err := learned.ParseRecording(regexp.MustCompile(`"_(bowmark|resourceType)"`).ReplaceAll(data, []byte(`"_unknown"`)))
		require.NoError(tb, err)
		recordings, bare = append(recordings, rec), append(bare, stripped)
	}
	named, err := learned.Learn(ctx, learned.Options{Name: name}, recordings...)
	require.NoError(tb, err)
	inferred, err = learned.Learn(ctx, learned.Options{Name: name, Offline: true}, bare...)
	require.NoError(tb, err)
	for _, s := range []*learned.Site{named, inferred} {
		if _, isTest := tb.(*testing.T); isTest {
			tb.Logf("%s", s.YAML())
		}
		require.Empty(tb, s.Notes())
		require.Equal(tb, slices.Contains([]string{"D3", "P3", "J2", "J3"}, name), s.Writes())
		require.NotRegexp(tb, `otter|REDACTED|[0-9a-f]{32}`, string(s.YAML()))
	}
	return named, inferred
}

// check runs f with each way of learning a task. f calls the site with its
// inputs in the order of names, signed in, on a client that has no browser.
func (a *apps) check(t *testing.T, name string, names []string, f func(t *testing.T, call caller)) {
	t.Run(name, func(t *testing.T) {
		named, inferred := a.learn(t, name)
		for way, site := range map[string]*learned.Site{"named": named, "inferred": inferred} {
			t.Run(way, func(t *testing.T) {
				c := caller{t: t, site: site, way: way, names: names, ctx: offlineBrowser(t)}
				if way == "inferred" {
					c.names = inferredNames(t, site, a.tasks()[name].recorded[0], names)
				}
				if site.SignInPage() != "" {
					_, err := c.try(slices.Repeat([]string{"nobody"}, len(names))...)
					require.Equal(t, bowmark.CodeNeedsUser, bowmark.CodeOf(err), "signed out: %v", err)
					c.ctx = as(c.ctx, t, site, a.login.Username, "wrong horse")
					_, err = c.try(slices.Repeat([]string{"nobody"}, len(names))...)
					require.Equal(t, bowmark.CodeNeedsUser, bowmark.CodeOf(err), "wrong password: %v", err)
					c.ctx = as(c.ctx, t, site, a.login.Username, a.login.Password)
				}
				f(t, c)
			})
		}
	})
}

func offlineBrowser(tb testing.TB) context.Context {
	return newClient(tb, reach.Config{NoBrowser: true}).Bind(tb.Context())
}

// inferredNames finds what the inputs came to be called, by their examples.
func inferredNames(t *testing.T, site *learned.Site, example inputs, names []string) (found []string) {
	schema := gjson.ParseBytes(site.RequestSchema())
	require.Len(t, schema.Get("required").Array(), len(names))
	for _, name := range names {
		for key, property := range schema.Get("properties").Map() {
			if property.Get("examples.0").String() == example[name] {
				found = append(found, key)
			}
		}
	}
	require.Len(t, found, len(names))
	return found
}

type caller struct {
	t     *testing.T
	ctx   context.Context
	site  *learned.Site
	way   string
	names []string
}

func (c caller) try(values ...string) (*learned.Result, error) {
	req := learned.Request{}
	for i, name := range c.names {
		req[name] = values[i]
	}
	return c.site.Call(c.ctx, req)
}

func (c caller) must(values ...string) *learned.Result {
	c.t.Helper()
	res, err := c.try(values...)
	require.NoError(c.t, err, "%v", values)
	require.Equal(c.t, learned.Succeeded, res.Status)
	require.Equal(c.t, learned.ViaHTTP, res.Via)
	return res
}

// rows checks one field of the rows, for each input.
func (c caller) rows(path string, want map[string][]string) {
	c.t.Helper()
	for input, values := range want {
		res := c.must(input)
		assert.ElementsMatch(c.t, values, column(c.t, res, path), input)
		assert.True(c.t, res.Verified && res.Rows != nil)
		assert.Empty(c.t, res.Warnings)
	}
}

func (c caller) fails(code bowmark.Code, values ...string) {
	c.t.Helper()
	_, err := c.try(values...)
	assert.Equal(c.t, code, bowmark.CodeOf(err), "%v: %v", values, err)
}

// get fetches a URL with the caller's cookies, apart from any recipe.
func (c caller) get(url string) string {
	c.t.Helper()
	body, err := bowmark.Define(bowmark.Def[struct{}, struct{ Text string }]{
		Path: "test.get",
		Run: func(ctx context.Context, call *bowmark.Call, _ struct{}) (*struct{ Text string }, error) {
			res, err := call.Do(ctx, reach.Request{URL: url})
			if err != nil {
				return nil, err
			}
			return &struct{ Text string }{string(res.Body)}, nil
		},
	}).Call(c.ctx, struct{}{})
	require.NoError(c.t, err)
	return body.Text
}

func TestRealSites(t *testing.T) {
	testkit.Slow(t)
	a := startApps(t)
	a.checkWiki(t)
	a.checkDatabase(t)
	a.checkMetrics(t)
	a.checkFiles(t)
}

func (a *apps) checkWiki(t *testing.T) {
	a.check(t, "D1", []string{"q"}, func(_ *testing.T, c caller) {
		c.rows("wiki_id", map[string][]string{
			"cliff": {"birds:gannet", "birds:puffin"}, "café": {"birds:sparrow"}, "sand eels": {"birds:puffin"}, "zzqx": nil,
		})
	})
	a.check(t, "D2", []string{"hide"}, func(t *testing.T, c caller) {
		assert.Contains(t, c.must("east").Content, "3356")
		c.fails(bowmark.CodeNotFound, "west")
	})
	a.check(t, "D3", []string{"day", "text"}, func(t *testing.T, c caller) {
		for _, text := range []string{"A new page & \"more\"", "The same page,\nchanged: café"} {
			assert.True(t, c.must(c.way, text).Verified)
			assert.Equal(t, text, c.get(a.wiki+"/doku.php?do=export_raw&id=log:"+c.way))
		}
		c.site = edited(t, c.site, "${sectok}", "stale")
		c.fails(learned.CodeRefused, c.way, "Never saved")
	})
}

func (a *apps) checkDatabase(t *testing.T) {
	a.check(t, "P1", []string{"origin"}, func(t *testing.T, c caller) {
		c.rows("name", map[string][]string{"Sri Lanka": {"Uva", "Dimbula"}, "São Miguel": {"Gorreana"}, "Atlantis": nil})
		c.site = edited(t, c.site, "${token}", "stale")
		c.fails(learned.CodeRefused, "Japan")
	})
	a.check(t, "P2", []string{"tea"}, func(_ *testing.T, c caller) {
		c.rows("price", map[string][]string{"Milima": {"12"}})
		c.fails(bowmark.CodeBadArgument, "x' OR name='Uva")
		if c.way == "named" {
			c.rows("price", map[string][]string{"zzqx": nil})
		} else { // with no trial, a page that says nothing at all proves nothing
			c.fails(bowmark.CodeSiteChanged, "zzqx")
		}
	})
	a.check(t, "P3", []string{"customer", "tea"}, func(t *testing.T, c caller) {
		total := func() int {
			n, err := strconv.Atoi(regexp.MustCompile(`Total: (\d+)`).FindStringSubmatch(c.get(a.db + "/index.php?table=orders&action=row_view"))[1])
			require.NoError(t, err)
			return n
		}
		before := total()
		assert.True(t, c.must("Zoë O'Neil", "Sencha").Verified)
		assert.Equal(t, before+1, total())

		var posts atomic.Int32
		c.ctx = newClient(t, reach.Config{NoBrowser: true, WrapTransport: func(next http.RoundTripper) http.RoundTripper {
			return testkit.RoundTripFunc(func(r *http.Request) (*http.Response, error) {
				res, err := next.RoundTrip(r)
				if err == nil && r.Method == http.MethodPost {
					posts.Add(1)
					return nil, errors.Join(io.ErrUnexpectedEOF, res.Body.Close())
				}
				return res, err
			})
		}}).Bind(t.Context())
		c.fails(bowmark.CodeOutcomeUnknown, "Cy", "Uva")
		assert.Equal(t, before+2, total())
		assert.EqualValues(t, 1, posts.Load())
	})
}

func (a *apps) checkMetrics(t *testing.T) {
	a.check(t, "M1", []string{"q"}, func(t *testing.T, c caller) {
		c.rows("value.1", map[string][]string{"rain_mm": {"84"}, "zzqx": nil})
		before := time.Now()
		clock, err := strconv.ParseFloat(column(t, c.must("clock_seconds"), "value.0")[0], 64)
		require.NoError(t, err)
		assert.GreaterOrEqual(t, int64(clock), before.Unix(), "the time is made anew")
		c.fails(learned.CodeRefused, "air_celsius{")
	})
	a.check(t, "M2", []string{"station"}, func(_ *testing.T, c caller) {
		c.rows("value.1", map[string][]string{"cairo": {"31"}, "zzqx": nil})
		c.fails(bowmark.CodeBadArgument, `x"} or rain_mm{a="`)
	})
	a.check(t, "M3", []string{"q"}, func(t *testing.T, c caller) {
		assert.Contains(t, string(c.site.YAML()), "offset: -3600")
		// A range has a point every 14 s, so a young server may have none yet.
		assert.Eventually(t, func() bool {
			res, err := c.try("rain_mm")
			return err == nil && slices.Equal([]string{"84"}, column(t, res, "values.0.1"))
		}, time.Minute, time.Second)
		c.rows("values.0.1", map[string][]string{"zzqx": nil})
	})
}

func (a *apps) checkFiles(t *testing.T) {
	a.check(t, "J1", []string{"folder"}, func(_ *testing.T, c caller) {
		c.rows("name", map[string][]string{"tax returns": {"2025.txt"}, "empty": nil, "recipes": {"bread.txt", "crêpes.txt", "soup.txt"}})
		c.fails(bowmark.CodeNotFound, "zzqx")
		c.fails(bowmark.CodeBadArgument, "../sessions")
	})
	a.check(t, "J2", []string{"text"}, func(t *testing.T, c caller) {
		text := "Say \"hello\"\nto " + c.way
		c.must(text)
		assert.Equal(t, text, gjson.Get(c.get(a.files+"/api/contents/drafts/note.txt?type=file&format=text"), "content").String())
	})
	a.check(t, "J3", []string{"name"}, func(t *testing.T, c caller) {
		assert.True(t, c.must(c.way+" one").Verified)
		c.fails(learned.CodePartlyDone, c.way+" one") // leaves an untitled folder behind
		assert.True(t, c.must(c.way+" two").Verified)
		assert.Contains(t, c.get(a.files+"/api/contents/drafts/"+url.PathEscape(c.way+" two")), "directory")
		assert.Contains(t, c.get(a.files+"/api/contents/drafts"), "Untitled Folder")
	})
}
