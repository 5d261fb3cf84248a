package learned_test

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/learned"
)

// stock is teas, with a kind "many" of n of them.
func stock(kind string, n int) []tea {
	all := teas(kind)
	for i := 0; kind == "many" && i < n; i++ {
		all = append(all, tea{100 + i, fmt.Sprint("Blend ", 100+i), float64(i)})
	}
	return all
}

func intOf(r *http.Request, name string) int {
	n, _ := strconv.Atoi(r.FormValue(name))
	return n
}

func window(all []tea, from, size int) []tea {
	return all[min(from, len(all)):min(from+size, len(all))]
}

// learnKind learns from a GET of path and a kind of tea.
func (s *shop) learnKind(path string, opts learned.Options) *learned.Site {
	s.t.Helper()
	site, err := s.compile(opts, "kind", func(v *visitor, in string) { v.open(path + in) }, "green", "black")
	require.NoError(s.t, err)
	return site
}

// verified calls with a kind, and wants a result with no doubt.
func (s *shop) verified(site *learned.Site, kind string) *learned.Result {
	s.t.Helper()
	res := s.call(site, learned.Request{"kind": kind})
	assert.True(s.t, res.Verified)
	assert.Empty(s.t, res.Warnings)
	return res
}

// doubted calls with a kind, and wants a result that is not verified, for a reason.
func (s *shop) doubted(site *learned.Site, kind, reason string) *learned.Result {
	s.t.Helper()
	res := s.call(site, learned.Request{"kind": kind})
	assert.False(s.t, res.Verified)
	require.NotEmpty(s.t, res.Warnings)
	assert.Equal(s.t, bowmark.CodeIncomplete, res.Warnings[0].Code)
	assert.Contains(s.t, res.Warnings[0].Message, reason)
	return res
}

func TestPagingThatNoRecordingShowed(t *testing.T) {
	for name, tc := range map[string]struct {
		query  string
		answer func(r *http.Request, all []tea) any
	}{
		"a total beside that of everything": {"limit=10&", func(r *http.Request, all []tea) any {
			return object{"total": 900, "matching": len(all), "start": intOf(r, "start"), "teas": window(all, intOf(r, "start"), 10)}
		}},
		"an estimate": {"limit=10&offset=0&", func(r *http.Request, all []tea) any {
			return object{"estimatedTotalHits": len(all) * len(all), "hits": window(all, intOf(r, "offset"), 10)}
		}},
		"a bare list":                {"limit=10&", func(r *http.Request, all []tea) any { return window(all, intOf(r, "skip"), 10) }},
		"offsets from 1":             {"rows=10&", func(r *http.Request, all []tea) any { return window(all, max(intOf(r, "start")-1, 0), 10) }},
		"pages from 0":               {"per_page=10&", func(r *http.Request, all []tea) any { return window(all, 10*intOf(r, "page"), 10) }},
		"pages from 1, and no limit": {"", func(r *http.Request, all []tea) any { return window(all, 10*max(intOf(r, "page")-1, 0), 10) }},
		"only a limit":               {"limit=10&", func(r *http.Request, all []tea) any { return window(all, 0, intOf(r, "limit")) }},
		"a token": {"", func(r *http.Request, all []tea) any {
			from, _ := strconv.Atoi(strings.TrimPrefix(r.FormValue("pageToken"), "t"))
			if from+7 < len(all) {
				return object{"teas": window(all, from, 7), "nextPageToken": fmt.Sprint("t", from+7)}
			}
			return object{"teas": window(all, from, 7)}
		}},
	} {
		for _, n := range []int{10, 23} {
			t.Run(fmt.Sprint(name, "/", n), func(t *testing.T) {
				s := newShop(t)
				s.api("/teas", func(r *http.Request, _ gjson.Result) any { return tc.answer(r, stock(r.FormValue("kind"), n)) })
				site := s.learnKind("/teas?"+tc.query+"kind=", learned.Options{})
				res := s.call(site, learned.Request{"kind": "many"})
				assert.JSONEq(t, toJSON(stock("many", n)), toJSON(res.Rows))
				// A site that takes only a limit cannot show that it has just that many.
				assert.Equal(t, name != "only a limit" || n != 10, res.Verified, "%v", res.Warnings)
				assert.Len(t, s.verified(site, "herbal").Rows, 5)
			})
		}
	}
}

func TestRowsThatCannotBeCompletedAreNotVerified(t *testing.T) {
	for reason, page := range map[string]func(all []tea) string{
		"counts 23 rows": func(all []tea) string { return fmt.Sprintf("<p>%d sortes</p>", len(all)) + cards(window(all, 0, 7)) },
		`"1–7 von 23"`: func(all []tea) string {
			return cards(window(all, 0, 7)) + map[bool]string{true: "<p>1–7 von 23</p>"}[len(all) > 7]
		},
		"exactly 20 rows": func(all []tea) string { return cards(window(all, 0, 20)) },
		"built differently": func(all []tea) string {
			return strings.Replace(cards(window(all, 0, 7)), `<li class="tea"><a href="/tea/103">Blend 103</a> <span class="price">3</span>`,
				`<li class="gone">Blend 103, sold out`, 1)
		},
	} {
		t.Run(reason, func(t *testing.T) {
			s := newShop(t)
			s.page("/teas", func(_ http.ResponseWriter, r *http.Request) string { return page(stock(r.FormValue("kind"), 23)) })
			site := s.learnKind("/teas?kind=", learned.Options{})
			s.doubted(site, "many", reason)
			assert.Len(t, s.verified(site, "herbal").Rows, 5)
		})
	}
}

