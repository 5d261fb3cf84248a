package compile

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"

	"github.com/bowmark/bowmark/internal/answer"
	"github.com/bowmark/bowmark/internal/layers"
	"github.com/bowmark/bowmark/internal/recipe"
)

// sheet is one recording's page, with the weight of what is novel in each element.
type sheet struct {
	*answer.Answer
	mask    answer.Mask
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
	pages := map[*exchange]*answer.Answer{}
	for _, x := range g.xs {
		if pages[x] = x.answer; within != "" {
			pages[x], _ = x.answer.Inner(within)
		}
	}
	var sheets []sheet
	selectors := map[string]bool{}
	for _, x := range good {
		s := sheet{pages[x], x.trace.mask, g.weights(x, pages[x], func(o *exchange) *answer.Answer { return pages[o] })}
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
	neverRow = strings.Fields("html body main table tbody thead td th dd ul ol dl form b i em strong u small h1 pre code label")
	rowClass = regexp.MustCompile(`(?i)result|item|row|card|hit|entry|product`)
)

// rowSelectors returns the ways to select n and its like: with its class, and without.
func rowSelectors(n *html.Node, mask answer.Mask) []string {
	if n.Type != html.ElementNode || slices.Contains(neverRow, n.Data) || !stableName(n.Data) {
		return nil
	}
	var chain string
	for p, depth := n.Parent, 0; p != nil && p.Type == html.ElementNode && depth < 4; p, depth = p.Parent, depth+1 {
		step := simpleSelector(p)
		if id := answer.Attr(p, "id"); stableName(id) {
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
		}
	}
	if set.count = len(every); set.count == 0 || inside < 0.55*total || inside == 0 {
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
			if head := answer.HeadRow(row); s.weights[row.Nodes[0]] > 0 || row.Next().Length() == 0 {
				marked := head.Find("td").Length() == 0 || head.Parent().Is("thead")
				if s.weights[head.Nodes[0]] > 0 || head.IsSelection(row) || !marked && sameLooks(head, row) && strings.ContainsAny(head.Text(), "0123456789") {
					return ""
				}
				headings = append(headings, answer.HeadingOf(head))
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

// fields names and types the parts of the rows.
func (set *rowSet) fields(sheets []sheet) []*recipe.Field {
	var fields []*recipe.Field
	add := func(f recipe.Field) {
		if !slices.ContainsFunc(fields, func(o *recipe.Field) bool { return o.At == f.At && o.Attr == f.Attr }) {
			fields = append(fields, &f)
		}
	}
	every := slices.Concat(set.rows...)
	for _, row := range every {
		if row.Is("tr") {
			set.cells(row, add)
			continue
		}
		partsOf(row.Nodes[0], "", add)
		childrenOf(extent(row).Nodes[1:], "+", add)
	}
	fields = slices.DeleteFunc(fields, func(f *recipe.Field) bool { return !set.describe(f, sheets) })
	if !every[0].Is("tr") && !slices.ContainsFunc(fields, func(f *recipe.Field) bool { return f.At+f.Attr == "" }) {
		fields = append(fields, &recipe.Field{Name: "text", Type: recipe.String})
	}
	taken := map[string]int{}
	for _, f := range fields {
		if taken[f.Name]++; taken[f.Name] > 1 {
			f.Name += "_" + strconv.Itoa(taken[f.Name])
		}
	}
	return fields
}

// cells adds a field for each column, named by its heading.
func (set *rowSet) cells(row *goquery.Selection, add func(recipe.Field)) {
	var headings []string
	if set.result.Heading != "" {
		for _, cell := range answer.HeadRow(row).Children().EachIter() {
			span, _ := strconv.Atoi(cell.AttrOr("colspan", "1"))
			for range min(max(span, 1), 100) {
				headings = append(headings, map[bool]string{true: answer.TextOf(cell)}[span <= 1])
			}
		}
	}
	seen := map[string]int{}
	for i, cell := range row.Children().EachIter() {
		tag := goquery.NodeName(cell)
		seen[tag]++
		name, at := "column_"+strconv.Itoa(i+1), tag+"#"+strconv.Itoa(seen[tag])
		if i < len(headings) {
			name = identifier(headings[i], name)
		} else if class := firstClass(cell.Nodes[0]); class != "" {
			name = identifier(class, name)
		}
		add(recipe.Field{Name: name, At: at})
		if cell.ChildrenFiltered("a[href]").Length() == 1 && !strings.HasPrefix(name, "column_") {
			add(recipe.Field{Name: name + "_url", At: at + " > a", Attr: "href"})
		}
	}
}

// partsOf adds a field for the text of n, or else for its children, and for its telling attributes.
func partsOf(n *html.Node, at string, add func(recipe.Field)) {
	for _, attr := range n.Attr {
		name, isData := strings.CutPrefix(attr.Key, "data-")
		if known := map[string]string{"href": "url", "src": "image", "datetime": "datetime"}[attr.Key]; known != "" || isData {
			add(recipe.Field{Name: identifier(cmp.Or(known, name), "data"), At: at, Attr: attr.Key})
		}
	}
	var kids []*html.Node
	ownText := false
	for kid := range n.ChildNodes() {
		if kid.Type == html.TextNode {
			ownText = ownText || strings.ContainsFunc(strings.ToLower(kid.Data), func(r rune) bool { return isLetter(r) && r < 0x2000 || r > 0x2fff || r >= '0' && r <= '9' })
		} else if kid.Type == html.ElementNode && slices.Contains([]string{"b", "em", "strong", "mark", "u"}, kid.Data) && (firstClass(kid) == "" || highlight.MatchString(firstClass(kid))) && at != "" {
			ownText = true
		} else if kid.Type == html.ElementNode && !slices.Contains([]string{"script", "style", "button", "svg", "select", "input"}, kid.Data) {
			kids = append(kids, kid)
		}
	}
	if ownText {
		add(recipe.Field{Name: nameOf(n, at), At: at})
	}
	if at != "" {
		at += " > "
	}
	childrenOf(kids, at, add)
}

var highlight = regexp.MustCompile(`(?i)hit|highlight|match|found|hl`)

func childrenOf(kids []*html.Node, prefix string, add func(recipe.Field)) {
	for _, kid := range kids {
		step, nth := kid.Data, 1
		class := firstClass(kid)
		if class != "" {
			step += "." + class
		}
		for before := kid.PrevSibling; before != nil && (prefix != "+" || before.Data != "dt"); before = before.PrevSibling {
			if before.Type == html.ElementNode && before.Data == kid.Data && (class == "" || slices.Contains(strings.Fields(answer.Attr(before, "class")), class)) {
				nth++
			}
		}
		if nth > 1 {
			step += "#" + strconv.Itoa(nth)
		}
		partsOf(kid, prefix+step, add)
	}
}

func nameOf(n *html.Node, at string) string {
	class := firstClass(n)
	switch {
	case at == "":
		return "text"
	case answer.Attr(n, "itemprop") != "":
		return identifier(answer.Attr(n, "itemprop"), "text")
	case class != "" && !strings.ContainsAny(class, "0123456789"):
		return identifier(class[strings.LastIndex(class, "__")+1:], "text")
	case n.Data == "a" || n.Data == "dt" || len(n.Data) == 2 && n.Data[0] == 'h':
		return "title"
	case n.Data == "time":
		return "time"
	}
	return "detail"
}

// describe sets the type of f, and reports whether it says anything.
func (set *rowSet) describe(f *recipe.Field, sheets []sheet) bool {
	var values []string
	for i, rows := range set.rows {
		for _, row := range rows {
			if value, _ := sheets[i].FieldOf(row, f); value != "" {
				values = append(values, value)
			}
		}
	}
	f.Type, f.Optional = recipe.String, len(values) < set.count
	if len(values) == 0 {
		return false
	}
	if all(values, layers.IsNumber) && !nameIn(f.Name, "zip postcode phone code sku isbn version title name") {
		f.Type = recipe.Number
	}
	fixed := len(values) > 1 && same(values) && f.Type != recipe.Number
	return !fixed || !strings.HasSuffix(values[0], ":") && !strings.HasPrefix(f.Name, "column_")
}
