package records

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"github.com/bowmark/bowmark/internal/document/dom"
)

// sample is a card, with the reader of its page.
type sample struct {
	card
	*reader
}

// part is a possible field: the elements at one path in the samples.
type part struct {
	Field
	nodes []*html.Node
	// label is the fixed text that announces it.
	label  string
	values []string
	// alsoAt has the paths at which other cards have the same value.
	alsoAt []string
}

// designer works out the fields of cards.
type designer struct {
	*reader
	samples int
	parts   []*part
	fixed   []string
	// buttons holds the names of the links that say the same in every sample, by their paths.
	buttons map[string]string
}

// cardFields names and types the parts of the samples. fixed holds their labels.
func cardFields(samples []sample) (fields []Field, fixed []string) {
	d := &designer{reader: samples[0].reader, samples: len(samples), buttons: map[string]string{}}
	var firsts []*html.Node
	var following [][]*html.Node
	for _, s := range samples {
		firsts, following = append(firsts, s.card[0]), append(following, s.card[1:])
	}
	d.element(firsts, "", "", false)
	d.children(following, "+", "", nil)
	d.measure(samples)
	d.parts = slices.DeleteFunc(d.parts, d.saysNothing())
	if d.alone {
		d.thinOut()
	}
	d.name()
	for _, p := range d.parts {
		if p.Type != Array {
			p.infer(p.values)
		}
		for _, p.At = range append([]string{p.At}, p.alsoAt...) {
			fields = append(fields, p.Field)
		}
	}
	if len(fields) > 0 {
		fields = append(fields, Field{Name: RestField, Type: String, Optional: true})
	}
	slices.Sort(d.fixed)
	return fields, slices.Compact(d.fixed)
}

var (
	emphasisTags   = setOf("b i em strong mark u")
	highlightClass = regexp.MustCompile(`(?i)hit|highlight|match|found|^hl`)
)

// isHighlight reports whether n only marks some words of a text, as search results do.
func isHighlight(n *html.Node) bool {
	return n.Data == "mark" || inlineTags[n.Data] && n.Data != "a" && highlightClass.MatchString(dom.Attr(n, "class"))
}

// ownTexts returns the texts of n that are in none of its parts.
func (d *designer) ownTexts(n *html.Node) (texts []string) {
	for kid := range n.ChildNodes() {
		if kid.Type == html.TextNode && hasWords(kid.Data) {
			texts = append(texts, dom.OneLine(kid.Data))
		} else if kid.Type == html.ElementNode && isHighlight(kid) {
			texts = append(texts, dom.Text(kid))
		}
	}
	return texts
}

// element adds the parts at and below nodes, which stand at one path. With absorbed, their text is part of an outer one.
func (d *designer) element(nodes []*html.Node, at, label string, absorbed bool) {
	d.attributes(nodes, at, absorbed)
	var own []string
	var kids [][]*html.Node
	hasParts := true
	for _, n := range nodes {
		own, kids = append(own, strings.Join(d.ownTexts(n), "\n")), append(kids, slices.DeleteFunc(d.kids(n), isHighlight))
		hasParts = hasParts && slices.ContainsFunc(kids[len(kids)-1], func(kid *html.Node) bool {
			return !emphasisTags[kid.Data] && hasWords(d.text(kid, nil)) || strings.HasSuffix(own[len(own)-1], ":")
		})
	}
	prefix := strings.TrimPrefix(at+" > ", " > ")
	switch {
	case absorbed:
		d.children(kids, prefix, "", func([]*html.Node) bool { return true })
	case d.alone && at != "" && (areTexts(kids) || d.areInPieces(nodes)):
		d.parts = append(d.parts, &part{Field: Field{At: at}, nodes: nodes, label: label})
	case !slices.ContainsFunc(own, hasWords):
		d.children(kids, prefix, label, nil)
	case hasParts && len(own) > 1 && allSame(own) && len(own[0]) <= 40:
		d.fixed = append(d.fixed, strings.Split(own[0], "\n")...)
		d.children(kids, prefix, label, nil)
	default:
		d.parts = append(d.parts, &part{Field: Field{At: at}, nodes: nodes, label: label})
		d.children(kids, prefix, "", d.isInRunningText)
	}
}

