package records

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"github.com/bowmark/bowmark/internal/document/dom"
)

// card is the elements of one record: its own, and in a run those that follow it.
type card []*html.Node

// step leads from an element to some of its children. In Field.At, steps are parted by " > ", and each is a tag, perhaps a class, and
// then "#N" for the Nth such child or "*" for all. One that starts with "+" is among the elements that follow the first of a run.
type step struct {
	text, tag, class string
	follows, all     bool
	nth              int

	next   []*step
	fields []*Field
}

var stepSyntax = regexp.MustCompile(`^(\+?)([\w:-]+)(?:\.([\w-]+))?(?:#(\d+)|(\*))?$`)

// stepsOf returns the paths of the fields as one tree.
func stepsOf(fields []Field) *step {
	root := &step{}
	for i := range fields {
		if fields[i].At == "" && fields[i].Attr == "" && fields[i].Name == RestField {
			continue
		}
		at := root
		for text := range strings.SplitSeq(fields[i].At, " > ") {
			m := stepSyntax.FindStringSubmatch(text)
			if m == nil {
				continue
			}
			known := slices.IndexFunc(at.next, func(s *step) bool { return s.text == text })
			if known < 0 {
				nth, _ := strconv.Atoi(m[4])
				known = len(at.next)
				at.next = append(at.next, &step{text: text, follows: m[1] != "", tag: m[2], class: m[3], nth: max(nth, 1), all: m[5] != ""})
			}
			at = at.next[known]
		}
		at.fields = append(at.fields, &fields[i])
	}
	return root
}

// among returns the elements that s takes. With no class, it takes none that one of its siblings takes by class.
func (s *step) among(kids []*html.Node, siblings []*step) (found []*html.Node) {
	for _, kid := range kids {
		claimed := func(o *step) bool { return o.tag == s.tag && o.class != "" && hasClass(kid, o.class) }
		if kid.Data == s.tag && (claimed(s) || s.class == "" && !slices.ContainsFunc(siblings, claimed)) {
			found = append(found, kid)
		}
	}
	if s.all {
		return found
	}
	return found[min(s.nth-1, len(found)):min(s.nth, len(found))]
}

func (r *reader) kids(n *html.Node) []*html.Node {
	return slices.DeleteFunc(elementsIn(n), r.omitsPart)
}

// omitsPart reports whether n is no field of a card. A hidden cell still counts, since cells are known by their places.
func (r *reader) omitsPart(n *html.Node) bool {
	return n.Data != "td" && r.omits(n) || n.Data == "button" || n.Data == "br"
}

// locate adds the elements of the fields at and below s, which leads to n.
func (r *reader) locate(s *step, n *html.Node, following []*html.Node, found map[*Field][]*html.Node) {
	for _, f := range s.fields {
		found[f] = append(found[f], n)
	}
	if len(s.next) == 0 {
		return
	}
	kids := r.kids(n)
	for _, next := range s.next {
		from := kids
		if next.follows {
			from = following
		}
		for _, el := range next.among(from, s.next) {
			r.locate(next, el, nil, found)
		}
	}
}

// values returns the texts of each field in c, and the text that no field has.
func (r *reader) values(c card, steps *step, fixed []string) (values map[*Field][]string, rest string) {
	found, owned := map[*Field][]*html.Node{}, map[*html.Node]bool{}
	r.locate(steps, c[0], c[1:], found)
	for f, nodes := range found {
		for _, n := range nodes {
			owned[n] = owned[n] || f.Attr == ""
		}
	}
	values = map[*Field][]string{}
	for f, nodes := range found {
		for _, n := range nodes {
			if value := r.value(n, f, owned, fixed); value != "" {
				values[f] = append(values[f], value)
			}
		}
	}
	var texts []string
	collect := func(n *html.Node) bool {
		if n.Type == html.TextNode && hasWords(n.Data) && !slices.Contains(fixed, dom.OneLine(n.Data)) {
			texts = append(texts, dom.OneLine(n.Data))
		}
		return !owned[n] && n.Data != "button"
	}
	for _, n := range c {
		if !owned[n] {
			r.shown(n, collect)
		}
	}
	return values, strings.Join(texts, " ")
}

func (r *reader) value(n *html.Node, f *Field, owned map[*html.Node]bool, fixed []string) string {
	switch f.Attr {
	case "":
		text := r.text(n, owned)
		if label, value, ok := strings.Cut(text, ": "); ok && slices.Contains(fixed, label+":") {
			return value
		}
		return strings.Trim(text, " ·•|")
	case "href", "src":
		return r.resolve(dom.Attr(n, f.Attr))
	}
	return dom.OneLine(dom.Attr(n, f.Attr))
}

// cardsOf returns the cards that start at the elements.
func (r *reader) cardsOf(starts []*html.Node, kind Kind) []card {
	isStart := map[*html.Node]bool{}
	for _, n := range starts {
		isStart[n] = true
	}
	cards := make([]card, len(starts))
	for i, n := range starts {
		cards[i] = card{n}
		for next := n.NextSibling; kind == Runs && next != nil && !isStart[next]; next = next.NextSibling {
			if next.Type == html.ElementNode && !r.omits(next) {
				cards[i] = append(cards[i], next)
			}
		}
	}
	// What comes after the last record may belong to the page, so that record is no longer than the longest of the others.
	if last := len(cards) - 1; last > 0 {
		longest := slices.MaxFunc(cards[:last], func(a, b card) int { return len(a) - len(b) })
		cards[last] = cards[last][:min(len(cards[last]), len(longest))]
	}
	return cards
}

