package learned_test

import (
	"io"
	"net/http"
	"net/url"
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

var (
	kindIDs = map[string]string{"Green": "1", "Black": "2", "Herbal": "3"}
	kindsBy = map[string]string{"1": "green", "2": "black", "3": "herbal"}
)

const kindOptions = `<option value="">All<option value=1>Green<option value=2>Black<option value=3>Herbal`

func TestOptionsOfEveryShape(t *testing.T) {
	for name, page := range map[string]string{
		"a select": `<form><select name=k>` + kindOptions + `</select></form>`,
		"radio buttons": `<label><input type=radio name=k value=1>Green</label>` +
			`<label><input type=radio name=k value=2>Black</label><label><input type=radio name=k value=3>Herbal</label>`,
		"pairs in a script": `<script>var n = 1; var filters = {"kind":{"values":[["Green","1"],["Black","2"],["Herbal","3"]]}};</script>`,
		"objects in a script": `<script id=data type=application/json>` +
			`{"kinds":[{"id":1,"text":"Green"},{"id":2,"text":"Black"},{"id":3,"text":"Herbal"}]}</script>`,
		"a map in an attribute": `<div data-kinds='{"1":"Green","2":"Black","3":"Herbal"}'></div>`,
	} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t)
			s.page("/{$}", func(http.ResponseWriter, *http.Request) string { return page })
			s.api("/teas", func(r *http.Request, _ gjson.Result) any { return teas(kindsBy[r.FormValue("k")]) })
			site := s.learnNamed(func(v *visitor, in inputs) {
				v.open("/")
				v.get("/teas?k=" + kindIDs[in["kind"]])
			}, inputs{"kind": "Green"}, inputs{"kind": "Black"})
			assert.Len(t, s.call(site, learned.Request{"kind": "herbal"}).Rows, 5)
			assert.ErrorContains(t, s.fails(site, learned.Request{"kind": "Blue"}, bowmark.CodeNotFound), `"Herbal"`)
			assert.Subset(t, site.Overview().Inputs[0].Options, []string{"Green", "Black", "Herbal"})
			assert.Contains(t, gjson.GetBytes(site.RequestSchema(), "properties.kind.description").String(), `"Herbal"`)
		})
	}
}

func TestSeveralChoicesFromOneAnswer(t *testing.T) {
	s := newShop(t)
	s.page("/{$}", func(http.ResponseWriter, *http.Request) string {
		return `<form><select name=k>` + kindOptions + `</select><select name=shop><option value=2>Quay<option value=1>Mill` +
			`<option value=8>Market<option value=9>Market</select></form>`
	})
	var asked string
	s.api("/teas", func(r *http.Request, _ gjson.Result) any {
		asked = r.URL.RawQuery
		return teas(kindsBy[r.FormValue("k")])
	})
	site := s.learnNamed(func(v *visitor, in inputs) {
		v.open("/")
		v.get("/teas?k=" + kindIDs[in["kind"]] + "&shop=" + map[string]string{"Mill": "1", "Quay": "2"}[in["place"]])
	}, inputs{"kind": "Green", "place": "Mill"}, inputs{"kind": "Black", "place": "Quay"})
	s.call(site, learned.Request{"kind": "Herbal", "place": "Mill"})
	assert.Equal(t, "k=3&shop=1", asked, "ids that were equal in both recordings are told apart by name")

	res, err := site.Call(s.ctx, learned.Request{"kind": "Black", "place": "Market"})
	require.Equal(t, bowmark.CodeInputRequired, bowmark.CodeOf(err))
	require.Len(t, res.Choice.Options, 2, "only those that have the label")
	s.call(site, res.Choose("9"))
	assert.Equal(t, "k=2&shop=9", asked)
}

func TestListsAndCheckboxes(t *testing.T) {
	list := func(in inputs) []string { return each(gjson.Parse(in["tags"]).Array(), gjson.Result.String) }
	form := func(v *visitor, in inputs, tags []string, hidden string) {
		v.open("/")
		v.submit("/save", url.Values{"tags": tags}.Encode()+hidden+map[string]string{"true": "&gift=1"}[in["gift"]])
	}
	for name, tc := range map[string]struct {
		send          func(*visitor, inputs)
		ticked, unset string
	}{
		"a form": {func(v *visitor, in inputs) { form(v, in, list(in), "") }, "tags=Herbal&tags=Green&tags=Black&gift=1", ""},
		"a hidden field for unset": {func(v *visitor, in inputs) {
			form(v, in, list(in), "&gift=0")
		}, "tags=Herbal&tags=Green&tags=Black&gift=0&gift=1", "gift=0"},
		"labels for ids": {func(v *visitor, in inputs) {
			form(v, in, each(list(in), func(label string) string { return kindIDs[label] }), "")
		}, "tags=3&tags=1&tags=2&gift=1", ""},
		"JSON": {func(v *visitor, in inputs) {
			v.post("/save", object{"tags": list(in), "gift": in["gift"] == "true"})
		}, `{"gift":true,"tags":["Herbal","Green","Black"]}`, `{"gift":false,"tags":[]}`},
		"joined": {func(v *visitor, in inputs) {
			v.post("/save", object{"tags": strings.Join(list(in), ","), "gift": map[string]string{"true": "yes", "false": "no"}[in["gift"]]})
		}, `{"gift":"yes","tags":"Herbal,Green,Black"}`, `{"gift":"no","tags":""}`},
	} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t)
			s.page("/{$}", func(http.ResponseWriter, *http.Request) string {
				return `<form id=f method=post><select multiple name=tags>` + kindOptions +
					`</select><input type=checkbox name=gift value=1 checked></form>`
			})
			var sent []byte
			s.HandleFunc("POST /save", func(w http.ResponseWriter, r *http.Request) {
				sent, _ = io.ReadAll(r.Body)
				_, _ = io.WriteString(w, `{"ok":true}`)
			})
			site := s.learnNamed(tc.send, inputs{"tags": `["Green"]`, "gift": "false"}, inputs{"tags": `["Black", "Herbal"]`, "gift": "true"})
			s.call(site, learned.Request{"tags": []string{"Herbal", "Green", "Black"}, "gift": true})
			assert.Equal(t, tc.ticked, string(sent))
			s.call(site, learned.Request{"tags": []string{}, "gift": false})
			assert.Equal(t, tc.unset, string(sent))
			_ = s.fails(site, learned.Request{"tags": "Green", "gift": true}, bowmark.CodeBadArgument)
			_ = s.fails(site, learned.Request{"tags": []string{}, "gift": "perhaps"}, bowmark.CodeBadArgument)
		})
	}
}

