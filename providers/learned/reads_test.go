package learned_test

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"html"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/learned"
)

func TestGraphQLWithMetaTokenAmidNoise(t *testing.T) {
	s, issued := newShop(t), tokens{}
	s.page("/{$}", func(http.ResponseWriter, *http.Request) string {
		return `<meta name="csrf-token" content="` + issued.issue("ok") + `">`
	})
	s.api("POST /collect", func(*http.Request, gjson.Result) any { return object{} })
	s.api("GET /unread", func(*http.Request, gjson.Result) any { return object{"n": len(issued)} })
	s.api("POST /graphql", func(r *http.Request, body gjson.Result) any {
		kind := body.Get("variables.filter.kind").String()
		switch {
		case issued[r.Header.Get("X-CSRF-Token")] == "":
			return object{"errors": []object{{"message": "bad token"}}}
		case body.Get("operationName").String() == "Suggest":
			return object{"data": object{"words": []string{kind + " tea", kind + "ish", "pale " + kind}}}
		}
		return object{"data": object{"teas": object{"nodes": teas(kind)}}}
	})
	site := s.learn(func(v *visitor, in string) {
		token := between(v.open("/"), `content="`, `"`)
		ask := func(op, kind string) {
			v.post("/graphql", object{"operationName": op, "query": "query " + op + "($filter: F) { x }",
				"variables": object{"filter": object{"kind": kind}, "first": 1}},
				"X-CSRF-Token", token, "X-Request-Id", fmt.Sprintf("%08x-0000-4000-8000-000000000000", len(issued)))
		}
		ask("Suggest", in[:3])
		ask("Suggest", in)
		ask("Teas", in)
		v.post("/collect", object{"typed": in})
		v.get("/unread")
	}, "green", "black")
	s.finds(site, "kind", "name")
	assert.NotRegexp(t, "Suggest|collect|unread", string(site.YAML()))

	s.instead("/graphql", 200, `{"data":{"teas":{"nodes":[]}},"errors":[{"message":"backend down"}]}`)
	assert.ErrorContains(t, s.fails(site, learned.Request{"kind": "white"}, learned.CodeRefused), "backend down")
	s.instead("/graphql", 200, `{"data":{"teas":{"nodes":[{"id":1,"name":"Uva","cost":3}]}}}`)
	assert.ErrorContains(t, s.fails(site, learned.Request{"kind": "white"}, bowmark.CodeSiteChanged), "no price, and have cost")
	s.instead("/graphql", 200, `{"data":{"teas":{"edges":[]}}}`)
	assert.ErrorContains(t, s.fails(site, learned.Request{"kind": "white"}, bowmark.CodeSiteChanged), "$.data.teas.nodes")
}

func TestLayersBearerTokenAndKeyInABundle(t *testing.T) {
	s, issued := newShop(t), tokens{}
	key := issued.issue("key")
	s.HandleFunc("/app.js", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/javascript")
		_, _ = io.WriteString(w, `var c={retries:3,apiKey:"`+key+`"};`)
	})
	s.api("POST /auth/guest", func(*http.Request, gjson.Result) any { return object{"access_token": issued.issue("bearer")} })
	s.api("GET /teas", func(r *http.Request, _ gjson.Result) any {
		sent, _ := strconv.ParseInt(r.FormValue("t"), 10, 64)
		if issued[strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")] != "bearer" || r.Header.Get("X-Api-Key") != key || sent == 0 {
			return http.StatusUnauthorized
		}
		inner, _ := base64.RawURLEncoding.DecodeString(gjson.Get(r.FormValue("state"), "filter").String())
		return teas(gjson.GetBytes(inner, "kind").String())
	})
	site := s.learn(func(v *visitor, in string) {
		key := between(v.do("GET", "/app.js", ""), `apiKey:"`, `"`)
		bearer := v.post("/auth/guest", object{}).Get("access_token").String()
		state := toJSON(object{"v": 1, "filter": base64.RawURLEncoding.EncodeToString([]byte(toJSON(object{"kind": in})))})
		v.get(fmt.Sprintf("/teas?state=%s&t=%d", url.QueryEscape(state), time.Now().UnixMilli()), "Authorization", "Bearer "+bearer,
			"X-Api-Key", key)
	}, "green", "black")
	key = issued.issue("key")
	s.finds(site, "kind", "name")
	assert.Contains(t, string(site.YAML()), "time: ms")
}

