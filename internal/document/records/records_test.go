package records_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/net/html"

	"github.com/bowmark/bowmark/internal/document/records"
)

func parse(tb testing.TB, markup string) records.Page {
	tb.Helper()
	root, err := html.Parse(strings.NewReader(markup))
	require.NoError(tb, err)
	return records.Page{Root: root}
}

func toJSON(v any) string {
	data, _ := json.Marshal(v)
	return string(data)
}

// thrice fills a pattern with three teas: their names, numbers and places.
func thrice(pattern string) (out string) {
	for i, name := range []string{"Uva", "Assam", "Sencha"} {
		out += strings.NewReplacer("NAME", name, "NUM", fmt.Sprint(i+1), "PLACE", []string{"Badulla", "Jorhat", "Uji"}[i]).Replace(pattern)
	}
	return out
}

func TestFirstOfThreeRows(t *testing.T) {
	for name, tc := range map[string]struct{ page, want string }{
		"an empty column, hidden text and controls": {
			"<table><tr><th><input type=checkbox><th>Name <sup>1</sup><th>Owner<th>Größe" + thrice(`<tr><td><input type=checkbox>`+
				`<td><a href=/NUM>NAME</a><span class=sr-only>select</span><div class=row-actions><a href=/e>Edit</a> | <a href=/d>Bin</a></div>`+
				`<td><td><span style="display: none">000NUM</span>1.20NUM,5`),
			`{"name":"Uva","name_url":"/1","owner":"","große":1201.5}`,
		},
		"a header of two levels": {
			"<table><thead><tr><th rowspan=2>Tea<th colspan=2>Price<tr><th>Low<th>High<tbody>" + thrice("<tr><td>NAME<td>NUM<td>NUM,000"),
			`{"tea":"Uva","price_low":1,"price_high":1000}`,
		},
		"a line under each row": {
			"<table><tr><th>Tea<th>Code<th>Picked" + thrice("<tr><td>NAME<td>00NUM<td>2NUM/03/2031<tr><td colspan=3>Grown in PLACE"),
			`{"tea":"Uva","code":"001","picked":"21/03/2031","picked_iso":"2031-03-21","details":"Grown in Badulla"}`,
		},
		"days and months that could be either": {
			"<table><tr><th>Tea<th>Picked" + thrice("<tr><td>NAME<td>0NUM/03/2031"), `{"tea":"Uva","picked":"01/03/2031"}`,
		},
		"records as tall as the header": {
			"<table><thead><tr><th>Tea<th>Price<tr><th>Place<th>Stock<tbody>" + thrice("<tr><td>NAME<td>NUM<tr><td>PLACE<td>NUM0"),
			`{"tea":"Uva","price":1,"place":"Badulla","stock":10}`,
		},
		"groups": {
			"<table><tr><th>Чай<th>Цена" + thrice("<tr><td colspan=2>PLACE<tr><td>NAME<td>NUM"), `{"чай":"Uva","цена":1,"group":"Badulla"}`,
		},
		"two rows and no header": {
			"<table id=news>" + thrice(`<tr class=story><td class=rank>NUM<td><a href=/NUM>NAME</a>`+
				`<tr><td colspan=2><span class=place>PLACE</span> <span class=score>NUM0</span><tr class=gap>`),
			`{"rank":1,"title":"Uva","url":"/1","place":"Badulla","score":10}`,
		},
		"cards with labels and classes that only style": {
			"<div id=all>" + thrice(`<div class="card mb-2"><a href=/NUM><img src=/NUM.png></a><h3 class=fw-bold><a href=/NUM>NAME</a></h3>`+
				`<div class=text-muted><b>Origin:</b> <span>PLACE</span></div><div>Stock: NUM</div><span class=mt-1>€NUM.50</span>`+
				`<a href=/buy/NUM>Buy</a><button>Like</button></div>`),
			`{"title":"Uva","url":"/1","image":"/1.png","origin":"Badulla","stock":1,"price":"€1.50","buy_url":"/buy/1"}`,
		},
		"tags, and a link that is the same in every card": {
			"<div id=all>" + thrice(`<div class=issue><a class=name href=/NUM>NAME</a><p><a class=tag href=/t>tNUM</a>`+
				`<a class=tag href=/u>PLACE</a></p><p class=meta>by: <a href=/ann>ann</a></p></div>`),
			`{"title":"Uva","url":"/1","tag":["t1","Badulla"],"by":"ann"}`,
		},
		"lists under headings": {
			`<main><h3>Black</h3><ul class=g><li><a href=/1>Uva</a> from the hills of Badulla<li><a href=/2>Assam</a> from Jorhat</ul>` +
				`<h3>Green</h3><ul class=g><li><a href=/3>Sencha</a> from Uji</ul></main>`,
			`{"title":"Uva","url":"/1","detail":"from the hills of Badulla"}`,
		},
		"headings and paragraphs": {
			"<main>" + thrice(`<h2><a href=/NUM>NAME</a></h2><p>From <mark>PLACE</mark>, with <a href=/x>care</a> and time.</p>`),
			`{"title":"Uva","url":"/1","description":"From Badulla, with care and time."}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			page := parse(t, tc.page)
			layout, ok := records.Find(records.Options{}, page)
			require.True(t, ok)
			rows := layout.Read(page).Rows
			require.Len(t, rows, 3, "%+v", layout)
			assert.JSONEq(t, tc.want, toJSON(rows[0]))
		})
	}
}

func TestReadingLosesNoText(t *testing.T) {
	layout, ok := records.Find(records.Options{}, parse(t, "<ul id=a>"+thrice(`<li><a href=/NUM>NAME</a> <span class=place>PLACE</span>`)))
	require.True(t, ok)
	list := layout.Read(parse(t, `<ul id=a><li><span class=badge>New</span> <a href=/9>Keemun</a> <span class=place>Qimen</span>`))
	assert.JSONEq(t, `[{"title":"Keemun","url":"/9","place":"Qimen","text":"New"}]`, toJSON(list.Rows))

	layout, ok = records.Find(records.Options{}, parse(t, "<table><tr><th>Tea<th>Price"+thrice("<tr><td>NAME<td>NUM")))
	require.True(t, ok)
	list = layout.Read(parse(t, "<table><tr><th>Price<th>Year<th>Tea<tr><td>ask<td>2030<td>Keemun"))
	assert.JSONEq(t, `[{"tea":"Keemun","price":"ask","year":2030}]`, toJSON(list.Rows))
	assert.False(t, layout.Read(parse(t, "<table><tr><th>Day<th>Hours<tr><td>Monday<td>8")).Present)
}

func TestClassesThatAStyleSheetHides(t *testing.T) {
	hidden := records.HiddenClasses(`/* a { */ .sortkey, td.raw { display:none } .menu{display:none} .open .menu{display:block}
		@media print { .price { display: none } } .late { visibility: hidden }`)
	assert.Equal(t, []string{"late", "raw", "sortkey"}, hidden)

	page := parse(t, "<table><tr><th>Tea<th>Price"+thrice("<tr><td>NAME<td><i class=sortkey>00NUM</i>NUM"))
	layout, ok := records.Find(records.Options{Hidden: hidden}, page)
	require.True(t, ok)
	assert.JSONEq(t, `{"tea":"Uva","price":1}`, toJSON(layout.Read(page).Rows[0]))
}

func TestFacts(t *testing.T) {
	facts := records.Facts(parse(t, `<nav><p><b>Language:</b> English</nav><dl><dt>Origin<dd>Japan<dd>Korea<dt>Grade<dd></dl>
		<table><tr><th>Weight<td>1,250</table><p><b>Picked:</b> 2031-03-21<br><b>By:</b> <a href=/ann>Ann</a></p>
		<div><div class=label>Priorité</div><div>Haut</div></div><label>Note</label><input name=note>`).Root)
	assert.JSONEq(t, `{"origin":"Japan Korea","grade":"","weight":1250,"picked":"2031-03-21","by":"Ann","priorite":"Haut"}`,
		toJSON(records.FactRow(facts, nil)))
}

func TestCSVNeedsAHeader(t *testing.T) {
	comma, fields, ok := records.FindCSV("\ufeffTea\tTea\tKg\r\nUva\t\"a\tb\"\t2\r\n")
	require.True(t, ok)
	sheet, err := records.ParseCSV("Tea\tTea\tKg\nAssam\tc\t\n", comma)
	require.NoError(t, err)
	assert.JSONEq(t, `[{"tea":"Assam","second_tea":"c"}]`, toJSON(sheet.Rows(fields)))
	_, _, ok = records.FindCSV("1,Uva\n2,Assam\n")
	assert.False(t, ok)
}

func FuzzFind(f *testing.F) {
	f.Add("<table><thead><tr><th rowspan=2>a<th colspan=2>b<tr><th>c<th>d<tbody>" + thrice("<tr><td rowspan=2>NAME<td>NUM<tr><td colspan=9>x"))
	f.Add("<dl id=a>" + thrice("<dt class=b><a href=/NUM>NAME</a><dd>Place: PLACE<ul><li>a<li>NUM</ul>"))
	f.Fuzz(func(t *testing.T, markup string) {
		root, err := html.Parse(strings.NewReader(markup))
		if err != nil {
			return
		}
		records.Facts(root)
		for _, selector := range []string{"", "tr", "*"} {
			if layout, ok := records.Find(records.Options{Selector: selector}, records.Page{Root: root}); ok {
				names := map[string]bool{}
				for _, field := range layout.Fields {
					require.False(t, names[field.Name] || field.Name == "", "%+v", layout)
					names[field.Name] = true
				}
				layout.Read(records.Page{Root: root})
			}
		}
	})
}
