package compile

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/learn/response"
)

var (
	countName = regexp.MustCompile(`(?i)total|count|found|hits|matches|results|^(nb|num)`)
	pageCount = regexp.MustCompile(`(?i)pages?(_?count)?$|page_?size|time|bytes`)
)

// minCut is the fewest rows at which answers of one length are taken to have been cut there.
const minCut = 5

// figure is a number that every answer has at one place.
type figure struct {
	// places has the place in each answer, as Result.Counts holds it, and values the number.
	places []string
	values []int
	// named reports that its name or its place says that it is a count.
	named bool
}

// addCounts finds where the answers count their rows, and notes how long they were.
func (g *group) addCounts(result *recipe.Result) {
	var lengths []int
	figures := map[string]*figure{}
	limit := 0
	for _, x := range g.good() {
		list := x.answer.List(result)
		if len(list.Rows) == 0 {
			continue
		}
		_, limit = response.Limit(x.query, x.body)
		note := func(key, place string, value int, named bool) {
			if figures[key] == nil {
				figures[key] = &figure{named: named}
			}
			if t := figures[key]; len(t.values) == len(lengths) {
				t.places, t.values = append(t.places, place), append(t.values, value)
			}
		}
		jsonCounts(x.answer, note)
		printedCounts(x, x.answer.Markup(result), list.Elements, note)
		lengths = append(lengths, len(list.Rows))
	}
	if len(lengths) == 0 {
		return
	}
	result.Longest = slices.Max(lengths)
	result.Cut = len(lengths) > 1 && same(lengths) && result.Longest >= minCut && !g.filtered && g.depends
	for _, key := range slices.Sorted(maps.Keys(figures)) {
		if t := figures[key]; t.counts(lengths, limit) {
			result.Counts = append(result.Counts, t.places...)
		}
	}
	result.Counts = common([][]string{result.Counts})
}

// counts reports whether t is the number of rows of each answer, or more where an answer is a full page.
func (t *figure) counts(lengths []int, limit int) bool {
	if len(t.values) < len(lengths) {
		return false
	}
	exact := 0
	for i, n := range lengths {
		full := n == limit || limit == 0 && n == slices.Max(lengths) && !same(t.values)
		if t.values[i] == n {
			exact++
		} else if t.values[i] < n || !full {
			return false
		}
	}
	// Numbers that agree with lengths that differ do so by no accident.
	return t.named || !same(lengths) && exact == len(lengths)
}

func jsonCounts(a *response.Answer, note func(key, place string, value int, named bool)) {
	response.Walk(a.JSON, func(at response.Place, v any) {
		text, _ := response.Scalar(v)
		if n, err := json.Number(text).Int64(); err == nil && (at.List == "" || at.Depth == 1) && !pageCount.MatchString(at.Key) {
			note(at.Path, at.Path, int(n), countName.MatchString(at.Key) || at.Key == "value" && countName.MatchString(at.Path))
		}
	})
}

func printedCounts(x *exchange, page *response.Answer, rows []*html.Node, note func(key, place string, value int, named bool)) {
	inRows := response.Within(rows)
	seen := map[string]int{}
	for _, c := range page.Counts(x.trace.mask) {
		if inRows(c.Node) || c.Chrome || !strings.ContainsFunc(strings.ReplaceAll(c.Shape, recipe.CountMark, ""), isLetter) ||
			!opaqueFree(c.Text) {
			continue
		}
		// The words around a count change with it, so it is known by its element.
		place := fmt.Sprint(simpleSelector(c.Node), "#", response.Attr(c.Node, "id"), " ", c.Nth)
		if c.Node.Parent != nil {
			place = simpleSelector(c.Node.Parent) + " " + place
		}
		seen[place]++
		named := countName.MatchString(place+" "+c.Shape) || strings.Contains(c.Shape, "("+recipe.CountMark+")")
		note(fmt.Sprint(place, " ", seen[place]), c.Shape, c.Value, named && !strings.Contains(c.Shape, "per page"))
	}
}
