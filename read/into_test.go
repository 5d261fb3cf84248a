package read_test

import (
	"encoding/json"
	"net/netip"
	"net/url"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
	"github.com/bowmark/bowmark/read"
)

func into[T any](t *testing.T, page string) (*T, error) {
	t.Helper()
	ctx := bind(t, reach.Config{NoBrowser: true, Transport: testkit.Transport(html(page))})
	return read.Into[T](ctx, "https://example.com/shop/", nil)
}

// valueOf reads markup, in a page of that language, into one field.
func valueOf[T any](t *testing.T, language, markup string) (value T, _ error) {
	t.Helper()
	got, err := into[struct {
		V T `css:"body > :first-child"`
	}](t, `<html lang="`+language+`"><body>`+markup+"<p>"+sentence)
	if err != nil {
		return value, err
	}
	return got.V, nil
}

func converts[T any](t *testing.T, language string, cases map[string]T, refused ...string) {
	t.Helper()
	for markup, want := range cases {
		got, err := valueOf[T](t, language, markup)
		require.NoError(t, err, markup)
		assert.Equal(t, want, got, markup)
	}
	for _, markup := range refused {
		_, err := valueOf[T](t, language, markup)
		assert.Equal(t, bowmark.CodeSiteChanged, bowmark.CodeOf(err), markup)
	}
}

func TestIntoConverts(t *testing.T) {
	t.Parallel()
	converts(t, "", map[string]int{
		"<p>1,926 ratings": 1926, "<p>1.926": 1926, "<p>12&nbsp;500 km": 12500, "<p>1.9K views": 1900, "<p>−3 °C": -3,
		"<p>SKU-12": 12, "<p>0": 0,
	}, "<p>4.5", "<p>none", "<p></p>", "<p>1.2.3", "<p>99999999999999999999")
	converts(t, "", map[string]uint8{"<p>25%": 25}, "<p>300", "<p>-1")
	converts(t, "", map[string]float64{"<p>4.5 out of 5": 4.5, "<p>3.142": 3.142, "<p>.5": 0.5, "<p>1,234.5": 1234.5, "<p>2e-3": 0.002})
	converts(t, "de", map[string]float64{"<p>1.250": 1250, "<p>1,250 kg": 1.25, `<meta content="52.520">`: 52.52})
	converts(t, "de", map[string]bowmark.Amount{
		"<p>2 Stück für 1.299,00 €": bowmark.NewAmount(1299, 0), "<p>12<sup>99</sup> €": bowmark.NewAmount(1299, 2),
	}, "<p>auf Anfrage")
	converts(t, "", map[string]*bowmark.Amount{"<p>Call for a price": nil, "<p></p>": nil})
	converts(t, "", map[string]bowmark.Date{
		"<p>Posted on March 3rd, 2031 by us": "2031-03-03", "<p>21.03.2031": "2031-03-21", "<p>Sep. 5, 2031": "2031-09-05",
		`<time datetime="2031-03-10T23:30:00-08:00">Monday</time>`: "2031-03-10", "<p>04/04/2031": "2031-04-04",
	}, "<p>03/04/2031", "<p>2 days ago", "<p>31.02.2031")
	converts(t, "", map[string]time.Time{
		"<p>Jan 4, 2031 at 1:06pm":     time.Date(2031, 1, 4, 13, 6, 0, 0, time.UTC),
		"<p>2031-01-04T08:00:00+02:00": time.Date(2031, 1, 4, 6, 0, 0, 0, time.UTC),
		"<p>Sent 2031-01-04 08:00 CET": time.Date(2031, 1, 4, 7, 0, 0, 0, time.UTC),
	}, "<p>Sent 2031-01-04 08:00 IST")
	converts(t, "", map[string]url.URL{`<a href="../a?b">A</a>`: {Scheme: "https", Host: "example.com", Path: "/a", RawQuery: "b"}},
		"<p>words", `<a href="javascript:go()">A</a>`)
	converts(t, "", map[string]netip.Addr{"<p>192.0.2.1": netip.MustParseAddr("192.0.2.1")}, "<p>192")
}

const menu = `<base href="/menu/"><h1>Teas</h1>
	<section id=black><h2>Black</h2><ul><li><a href=uva>Uva</a> <b>New</b> <i>03/04/2031</i><ul><li>Strong</ul>
	<li><a href=assam>Assam</a></ul></section>
	<section id=green><h2>Green</h2><ul><li><a href=sencha>Sencha</a></ul></section>`