func TestPollingForAResult(t *testing.T) {
	s, jobs, asked := newShop(t), tokens{}, map[string]int{}
	s.api("POST /search", func(_ *http.Request, body gjson.Result) any {
		return object{"job": jobs.issue(body.Get("kind").String())}
	})
	s.api("GET /jobs/{id}", func(r *http.Request, _ gjson.Result) any {
		id := r.PathValue("id")
		all := teas(jobs[id])
		asked[id]++
		at := min(asked[id], len(all))
		state := map[bool]string{true: "done", false: "running"}[at == len(all) && jobs[id] != "stuck"]
		return object{"state": state, "found": all[max(at-1, 0):at]}
	})
	site := s.learn(func(v *visitor, in string) {
		job := v.post("/search", object{"kind": in}).Get("job").String()
		for state := ""; state != "done"; {
			state = v.get("/jobs/" + job).Get("state").String()
		}
	}, "green", "black")
	s.finds(site, "kind", "name")
	_ = s.fails(site, learned.Request{"kind": "stuck"}, bowmark.CodeTimeout)
}

func TestPaging(t *testing.T) {
	slice := func(r *http.Request, from int) ([]tea, bool) {
		all := teas(r.FormValue("kind"))
		return all[min(from, len(all)):min(from+2, len(all))], from+2 < len(all)
	}
	number := func(r *http.Request, name string) int {
		n, _ := strconv.Atoi(strings.TrimPrefix(r.FormValue(name), "c-"))
		return n
	}
	for name, tc := range map[string]struct {
		answer func(r *http.Request) any
		first  string
		second string // the query of the second page, if it was recorded
	}{
		"cursor": {func(r *http.Request) any {
			rows, more := slice(r, number(r, "after"))
			return object{"rows": rows, "nextCursor": map[bool]any{true: fmt.Sprint("c-", number(r, "after")+2)}[more]}
		}, "", "&after=c-2"},
		"offset": {func(r *http.Request) any {
			rows, _ := slice(r, number(r, "offset"))
			return rows
		}, "", "&offset=2"},
		"page never turned": {func(r *http.Request) any {
			rows, _ := slice(r, 2*number(r, "page")-2)
			return object{"rows": rows, "total": len(teas(r.FormValue("kind")))}
		}, "&page=1", ""},
	} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t)
			s.api("/teas", func(r *http.Request, _ gjson.Result) any { return tc.answer(r) })
			site := s.learn(func(v *visitor, in string) {
				v.get("/teas?kind=" + in + tc.first)
				if tc.second != "" && in == "green" {
					v.get("/teas?kind=" + in + tc.second)
				}
			}, "black", "green")
			s.finds(site, "kind", "name")
			res := s.call(site, learned.Request{"kind": "herbal", "maxPages": 2})
			assert.Len(t, res.Rows, 4)
			require.Len(t, res.Warnings, 1)
			assert.Equal(t, bowmark.CodeIncomplete, res.Warnings[0].Code)
		})
	}
	t.Run("link", func(t *testing.T) {
		s := newShop(t)
		s.page("/teas", func(_ http.ResponseWriter, r *http.Request) string {
			rows, more := slice(r, number(r, "from"))
			if len(rows) == 0 {
				return "<p>Rien de tel ici.</p>"
			}
			next := fmt.Sprintf(`<a href="?kind=%s&from=%d">Next ›</a>`, r.FormValue("kind"), number(r, "from")+2)
			return cards(rows) + map[bool]string{true: next}[more]
		})
		s.finds(s.learn(func(v *visitor, in string) { v.open("/teas?kind=" + in) }, "green", "black"), "kind", "title")
	})
	t.Run("numbers alone", func(t *testing.T) {
		s := newShop(t)
		s.page("/teas", func(_ http.ResponseWriter, r *http.Request) string {
			rows, _ := slice(r, 2*max(number(r, "p")-1, 0))
			if len(rows) == 0 {
				return "<p>Rien de tel ici.</p>"
			}
			pager := `<a href="?p=2">2</a>` // of another listing
			for p := range (len(teas(r.FormValue("kind"))) + 1) / 2 {
				pager += fmt.Sprintf(` <a href="?p=%d&kind=%s">%[1]d</a>`, p+1, r.FormValue("kind"))
			}
			return cards(rows) + "<p>" + pager + "</p>"
		})
		s.finds(s.learn(func(v *visitor, in string) { v.open("/teas?kind=" + in) }, "green", "black"), "kind", "title")
	})
	t.Run("no known way", func(t *testing.T) {
		s := newShop(t)
		s.api("/teas", func(r *http.Request, _ gjson.Result) any {
			rows, more := slice(r, 0)
			return object{"rows": rows, "hasMore": more}
		})
		site := s.learn(func(v *visitor, in string) { v.get("/teas?kind=" + in) }, "green", "black")
		assert.Len(t, s.call(site, learned.Request{"kind": "herbal"}).Warnings, 1)
	})
}