func TestAListAndACheckboxAreInferred(t *testing.T) {
	s := newShop(t)
	s.page("/{$}", func(http.ResponseWriter, *http.Request) string {
		return `<form><input type=checkbox name=cheap></form>`
	})
	s.api("/teas", func(r *http.Request, _ gjson.Result) any {
		found := []tea{}
		for _, kind := range r.URL.Query()["kind"] {
			for _, tea := range teas(kind) {
				if tea.Price < 10 || r.FormValue("cheap") == "" {
					found = append(found, tea)
				}
			}
		}
		return found
	})
	site := s.learn(func(v *visitor, query string) {
		v.open("/")
		v.get("/teas?" + query)
	}, "kind=green", "kind=black&kind=herbal&cheap=on")
	res := s.call(site, learned.Request{"kind": []string{"green", "white", "black"}, "cheap": true})
	assert.Equal(t, []string{"Hojicha", "Assam"}, column(t, res, "name"))
}

func TestANameIsSoughtOnLaterPages(t *testing.T) {
	s := newShop(t)
	all := slices.Concat(teas("green"), teas("black"), teas("herbal"))
	s.api("/all", func(r *http.Request, _ gjson.Result) any {
		offset, _ := strconv.Atoi(r.FormValue("offset"))
		return object{"total": len(all), "teas": all[min(offset, len(all)):min(offset+4, len(all))]}
	})
	s.api("/tea/{id}", func(r *http.Request, _ gjson.Result) any {
		return object{"stock": "crate " + r.PathValue("id") + "0", "cellar": "no" + r.PathValue("id")}
	})
	site := s.learnNamed(func(v *visitor, in inputs) {
		v.get("/tea/" + v.get("/all?limit=4&offset=0").Get(`teas.#(name=="`+in["tea"]+`").id`).String())
	}, inputs{"tea": "Sencha"}, inputs{"tea": "Assam"})
	assert.Equal(t, []string{"crate 450"}, column(t, s.call(site, learned.Request{"tea": "Nettle"}), "stock"))
	assert.NotContains(t, s.fails(site, learned.Request{"tea": "Cocoa"}, bowmark.CodeNotFound).Error(), "among the first")
}

func TestAnUnusedInputIsTracedToItsCause(t *testing.T) {
	s := newShop(t)
	s.api("/teas", func(r *http.Request, _ gjson.Result) any { return teas(r.FormValue("kind")) })
	_, err := s.tryNamed(learned.Options{}, func(v *visitor, in inputs) {
		v.get("/teas?kind=" + strings.Replace(in["kind"], "blakc", "black", 1))
	}, inputs{"kind": "green"}, inputs{"kind": "blakc"})
	assert.ErrorContains(t, err, `recording 2 never sends "blakc"`)
}

// Version 1 asks where version 2 says not_found, and has a single choice that is in no list.
func TestAChoiceOfVersion1(t *testing.T) {
	s := newShop(t)
	s.api("/kinds", func(*http.Request, gjson.Result) any { return []object{{"id": "green", "label": "Grün"}} })
	s.api("/teas", func(r *http.Request, _ gjson.Result) any { return teas(r.FormValue("id")) })
	site := learned.MustParse([]byte(`{version: 1, name: teas, site: "https://shop.test", mode: compiled, inputs: [{name: kind, type: string}],
result: {kind: rows, json: $}, steps: [{method: GET, origin: "https://shop.test", path: /kinds, check: {status: [200]},
choose: {name: id, options: "$[*]", label: {json: $.label}, take: {id: {json: $.id}}, match: "${kind}"}},
{method: GET, origin: "https://shop.test", path: /teas, query: {$form: {id: "${id}"}}, check: {status: [200]}}]}`)).In(t.TempDir())
	assert.Len(t, s.call(site, learned.Request{"kind": "grün"}).Rows, 3)
	_ = s.fails(site, learned.Request{"kind": "Blau"}, bowmark.CodeInputRequired)
}
