package learned_test

import (
	"encoding/json"
	"fmt"
	"html"
	"io"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/learned"
)

// tryNamed learns from the script run with each set of inputs.
func (s *shop) tryNamed(opts learned.Options, script func(*visitor, inputs), recorded ...inputs) (*learned.Site, error) {
	var recordings []*learned.Recording
	for _, in := range recorded {
		rec := s.visit(func(v *visitor) { script(v, in) })
		rec.Inputs, recordings = in, append(recordings, rec)
	}
	opts.Name = "teas"
	site, err := learned.Learn(s.ctx, opts, recordings...)
	if err != nil {
		return nil, err
	}
	s.t.Logf("%s", site.YAML())
	assert.NotContains(s.t, string(site.YAML()), "t0k3n")
	return site.In(s.t.TempDir()), nil
}

func (s *shop) learnNamed(script func(*visitor, inputs), recorded ...inputs) *learned.Site {
	s.t.Helper()
	site, err := s.tryNamed(learned.Options{}, script, recorded...)
	require.NoError(s.t, err)
	require.Empty(s.t, site.Unexplained())
	return site
}

// menu is a document that is read and stored whole, with a revision.
type menu struct {
	Rev  int      `json:"rev"`
	Teas []object `json:"teas"`
}

func (s *shop) serveMenu() *menu {
	m := &menu{Rev: 7, Teas: []object{
		{"id": "a1", "name": "Sencha", "note": "Grassy and bright", "tags": []string{"green"}},
		{"id": "a2", "name": "Assam", "note": "Malty with milk", "tags": []string{}},
		{"id": "a3", "name": "Uva", "note": "Brisk as mint", "tags": []string{"black"}},
	}}
	s.api("GET /menu", func(*http.Request, gjson.Result) any { return m })
	s.api("POST /menu", func(_ *http.Request, body gjson.Result) any {
		var sent menu
		if json.Unmarshal([]byte(body.Raw), &sent) != nil || sent.Rev != m.Rev {
			return http.StatusConflict
		}
		m.Rev, m.Teas = m.Rev+1, sent.Teas
		for _, tea := range m.Teas {
			delete(tea, "$$track")
		}
		return object{"rev": m.Rev}
	})
	return m
}

func (v *visitor) editMenu(edit func(*menu)) {
	var m menu
	require.NoError(v.t, json.Unmarshal([]byte(v.get("/menu").Raw), &m))
	edit(&m)
	v.post("/menu", m)
}

func (m *menu) column(key string) string {
	return strings.Join(each(m.Teas, func(t object) string { return fmt.Sprint(t[key]) }), ",")
}

func each[T any](items []T, f func(T) string) (out []string) {
	for _, item := range items {
		out = append(out, f(item))
	}
	return out
}

func (m *menu) find(name string) int {
	return slices.IndexFunc(m.Teas, func(t object) bool { return t["name"] == name })
}