// isInRunningText reports whether the nodes are words of their parents' text, and no field of their own.
func (d *designer) isInRunningText(nodes []*html.Node) bool {
	if !inlineTags[nodes[0].Data] {
		return false
	}
	named := className(nodes) != "" || nodes[0].Data == "time" || nodes[0].Data == "a" && nodes[0].Parent.Data == "li"
	return !named || slices.ContainsFunc(nodes, func(n *html.Node) bool {
		before, after := false, false
		for kid := n.PrevSibling; kid != nil; kid = kid.PrevSibling {
			before = before || kid.Type == html.TextNode && hasWords(kid.Data)
		}
		for kid := n.NextSibling; kid != nil; kid = kid.NextSibling {
			after = after || kid.Type == html.TextNode && hasWords(kid.Data)
		}
		return before && after
	})
}

// attributes adds a part for each attribute of nodes that holds data.
func (d *designer) attributes(nodes []*html.Node, at string, absorbed bool) {
	if strings.Contains(at, "*") || absorbed && len(nodes) < d.samples {
		return
	}
	var keys []string
	for _, n := range nodes {
		for _, a := range n.Attr {
			telling := a.Key == "href" || a.Key == "src" || a.Key == "datetime" || strings.HasPrefix(a.Key, "data-") && len(a.Val) <= 80
			if telling && !slices.Contains(keys, a.Key) {
				keys = append(keys, a.Key)
				d.parts = append(d.parts, &part{Field: Field{At: at, Attr: a.Key}, nodes: nodes})
			}
		}
	}
}

// children adds the parts among the children of each sample.
func (d *designer) children(kids [][]*html.Node, prefix, label string, absorbed func([]*html.Node) bool) {
	steps := stepsAmong(kids)
	for _, s := range steps {
		var nodes []*html.Node
		for _, own := range kids {
			nodes = append(nodes, s.among(own, steps)...)
		}
		inText := absorbed != nil && absorbed(nodes)
		switch text := d.fixedText(nodes); {
		case len(nodes) == 0:
		case !inText && (strings.HasSuffix(text, ":") || text != "" && isLabel(nodes[0])):
			d.fixed = append(d.fixed, d.ownTexts(nodes[0])...)
			d.fixed, label = append(d.fixed, text), text
		case s.all && !inText:
			d.parts = append(d.parts, &part{Field: Field{At: prefix + s.text, Type: Array}, nodes: nodes, label: label})
		default:
			d.element(nodes, prefix+s.text, cmp.Or(labelBefore(nodes), label), inText)
			label = ""
		}
	}
}

func (d *designer) fixedText(nodes []*html.Node) string {
	if len(nodes) < 2 {
		return ""
	}
	text := d.text(nodes[0], nil)
	if len(text) > maxLabel || !every(nodes[1:], func(n *html.Node) bool { return d.text(n, nil) == text }) {
		return ""
	}
	return text
}

// labelBefore returns the text, ending in a colon, that comes right before each of the nodes.
func labelBefore(nodes []*html.Node) string {
	var labels []string
	for _, n := range nodes {
		if n.PrevSibling == nil || n.PrevSibling.Type != html.TextNode {
			return ""
		}
		labels = append(labels, dom.OneLine(n.PrevSibling.Data))
	}
	if !allSame(labels) || !strings.HasSuffix(labels[0], ":") {
		return ""
	}
	return labels[0]
}

