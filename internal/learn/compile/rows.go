package compile

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"

	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/learn/response"
)

// sheet is one recording's page, with the weight of what is novel in each element.
type sheet struct {
	*response.Answer
	mask    response.Mask
	weights map[*html.Node]float64
}

// rowSet is a candidate for the rows.
type rowSet struct {
	result recipe.Result
	rows   [][]*goquery.Selection // by page
	// share is how much of what is novel lies in the rows.
	share float64
	count int
	multi bool
}

// htmlRows finds the repeated structure that holds what differs between the pages.
func (g *group) htmlRows(good []*exchange, within string) (recipe.Result, bool) {
	pages := map[*exchange]*response.Answer{}
	for _, x := range g.xs {
		if pages[x] = x.answer; within != "" {
			pages[x], _ = x.answer.Inner(within)
		}
	}
	var sheets []sheet
	selectors := map[string]bool{}
	for _, x := range good {
		s := sheet{pages[x], x.trace.mask, g.weights(x, pages[x], func(o *exchange) *response.Answer { return pages[o] })}
		sheets = append(sheets, s)
		for n := range s.weights {
			for _, selector := range rowSelectors(n, s.mask) {
				selectors[selector] = true
			}
		}
	}
	var sets []*rowSet
	for _, selector := range slices.Sorted(maps.Keys(selectors)) {
		if set := newRowSet(selector, sheets); set != nil {
			sets = append(sets, set)
		}
	}
	if len(sets) == 0 {
		return recipe.Result{}, false
	}
	best := slices.MaxFunc(sets, (*rowSet).compare)
	best.result.HTMLIn, best.result.Fields = within, best.fields(sheets)
	return best.result, len(best.result.Fields) > 0
}

var (
	neverRow = strings.Fields("html body main table tbody thead td th dd ul ol dl form b i em strong u small h1 pre code label input fieldset")
	rowClass = regexp.MustCompile(`(?i)result|item|row|card|hit|entry|product`)
)

// rowSelectors returns the ways to select n and its like: with its class, and without.
func rowSelectors(n *html.Node, mask response.Mask) []string {
	if n.Type != html.ElementNode || slices.Contains(neverRow, n.Data) || !stableName(n.Data) {
		return nil
	}
	var chain string
	for p, depth := n.Parent, 0; p != nil && p.Type == html.ElementNode && depth < 4; p, depth = p.Parent, depth+1 {
		step := simpleSelector(p)
		if id := response.Attr(p, "id"); stableName(id) {
			step = p.Data + "#" + id
		}
		if mask.Echoes(step) != strings.ToLower(step) {
			step = p.Data
		}
		if chain = step + " > " + chain; step != p.Data {
			break
		}
	}
	if own := simpleSelector(n); own != n.Data {
		return []string{chain + own, chain + n.Data}
	}
	return []string{chain + n.Data}
}

// newRowSet returns nil if the selector does not give rows.
func newRowSet(selector string, sheets []sheet) *rowSet {
	set := &rowSet{result: recipe.Result{Kind: recipe.Rows, CSS: selector}}
	set.result.Heading = headingOf(selector, sheets)
	var inside, total float64
	var every []*goquery.Selection
	for _, s := range sheets {
		rows, _ := s.RowElements(&set.result)
		set.rows, every = append(set.rows, rows), append(every, rows...)
		whole := s.weights[s.Doc().Nodes[0]]
		if len(rows) == 0 && whole > 12 { // more than a word that nothing was found
			return nil
		} else if len(rows) == 0 {
			continue
		}
		total, set.multi = total+whole, set.multi || len(rows) > 1
		for _, row := range rows {
			for _, n := range extent(row).Nodes {
				inside += s.weights[n]
			}
			for _, field := range row.Find("input").Nodes { // the lines of a form are no rows
				inside -= s.weights[field]
			}
		}
	}
	if set.count = len(every); set.count == 0 || inside < 0.55*total || inside < 0.01 {
		return nil
	}
	set.share = inside / total
	first := every[0]
	bare := !strings.Contains(selector[strings.LastIndex(selector, " ")+1:], ".")
	plausible := first.Is("tr, li, dt") || set.multi && (!bare || first.Is("div, article, a, section")) || !bare && rowClass.MatchString(firstClass(first.Nodes[0])) && !strings.HasSuffix(firstClass(first.Nodes[0]), "s")
	if !plausible || first.Is("tr") && first.Find("table").Length() > 0 && !set.multi || !alike(every) || set.isOneRecord(sheets) {
		return nil
	}
	return set
}

