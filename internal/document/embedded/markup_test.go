package embedded

import (
	"encoding/json"
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark/internal/dev/testkit"
)

func TestJSONAfter(t *testing.T) {
	t.Parallel()
	for page, want := range map[string]string{
		`state = {"a":"}\"<"};next()`:            `{"a":"}\"<"}`,
		`if (state) go(); state=[1,[2]]`:         `[1,[2]]`,
		`state = {a: 1}; state({"a":1})`:         `{"a":1}`,
		`state = {</script><script>state = [1];`: `[1]`,
		`state = {"cut":[1`:                      ``,
		`state`:                                  ``,
		`{"a":1}`:                                ``,
	} {
		got, ok := JSONAfter([]byte(page), "state")
		assert.Equal(t, want, string(got), page)
		assert.Equal(t, want != "", ok, page)
	}
}

func TestScriptsAndAttrs(t *testing.T) {
	t.Parallel()
	page := []byte(`<!-- <script id="d">0</script> --><script data-id="d">1</script>
		<script src="/a.js?x=1&amp;y=2&copy=3">"<meta name=hidden content=1>"</script>
		<SCRIPT title="a>b" ID = d> {"a":"</b>"} </SCRIPT><script id="cut">{"a"</script>
		<meta property="og:title" content=""><meta content='A &amp; B' property='OG:Title'><meta name="og:title" content="late">`)
	got, ok := ScriptJSON(page, "id", "d")
	assert.True(t, ok)
	assert.JSONEq(t, `{"a":"</b>"}`, string(got))
	_, ok = ScriptJSON(page, "id", "cut")
	assert.False(t, ok)
	assert.Equal(t, []string{"/a.js?x=1&y=2&copy=3"}, Attrs(page, "script", "src"))
	assert.Equal(t, []string{"A & B", "late"}, Attrs(page, "meta", "content"))
}

func TestJSONLD(t *testing.T) {
	t.Parallel()
	var page []byte
	for _, block := range []string{
		`{"@type":"Product","name":"plain"}`,
		`{"@type":"Product","name":"cut`,
		`[{"@graph":[{"@type":"WebSite"},{"@type":["Thing","https://schema.org/Product"],"name":"graph"}]}]`,
		`{"@type":"ItemPage","mainEntity":{"@type":"product","name":"main"}}`,
		"/*<![CDATA[*/{\"@type\":\"Product\",\"name\":\"it\\'s\nmended\",};{\"@type\":\"Product\",\"name\":\"second\"}/*]]>*/",
		`{"@type":"Product" "sku": ,"name":"a 12" pan, "black" iron"}`,
	} {
		page = append(page, `<script type="application/ld+json">`+block+`</script>`...)
	}
	var names []string
	for _, node := range JSONLD(page, "Product") {
		names = append(names, node.Get("name").Str)
	}
	assert.Equal(t, []string{"plain", "graph", "main", "it's\nmended", "second", `a 12" pan, "black" iron`}, names)
	assert.Len(t, JSONLD(page), 8)
}

func TestText(t *testing.T) {
	t.Parallel()
	const fragment = "<h1>A&nbsp;&amp;\n B</h1><style>p{}</style>un<b>bro</b>ken<br>1 < 2<table><tr><td>a<td>b</table>"
	assert.Equal(t, "A & B\nunbroken\n1 < 2\na b", Text(fragment))
	assert.Equal(t, "A & B unbroken 1 < 2 a b", Line(fragment))
	assert.Equal(t, "just words", Text(" just\n words "))
}

func TestAgreesWithTheParserOnRealPages(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	names, err := fs.Glob(os.DirFS(testkit.Shared(t, "corpus")), "product-pages/*.html*")
	require.NoError(t, err)
	require.NotEmpty(t, names)
	for _, name := range names {
		page := testkit.Corpus(t, name)
		doc, err := goquery.NewDocumentFromReader(strings.NewReader(string(page)))
		require.NoError(t, err)
		assert.Subset(t, Attrs(page, "meta", "content"),
			doc.Find(`meta[content]:not([content=""])`).Map(func(_ int, s *goquery.Selection) string {
				return s.AttrOr("content", "")
			}), name)
		valid := doc.Find(`script[type="application/ld+json"]`).FilterFunction(func(_ int, s *goquery.Selection) bool {
			return json.Valid([]byte(s.Text())) && strings.Contains(s.Text(), "@type")
		})
		assert.GreaterOrEqual(t, len(JSONLD(page)), valid.Length(), name)
	}
}

func FuzzPage(f *testing.F) {
	f.Add([]byte(`<meta name='a' content="b"><script type=ld+json id=d>{"a":"\x",}</script>state={"a":[]}<`))
	f.Fuzz(func(t *testing.T, page []byte) {
		for _, node := range JSONLD(page) {
			assert.True(t, json.Valid([]byte(node.Raw)), node.Raw)
		}
		value, ok := JSONAfter(page, "state")
		assert.Equal(t, ok, json.Valid(value))
		assert.NotContains(t, Line(string(page)), "\n")
	})
}
