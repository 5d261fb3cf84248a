package learned_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/learned"
)

func TestNothingFoundByStructureAlone(t *testing.T) {
	for name, page := range map[string]func(list []tea) string{
		"an empty list": cards,
		"a count of none": func(list []tea) string {
			return fmt.Sprintf("<p>Löytyi %d teetä</p>", len(list)) + map[bool]string{true: cards(list)}[len(list) > 0]
		},
		"a line across the table": func(list []tea) string {
			out := "<table><tr><th>Title<th>Hinta"
			for _, t := range list {
				out += fmt.Sprintf("<tr><td>%s<td>%v", t.Name, t.Price)
			}
			return out + map[bool]string{true: "<tr><td colspan=2>Ei teetä"}[len(list) == 0] + "</table>"
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t)
			s.page("/teas", func(_ http.ResponseWriter, r *http.Request) string { return page(teas(r.FormValue("kind"))) })
			site := s.learnKind("/teas?kind=", learned.Options{Offline: true})
			s.finds(site, "kind", "title")
			s.instead("/teas", 200, framed(page(nil)+`<div class="spinner"></div>`))
			_ = s.fails(site, learned.Request{"kind": "white"}, bowmark.CodeSiteChanged)
			s.instead("/teas", 200, framed(`<p class="error">Tietokanta ei vastaa</p>`+page(nil)))
			_ = s.fails(site, learned.Request{"kind": "white"}, learned.CodeRefused)
		})
	}
}

func TestNothingFoundAsHTMLInJSON(t *testing.T) {
	s := newShop(t)
	s.api("/teas", func(r *http.Request, _ gjson.Result) any {
		switch kind := r.FormValue("kind"); {
		case kind == "broken":
			return object{"html": "<p>Später noch einmal.</p>"}
		case len(teas(kind)) == 0:
			return object{"html": "<p>Leeres Resultat.</p>"}
		default:
			return object{"html": cards(teas(kind))}
		}
	})
	site := s.learnKind("/teas?kind=", learned.Options{})
	s.finds(site, "kind", "title")
	_ = s.fails(site, learned.Request{"kind": "broken"}, bowmark.CodeSiteChanged)
}

func TestDatesGetATrial(t *testing.T) {
	s := newShop(t)
	s.page("/due", func(_ http.ResponseWriter, r *http.Request) string {
		list := teas(map[string]string{"2031-01-05": "green", "2031-02-06": "black"}[r.FormValue("day")])
		if len(list) == 0 {
			return "<p>Aucune donnée à afficher</p>"
		}
		return cards(list)
	})
	site := s.learn(func(v *visitor, in string) { v.open("/due?day=" + in) }, "2031-01-05", "2031-02-06")
	assert.Equal(t, []learned.Row{}, s.call(site, learned.Request{"day": "2035-01-01"}).Rows)
}

func TestEmptyListThatIsLeftOut(t *testing.T) {
	s := newShop(t)
	s.api("/teas", func(r *http.Request, _ gjson.Result) any {
		if list := teas(r.FormValue("kind")); len(list) > 0 {
			return object{"teas": list}
		}
		return object{}
	})
	site := s.learnKind("/teas?kind=", learned.Options{Offline: true})
	s.finds(site, "kind", "name")
	s.instead("/teas", 200, `{"grund":"Wartung"}`)
	_ = s.fails(site, learned.Request{"kind": "white"}, bowmark.CodeSiteChanged)
}

func TestErrorThatNamesTheInputIsNotFound(t *testing.T) {
	s := newShop(t)
	s.api("/teas", func(r *http.Request, _ gjson.Result) any {
		kind := r.FormValue("kind")
		if len(teas(kind)) == 0 {
			return object{"success": false, "error": "<div>Die Sorte '" + kind + "' gibt es hier nicht</div>"}
		}
		return object{"success": true, "teas": teas(kind)}
	})
	site := s.learnKind("/teas?kind=", learned.Options{})
	assert.ErrorContains(t, s.fails(site, learned.Request{"kind": "blue"}, bowmark.CodeNotFound), "Die Sorte 'blue'")
	s.instead("/teas", 200, `{"success":false,"error":"<div>Die Datenbank schläft</div>"}`)
	_ = s.fails(site, learned.Request{"kind": "blue"}, learned.CodeRefused)
}

func TestMissingThingIsToldFromAMissingAddress(t *testing.T) {
	s := newShop(t)
	s.api("/tea", func(r *http.Request, _ gjson.Result) any {
		if list := teas(r.FormValue("kind")); len(list) > 0 {
			return list[0]
		}
		return http.StatusNotFound
	})
	for _, offline := range []bool{true, false} {
		s.override = nil
		site := s.learnKind("/tea?kind=", learned.Options{Offline: offline})
		require.Len(t, s.verified(site, "white").Rows, 1)
		_ = s.fails(site, learned.Request{"kind": "blue"}, bowmark.CodeNotFound)
		s.instead("/tea", http.StatusNotFound, "gone")
		_ = s.fails(site, learned.Request{"kind": "white"}, bowmark.CodeSiteChanged)
	}
}
