package records

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"github.com/bowmark/bowmark/internal/document/dom"
)

var (
	frameRoles = setOf("navigation banner contentinfo complementary dialog alertdialog menu menubar tablist search")
	frameWords = setOf("nav navbar navigation menu megamenu submenu footer masthead sidebar breadcrumb breadcrumbs facet facets filter " +
		"filters refinement refinements cookie cookies consent modal popup drawer dropdown pagination pager related recommendations newsletter")
	// dataAttribute matches the data attributes that are about a record. The others are for the page's scripts and its tracking.
	dataAttribute = regexp.MustCompile(`^data-((product|item|post|listing|job)-?)?(id|sku|price|rating|lat|lng|lon|latitude|longitude)$`)
)

// prepared returns p with the weights of its content. Its lazy pictures get their addresses, the names that its tests know elements by
// become classes, and the attributes go that would be fields of no use.
func prepared(p Page) Page {
	for n := range dom.All(p.Root) {
		if lazy := cmp.Or(dom.Attr(n, "data-src"), dom.Attr(n, "data-lazy-src"), dom.Attr(n, "data-original")); lazy != "" && n.Data == "img" {
			n.Attr = []html.Attribute{{Key: "src", Val: lazy}, {Key: "class", Val: dom.Attr(n, "class")}, {Key: "alt", Val: dom.Attr(n, "alt")}}
		}
		if name := cmp.Or(dom.Attr(n, "data-testid"), dom.Attr(n, "data-test"), dom.Attr(n, "data-qa")); stableName.MatchString(name) {
			n.Attr = slices.Insert(n.Attr, 0, html.Attribute{Key: "class", Val: name + " " + dom.Attr(n, "class")})
		}
		n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool {
			return strings.HasPrefix(a.Key, "data-") && a.Key != "data-label" && !dataAttribute.MatchString(a.Key)
		})
	}
	if weigh(p.Root)[p.Root] <= messageWeight { // the page is all in what it shows to those without scripts
		for _, n := range query(p.Root, "body noscript") {
			n.Data = "div"
		}
	}
	p.Weights, p.alone = contentWeights(p.Root), true
	return p
}

// contentWeights is [weigh] without the page's frame: its menus, filters, sidebars and dialogs, and all that is outside its main element.
func contentWeights(root *html.Node) map[*html.Node]float64 {
	all, weights := weigh(root), map[*html.Node]float64{}
	top := root
	if mains := query(root, "main, [role=main]"); len(mains) > 0 {
		main := slices.MaxFunc(mains, func(a, b *html.Node) int { return cmp.Compare(all[a], all[b]) })
		if all[main] > messageWeight {
			top = main
		}
	}
	var visit func(n *html.Node) float64
	visit = func(n *html.Node) (weight float64) {
		if n.Type == html.TextNode {
			weight = all[n]
		}
		for kid := range n.ChildNodes() {
			if all[kid] > 0 && (!isFrame(kid) || all[kid] > 0.6*all[top] && wrapsContent(kid)) {
				weight += visit(kid)
			}
		}
		if weight > 0 {
			weights[n] = weight
		}
		return weight
	}
	total := visit(top)
	for n := range top.Ancestors() {
		weights[n] = total
	}
	return weights
}

// wrapsContent reports whether n, which is most of its page and is named like a part of the frame, holds the content, as a "has-sidebar"
// does. On a page that says little, a menu or a footer is most of it too.
func wrapsContent(n *html.Node) bool {
	if len(query(n, "h1")) > 0 || len(query(n, "h2 a, h3 a")) > 1 && !onlyControls(n) {
		return true
	}
	for above := n; above != nil; above = above.Parent {
		for next := above.NextSibling; next != nil; next = next.NextSibling {
			if len(query(next, "h1")) > 0 {
				return false
			}
		}
	}
	isMenu := onlyControls(n) && len(query(n, "a img")) < 2
	return !isMenu && n.Data != "footer" && !slices.Contains(nameWords(n), "footer")
}

// IsContent reports whether n is shown, and is in no menu, sidebar or dialog.
func IsContent(n *html.Node) bool {
	for ; n != nil && n.Data != "body" && n.Data != "main"; n = n.Parent {
		if IsHidden(n) || isFrame(n) || n.Data == "header" && n.Parent.Data == "body" {
			return false
		}
	}
	return true
}

func isFrame(n *html.Node) bool {
	if n.Type != html.ElementNode {
		return false
	}
	if n.Data == "aside" || n.Data == "footer" || n.Data == "dialog" || n.Data == "button" || frameRoles[dom.Attr(n, "role")] {
		return true
	}
	return slices.ContainsFunc(nameWords(n), func(word string) bool { return frameWords[word] })
}

// nameWords returns the words in the classes and the id of n, in lower case.
func nameWords(n *html.Node) []string {
	names := strings.ToLower(camelHump.ReplaceAllString(dom.Attr(n, "class")+" "+dom.Attr(n, "id"), "$1 $2"))
	return strings.FieldsFunc(names, func(c rune) bool { return !isWordy(c) })
}

var (
	cents     = regexp.MustCompile(`^\d\d$`)
	centClass = regexp.MustCompile(`(?i)cents?\b|fraction|decimal`)
)

// MarkCents puts the point into prices that only set their cents apart, as $12<sup>99</sup> does.
func MarkCents(root *html.Node) {
	for n := range dom.All(root) {
		only := n.FirstChild
		if only == nil || only != n.LastChild || only.Type != html.TextNode || len(only.Data) > maxLabel ||
			!cents.MatchString(strings.TrimSpace(only.Data)) || n.Data != "sup" && !centClass.MatchString(dom.Attr(n, "class")) {
			continue
		}
		digits := strings.TrimSpace(only.Data)
		text, short := dom.ShortText(n.Parent, 400)
		before, _, _ := strings.Cut(strings.TrimRightFunc(text, func(c rune) bool { return !unicode.IsDigit(c) })+"|", digits+"|")
		if before = strings.TrimSpace(before); short && IsPrice(text) && strings.TrimRight(before, "0123456789") != before {
			only.Data = "." + digits
		}
	}
}