// starts returns the shown elements at a selector, without those inside another.
func (r *reader) starts(selector string) []*html.Node {
	matched := map[*html.Node]bool{}
	return slices.DeleteFunc(query(r.Root, selector), func(n *html.Node) bool {
		matched[n] = true
		for above := range n.Ancestors() {
			if matched[above] {
				return true
			}
		}
		return IsHidden(n) || n.Data == "tr" && isHeadRow(n)
	})
}

// cutSelector parts the selector of cards into that of their parents, their tag and their class.
func cutSelector(selector string) (parents, tag, class string) {
	i := strings.LastIndex(selector, " > ")
	if i < 0 || strings.Contains(selector, ",") {
		return "", "", ""
	}
	if m := stepSyntax.FindStringSubmatch(selector[i+3:]); m != nil && m[4]+m[5] == "" {
		return selector[:i], m[2], m[3]
	}
	return "", "", ""
}

// resembles reports whether the values are those of a record: most of the fields that every sample had.
func (l *Layout) resembles(values map[*Field][]string) bool {
	required, present := 0, 0
	for i := range l.Fields {
		if f := &l.Fields[i]; !f.Optional && f.At+f.Attr != "" {
			required++
			present += min(len(values[f]), 1)
		}
	}
	return required > 0 && 2*present > required
}

// widened returns the elements at the selector, and those beside them that lack its class but are built like records.
func (r *reader) widened(l *Layout, steps *step) []*html.Node {
	starts := r.starts(l.Selector)
	parents, tag, class := cutSelector(l.Selector)
	if class == "" {
		return starts
	}
	all := r.starts(parents + " > " + tag)
	if len(all) <= len(starts) {
		return starts
	}
	return slices.DeleteFunc(all, func(n *html.Node) bool {
		if hasClass(n, class) {
			return false
		}
		values, _ := r.values(r.cardsOf([]*html.Node{n}, Cards)[0], steps, l.Fixed)
		own := *l
		if l.Kind == Runs { // only the first element is at hand
			own.Fields = slices.Clone(l.Fields)
			for i := range own.Fields {
				own.Fields[i].Optional = own.Fields[i].Optional || strings.HasPrefix(own.Fields[i].At, "+")
			}
			values, _ = r.values(card{n}, stepsOf(own.Fields), l.Fixed)
		}
		return !own.resembles(values)
	})
}

// cardsAt reads the cards that start at the elements.
func (r *reader) cardsAt(l *Layout, starts []*html.Node) (list List) {
	steps := stepsOf(l.Fields)
	for _, c := range r.cardsOf(starts, l.Kind) {
		values, rest := r.values(c, steps, l.Fixed)
		row := Row{}
		for f, texts := range values {
			if f.Type != Array {
				f.set(row, texts[0])
				continue
			}
			items := make([]any, len(texts))
			for i, text := range texts {
				items[i] = text
			}
			row[f.Name] = items
		}
		if rest != "" {
			row[RestField] = rest
		}
		if len(row) > 0 {
			list.Rows, list.Elements = append(list.Rows, row), append(list.Elements, c...)
		}
	}
	list.Present = len(list.Rows) > 0
	r.survey(l, &list)
	return list
}

// survey notes what else the parents of the cards hold: siblings that were not read, or nothing at all.
func (r *reader) survey(l *Layout, list *List) {
	selector, tag, _ := cutSelector(l.Selector)
	if selector == "" {
		return
	}
	read, holdsRows := map[*html.Node]bool{}, map[*html.Node]bool{}
	for _, n := range list.Elements {
		read[n], holdsRows[n.Parent] = true, true
	}
	parents := query(r.Root, selector)
	for _, parent := range parents {
		for _, kid := range elementsIn(parent) {
			if !holdsRows[parent] || read[kid] || kid.Data != tag || r.omits(kid) || tag == "tr" && isHeadRow(kid) {
				continue
			}
			if text := r.text(kid, nil); hasLetters(text) && !slices.Contains(l.Fixed, text) && r.isLikeAny(kid, list.Elements) {
				list.Skipped = append(list.Skipped, text)
			}
		}
	}
	// An empty parent is an empty list, unless a script is still to fill it, which the caller must rule out.
	if len(list.Rows) == 0 && len(parents) == 1 && strings.ContainsAny(selector, ".#") && len(elementsIn(parents[0])) == 0 {
		list.Present = r.text(parents[0], nil) == ""
	}
}

// isLikeAny reports whether n could be one more of the rows: an item of the same list, or built like the first of them.
func (r *reader) isLikeAny(n *html.Node, rows []*html.Node) bool {
	return n.Data == "li" || n.Data == "dt" || n.Data == "article" || likeness(r.tagsIn(n), r.tagsIn(rows[0])) >= 0.5
}