func TestAWholeDocumentIsReadAfresh(t *testing.T) {
	for name, tc := range map[string]struct {
		edit      func(*menu, inputs)
		recorded  [2]inputs
		call      learned.Request
		key, want string
	}{
		"one item is renamed": {
			func(m *menu, in inputs) { m.Teas[0]["name"] = in["name"] },
			one("name", "Bancha", "Kukicha"), learned.Request{"name": `Gen "mai" cha`}, "name", `Rooibos,Gen "mai" cha,Assam,Uva`,
		},
		"an input names the item": {
			func(m *menu, in inputs) { m.Teas[m.find(in["tea"])]["note"] = in["note"] },
			[2]inputs{{"tea": "Sencha", "note": "Fresh"}, {"tea": "Uva", "note": "Sharp"}},
			learned.Request{"tea": "Assam", "note": "Dark"}, "note", "Red,Fresh,Dark,Sharp",
		},
		"the value that names the item is changed": {
			func(m *menu, in inputs) {
				tea := m.Teas[m.find(in["tea"])]
				tea["name"], tea["tags"] = in["name"], append(tea["tags"].([]any), "renamed")
			},
			[2]inputs{{"tea": "Sencha", "name": "Bancha"}, {"tea": "Uva", "name": "Kandy"}},
			learned.Request{"tea": "Assam", "name": "Nilgiri"}, "name", "Rooibos,Bancha,Nilgiri,Kandy",
		},
		"a fixed value is set": {
			func(m *menu, in inputs) { m.Teas[m.find(in["tea"])]["note"] = "Sold out" },
			one("tea", "Uva", "Sencha"), learned.Request{"tea": "Assam"}, "note", "Red,Sold out,Sold out,Sold out",
		},
		"an item is added": {
			func(m *menu, in inputs) { m.Teas = append(m.Teas, object{"id": "n-" + in["name"], "name": in["name"]}) },
			one("name", "Mint", "Sage"), learned.Request{"name": "Rose"}, "id", "c9,a1,a2,a3,n-Mint,n-Sage,n-Rose",
		},
		"an item is removed": {
			func(m *menu, in inputs) { m.Teas = slices.Delete(m.Teas, m.find(in["tea"]), m.find(in["tea"])+1) },
			one("tea", "Uva", "Sencha"), learned.Request{"tea": "Assam"}, "name", "Rooibos",
		},
		"the page marks each item": {
			func(m *menu, in inputs) {
				for i, tea := range m.Teas {
					tea["$$track"] = len(in["note"]) + i
				}
				m.Teas[1]["note"] = in["note"]
			},
			one("note", "Dark", "Darker"), learned.Request{"note": "Black"}, "note", "Red,Grassy and bright,Black,Brisk as mint",
		},
		"a tag is added": {
			func(m *menu, in inputs) { m.Teas[2]["tags"] = append(m.Teas[2]["tags"].([]any), in["tag"]) },
			one("tag", "ceylon", "strong"), learned.Request{"tag": "high"}, "tags", "<nil>,[green],[],[black ceylon strong high]",
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t)
			m := s.serveMenu()
			site := s.learnNamed(func(v *visitor, in inputs) { v.editMenu(func(m *menu) { tc.edit(m, in) }) }, tc.recorded[:]...)
			assert.NotContains(t, string(site.YAML()), "Malty")

			m.Rev, m.Teas = m.Rev+1, append([]object{{"id": "c9", "name": "Rooibos", "note": "Red"}}, m.Teas...) // a colleague's work
			res := s.call(site, tc.call)
			assert.Equal(t, tc.want, m.column(tc.key))
			assert.True(t, res.Verified, res.Warnings)
			if tc.call["tea"] != nil {
				before := m.Rev
				tc.call["tea"] = "Nonesuch"
				_ = s.fails(site, tc.call, bowmark.CodeNotFound)
				assert.Equal(t, before, m.Rev, "nothing is sent")
			}
		})
	}
}

func TestARecordKeepsValuesThatNeverVaried(t *testing.T) {
	s := newShop(t)
	stored := map[string]object{"1": {"title": "a", "done": false}, "2": {"title": "b", "done": false}, "3": {"title": "c", "done": true}}
	stored["1"]["owner"], stored["2"]["owner"], stored["3"]["owner"] = "", "", "cy" // the page leaves out an empty one
	s.api("GET /todos/{id}", func(r *http.Request, _ gjson.Result) any { return stored[r.PathValue("id")] })
	s.api("PUT /todos/{id}", func(r *http.Request, body gjson.Result) any {
		stored[r.PathValue("id")] = body.Value().(object)
		return object{}
	})
	site := s.learnNamed(func(v *visitor, in inputs) {
		done := v.get("/todos/" + in["id"]).Get("done").Bool()
		v.do("PUT", "/todos/"+in["id"], toJSON(object{"title": in["title"], "done": done}), "Content-Type", "application/json")
	}, inputs{"id": "1", "title": "Buy tea"}, inputs{"id": "2", "title": "Boil water"})
	assert.True(t, s.call(site, learned.Request{"id": "3", "title": "Pour"}).Verified)
	assert.Equal(t, object{"title": "Pour", "done": true, "owner": "cy"}, stored["3"])
}