func TestNothingThatLooksLikeAnAnswerPasses(t *testing.T) {
	s := newShop(t)
	s.page("/find/{kind}", func(_ http.ResponseWriter, r *http.Request) string {
		kind := strings.ReplaceAll(r.PathValue("kind"), "-", " ")
		if len(teas(kind)) == 0 {
			return "<h1>Teas: " + html.EscapeString(kind) + "</h1><p>No teas match your search. Others liked:</p>" + cards(teas("black"))
		}
		return "<h1>Teas: " + kind + "</h1>" + cards(teas(kind))
	})
	site, err := s.compile(learned.Options{Offline: true}, "kind", func(v *visitor, in string) {
		v.open("/find/" + strings.ToLower(in))
	}, "Green", "Black")
	require.NoError(t, err)
	s.finds(site, "kind", "title")
	res := s.call(site, learned.Request{"kind": "WHITE"})
	assert.JSONEq(t, `[{"title":"Silver Needle","url":"https://shop.test/tea/31","price":41}]`, toJSON(res.Rows))

	for body, code := range map[string]bowmark.Code{
		framed(`<h1>Teas: white</h1>`):                                               bowmark.CodeSiteChanged,
		framed(`<h1>Teas: white</h1><ol class="new"><li>Silver Needle</ol>`):         bowmark.CodeSiteChanged,
		framed(`<ul class="teas"><li class="tea"><b>Silver Needle</b></ul>`):         bowmark.CodeSiteChanged,
		framed(`<form><input name=u><input type=password name=p></form>`):            bowmark.CodeNeedsUser,
		framed(`<div class="alert-danger">Index offline</div><p>No results</p>`):     learned.CodeRefused,
		`<html><body><h1>Down for maintenance</h1></body></html>`:                    learned.CodeRefused,
		`<html><body><p>Une erreur est survenue. No results available</body></html>`: learned.CodeRefused,
		``: bowmark.CodeSiteChanged,
	} {
		s.instead("/find/white", 200, body)
		_ = s.fails(site, learned.Request{"kind": "white"}, code)
	}
	for _, escape := range []string{"", "..", "../admin", "//evil.test/", `a\b`} {
		_ = s.fails(site, learned.Request{"kind": escape}, bowmark.CodeBadArgument)
	}
	_ = s.fails(site, learned.Request{}, bowmark.CodeBadArgument)
	_ = s.fails(site, learned.Request{"kind": "white", "colour": "x"}, bowmark.CodeBadArgument)
}

func TestPageReadAndItsSoftNotFound(t *testing.T) {
	s := newShop(t)
	notes := map[string]string{"sencha": "Steamed and rolled.", "assam": "Malty, from the valley.", "uva": "Grown high and windy."}
	s.page("/about", func(_ http.ResponseWriter, r *http.Request) string {
		note, ok := notes[r.FormValue("tea")]
		if !ok {
			note = "Tätä teetä ei ole."
		}
		return "<article><h1>" + html.EscapeString(r.FormValue("tea")) + "</h1><p>" + note + "</p></article>"
	})
	site := s.learn(func(v *visitor, in string) { v.open("/about?tea=" + in) }, "sencha", "assam")
	res := s.call(site, learned.Request{"tea": "uva"})
	assert.Contains(t, res.Content, "Grown high")
	assert.NotContains(t, toJSON(res), "rows")
	_ = s.fails(site, learned.Request{"tea": "mocha"}, bowmark.CodeNotFound)
}

func TestQueryPartedBySemicolons(t *testing.T) {
	s := newShop(t)
	s.api("/teas.cgi", func(r *http.Request, _ gjson.Result) any {
		return teas(strings.TrimPrefix(r.URL.RawQuery, "a=list;kind="))
	})
	s.finds(s.learn(func(v *visitor, in string) { v.get("/teas.cgi?a=list;kind=" + in) }, "green", "black"), "kind", "name")
}

