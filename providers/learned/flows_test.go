package learned_test

import (
	"fmt"
	"html"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/learned"
)

func TestJobThatMayBeAWriteStillGivesItsResult(t *testing.T) {
	s, jobs, asked := newShop(t), tokens{}, map[string]int{}
	s.api("POST /jobs", func(_ *http.Request, body gjson.Result) any {
		return object{"id": jobs.issue(body.Get("kind").String())}
	})
	s.api("GET /jobs/{id}", func(r *http.Request, _ gjson.Result) any {
		asked[r.PathValue("id")]++
		return object{"ready": asked[r.PathValue("id")] > len(jobs)}
	})
	s.api("GET /jobs/{id}/teas", func(r *http.Request, _ gjson.Result) any {
		if asked[r.PathValue("id")] <= len(jobs) {
			return []tea{}
		}
		return teas(jobs[r.PathValue("id")])
	})
	site := s.learn(func(v *visitor, in string) {
		job := "/jobs/" + v.post("/jobs", object{"kind": in}).Get("id").String()
		for ready := false; !ready; {
			ready = v.get(job).Get("ready").Bool()
		}
		v.get(job + "/teas")
	}, "green", "black")
	assert.Len(t, s.call(site, learned.Request{"kind": "herbal"}).Rows, 5)
}

func TestTokenFromARefusal(t *testing.T) {
	s, issued := newShop(t), tokens{}
	s.HandleFunc("POST /search", func(w http.ResponseWriter, r *http.Request) {
		if issued[r.Header.Get("X-Session-Id")] == "" {
			w.Header().Set("X-Session-Id", issued.issue("ok"))
			http.Error(w, "send the header", http.StatusConflict)
			return
		}
		_, _ = io.WriteString(w, toJSON(teas(gjson.Get(bodyOf(r), "kind").String())))
	})
	s.finds(s.learn(func(v *visitor, in string) {
		v.post("/search", object{"kind": in})
		v.post("/search", object{"kind": in}, "X-Session-Id", v.entries[0].Response.Headers.Get("X-Session-Id"))
	}, "green", "black"), "kind", "name")
}

func TestSearchKeptInTheSession(t *testing.T) {
	s, sessions := newShop(t), tokens{}
	s.api("POST /search", func(r *http.Request, body gjson.Result) any {
		if c, err := r.Cookie("s"); err == nil {
			sessions[c.Value] = body.Get("kind").String()
		}
		return object{"ok": true}
	})
	s.page("/{$}", func(w http.ResponseWriter, _ *http.Request) string {
		http.SetCookie(w, &http.Cookie{Name: "s", Value: sessions.issue("")})
		return "Welcome"
	})
	s.page("/shelf", func(_ http.ResponseWriter, r *http.Request) string {
		c, err := r.Cookie("s")
		if err != nil {
			return cards(nil)
		}
		return cards(teas(sessions[c.Value]))
	})
	s.finds(s.learn(func(v *visitor, in string) {
		v.open("/")
		v.post("/search", object{"kind": in})
		v.open("/shelf")
	}, "green", "black"), "kind", "title")
}

func TestRecordShownInAForm(t *testing.T) {
	s := newShop(t)
	s.page("/edit", func(_ http.ResponseWriter, r *http.Request) string {
		return `<p>` + strings.Repeat("Change what you like, and then save it. ", 20) + fmt.Sprintf(
			`</p><form id=tea><div class=row><label>Name</label><input class=f value=%q></div>`+
				`<div class=row><label>Lot</label><input class=f value=%d></div></form>`,
			teas(r.FormValue("kind"))[0].Name, teas(r.FormValue("kind"))[0].ID)
	})
	site, err := s.compile(learned.Options{Offline: true}, "", func(v *visitor, in string) { v.open("/edit?kind=" + in) }, "green", "black")
	require.NoError(t, err)
	assert.Contains(t, s.call(site, learned.Request{"kind": "white"}).Content, "Silver Needle")
}

func TestSeveralInputsChangedByThePage(t *testing.T) {
	s := newShop(t)
	var got string
	s.api("POST /search/{place}", func(r *http.Request, body gjson.Result) any {
		got = r.PathValue("place") + " " + body.Raw
		return teas(map[int64]string{1: "green", 2: "black"}[body.Get("guests").Int()])
	})
	var recordings []*learned.Recording
	for i, in := range [][4]string{{"São Miguel", "sao-miguel", "2027-03-10", "10/03/2027"},
		{"Sri Lanka", "sri-lanka", "2027-04-21", "21/04/2027"}} {
		rec := s.visit(func(v *visitor) { v.post("/search/"+in[1], object{"day": in[3], "guests": i + 1, "v": 1}) })
		rec.Inputs = inputs{"place": in[0], "day": in[2], "guests": fmt.Sprint(i + 1)}
		recordings = append(recordings, rec)
	}
	site, err := learned.Learn(s.ctx, learned.Options{Name: "stay", Offline: true}, recordings...)
	require.NoError(t, err)
	s.call(site, learned.Request{"place": "Côte d'Or", "day": "2027-12-01", "guests": 7})
	assert.Equal(t, `cote-d-or {"day":"01/12/2027","guests":7,"v":1}`, got)
	_ = s.fails(site, learned.Request{"place": "Uva", "day": "soon", "guests": 1}, bowmark.CodeBadArgument)
	_ = s.fails(site, learned.Request{"place": "Uva", "day": "2027-12-01", "guests": `1,"v":2`}, bowmark.CodeBadArgument)
}

func TestShapesOfRows(t *testing.T) {
	for name, tc := range map[string]struct{ open, row, close string }{
		"definitions":   {"<dl id=hits>", `<dt><a href="/t/%[1]d">%[2]s</a></dt><dd>Costs %[3]v</dd>`, "</dl>"},
		"striped cards": {"<div class=grid>", `<div class="s%[4]d card"><h3>%[2]s</h3><p class=price>%[3]v</p></div>`, "</div>"},
		"bare blocks":   {"<section>", `<div><h3>%[2]s</h3><p>%[3]v a tin</p></div>`, "</section>"},
		"links":         {"<div id=hits>", `<a class=hit href="/t/%[1]d"><h4>%[2]s</h4><i>%[3]v</i></a>`, "</div>"},
		"with tags":     {"<ol class=hits>", `<li><h2>%[2]s</h2><ul class=tags><li>lot %[1]d<li>at %[3]v</ul>`, "</ol>"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t)
			s.page("/teas", func(_ http.ResponseWriter, r *http.Request) string {
				list := teas(r.FormValue("kind"))
				out := fmt.Sprintf("<h1>Results for %s</h1><p>%d results</p>%s", html.EscapeString(r.FormValue("kind")), len(list), tc.open)
				for i, t := range list {
					out += fmt.Sprintf(tc.row, t.ID, t.Name, t.Price, i%2)
				}
				return out + tc.close
			})
			s.finds(s.learn(func(v *visitor, in string) { v.open("/teas?kind=" + in) }, "green", "black"), "kind", "title")
		})
	}
}
