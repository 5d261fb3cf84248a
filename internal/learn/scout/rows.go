package scout

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/bowmark/bowmark/internal/document/dom"
)

var plainName = regexp.MustCompile(`^[A-Za-z][A-Za-z_-]*$`)

// rowSelector returns a selector of the siblings in which a page shows its word, or "". The page for nonsense tells results from
// the frame, so this finds lists that two pages of results alone do not give away.
func (p *probe) rowSelector() string {
	type kind struct {
		parent *html.Node
		tag    string
	}
	holding, lines, members := vocabulary{}, map[kind]int{}, map[kind]map[*html.Node]bool{}
	for _, line := range p.holding() {
		holding[line] = true
	}
	var kinds []kind
	total := 0
	for _, l := range p.page.Lines() {
		if !holding[l.Text] || l.Chrome {
			continue
		}
		total++
		for n := l.Node; n.Parent != nil; n = n.Parent {
			k := kind{n.Parent, n.Data}
			if lines[k]++; members[k] == nil {
				members[k], kinds = map[*html.Node]bool{}, append(kinds, k)
			}
			members[k][n] = true
		}
	}
	kinds = slices.DeleteFunc(kinds, func(k kind) bool {
		return len(members[k]) < 2 || 3*lines[k] < 2*total || !isAny(k.tag, "tr li div article section")
	})
	if len(kinds) == 0 {
		return ""
	}
	best := slices.MaxFunc(kinds, func(a, b kind) int { return len(members[a]) - len(members[b]) })
	selector := best.tag
	for n := best.parent; n.Type == html.ElementNode; n = n.Parent {
		if mark := p.markOf(n); mark != "" {
			return n.Data + mark + " > " + selector
		}
		selector = n.Data + " > " + selector
	}
	return selector
}

// markOf returns the id or the first class of an element as part of a selector, if it would be the same for another word.
func (p *probe) markOf(n *html.Node) string {
	class, _, _ := strings.Cut(dom.Attr(n, "class"), " ")
	for _, mark := range []string{"#" + dom.Attr(n, "id"), "." + class} {
		if plainName.MatchString(mark[1:]) && !holds(mark, p.word) {
			return mark
		}
	}
	return ""
}