func TestTextIsAddedToWhatThePageHasToday(t *testing.T) {
	s, text := newShop(t), "The house rules, as agreed"
	s.page("GET /rules", func(http.ResponseWriter, *http.Request) string {
		return `<form method=post id=edit><textarea name=text>` + html.EscapeString(text) + `</textarea></form>`
	})
	s.api("POST /rules", func(*http.Request, gjson.Result) any { return object{"saved": true} })
	site := s.learnNamed(func(v *visitor, in inputs) {
		v.submit("/rules", "text="+url.QueryEscape(between(v.open("/rules"), "name=text>", "<")+"; "+in["rule"]))
	}, inputs{"rule": "no sugar"}, inputs{"rule": "warm the pot"})
	var sent string
	text = "Rules that a colleague rewrote"
	s.override = func(_ http.ResponseWriter, r *http.Request) bool {
		sent += r.PostFormValue("text")
		return false
	}
	s.call(site, learned.Request{"rule": "milk last"})
	assert.Equal(t, "Rules that a colleague rewrote; milk last", sent)
}

func TestAWriteThatWouldBeStaleIsNotCompiled(t *testing.T) {
	s := newShop(t)
	s.serveMenu()
	const notes = "kettle: copper, two litres\nwater: from the spring behind the mill\nowner: NOBODY\n"
	s.HandleFunc("/notes.txt", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, notes) })
	s.api("POST /order", func(*http.Request, gjson.Result) any { return object{"ok": true} })
	for want, script := range map[string]func(*visitor, inputs){
		"treat the items of /teas differently": func(v *visitor, in inputs) {
			v.editMenu(func(m *menu) {
				for _, tea := range m.Teas[:len(in["name"])-3] {
					tea["name"] = in["name"]
				}
			})
		},
		"holds text that GET /notes.txt gave": func(v *visitor, in inputs) {
			v.do("PUT", "/notes.txt", strings.Replace(v.do("GET", "/notes.txt", ""), "NOBODY", in["name"], 1))
		},
		"lists items that GET /menu gave": func(v *visitor, in inputs) {
			v.post("/order", object{"title": in["name"], "sequence": v.get("/menu").Get("teas.#.id").Value()})
		},
	} {
		_, err := s.tryNamed(learned.Options{}, script, inputs{"name": "Anna"}, inputs{"name": "Berta"})
		assert.Equal(t, learned.CodeStaleWrite, bowmark.CodeOf(err), want)
		assert.ErrorContains(t, err, want)
	}
}

func TestAFormThatAScriptSendsIsReadAfresh(t *testing.T) {
	s := newShop(t)
	// Only some records have the field "parent", and the form comes inside JSON.
	fields := map[string]string{"1": `<input type=hidden name=parent value=7>`, "2": `<input type=hidden name=parent value=8>`, "3": ``}
	owner := "ann"
	s.api("GET /edit/{id}", func(r *http.Request, _ gjson.Result) any {
		return object{"html": `<form id=edit><input name=owner value=` + owner + `><input name=shelf value=top><input name=note>` +
			fields[r.PathValue("id")] + `</form>`}
	})
	var saved url.Values
	s.HandleFunc("POST /save/{id}", func(w http.ResponseWriter, r *http.Request) {
		require.NoError(t, r.ParseForm())
		saved = r.PostForm
		_, _ = io.WriteString(w, `{"ok":true}`)
	})
	site := s.learnNamed(func(v *visitor, in inputs) {
		parent := between(v.get("/edit/"+in["id"]).Get("html").String(), "name=parent value=", ">")
		v.do("POST", "/save/"+in["id"], "owner=ann&shelf=top&note="+in["note"]+"&parent="+parent, "Content-Type",
			"application/x-www-form-urlencoded")
	}, inputs{"id": "1", "note": "first"}, inputs{"id": "2", "note": "second"})
	owner = "bob"
	res := s.call(site, learned.Request{"id": "3", "note": "third"})
	assert.Equal(t, url.Values{"owner": {"bob"}, "shelf": {"top"}, "note": {"third"}}, saved)
	assert.False(t, res.Verified)
	assert.Len(t, res.Warnings, 1)
}

