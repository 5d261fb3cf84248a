package records

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/bowmark/bowmark/internal/document/dom"
)

const (
	// minShare is how much of what the pages are about must lie in the rows. A table with a header needs only minTableShare.
	minShare, minTableShare = 0.55, 0.25
	// messageWeight is the most that a page with no rows can say, to tell that it found nothing.
	messageWeight = 12
	// maxCardFields is the most fields of a card. More make a page's frame.
	maxCardFields = 40
	// maxCandidates bounds the selectors that are tried, and maxSamples the cards that decide the fields.
	maxCandidates, maxSamples = 60, 200
)

// Options narrow the search for records.
type Options struct {
	// Selector, if set, selects the rows, or their table.
	Selector string
	// Hidden holds classes that the site's style sheets hide: see [HiddenClasses].
	Hidden []string
}

// candidate is a possible layout.
type candidate struct {
	Layout
	cards [][]card // by page
	// share is how much of what the pages are about lies in the rows.
	share float64
	count int
	multi bool
}

type finder struct {
	pages []*reader
	// stated reports that the caller has said where the rows are.
	stated bool
}

// Find returns the layout of the records that the pages are about. It reports false for pages that are about one thing.
func Find(opts Options, pages ...Page) (*Layout, bool) {
	f := &finder{stated: opts.Selector != ""}
	for _, p := range pages {
		if p.Weights == nil {
			p.Weights = weigh(p.Root)
		}
		f.pages = append(f.pages, newReader(p, nil))
	}
	var found []*candidate
	for _, selector := range f.selectors(opts.Selector) {
		found = append(found, f.table(selector), f.cards(selector, Cards), f.cards(selector, Runs))
	}
	found = slices.DeleteFunc(found, func(c *candidate) bool { return c == nil })
	for len(found) > 0 {
		best := slices.MaxFunc(found, (*candidate).compare)
		if f.design(best, opts.Hidden) {
			return &best.Layout, true
		}
		found = slices.DeleteFunc(found, func(c *candidate) bool { return c == best })
	}
	return nil, false
}

// weigh gives each node the number of shown texts in it, outside the page's navigation.
func weigh(root *html.Node) map[*html.Node]float64 {
	weights := map[*html.Node]float64{}
	var visit func(n *html.Node) float64
	visit = func(n *html.Node) (weight float64) {
		if n.Type == html.TextNode && hasWords(n.Data) {
			weight = 1 + float64(min(len(n.Data), 400))/100
		}
		for kid := range n.ChildNodes() {
			if !IsHidden(kid) && kid.Data != "nav" && (n.Data != "body" || kid.Data != "footer" && kid.Data != "header") {
				weight += visit(kid)
			}
		}
		if weight > 0 {
			weights[n] = weight
		}
		return weight
	}
	visit(root)
	return weights
}

var (
	neverRow = setOf("html body main tbody thead tfoot td th dd ul ol dl form b i em strong u small h1 pre code label input fieldset")
	rowClass = regexp.MustCompile(`(?i)(result|item|row|card|hit|entry|product|post)([^s]|$)`)
)

// selectors returns the ways to select what may be rows or tables, those of the most weight first.
func (f *finder) selectors(stated string) []string {
	if stated != "" {
		for _, r := range f.pages {
			if rows := query(r.Root, stated); len(rows) > 0 && rows[0].Data == "tr" && rows[0].Parent.Parent != nil {
				return append(r.selectorsOf(rows[0].Parent.Parent), stated)
			}
		}
		return []string{stated}
	}
	weights := map[string]float64{}
	for _, r := range f.pages {
		for n, weight := range r.Weights {
			if n.Type == html.ElementNode && !neverRow[n.Data] && stableName.MatchString(n.Data) {
				for _, selector := range r.selectorsOf(n) {
					weights[selector] += weight
				}
			}
		}
	}
	all := slices.Sorted(maps.Keys(weights))
	slices.SortStableFunc(all, func(a, b string) int { return cmp.Compare(weights[b], weights[a]) })
	return all[:min(len(all), maxCandidates*len(f.pages))]
}