// stepsAmong returns steps that take all the children of each sample, in their order.
func stepsAmong(kids [][]*html.Node) (steps []*step) {
	classOf := keyClasses(kids)
	counts := map[string][]int{}
	for i, own := range kids {
		for _, kid := range own {
			key := strings.TrimSuffix(kid.Data+"."+classOf[kid], ".")
			if counts[key] == nil {
				counts[key] = make([]int, len(kids))
			}
			counts[key][i]++
		}
	}
	seen := map[string]bool{}
	for _, own := range kids {
		nth := map[string]int{}
		for _, kid := range own {
			key := strings.TrimSuffix(kid.Data+"."+classOf[kid], ".")
			nth[key]++
			s := &step{text: key, tag: kid.Data, class: classOf[kid], nth: nth[key]}
			// Children whose number varies have no fixed meaning by their place.
			used := slices.DeleteFunc(slices.Clone(counts[key]), func(n int) bool { return n == 0 })
			isList := !allSame(used) && (s.class != "" || inlineTags[s.tag] || s.tag == "p") || s.tag == "li" && s.class == "" && used[0] > 1
			s.all = isList && s.tag != "td" || s.tag == "a" && used[0] > 1 && !lookClass.MatchString(s.class) && s.class != ""
			if s.all {
				s.text += "*"
			} else if s.nth > 1 {
				s.text += "#" + strconv.Itoa(s.nth)
			}
			if !seen[s.text] && stepSyntax.MatchString(s.text) {
				seen[s.text], steps = true, append(steps, s)
			}
		}
	}
	return steps
}

// keyClasses returns the class by which each child is best told from its siblings, in the most samples.
func keyClasses(kids [][]*html.Node) map[*html.Node]string {
	samplesWith, elementsWith := map[string]int{}, map[string]int{}
	for _, own := range kids {
		seen := map[string]bool{}
		for _, kid := range own {
			for _, class := range append(classesOf(kid), "") {
				key := kid.Data + "." + class
				elementsWith[key]++
				if !seen[key] {
					seen[key] = true
					samplesWith[key]++
				}
			}
		}
	}
	classOf := map[*html.Node]string{}
	for _, kid := range slices.Concat(kids...) {
		only := elementsWith[kid.Data+"."] == len(kids) && samplesWith[kid.Data+"."] == len(kids)
		best := 0.0
		for _, class := range classesOf(kid) {
			key := kid.Data + "." + class
			score := float64(samplesWith[key]) * float64(samplesWith[key]) / float64(elementsWith[key])
			if !lookClass.MatchString(class) {
				score += 0.1
			}
			// A class that only some samples give to their one such child, or to a cell, is a state.
			if score > best && (samplesWith[key] == samplesWith[kid.Data+"."] || !only && kid.Data != "td") {
				best, classOf[kid] = score, class
			}
		}
	}
	return classOf
}

// measure reads the parts from the samples.
func (d *designer) measure(samples []sample) {
	fields := make([]Field, len(d.parts))
	for i, p := range d.parts {
		fields[i] = p.Field
	}
	steps := stepsOf(fields)
	for _, s := range samples {
		values, _ := s.values(s.card, steps, nil)
		for i, p := range d.parts {
			p.values = append(p.values, strings.Join(values[&fields[i]], ", "))
		}
	}
	for _, p := range d.parts {
		p.Optional = slices.Contains(p.values, "")
		label, _, ok := strings.Cut(p.values[0], ": ")
		isTitle := p.nodes[0].Data == "a" || isHeading(p.nodes[0])
		if ok && !isTitle && p.Attr == "" && len(label) <= maxLabel &&
			every(p.values, func(v string) bool { return strings.HasPrefix(v, label+": ") }) {
			p.label, d.fixed = label, append(d.fixed, label+":")
			for i, v := range p.values {
				p.values[i] = v[len(label)+2:]
			}
		}
	}
}

// saysNothing returns a test for the parts that are empty, repeat another, or are the same control in every sample.
func (d *designer) saysNothing() func(*part) bool {
	seen := map[string]bool{}
	for _, p := range d.parts {
		if p.Attr == "" {
			seen[strings.Join(p.values, "\n")] = true
		}
	}
	return func(p *part) bool {
		key, constant := strings.Join(p.values, "\n"), len(p.values) > 1 && allSame(p.values)
		if p.Attr == "" {
			// A link that stands by itself, says the same, and leads somewhere else for each record is a button.
			first, last := p.nodes[0], p.nodes[len(p.nodes)-1]
			isButton := constant && first.Data == "a" && dom.Attr(first, "href") != dom.Attr(last, "href") &&
				p.label == "" && len(d.ownTexts(first.Parent)) == 0
			if isButton {
				d.fixed, d.buttons[p.At] = append(d.fixed, p.values[0]), Name(p.values[0])
			}
			return isButton || !hasWords(key)
		}
		repeated := seen[key]
		seen[key] = true
		return repeated || constant || !hasWords(key)
	}
}