func TestAnswerFormats(t *testing.T) {
	lines := func(list []tea, prefix string) (out string) {
		for _, t := range list {
			out += prefix + toJSON(t) + "\n\n"
		}
		return out + "\n"
	}
	for name, tc := range map[string]struct {
		media, field string
		render       func([]tea) string
	}{
		"jsonp":        {"text/javascript", "name", func(l []tea) string { return "cb(" + toJSON(l) + ");" }},
		"guarded":      {"application/json", "name", func(l []tea) string { return ")]}'\n" + toJSON(l) }},
		"lines":        {"application/x-ndjson", "name", func(l []tea) string { return lines(l, "") }},
		"events":       {"text/event-stream", "name", func(l []tea) string { return ": hi\n" + lines(l, "data: ") }},
		"html in json": {"application/json", "title", func(l []tea) string { return toJSON(object{"ok": true, "html": cards(l)}) }},
		"table in latin-1": {"text/html; charset=iso-8859-1", "the", func(l []tea) string {
			out := "<table><tr><th>Th\xe9<th>Prix"
			for _, t := range l {
				out += fmt.Sprintf("<tr><td>%s<td>%v", t.Name, t.Price)
			}
			return out + "</table>"
		}},
	} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t)
			s.HandleFunc("/teas", func(w http.ResponseWriter, r *http.Request) {
				w.Header().Set("Content-Type", tc.media)
				_, _ = io.WriteString(w, tc.render(teas(r.FormValue("kind"))))
			})
			s.finds(s.learn(func(v *visitor, in string) { v.get("/teas?kind=" + in) }, "green", "black"), "kind", tc.field)
		})
	}
}

func TestNameSwappedForAnID(t *testing.T) {
	s := newShop(t)
	kinds := []object{{"id": 7, "label": "Green"}, {"id": 8, "label": "Herbal"}, {"id": 9, "label": "Black"}}
	s.api("/kinds", func(*http.Request, gjson.Result) any { return kinds })
	s.api("/teas", func(r *http.Request, _ gjson.Result) any {
		id, _ := strconv.Atoi(r.FormValue("kindId"))
		return teas(kinds[id-7]["label"].(string))
	})
	site, err := s.compile(learned.Options{}, "kind", func(v *visitor, in string) {
		v.get("/teas?kindId=" + v.get("/kinds").Get(`#(label=="`+in+`").id`).String())
	}, "Green", "Black")
	require.NoError(t, err)
	assert.Len(t, s.call(site, learned.Request{"kind": "herbal"}).Rows, 5)
	_ = s.fails(site, learned.Request{"kind": "zzqx"}, bowmark.CodeNotFound)
}

func TestChoiceAmongLinks(t *testing.T) {
	s := newShop(t)
	s.page("/teas", func(_ http.ResponseWriter, r *http.Request) string {
		return `<p><a href="?max=12">Under 12</a> <a href="?max=21">Under 21</a></p>` + cards(teas(r.FormValue("kind")))
	})
	s.page("/tea/{id}", func(_ http.ResponseWriter, r *http.Request) string {
		return "<article><p>" + map[string]string{"12": "Shaded.", "21": "Malty.", "43": "Earthy.", "31": "Downy."}[r.PathValue("id")] +
			"</p></article>"
	})
	site := s.learn(func(v *visitor, in string) {
		v.open("/teas?kind=" + in)
		v.open("/tea/" + map[string]string{"green": "12", "black": "21"}[in])
	}, "green", "black")
	assert.Contains(t, s.call(site, learned.Request{"kind": "white"}).Content, "Downy", "one option needs no choice")
	res, _ := site.Call(s.ctx, learned.Request{"kind": "herbal"})
	require.NotNil(t, res)
	assert.Equal(t, learned.ChoiceOption{Value: "43", Label: "Sage"}, res.Choice.Options[2])
	assert.Contains(t, s.call(site, learned.Request{"kind": "herbal", res.Choice.Name: "sage"}).Content, "Earthy")
}