func TestAWriteNamesWhatItMade(t *testing.T) {
	for name, tc := range map[string]struct {
		answer  func(w http.ResponseWriter, n int, name string)
		id, url string
	}{
		"JSON": {func(w http.ResponseWriter, n int, _ string) {
			fmt.Fprintf(w, `{"requestId":"r%d","data":{"id":%d,"url":"/teas/%[2]d"}}`, n*7, n)
		}, "103", origin + "/teas/103"},
		"Location": {func(w http.ResponseWriter, n int, _ string) {
			w.Header().Set("Location", "/teas/"+strconv.Itoa(n))
			w.WriteHeader(http.StatusCreated)
		}, "103", origin + "/teas/103"},
		"a notice in JSON": {func(w http.ResponseWriter, n int, _ string) {
			fmt.Fprintf(w, `{"success":true,"html":"<div class=alert>1 Zeile eingefügt. ID der Zeile: %d</div>"}`, n)
		}, "103", ""},
		"a notice that names it": {func(w http.ResponseWriter, _ int, name string) {
			_, _ = io.WriteString(w, framed(`<p class=notice>Tee `+name+` lisätty</p>`))
		}, "", ""},
	} {
		t.Run(name, func(t *testing.T) {
			s, n := newShop(t), 100
			s.HandleFunc("POST /teas", func(w http.ResponseWriter, r *http.Request) {
				n++
				tc.answer(w, n, r.FormValue("name"))
			})
			site := s.learnNamed(func(v *visitor, in inputs) {
				v.submit("/teas", "name="+in["name"])
			}, inputs{"name": "Mint"}, inputs{"name": "Sage"})
			res := s.call(site, learned.Request{"name": "Rose"})
			assert.True(t, res.Verified)
			assert.Equal(t, [2]string{tc.id, tc.url}, [2]string{res.ID, res.URL})
		})
	}
}

func TestAnEchoVerifiesNothing(t *testing.T) {
	s := newShop(t)
	s.api("POST /save", func(_ *http.Request, body gjson.Result) any { return body.Value() })
	res := s.call(s.learn(func(v *visitor, in string) {
		v.post("/save", object{"name": in})
	}, "Mint", "Sage"), learned.Request{"name": "Rose"})
	assert.False(t, res.Verified)
	assert.Len(t, res.Warnings, 1)
}

func TestSuccessAndRefusalBothInXML(t *testing.T) {
	s, names := newShop(t), []string{}
	s.HandleFunc("POST /ajax", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/xml")
		switch name := r.FormValue("name"); {
		case name == "Odd":
			_, _ = io.WriteString(w, `<reply><queued/></reply>`)
		case slices.Contains(names, name):
			_, _ = io.WriteString(w, `<reply><tag id='0'><tag_error code='exists'><![CDATA[Nimi on jo käytössä]]></tag_error></tag></reply>`)
		default:
			names = append(names, name)
			fmt.Fprintf(w, `<reply><tag id='0'><tag_id>%d</tag_id></tag></reply>`, len(names))
		}
	})
	site := s.learn(func(v *visitor, in string) { v.submit("/ajax", "action=add&name="+in) }, "Mint", "Sage")
	res := s.call(site, learned.Request{"name": "Rose"})
	assert.True(t, res.Verified)
	assert.Equal(t, "3", res.ID)
	assert.ErrorContains(t, s.fails(site, learned.Request{"name": "Mint"}, learned.CodeRefused), "Nimi on jo käytössä")
	_ = s.fails(site, learned.Request{"name": "Odd"}, bowmark.CodeOutcomeUnknown)
}

func TestAWriteIsReadBackByAnEarlierRead(t *testing.T) {
	s, names, keep := newShop(t), []string{"Uva"}, true
	s.api("GET /names", func(*http.Request, gjson.Result) any { return names })
	s.api("POST /add", func(_ *http.Request, body gjson.Result) any {
		if keep {
			names = append(names, body.Get("name").String())
		}
		return object{}
	})
	site := s.learn(func(v *visitor, in string) {
		v.get("/names")
		v.post("/add", object{"name": in})
	}, "Mint", "Sage")
	assert.True(t, s.call(site, learned.Request{"name": "Rose"}).Verified)
	keep = false
	res := s.call(site, learned.Request{"name": "Lost"})
	assert.False(t, res.Verified)
	assert.Contains(t, res.Warnings[0].Message, "does not show")
}

