package records

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"github.com/bowmark/bowmark/internal/document/dom"
)

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

var (
	neverShown = setOf("head script style noscript template svg select datalist iframe textarea")
	inlineTags = setOf("a abbr b bdi cite code del em font i ins kbd label mark q s small span strong sub sup time tt u var wbr")
	// hiddenClasses are those of the common style frameworks.
	hiddenClasses = setOf("hidden hide d-none is-hidden sr-only visually-hidden visuallyhidden screen-reader-text screen-reader-only " +
		"element-invisible offscreen a11y-hidden")
	shownWhenWide = regexp.MustCompile(`\b(d-(sm|md|lg|xl)-|(sm|md|lg|xl):)(block|inline|flex|table|grid)`)
	hiddenStyle   = regexp.MustCompile(`(?i)display:\s*none|visibility:\s*hidden`)
	actionsClass  = regexp.MustCompile(`(?i)(^|[\s_-])(actions|controls|buttons|toolbar)($|\s)`)
)

// IsHidden reports whether the markup of n keeps it from being shown.
func IsHidden(n *html.Node) bool {
	if n.Type != html.ElementNode {
		return false
	}
	for _, a := range n.Attr {
		switch a.Key {
		case "hidden":
			return true
		case "style":
			if hiddenStyle.MatchString(a.Val) {
				return true
			}
		case "class":
			if hasClassIn(a.Val, hiddenClasses) && !shownWhenWide.MatchString(a.Val) {
				return true
			}
		}
	}
	return neverShown[n.Data]
}

func hasClassIn(classes string, set map[string]bool) bool {
	for class := range strings.FieldsSeq(classes) {
		if set[class] {
			return true
		}
	}
	return false
}

var (
	styleComment = regexp.MustCompile(`(?s)/\*.*?\*/`)
	lastClass    = regexp.MustCompile(`\.[A-Za-z_][\w-]*`)
	plainClass   = regexp.MustCompile(`^[a-z]*\.[A-Za-z_][\w-]*$`)
)

// HiddenClasses returns the classes that style sheets hide outright, and that no rule shows again.
func HiddenClasses(sheets ...string) []string {
	hides := map[string]bool{}
	for _, sheet := range sheets {
		depth := 0
		for rule := range strings.SplitSeq(styleComment.ReplaceAllString(sheet, ""), "}") {
			parts := strings.Split(rule, "{")
			depth += len(parts) - 1
			if body := parts[len(parts)-1]; len(parts) > 1 && (strings.Contains(body, "display") || strings.Contains(body, "visibility")) {
				for selector := range strings.SplitSeq(parts[len(parts)-2], ",") {
					noteRule(hides, strings.TrimSpace(selector), hiddenStyle.MatchString(body), depth == 1)
				}
			}
			depth = max(depth-1, 0)
		}
	}
	var classes []string
	for class, hidden := range hides {
		if hidden {
			classes = append(classes, class[1:])
		}
	}
	slices.Sort(classes)
	return classes
}

func noteRule(hides map[string]bool, selector string, hidden, always bool) {
	for _, class := range lastClass.FindAllString(selector[strings.LastIndexAny(selector, " >+~")+1:], -1) {
		_, known := hides[class]
		if !hidden || !known && always && plainClass.MatchString(selector) {
			hides[class] = hidden
		}
	}
}

// reader reads the text of one page's records.
type reader struct {
	Page
	hidden map[string]bool
}

func newReader(p Page, hidden []string) *reader {
	return &reader{Page: p, hidden: setOf(strings.Join(hidden, " "))}
}

// omits reports whether n, inside a record, is no part of its data: it is hidden, or a group of controls.
func (r *reader) omits(n *html.Node) bool {
	if n.Type != html.ElementNode {
		return n.Type != html.TextNode
	}
	class := dom.Attr(n, "class")
	return IsHidden(n) || hasClassIn(class, r.hidden) ||
		len(class) >= len("actions") && n.Data != "td" && actionsClass.MatchString(class) && onlyControls(n)
}

// onlyControls reports whether all the words in n are those of links and buttons.
func onlyControls(n *html.Node) bool {
	if n.Type == html.TextNode {
		return !hasWords(n.Data)
	}
	if n.Data == "a" || n.Data == "button" || IsHidden(n) {
		return true
	}
	for kid := range n.ChildNodes() {
		if !onlyControls(kid) {
			return false
		}
	}
	return true
}

func isWordy(c rune) bool { return unicode.IsLetter(c) || unicode.IsDigit(c) }

func hasWords(text string) bool { return strings.ContainsFunc(text, isWordy) }

func hasLetters(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }

// text returns the shown text of n on one line, without the nodes below it that are in except.
func (r *reader) text(n *html.Node, except map[*html.Node]bool) string {
	var b strings.Builder
	r.write(&b, n, except)
	return strings.Join(strings.Fields(b.String()), " ")
}

func (r *reader) write(b *strings.Builder, n *html.Node, except map[*html.Node]bool) {
	if n.Type == html.TextNode {
		b.WriteString(n.Data)
	} else if n.Data == "input" && (dom.Attr(n, "type") == "" || dom.Attr(n, "type") == "text" || dom.Attr(n, "type") == "number") {
		b.WriteString(dom.Attr(n, "value"))
	}
	for kid := n.FirstChild; kid != nil; kid = kid.NextSibling {
		apart := kid.Type == html.ElementNode && !inlineTags[kid.Data] || except[kid]
		if apart {
			b.WriteByte(' ')
		}
		if !except[kid] && !r.omits(kid) {
			r.write(b, kid, except)
		}
		if apart {
			b.WriteByte(' ')
		}
	}
}

// shown calls visit for each node below n that is not omitted. It goes into a node if visit returns true.
func (r *reader) shown(n *html.Node, visit func(*html.Node) bool) {
	for kid := n.FirstChild; kid != nil; kid = kid.NextSibling {
		if !r.omits(kid) && visit(kid) {
			r.shown(kid, visit)
		}
	}
}

// caption returns what n is called where it shows no text, as an icon is.
func caption(n *html.Node) string {
	nodes := append([]*html.Node{n}, slices.Collect(dom.All(n))...)
	for _, el := range nodes {
		for _, key := range []string{"aria-label", "alt", "title"} {
			if text := dom.OneLine(dom.Attr(el, key)); text != "" && el.Data != "input" {
				return text
			}
		}
	}
	return ""
}

func elementsIn(n *html.Node) (kids []*html.Node) {
	for kid := n.FirstChild; kid != nil; kid = kid.NextSibling {
		if kid.Type == html.ElementNode {
			kids = append(kids, kid)
		}
	}
	return kids
}

func hasClass(n *html.Node, class string) bool {
	for c := range strings.FieldsSeq(dom.Attr(n, "class")) {
		if c == class {
			return true
		}
	}
	return false
}

func isHeading(n *html.Node) bool { return dom.IsHeading(n.DataAtom) }