func TestSelectorIsWidenedToRowsOfAnotherClass(t *testing.T) {
	s := newShop(t)
	s.page("/teas", func(_ http.ResponseWriter, r *http.Request) string {
		out := fmt.Sprintf("<h3>Résultats (%d)</h3><dl id=found>", len(teas(r.FormValue("kind"))))
		for _, t := range teas(r.FormValue("kind")) {
			class := map[bool]string{true: "herb", false: "leaf"}[t.ID > 42]
			out += fmt.Sprintf(`<dt class=%s><a href="/tea/%d">%s</a><dd><span class=price>%v</span>`, class, t.ID, t.Name, t.Price)
		}
		return out + "</dl>"
	})
	s.finds(s.learnKind("/teas?kind=", learned.Options{}), "kind", "title")
}

func TestColumnsThatDifferBetweenRecordings(t *testing.T) {
	s := newShop(t)
	s.api("/teas", func(r *http.Request, _ gjson.Result) any {
		kind := r.FormValue("kind")
		out := "<div><form><p>SELECT * FROM " + kind + "<p>Sort by " + kind + "_price</form></div>" +
			"<div><table class=data><thead><tr><th colspan=2><th>name<th>" + kind + "_price<tbody>"
		for _, t := range teas(kind) {
			out += fmt.Sprintf(`<tr><td><input type=checkbox><td><a href="/edit/%d">Edit</a><td>%s<td>%v`, t.ID, t.Name, t.Price)
		}
		return object{"success": true, "message": out + "</table></div>"}
	})
	site := s.learnKind("/teas?kind=", learned.Options{})
	assert.JSONEq(t, `[{"name":"Silver Needle","white_price":41}]`, toJSON(s.verified(site, "white").Rows))
	s.finds(site, "kind", "name")
}

func TestPageThatLoadsItsMainPartLater(t *testing.T) {
	s := newShop(t)
	facts := map[string][3]string{
		"green": {"Japan", "1,200", "Steamed soon after it is picked."},
		"black": {"India", "88,000", "Left to darken in the air."},
		"white": {"China", "310", "Dried in the sun, and no more."},
		"rare":  {"Nepal", "4", "Hardly to be had."},
	}
	s.page("/about", func(_ http.ResponseWriter, r *http.Request) string {
		f := facts[r.FormValue("kind")]
		extra := map[string]string{"white": `<div hx-get="/prizes" hx-trigger="load"></div>`, "rare": `<div class="spinner"></div>`}
		return fmt.Sprintf(`<h1>Tea of %s</h1><dl><dt>Origin<dd>%[1]s<dt>Tonnes a year<dd>%s</dl><p>Much loved in %[1]s.</p><div>Loading…</div>`,
			f[0], f[1]) + extra[r.FormValue("kind")]
	})
	s.HandleFunc("/story", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, "<p>"+facts[r.FormValue("kind")][2]+"</p>")
	})
	s.HandleFunc("/prizes", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<p>Gold in 1915.</p>") })
	site, err := s.compile(learned.Options{Offline: true}, "kind", func(v *visitor, in string) {
		v.open("/about?kind=" + in)
		v.do("GET", "/story?kind="+in, "", "X-Requested-With", "fetch")
	}, "green", "black")
	require.NoError(t, err)

	res := s.verified(site, "white")
	assert.Regexp(t, "(?s)Much loved in China.*Dried in the sun.*Gold in 1915", res.Content)
	assert.JSONEq(t, `{"title":"Tea of China","origin":"China","tonnes_a_year":310}`, toJSON(res.Fields))
	s.doubted(site, "rare", "spinner")
	s.instead("/story", http.StatusBadRequest, "no")
	s.doubted(site, "green", "/story")
}

func TestLonePostIsNoListAndItsNextIsNoPage(t *testing.T) {
	s := newShop(t)
	s.page("/post/{kind}", func(_ http.ResponseWriter, r *http.Request) string {
		first := teas(r.PathValue("kind"))[0]
		return fmt.Sprintf(`<article class=post><h1>%s</h1><p>It costs %v.</p></article><a rel=next href="/post/black">›</a>`, first.Name,
			first.Price)
	})
	res := s.verified(s.learnKind("/post/", learned.Options{Offline: true}), "white")
	assert.Contains(t, res.Content, "It costs 41")
	assert.NotContains(t, toJSON(res), "Assam")
}

func TestJSONThatIsCutShortInBothRecordings(t *testing.T) {
	s := newShop(t)
	s.api("/teas", func(r *http.Request, _ gjson.Result) any { return teas(r.FormValue("kind")) })
	_, err := s.compile(learned.Options{}, "kind", func(v *visitor, in string) {
		v.get("/teas?kind=" + in)
		content := &v.entries[0].Response.Content
		content.Text = content.Text[:len(content.Text)-9]
	}, "green", "black")
	assert.ErrorContains(t, err, "recording 1 has broken JSON")
}

func TestRowsForAnInputThatTheSiteIgnored(t *testing.T) {
	s := newShop(t)
	s.api("/teas", func(r *http.Request, _ gjson.Result) any {
		if found := teas(r.FormValue("kind")); len(found) > 0 {
			return found
		}
		return stock("many", 7)
	})
	s.doubted(s.learnKind("/teas?kind=", learned.Options{}), "purple", "also gives for nonsense")
}
