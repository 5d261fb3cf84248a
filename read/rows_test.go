package read_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/read"
)

const card = `<div class="card"><h3><a href="/tea/N">Tea N</a></h3><span class="price">£N.50</span><p>Picked in week N</p></div>`

// series repeats a pattern with each number from first to last for N.
func series(pattern string, first, last int) string {
	var b strings.Builder
	for n := first; n <= last; n++ {
		b.WriteString(strings.ReplaceAll(pattern, "N", fmt.Sprint(n)))
	}
	return b.String()
}

func framed(content string) string {
	return `<!doctype html><title>Teas</title><div class="top-menu"><ul>` + series(`<li><a href="/c/N">Section N</a>`, 1, 14) +
		`</ul></div><div id="page"><h1>Teas</h1>` + content + `</div>`
}

func cards(first, last int) string {
	return `<div class="grid">` + series(card, first, last) + `</div>`
}

func TestRowsOfOnePage(t *testing.T) {
	t.Parallel()
	for name, tt := range map[string]struct {
		content, selector string
		rows              int
		second            string // or the only one
	}{
		"a table": {
			"<table><tr><th>Tea<th>Sold<th>Picked" + series("<tr><td>Tea N<td>N,200<td>2N/03/2031", 1, 3) + "</table>", "", 3,
			`{"tea":"Tea 2","sold":2200,"picked":"22/03/2031","picked_iso":"2031-03-22"}`,
		},
		"a grid in lines, with generated classes and raised cents": {
			series(`<div class="row">`+strings.Repeat(`<div class="x1qz"><b class="kXhz">Tea N</b> <i class="bq7">Sort N</i>`+
				`<div class="zzk"><span>$N</span><sup>99</sup></div></div>`, 3)+`</div>`, 1, 3), "", 9,
			`{"title":"Tea 1","detail":"Sort 1","price":"$1.99","price_amount":1.99}`,
		},
		"records of two table rows": {
			"<table>" + series(`<tr><td class="name"><a href="//t.test/N">Tea N</a><tr><td class="origin"><span>Garden N</span>`, 1, 4) +
				"</table>", "", 4, `{"title":"Tea 2","url":"http://t.test/2","origin":"Garden 2"}`,
		},
		"a single result": {
			"<p>1 result</p>" + cards(2, 2), "", 1, `{"title":"Tea 2","url":"$SITE/tea/2","price":"£2.50","price_amount":2.5,
			"description":"Picked in week 2"}`,
		},
		"a list that is named": {
			cards(1, 7) + `<ul id="news">` + series("<li>Tip N", 1, 2) + "</ul>", "#news", 2, `{"title":"Tip 2"}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			site := serve(t, routes{"/": html(framed(tt.content))})
			list, err := read.Rows(noBrowser(t), site, &read.RowOptions{Selector: tt.selector})
			require.NoError(t, err)
			require.Len(t, list.Rows, tt.rows)
			row := list.Rows[min(1, tt.rows-1)]
			second, _ := json.Marshal(row)
			assert.JSONEq(t, strings.ReplaceAll(tt.second, "$SITE", site), string(second))
			assert.Len(t, list.Columns, len(row))
			assert.True(t, list.Complete)
			assert.Empty(t, list.Warnings)
		})
	}
}

func TestPagesWithoutRows(t *testing.T) {
	t.Parallel()
	prose := series("<section><h2>Part N</h2><p>"+strings.Repeat(sentence, 4)+"<p>"+sentence+"</section>", 1, 5)
	site := serve(t, routes{
		"/prose": html(framed(prose + "<div>No results found</div>")), "/none": html(framed("<p>No results for “qzx”.")),
		"/loading": html(framed(`<p>0 results</p><div class="spinner"></div>`)), "/reviews": html(framed("<p>Assam<p>No reviews yet")),
		"/json": reply(http.StatusOK, "application/json", "[1]"),
	})
	list, err := read.Rows(noBrowser(t), site+"/none", nil)
	require.NoError(t, err)
	assert.Equal(t, []read.Row{}, list.Rows)
	for path, want := range map[string]bowmark.Code{
		"/prose": bowmark.CodeSiteChanged, "/loading": bowmark.CodeSiteChanged, "/reviews": bowmark.CodeSiteChanged,
		"/json": bowmark.CodeUnsupported, "/gone": bowmark.CodeNotFound,
	} {
		_, err := read.Rows(noBrowser(t), site+path, nil)
		assert.Equal(t, want, bowmark.CodeOf(err), path)
	}
	_, err = read.Rows(noBrowser(t), site+"/prose", &read.RowOptions{Selector: ".tea"})
	require.ErrorContains(t, err, `no rows match the selector ".tea"`)
	_, err = read.Rows(noBrowser(t), site+"/prose", &read.RowOptions{Selector: "a[["})
	assert.Equal(t, bowmark.CodeBadArgument, bowmark.CodeOf(err))
}

func TestAListOnAPageAboutOneThingIsInDoubt(t *testing.T) {
	t.Parallel()
	const product = ` itemscope itemtype="https://schema.org/Product"`
	for name, tt := range map[string]struct {
		page     string
		warnings int
	}{
		"by Open Graph":       {`<meta property=og:type content=product>` + framed(cards(1, 7)), 1},
		"by microdata":        {strings.Replace(framed(cards(1, 7)), ` id="page"`, product, 1), 1},
		"a group of products": {`<meta property=og:type content=product.group>` + framed(cards(1, 7)), 0},
		"marked cards":        {framed(strings.ReplaceAll(cards(1, 7), ` class="card"`, ` class="card"`+product)), 0},
	} {
		list, err := read.Rows(noBrowser(t), serve(t, routes{"/": html(tt.page)}), nil)
		require.NoError(t, err, name)
		assert.Len(t, list.Rows, 7, name)
		assert.Len(t, list.Warnings, tt.warnings, name)
	}
}

func TestRowsFollowThePager(t *testing.T) {
	t.Parallel()
	const next, carousel = `<div class="pager"><a href="?page=2">Next »</a></div>`, `<a class="next" href="/offers">›</a>`
	for name, tt := range map[string]struct {
		first, second  string
		maxPages, rows int
		doubt          string
	}{
		"to its end":       {carousel + cards(1, 3) + next, cards(4, 4), 5, 4, ""},
		"by numbers":       {cards(1, 3) + `<b>1</b> <a href="?page=2">2</a>`, cards(4, 5) + `<a href="?page=1">1</a> <b>2</b>`, 5, 5, ""},
		"to an empty page": {cards(1, 3) + next, "<p>No more results", 5, 3, ""},
		"as counted":       {"<p>10 results</p>" + cards(1, 10), "", 5, 10, ""},
		"unless asked":     {cards(1, 3) + next, cards(4, 5), 0, 3, "goes on after page 1"},
		"a failure":        {cards(1, 3) + next, "", 5, 3, "page 2 failed"},
		"the same again":   {cards(1, 3) + next, cards(1, 3) + next, 5, 3, "only repeats"},
		"another page":     {cards(1, 3) + next, "<p>" + sentence, 5, 3, "no list like"},
		"short of a count": {"<p>Showing 1–3 of 9</p>" + cards(1, 3) + next, cards(4, 6), 5, 6, "counts 9 rows"},
		"a button":         {cards(1, 3) + "<button>Load more</button>", "", 5, 3, "Load more"},
		"a full page":      {cards(1, 20), "", 5, 20, "exactly 20 rows"},
		"another site":     {cards(1, 3) + `<a rel="next" href="//other.test/?page=2">Next</a>`, "", 5, 3, "another site"},
	} {
		t.Run(name, func(t *testing.T) {
			site := serve(t, routes{"/{$}": func(w http.ResponseWriter, r *http.Request) {
				switch {
				case r.Header.Get("X-Key") == "", r.FormValue("page") != "" && tt.second == "":
					http.Error(w, "no", http.StatusInternalServerError)
				case r.FormValue("page") == "2":
					html(framed(tt.second))(w, r)
				default:
					html(framed(tt.first))(w, r)
				}
			}})
			load := read.LoadOptions{RequestHeaders: map[string]string{"X-Key": "k1"}}
			list, err := read.Rows(noBrowser(t), site+"/", &read.RowOptions{MaxPages: tt.maxPages, LoadOptions: load})
			require.NoError(t, err)
			require.Len(t, list.Rows, tt.rows)
			assert.Equal(t, fmt.Sprint("Tea ", tt.rows), list.Rows[tt.rows-1]["title"])
			assert.Equal(t, tt.doubt == "", list.Complete, list.Warnings)
			assert.Contains(t, fmt.Sprint(list.Warnings), tt.doubt)
		})
	}
}

func TestRowsThatAScriptAdds(t *testing.T) {
	t.Parallel()
	testkit.Slow(t)
	testkit.NeedChromium(t)
	site := serve(t, routes{"/": html(framed(fmt.Sprintf(`<p>%s<div id=list></div><button id=more>Load more</button>
		<script>list.innerHTML = %q; more.onclick = () => { list.firstChild.innerHTML += %q; more.remove() }</script>`,
		strings.Repeat(sentence, 5), cards(1, 8), series(card, 9, 9))))})
	ctx, opts := bind(t, reach.Config{}), &read.RowOptions{LoadOptions: read.LoadOptions{Timeout: patience}}
	list, err := read.Rows(ctx, site, opts)
	require.NoError(t, err)
	assert.Len(t, list.Rows, 8)
	assert.False(t, list.Complete)

	opts.Actions = []read.Action{{Click: "text=Load more"}}
	list, err = read.Rows(ctx, site, opts)
	require.NoError(t, err)
	assert.Len(t, list.Rows, 9)
	assert.True(t, list.Complete)
}

// BenchmarkRows shows that the time for a row does not grow with their number.
func BenchmarkRows(b *testing.B) {
	for _, rows := range []int{1000, 16_000} {
		table := "<table><tr><th>Tea<th>Sold" + series("<tr><td>Tea N<td>N", 1, rows)
		for kind, content := range map[string]string{"cards": cards(1, rows), "table": table} {
			b.Run(fmt.Sprint(kind, rows), func(b *testing.B) {
				ctx := bind(b, reach.Config{NoBrowser: true, NoWait: true, Transport: testkit.Transport(html(framed(content)))})
				for b.Loop() {
					list, err := read.Rows(ctx, "https://example.com/", nil)
					require.NoError(b, err)
					require.Len(b, list.Rows, rows)
				}
				b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*rows), "µs/row")
			})
		}
	}
}
