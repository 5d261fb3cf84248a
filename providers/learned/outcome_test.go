package learned_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/recording/har"
	"github.com/bowmark/bowmark/providers/learned"
)

func TestSearchAnswerWinsOverALargerList(t *testing.T) {
	s, visits := newShop(t), 0
	s.api("/all", func(*http.Request, gjson.Result) any {
		visits++
		all := stock("many", 60)
		for i := range all {
			all[i].Price += float64(100 * visits)
		}
		return all
	})
	s.api("/search", func(r *http.Request, _ gjson.Result) any {
		rows := []object{}
		for _, t := range teas(r.FormValue("kind")) {
			rows = append(rows, object{"name": t.Name, "kind": r.FormValue("kind")})
		}
		return rows
	})
	s.finds(s.learn(func(v *visitor, in string) {
		v.get("/all?from=" + in)
		v.get("/search?kind=" + in)
	}, "green", "black"), "from", "name")
}

func TestPageThatFiltersOneDocument(t *testing.T) {
	s := newShop(t)
	s.api("/all.json", func(*http.Request, gjson.Result) any {
		return object{"teas": []object{
			{"name": "Green Sencha", "note": "steamed"}, {"name": "Black Assam", "note": "malty"},
			{"name": "Thé blanc", "note": "downy"}, {"name": "Rooibos", "note": "red, not green"},
		}}
	})
	site, err := s.compile(learned.Options{}, "kind", func(v *visitor, _ string) { v.get("/all.json") }, "sencha", "assam")
	require.NoError(t, err)
	assert.Equal(t, []string{"Thé blanc"}, column(t, s.verified(site, "THE BL"), "name"))
	assert.Equal(t, []learned.Row{}, s.verified(site, "zzqx").Rows)
	assert.Len(t, s.doubted(site, "green", "only in note").Rows, 2)
}

func TestRowsByWebSocketAreBlamedOnIt(t *testing.T) {
	s := newShop(t)
	s.page("/app", func(http.ResponseWriter, *http.Request) string { return "<div id=app></div>" })
	for _, query := range []string{"", "?kind="} {
		_, err := s.compile(learned.Options{}, "kind", func(v *visitor, in string) {
			v.open("/app" + query + map[bool]string{true: in}[query != ""])
			v.entries = append(v.entries, &har.Entry{
				Request: har.Request{Method: "GET", URL: "wss://shop.test/live?key=1"}, Response: har.Response{Status: 101},
			})
		}, "green", "black")
		assert.ErrorContains(t, err, "WebSocket wss://shop.test/live,")
	}
}

func TestRecordsOfJSONKnownByTheirPlaces(t *testing.T) {
	for want, answer := range map[string]func(kind string, list []tea) any{
		`[{"title":"Silver Needle","url":"https://shop.test/tea/31"}]`: func(kind string, list []tea) any {
			names, links := []string{}, []string{}
			for _, t := range list {
				names, links = append(names, t.Name), append(links, fmt.Sprint(origin, "/tea/", t.ID))
			}
			return []any{kind, names, []string{}, links}
		},
		`[{"tea":"Silver Needle","euros":41}]`: func(_ string, list []tea) any {
			rows := [][]any{}
			for _, t := range list {
				rows = append(rows, []any{t.Name, t.Price})
			}
			return object{"columns": []string{"tea", "euros"}, "rows": rows}
		},
		`[{"key":"31","name":"Silver Needle"}]`: func(_ string, list []tea) any {
			byID := object{}
			for _, t := range list {
				byID[fmt.Sprint(t.ID)] = object{"name": t.Name}
			}
			return object{"teas": byID}
		},
	} {
		t.Run(want, func(t *testing.T) {
			s := newShop(t)
			s.api("/teas", func(r *http.Request, _ gjson.Result) any {
				return answer(r.FormValue("kind"), teas(r.FormValue("kind")))
			})
			site := s.learnKind("/teas?kind=", learned.Options{Offline: true})
			assert.JSONEq(t, want, toJSON(s.verified(site, "white").Rows))
			assert.Len(t, s.verified(site, "herbal").Rows, 5)
			assert.Equal(t, []learned.Row{}, s.verified(site, "zzqx").Rows)
		})
	}
}

func TestCSVGivesRowsBesideTheFile(t *testing.T) {
	s := newShop(t)
	s.HandleFunc("/teas.csv", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/csv; charset=iso-8859-1")
		_, _ = io.WriteString(w, "Th\xe9;Prix\r\n")
		for _, t := range teas(r.FormValue("kind")) {
			fmt.Fprintf(w, "%s;%d,50\r\n", t.Name, int(t.Price))
		}
	})
	res := s.verified(s.learnKind("/teas.csv?kind=", learned.Options{}), "white")
	assert.Equal(t, `[{"prix":41.50,"the":"Silver Needle"}]`, toJSON(res.Rows))
	assert.FileExists(t, res.File.Path)
}