// marks returns the id and the first classes of n, as parts of a selector.
func (r *reader) marks(n *html.Node) (marks []string) {
	if id := dom.Attr(n, "id"); stableName.MatchString(id) && !stateClass.MatchString(id) {
		marks = append(marks, "#"+id)
	}
	for _, class := range classesOf(n) {
		marks = append(marks, "."+class)
	}
	marks = slices.DeleteFunc(marks, r.asked)
	return marks[:min(len(marks), 4)]
}

// selectorsOf returns the ways to select n and its like, from the nearest ancestor that has a name.
func (r *reader) selectorsOf(n *html.Node) (selectors []string) {
	var chain string
	for p, depth := n.Parent, 0; p != nil && p.Type == html.ElementNode && depth < 4; p, depth = p.Parent, depth+1 {
		if marks := r.marks(p); len(marks) > 0 && p.Data != "body" {
			chain = p.Data + marks[0] + " > " + chain
			break
		}
		chain = p.Data + " > " + chain
	}
	for _, mark := range append(r.marks(n), "") {
		if n.Data == "table" && mark != "" {
			selectors = append(selectors, n.Data+mark)
		} else if !strings.HasPrefix(mark, "#") {
			selectors = append(selectors, chain+n.Data+mark)
		}
	}
	return selectors
}

// isHeader reports whether a first row that is not marked as a header is one: it has words, the same on every page.
func (f *finder) isHeader(r *reader) func(*html.Node) bool {
	return func(tr *html.Node) bool {
		cells := cellsOf(tr)
		texts := count(cells, func(c *html.Node) bool { return hasLetters(r.text(c, nil)) })
		bold := count(cells, func(c *html.Node) bool { return len(query(c, "b, strong")) > 0 })
		fixed := len(f.pages) > 1 && r.Weights[tr] == 0
		return texts > 1 && (fixed || bold == texts) && !strings.ContainsAny(r.text(tr, nil), "0123456789")
	}
}

// table returns nil if the selector does not give tables of records.
func (f *finder) table(selector string) *candidate {
	if last := selector[strings.LastIndex(selector, " ")+1:]; !strings.HasPrefix(last, "table") && !f.stated {
		return nil
	}
	c := &candidate{Layout: Layout{Kind: Table, Selector: selector}}
	var headers []string
	for _, r := range f.pages {
		var best *grid
		var cards []card
		tables := slices.DeleteFunc(query(r.Root, selector), func(n *html.Node) bool { return n.Data != "table" })
		slices.SortStableFunc(tables, func(a, b *html.Node) int { return cmp.Compare(r.Weights[b], r.Weights[a]) })
		for _, table := range tables {
			g := r.grid(table, f.isHeader(r))
			if g == nil || best != nil && !slices.Equal(g.names, best.names) {
				continue
			}
			best = g
			for _, rec := range g.records {
				cards = append(cards, rec.trs)
			}
		}
		c.cards = append(c.cards, cards)
		if len(cards) > 0 {
			headers = append(headers, strings.Join(best.names, " "))
			c.AnyColumns = c.AnyColumns || !allSame(headers)
		}
		// Where the columns do not tell the table from others, the selector must.
		if len(tables) > 1 && c.AnyColumns {
			return nil
		}
	}
	if !f.weigh(c) || !hasWords(headers[0]) || !f.stated && (c.share < minTableShare || c.share < minShare && f.isTitled()) {
		return nil
	}
	if !f.stated && !c.multi && len(query(c.first(), "table")) > 0 {
		return nil
	}
	return c
}