func TestIntoNests(t *testing.T) {
	t.Parallel()
	type tea struct {
		Name   string        `css:"a"`
		Link   string        `css:"a@href"`
		New    bool          `css:"b"`
		Picked *bowmark.Date `css:"i" layout:"02/01/2006"`
		Notes  []string      `css:"li" optional:"true"`
	}
	type heading struct {
		Title string `css:"h1"`
	}
	got, err := into[struct {
		heading
		Kinds []*struct {
			ID   string `css:"@id"`
			List struct {
				Teas []tea `css:"> li"`
			} `css:"ul"`
		} `css:"section"`
		Untagged chan int
		Warnings []bowmark.Warning
	}](t, menu)
	require.NoError(t, err)
	assert.Equal(t, []string{"Teas", "green"}, []string{got.Title, got.Kinds[1].ID})
	assert.Equal(t, []tea{
		{"Uva", "https://example.com/menu/uva", true, new(bowmark.Date("2031-04-03")), []string{"Strong"}},
		{"Assam", "https://example.com/menu/assam", false, nil, []string{}},
	}, got.Kinds[0].List.Teas)
}

func TestIntoNamesWhatIsMissing(t *testing.T) {
	t.Parallel()
	got, err := into[struct {
		Kinds []struct {
			Badges []string `css:"b"`
		} `css:"section"`
	}](t, menu)
	assert.Nil(t, got)
	assert.Equal(t, bowmark.CodeSiteChanged, bowmark.CodeOf(err))
	assert.Equal(t, "Kinds[1].Badges", fault.From(err).Field)

	title, err := into[struct {
		Title string `css:"h1"`
	}](t, `<h1>Teas</h1><iframe src="https://example.com/map"></iframe>`)
	require.NoError(t, err, "a frame takes nothing from the fields that were found")
	assert.Equal(t, "Teas", title.Title)
}

type selfHolding struct {
	Parts []selfHolding `css:"div"`
}

func TestIntoRefusesWrongTypes(t *testing.T) {
	t.Parallel()
	refusal := func(_ any, err error) error { return err }
	for want, err := range map[string]error{
		"not a struct": refusal(into[[]string](t, menu)), "has a tag": refusal(into[struct{ A string }](t, menu)),
		"holds itself": refusal(into[selfHolding](t, menu)),
		"A: a page has no value of type map": refusal(into[struct {
			A map[string]int `css:"p"`
		}](t, menu)),
		"not a CSS selector": refusal(into[struct {
			A string `css:"p[["`
		}](t, menu)),
	} {
		assert.Equal(t, bowmark.CodeBadArgument, bowmark.CodeOf(err), want)
		assert.ErrorContains(t, err, want)
	}
}

func TestIntoFromAScript(t *testing.T) {
	t.Parallel()
	lib, err := bowmark.NewLibrary(read.Functions())
	require.NoError(t, err)
	fn, err := lib.Lookup("read.into")
	require.NoError(t, err)
	call := func(fields string) (json.RawMessage, error) {
		return fn.CallJSON(teaShop(), json.RawMessage(`"https://example.com/teas?page=2"`), json.RawMessage(fields))
	}
	got, err := call(`{"url": "nav a@href", "count": {"css": "p", "type": "integer"}, "sale": {"css": ".sale", "optional": true},
		"teas": {"css": ".tea", "list": true, "fields": {"name": "h2", "price": {"css": ".price", "type": "amount"}}}}`)
	require.NoError(t, err)
	assert.JSONEq(t, `{"url": "https://example.com/teas?page=2", "warnings": [], "data": {"url": "https://example.com/", "count": 5,
		"sale": null, "teas": [{"name": "Uva", "price": 7.4}, {"name": "Yunnan", "price": 9.9}]}}`, string(got))
	for fields, want := range map[string]bowmark.Code{
		`{"a": ".gone"}`: bowmark.CodeSiteChanged, `{}`: bowmark.CodeBadArgument, `{"a": {"selector": "p"}}`: bowmark.CodeBadArgument,
		`{"a": {"css": "p", "type": "money"}}`: bowmark.CodeBadArgument, `{"a": null}`: bowmark.CodeBadArgument,
	} {
		_, err := call(fields)
		assert.Equal(t, want, bowmark.CodeOf(err), fields)
	}
}