// extent returns a row with the definitions that follow it, if it is a term.
func extent(row *goquery.Selection) *goquery.Selection {
	if row.Is("dt") {
		return row.AddSelection(row.NextUntil("dt"))
	}
	return row
}

// headingOf returns the text of the row that heads the table of the rows on every page, or "".
func headingOf(selector string, sheets []sheet) string {
	var headings []string
	for _, s := range sheets {
		for _, row := range s.Doc().Find(selector).Filter("tr").EachIter() {
			if head := response.HeadRow(row); s.weights[row.Nodes[0]] > 0 || row.Next().Length() == 0 {
				marked := head.Find("td").Length() == 0 || head.Parent().Is("thead")
				if s.weights[head.Nodes[0]] > 0 || head.IsSelection(row) || !marked && sameLooks(head, row) && strings.ContainsAny(head.Text(), "0123456789") {
					return ""
				}
				headings = append(headings, response.HeadingOf(head))
				break
			}
		}
	}
	if len(headings) == 0 || !same(headings) {
		return ""
	}
	return headings[0]
}

func sameLooks(a, b *goquery.Selection) bool {
	return simpleSelector(a.Children().Nodes[0]) == simpleSelector(b.Children().Nodes[0])
}

// alike reports whether the elements are built in much the same way.
func alike(rows []*goquery.Selection) bool {
	parts := each(rows, func(row *goquery.Selection) map[string]bool {
		set := map[string]bool{}
		for n := range row.Nodes[0].Descendants() {
			if n.Type == html.ElementNode && !slices.Contains([]string{"b", "em", "strong", "mark", "u"}, n.Data) {
				set[n.Data] = true
			}
		}
		if len(set) == 0 && !row.Is("li, tr, a") {
			set[simpleSelector(row.Nodes[0])] = true
		}
		return set
	})
	var sum float64
	for i, set := range parts[1:] {
		shared := 0
		for part := range set {
			if parts[i][part] {
				shared++
			}
		}
		if union := len(set) + len(parts[i]) - shared; union == 0 {
			sum++
		} else {
			sum += float64(shared) / float64(union)
		}
	}
	return sum >= 0.6*float64(len(rows)-1)
}

// isOneRecord reports whether the "rows" are the sections or the labelled
// facts of a page about one thing.
func (set *rowSet) isOneRecord(sheets []sheet) bool {
	var labels []string
	titled := true
	for i, rows := range set.rows {
		if len(rows) == 0 {
			return false
		}
		if len(rows) > 1 && rows[0].NextUntilSelection(rows[len(rows)-1]).Is("h1, h2, h3") && rows[0].Parent().IsSelection(rows[len(rows)-1].Parent()) {
			return true
		}
		var starts []string
		for _, row := range rows {
			start := ""
			textsOf(row.Nodes[0], func(_ *html.Node, text string) { start = cmp.Or(start, text) })
			starts = append(starts, start)
		}
		labels = append(labels, strings.Join(starts, "\n"))
		title := sheets[i].Doc().Find("h1").First()
		titled = titled && title.Length() > 0 && sheets[i].weights[title.Nodes[0]] >= 1 && !strings.Contains(sheets[i].mask.Echoes(title.Text()), "*")
	}
	first := set.rows[0][0]
	labelled := set.multi && same(labels) && set.result.Heading == "" && strings.ContainsFunc(strings.ToLower(labels[0]), isLetter) && extent(first).Find("*").Length() <= 3
	return labelled || titled && set.result.Heading == "" && set.share < 0.9
}

// compare orders candidates from the worst to the best.
func (set *rowSet) compare(o *rowSet) int {
	if set.multi != o.multi && min(set.share, o.share) > 0.7*max(set.share, o.share) {
		return map[bool]int{true: 1, false: -1}[set.multi]
	}
	if d := set.share - o.share; d > 0.02 || d < -0.02 {
		return cmp.Compare(set.share, o.share)
	}
	// Of two that hold the same: whole records over their cells, and cards over the lines of a grid.
	if set.count != o.count {
		more, sign := set, 1
		if o.count > set.count {
			more, sign = o, -1
		}
		if row := slices.Concat(more.rows...)[0]; firstClass(row.Nodes[0]) != "" && row.Find("*").Length() >= 2 && strings.HasSuffix(more.result.CSS, firstClass(row.Nodes[0])) {
			return sign
		}
		return -sign
	}
	depth := func(s *rowSet) int { return slices.Concat(s.rows...)[0].Parents().Length() }
	if !set.multi { // a lone row's wrappers look like rows too
		return cmp.Or(depth(set)-depth(o), len(set.result.CSS)-len(o.result.CSS))
	}
	return cmp.Or(depth(o)-depth(set), len(set.result.CSS)-len(o.result.CSS))
}