// weigh measures c, and reports whether every page either has rows or says little.
func (f *finder) weigh(c *candidate) bool {
	var inside, total float64
	for i, r := range f.pages {
		whole := r.Weights[r.Root]
		if len(c.cards[i]) == 0 {
			if whole > messageWeight && !f.stated {
				return false
			}
			continue
		}
		total, c.count, c.multi = total+whole, c.count+len(c.cards[i]), c.multi || len(c.cards[i]) > 1
		for _, n := range slices.Concat(c.cards[i]...) {
			inside += r.Weights[n]
			for field := range dom.All(n) {
				if field.Data == "input" && c.Kind != Table { // the lines of a form are no rows
					inside -= r.Weights[field]
				}
			}
		}
	}
	if total > 0 {
		c.share = inside / total
	}
	return c.count > 0 && (inside > 0.01 || f.stated)
}

// cards returns nil if the selector does not give records.
func (f *finder) cards(selector string, kind Kind) *candidate {
	c := &candidate{Layout: Layout{Kind: kind, Selector: selector}}
	for _, r := range f.pages {
		c.cards = append(c.cards, r.cardsOf(r.starts(selector), kind))
	}
	all := slices.Concat(c.cards...)
	if len(all) == 0 || kind == Runs && !f.areRuns(c, all) || !f.weigh(c) {
		return nil
	}
	if f.stated {
		return c
	}
	first := all[0][0]
	_, _, class := cutSelector(selector)
	isItem := first.Data == "tr" || first.Data == "li" || first.Data == "dt"
	isBox := class != "" || kind == Runs || first.DataAtom == 0 || slices.Contains([]string{"div", "article", "a", "section"}, first.Data)
	plausible := isItem || c.multi && isBox || rowClass.MatchString(class)
	if c.share < minShare || !plausible || first.Data == "tr" && !c.multi && len(query(first, "table")) > 0 || !f.alike(all) ||
		f.isOneRecord(c) {
		return nil
	}
	return c
}

// areRuns reports whether each record goes on in elements of another kind than its first.
func (f *finder) areRuns(c *candidate, all []card) bool {
	first, r := all[0], f.pages[0]
	if first[0].Data == "dt" {
		return slices.ContainsFunc(all, func(c card) bool { return len(c) > 1 })
	}
	multi := slices.ContainsFunc(c.cards, func(cards []card) bool { return len(cards) > 1 })
	return multi && every(all, func(run card) bool {
		return len(run) > 1 && len(run) <= 5 && run[1].Data == first[1].Data &&
			(run[1].Data != run[0].Data || likeness(r.tagsIn(run[0]), r.tagsIn(run[1])) < 0.8 || shapeOf(run[0]) != shapeOf(run[1]))
	})
}

// tagsIn returns the kinds of element that n is built of.
func (r *reader) tagsIn(n *html.Node) map[string]bool {
	set := map[string]bool{}
	r.shown(n, func(el *html.Node) bool {
		if el.Type == html.ElementNode && !emphasisTags[el.Data] && !isHighlight(el) {
			set[el.Data] = true
		}
		return true
	})
	if len(set) == 0 && n.Data != "li" && n.Data != "a" {
		set[n.Data+"."+strings.Join(classesOf(n), ".")] = true
	}
	return set
}

func likeness(a, b map[string]bool) float64 {
	shared := 0
	for tag := range a {
		if b[tag] {
			shared++
		}
	}
	if len(a)+len(b) == 0 {
		return 1
	}
	return float64(shared) / float64(len(a)+len(b)-shared)
}

// alike reports whether the cards are built in much the same way.
func (f *finder) alike(cards []card) bool {
	cards = cards[:min(len(cards), maxSamples)]
	var sum float64
	alternating := len(cards) > 3 && cards[0][0].Data == "tr" && shapeOf(cards[0][0]) != shapeOf(cards[1][0])
	for i := 1; i < len(cards); i++ {
		sum += likeness(f.pages[0].tagsIn(cards[i-1][0]), f.pages[0].tagsIn(cards[i][0]))
		alternating = alternating && shapeOf(cards[i-1][0]) != shapeOf(cards[i][0])
	}
	return sum >= 0.6*float64(len(cards)-1) && !alternating
}