func TestDownload(t *testing.T) {
	s := newShop(t)
	s.HandleFunc("/invoices/{file}", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/pdf")
		w.Header().Set("Content-Disposition", `attachment; filename="../../`+r.PathValue("file")+`"`)
		switch r.PathValue("file") {
		case "login.pdf":
			_, _ = io.WriteString(w, framed(`<form><input type=password></form>`))
		case "broken.pdf":
			_, _ = io.WriteString(w, `{"error":"no such invoice"}`)
		default:
			_, _ = io.WriteString(w, "%PDF-1.7 "+r.PathValue("file"))
		}
	})
	dir := t.TempDir()
	site := s.learn(func(v *visitor, in string) { v.open("/invoices/" + in + ".pdf") }, "1001", "1002").In(dir)
	assert.Error(t, s.fails(site, learned.Request{"invoice": "login"}, bowmark.CodeNeedsUser))
	assert.Error(t, s.fails(site, learned.Request{"invoice": "broken"}, bowmark.CodeSiteChanged))
	assert.NoDirExists(t, filepath.Join(dir, "downloads"))

	file := s.call(site, learned.Request{"invoice": 1003}).File
	data, err := os.ReadFile(file.Path)
	require.NoError(t, err)
	assert.Equal(t, "%PDF-1.7 1003.pdf", string(data))
	assert.Equal(t, learned.Download{ID: file.ID, Path: file.Path, Name: "1003.pdf", Type: "application/pdf", Size: 17}, *file)
	assert.True(t, strings.HasPrefix(file.Path, dir))

	tenant := func(id string) *bowmark.Client {
		client, err := bowmark.Bound(s.ctx).Derive(bowmark.Tenant{ID: id})
		require.NoError(t, err)
		return client
	}
	res, err := site.Call(tenant("acme").Bind(t.Context()), learned.Request{"invoice": 1004})
	require.NoError(t, err)
	path, err := site.DownloadOf(tenant("acme"), res.File.ID)
	require.NoError(t, err)
	assert.Equal(t, res.File.Path, path)
	_, err = site.DownloadOf(tenant("globex"), res.File.ID)
	assert.Equal(t, bowmark.CodeNotFound, bowmark.CodeOf(err))
	_, err = site.Download(res.File.ID)
	assert.Equal(t, bowmark.CodeNotFound, bowmark.CodeOf(err))
}

func TestWhatCannotBeLearnedIsSaid(t *testing.T) {
	s := newShop(t)
	s.api("/teas", func(r *http.Request, _ gjson.Result) any { return teas(r.FormValue("kind")) })
	s.page("/app", func(_ http.ResponseWriter, r *http.Request) string {
		return "<h1>" + html.EscapeString(r.FormValue("kind")) + "</h1>"
	})

	_, err := s.compile(learned.Options{}, "kind", func(v *visitor, _ string) { v.get("/teas?kind=green") }, "a tea", "b tea")
	assert.Equal(t, learned.CodeTypedInputUnused, bowmark.CodeOf(err))
	_, err = s.compile(learned.Options{}, "kind", func(v *visitor, in string) { v.open("/app?kind=" + in) }, "green", "black")
	assert.ErrorContains(t, err, "echoes")
	_, err = s.compile(learned.Options{}, "kind", func(v *visitor, in string) { v.get("/teas?kind=" + in) }, "green")
	assert.ErrorContains(t, err, "two or more")
	_, err = s.compile(learned.Options{}, "kind", func(v *visitor, in string) {
		v.get("/teas?kind=" + in)
		v.entries[0].Response.Content.Text = ""
	}, "green", "black")
	assert.ErrorContains(t, err, "export it again")
	_, err = s.compile(learned.Options{}, "kind", func(v *visitor, in string) {
		v.get("/teas?kind=" + in)
		if content := &v.entries[0].Response.Content; in == "black" {
			content.Text = content.Text[:len(content.Text)/2]
		}
	}, "green", "black")
	assert.ErrorContains(t, err, "recording 2 has broken JSON")

	stored := "t0k3n" + rand.Text()
	site, err := s.compile(learned.Options{}, "", func(v *visitor, in string) {
		v.get(fmt.Sprintf("/teas?kind=%s&h=%x", in, sha256.Sum256([]byte(in))), "Authorization", "Bearer "+stored)
	}, "green", "black")
	require.NoError(t, err)
	assert.Contains(t, string(site.YAML()), "mode: observed")
	require.Len(t, site.Unexplained(), 2)
	assert.Contains(t, site.Unexplained()[0], "query h of GET /teas")
	_ = s.fails(site, learned.Request{"kind": "white"}, bowmark.CodeUnsupported)
}