func TestAPostThatOnlyReads(t *testing.T) {
	for name, send := range map[string]func(v *visitor, kind string){
		"a search named in the query": func(v *visitor, kind string) { v.submit("/index.php?route=/table/search", "kind="+kind) },
		"a search box": func(v *visitor, kind string) {
			v.open("/haku")
			v.submit("/index.php", "kind="+kind)
		},
		"an export with many options": func(v *visitor, kind string) {
			v.submit("/index.php?route=/export", "kind="+kind+"&insert_syntax=both&comment=on")
		},
		"a page of rows": func(v *visitor, kind string) { v.post("/rows", object{"kind": kind, "limit": 50, "sort": "name"}) },
	} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t)
			s.page("/haku", func(http.ResponseWriter, *http.Request) string {
				return `<form method=post><input type=search name=kind></form>`
			})
			s.api("/rows", func(_ *http.Request, body gjson.Result) any { return teas(body.Get("kind").String()) })
			s.page("/index.php", func(w http.ResponseWriter, r *http.Request) string {
				if r.FormValue("route") != "/export" {
					return `<div id=results>` + cards(teas(r.FormValue("kind"))) + `</div>`
				}
				w.Header().Set("Content-Type", "application/pdf")
				_, _ = io.WriteString(w, "%PDF-"+r.FormValue("kind"))
				return ""
			})
			site, err := s.compile(learned.Options{Offline: true}, "kind", send, "green", "black")
			require.NoError(t, err)
			assert.False(t, site.Writes())
			assert.True(t, s.call(site, learned.Request{"kind": "herbal"}).Verified)
		})
	}
}

// testdata/v2.yaml has the second format of recipes, and must open in every later release.
func TestStoredRecipeOfVersion2Opens(t *testing.T) {
	s := newShop(t)
	m := s.serveMenu()
	s.page("/{$}", func(http.ResponseWriter, *http.Request) string {
		return `<script>kinds = {"1":"Green","2":"Black"}</script>`
	})
	text, err := os.ReadFile("testdata/v2.yaml")
	require.NoError(t, err)
	site, err := learned.Parse(text)
	require.NoError(t, err)
	res := s.call(site, learned.Request{"tea": "Assam", "note": "Dark", "kinds": []string{"Black"}, "gift": true})
	assert.True(t, res.Verified)
	assert.Equal(t, "8", res.ID)
	assert.Equal(t, object{"id": "a2", "name": "Assam", "note": "Dark", "tags": []any{"2"}, "gift": true}, m.Teas[1])
}

func TestWhatAPageTidiesOnceIsNotWrittenAgain(t *testing.T) {
	s := newShop(t)
	m := s.serveMenu()
	site := s.learnNamed(func(v *visitor, in inputs) {
		v.editMenu(func(m *menu) { m.Teas[0]["name"], m.Teas[0]["note"], m.Teas[1]["note"] = in["name"], "GRASSY", "MALTY" })
	}, inputs{"name": "Bancha"}, inputs{"name": "Kukicha"})
	m.Teas[0]["note"], m.Teas[1]["note"] = "One", "Two"
	s.call(site, learned.Request{"name": "Matcha"})
	assert.Equal(t, "One,Two,Brisk as mint", m.column("note"))
}

func TestALongValueOfAnEarlierAnswerIsReadAfresh(t *testing.T) {
	s, terms, agreed := newShop(t), "Tea that has been opened is not taken back by the shop", ""
	s.api("GET /settings", func(*http.Request, gjson.Result) any { return object{"terms": terms} })
	s.api("POST /orders", func(_ *http.Request, body gjson.Result) any {
		agreed = body.Get("agreed").Str
		return object{"ok": true}
	})
	site := s.learn(func(v *visitor, in string) {
		v.post("/orders", object{"tea": in, "agreed": v.get("/settings").Get("terms").Str})
	}, "Uva", "Assam")
	terms = "Anything is taken back"
	s.call(site, learned.Request{"tea": "Mint"})
	assert.Equal(t, terms, agreed)
}