// isTitled reports whether each page has a heading of its own, as a page about one thing does.
func (f *finder) isTitled() bool {
	return len(f.pages) > 1 && every(f.pages, func(r *reader) bool {
		titles := query(r.Root, "h1")
		return len(titles) > 0 && r.Weights[titles[0]] >= 1 && !r.asked(dom.Text(titles[0]))
	})
}

// isOneRecord reports whether the "rows" are the sections or the labelled facts of a page about one thing.
func (f *finder) isOneRecord(c *candidate) bool {
	var labels [][]string
	for i, cards := range c.cards {
		if len(cards) == 0 {
			return false
		}
		first, last := cards[0][0], cards[len(cards)-1][0]
		for n := first; c.Kind == Cards && first.Parent == last.Parent && n != last; n = n.NextSibling {
			if n.Data == "h1" || n.Data == "h2" || n.Data == "h3" {
				return true
			}
		}
		var starts []string
		for _, card := range cards {
			starts = append(starts, f.pages[i].firstText(card[0]))
		}
		labels = append(labels, starts)
	}
	// The same few labels start the rows of every page.
	shared := count(labels[0], func(label string) bool {
		return hasLetters(label) && every(labels[1:], func(other []string) bool { return slices.Contains(other, label) })
	})
	first := c.cards[0][0]
	isPair := len(cellsOf(first[0])) == 2 || len(query(first[0], "*"))+len(first)-1 <= 4
	distinct := len(slices.Compact(slices.Sorted(slices.Values(labels[0])))) == len(labels[0])
	labelled := len(labels) > 1 && c.multi && isPair && distinct && 3*shared >= 2*len(labels[0]) && len(query(first[0], "a[href]")) == 0
	// A lone record is the page's subject if it has the page's heading, or does not lead to a page of its own.
	isSubject := !c.multi && first[0].Data != "tr" && (len(query(first[0], "h1")) > 0 || len(query(first[0], "h2, h3")) > 0 &&
		len(query(first[0], "h2 a, h3 a, a h2, a h3")) == 0)
	return labelled || isSubject || f.isTitled() && c.share < 0.9
}

func (r *reader) firstText(n *html.Node) (text string) {
	r.shown(n, func(kid *html.Node) bool {
		if text == "" && kid.Type == html.TextNode {
			text = dom.OneLine(kid.Data)
		}
		return text == ""
	})
	return text
}

// design gives c its fields, and reports whether they are those of records.
func (f *finder) design(c *candidate, hidden []string) bool {
	for _, n := range slices.Concat(slices.Concat(c.cards...)...) {
		for el := range dom.All(n) {
			for class := range strings.FieldsSeq(dom.Attr(el, "class")) {
				if _, found := slices.BinarySearch(hidden, class); found && !hiddenClasses[class] && !slices.Contains(c.Hidden, class) {
					c.Hidden = append(c.Hidden, class)
				}
			}
		}
	}
	var samples []sample
	var tables [][]column
	for i, page := range f.pages {
		r := newReader(page.Page, c.Hidden)
		if c.Kind == Table && len(c.cards[i]) > 0 {
			tables = append(tables, r.columns(r.grid(c.cards[i][0][0].Parent.Parent, f.isHeader(r)), nil))
		}
		for _, card := range c.cards[i][:min(len(c.cards[i]), maxSamples)] {
			samples = append(samples, sample{card, r})
		}
	}
	if c.Kind == Table {
		c.Fields = tableFields(tables)
		return len(tables[0]) > 0
	}
	c.Fields, c.Fixed = cardFields(samples)
	for _, r := range f.pages {
		if skipped := c.Read(r.Page).Skipped; len(f.pages) > 1 {
			c.Fixed = append(c.Fixed, slices.DeleteFunc(skipped, func(text string) bool {
				return !every(f.pages, func(o *reader) bool { return strings.Contains(o.text(o.Root, nil), text) })
			})...)
		}
	}
	return len(c.Fields) > 0 && (f.stated || len(c.Fields) <= maxCardFields &&
		slices.ContainsFunc(c.Fields, func(f Field) bool { return !f.Optional }))
}