func TestUserNamesTheOutcomeTheRowsAndTheFields(t *testing.T) {
	s := newShop(t)
	s.page("/teas", func(_ http.ResponseWriter, r *http.Request) string {
		list := teas(r.FormValue("kind"))
		return cards(list) + fmt.Sprintf(`<p class=best><a href="/best">%s</a> <i class=cost>%v</i></p>`, list[0].Name, list[0].Price)
	})
	s.api("/stock", func(r *http.Request, _ gjson.Result) any {
		return object{"all": teas(r.FormValue("kind")), "last": teas(r.FormValue("kind"))[len(teas(r.FormValue("kind")))-1:]}
	})
	learn := func(opts learned.Options) (*learned.Site, error) {
		opts.Offline = true
		return s.compile(opts, "kind", func(v *visitor, in string) {
			v.open("/teas?kind=" + in)
			v.get("/stock?kind=" + in)
		}, "green", "black")
	}
	edits := &learned.Edits{Rename: map[string]string{"name": "tea"}, Drop: []string{"id"}}
	for want, opts := range map[string]learned.Options{
		`[{"title":"Mint","cost":3}]`:  {Outcome: "GET /teas", Rows: "p.best"},
		`[{"tea":"Nettle","price":7}]`: {Outcome: "stock", Rows: "$.last[*]", Edits: edits},
	} {
		site, err := learn(opts)
		require.NoError(t, err)
		assert.JSONEq(t, want, toJSON(s.verified(site, "herbal").Rows))
		schema := gjson.GetBytes(site.ResultSchema(), "properties.rows.items.properties")
		assert.False(t, schema.Get("id").Exists() || schema.Get("name").Exists())
	}
	for want, opts := range map[string]learned.Options{
		"the last are GET /stock, GET /teas": {Outcome: "POST /stock"},
		`"li.none" selects no rows`:          {Outcome: "/teas", Rows: "li.none"},
		`"$.none" selects no rows`:           {Rows: "$.none"},
		`no field "colour"`:                  {Edits: &learned.Edits{Drop: []string{"colour"}}},
		`two fields would be called "id"`:    {Rows: "$.all", Edits: &learned.Edits{Rename: map[string]string{"name": "id"}}},
	} {
		_, err := learn(opts)
		assert.ErrorContains(t, err, want)
		assert.Equal(t, bowmark.CodeBadArgument, bowmark.CodeOf(err))
	}
}

// The samples were written by the release that had version 1, and the rows are those that it gave.
func TestRecipesOfVersion1GiveTheSameRows(t *testing.T) {
	s := newShop(t)
	s.page("/cards", func(http.ResponseWriter, *http.Request) string { return cards(teas("white")) })
	s.page("/table", func(http.ResponseWriter, *http.Request) string {
		return `<table class="teas"><tr><th>Name<th>Price<th>` +
			`<tr><td><a href="/tea/31">Silver Needle</a><td>41<span class="sr-only"> EUR</span><td>no. 31</table>`
	})
	for name, want := range map[string]string{
		"cards": `[{"title":"Silver Needle","url":"https://shop.test/tea/31","price":41,"text":"Silver Needle 41"}]`,
		"table": `[{"name":"Silver Needle","name_url":"https://shop.test/tea/31","price":"41 EUR","column_3":"no. 31"}]`,
	} {
		text, err := os.ReadFile("testdata/v1-" + name + ".yaml")
		require.NoError(t, err)
		require.True(t, slices.Equal(text[:11], []byte("version: 1\n")))
		assert.JSONEq(t, want, toJSON(s.verified(learned.MustParse(text), "white").Rows))
	}
}

func TestInputSentByWebSocketIsNoFilter(t *testing.T) {
	s := newShop(t)
	s.api("/recent", func(*http.Request, gjson.Result) any { return append(teas("green"), teas("black")...) })
	var recordings []*learned.Recording
	for _, name := range []string{"Sencha", "Assam"} {
		data, err := s.visit(func(v *visitor) { v.get("/recent") }).HAR()
		require.NoError(t, err)
		socket := `{"request":{"method":"GET","url":"wss://shop.test/live"},"_webSocketMessages":[{"type":"send","data":"find ` + name + `"}]},`
		rec, err := learned.ParseRecording(regexp.MustCompile(`"entries":\s*\[`).ReplaceAll(data, []byte("$0"+socket)))
		require.NoError(t, err)
		rec.Inputs, recordings = inputs{"name": name}, append(recordings, rec)
	}
	_, err := learned.Learn(s.ctx, learned.Options{Name: "teas"}, recordings...)
	assert.ErrorContains(t, err, "sends it by the WebSocket")
}