// name names the texts, the title first, and then the attributes after the texts that they belong to.
func (d *designer) name() {
	taken := namer{RestField: true}
	title := cmp.Or(d.headline(), d.title())
	if title != nil {
		title.Name = taken.take(cmp.Or(Name(title.label), "title"))
	}
	for _, p := range d.parts {
		if p.Attr == "" && p != title {
			p.Name = taken.take(slices.DeleteFunc(d.names(p), func(name string) bool {
				return d.alone && (name == "url" || name == "title" && taken[name])
			})...)
		}
	}
	owners := d.buttons
	for _, p := range d.parts {
		if p.Attr == "" {
			owners[p.At] = p.Name
		}
	}
	isOfTitle := func(p *part) bool {
		return title != nil && (strings.HasPrefix(title.At+" ", p.At+" ") || strings.HasPrefix(p.At, title.At+" "))
	}
	for _, ofTitle := range []bool{true, false} {
		for _, p := range d.parts {
			if p.Attr == "" || isOfTitle(p) != ofTitle {
				continue
			}
			kind := cmp.Or(map[string]string{"href": "url", "src": "image"}[p.Attr], Name(strings.TrimPrefix(p.Attr, "data-")), "data")
			if owner := cmp.Or(owners[p.At], d.className(p.nodes)); owner == "" || ofTitle || kind != "url" && !taken[kind] {
				p.Name = taken.take(kind, "other_"+kind)
			} else if !taken["url"] && kind == "url" && owners[p.At] == "" {
				p.Name = taken.take(kind)
			} else {
				p.Name = taken.take(owner + "_" + kind)
			}
		}
	}
}

// title returns the part that names the record: the first in a heading, or else the first in a link.
func (d *designer) title() *part {
	for _, is := range []func(*html.Node) bool{isHeading, func(n *html.Node) bool { return n.Data == "a" || n.Data == "dt" }} {
		for _, p := range d.parts {
			content, constant := contentName(p.values), len(p.values) > 2 && allSame(p.values)
			if p.Attr != "" || p.Optional || p.Type == Array || constant || content != "" && content != "description" {
				continue
			}
			own := d.className(p.nodes)
			n := p.nodes[0]
			for range strings.Count(p.At, " > ") + 2 {
				if is(n) && (own == "" || isHeading(n) || strings.Contains(own, "title") || own == "name") {
					return p
				}
				n = cmp.Or(n.Parent, n)
			}
		}
	}
	return nil
}

// names returns what the part could be called, the most telling first.
func (d *designer) names(p *part) []string {
	n, content := p.nodes[0], contentName(slices.DeleteFunc(slices.Clone(p.values), func(v string) bool { return v == "" }))
	names := []string{Name(p.label), Name(dom.Attr(n, "itemprop")), Name(dom.Attr(n, "data-label"))}
	if d.alone && arePrices(p.values) {
		return append(names, d.priceNames(p)...)
	}
	if p.At != "" {
		names = append(names, d.className(p.nodes))
	}
	if n.DataAtom == 0 || n.Data == "time" || n.Data == "address" || n.Data == "title" || n.Data == "summary" { // as in XML
		names = append(names, Name(n.Data))
	}
	outer := slices.Clone(p.nodes)
	for range min(strings.Count(p.At, " > "), 2) {
		for i := range outer {
			outer[i] = outer[i].Parent
		}
		names = append(names, d.className(outer))
	}
	names = append(names, content)
	if n.Data == "p" || n.Data == "dd" {
		names = append(names, "description")
	}
	return append(names, plainNames...)
}
