package response

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/bowmark/bowmark/internal/document/records"
)

var (
	loadingClass = regexp.MustCompile(`(?i)(^|[\s_-])(loading|loader|spinner|skeleton)($|[\s_-])`)
	loadingText  = regexp.MustCompile(`(?i)^(loading|please wait|chargement|wird geladen|lädt|laden|cargando|` +
		`caricamento|carregando|загрузка)( \pL+){0,3} ?(\.\.\.|…)$`)
)

// Placeholder is an element that stands where content is to load.
type Placeholder struct {
	// Name tells it from the page's other placeholders.
	Name string
	// Source is where the markup says that the content comes from, or nil.
	Source *url.URL
}

// Placeholders returns those that the page shows, outside its navigation.
func (a *Answer) Placeholders() (found []Placeholder) {
	var visit func(n *html.Node)
	visit = func(n *html.Node) {
		for kid := range n.ChildNodes() {
			if kid.Type != html.ElementNode || chrome[kid.Data] || records.IsHidden(kid) {
				continue
			}
			source, is := awaits(kid)
			if !is {
				visit(kid)
				continue
			}
			mark := cmp.Or(Attr(kid, "class"), Attr(kid, "id"), map[bool]string{true: "with an address"}[source != ""])
			p := Placeholder{Name: Mask{}.Shape(strings.TrimSpace("placeholder " + kid.Data + " " + mark))}
			if source != "" {
				p.Source = a.Resolve(source)
			}
			found = append(found, p)
		}
	}
	visit(a.Doc().Nodes[0])
	return found
}

// awaits reports whether n is a placeholder, and returns any address of its content.
func awaits(n *html.Node) (source string, is bool) {
	if strings.Contains(Attr(n, "hx-trigger"), "load") {
		source = Attr(n, "hx-get")
	} else if n.Data == "turbo-frame" || n.Data == "include-fragment" {
		source = Attr(n, "src")
	}
	if source != "" {
		return source, true
	}
	class := Attr(n, "class")
	marked := Attr(n, "aria-busy") == "true" || len(class) >= len("loader") && loadingClass.MatchString(class)
	only := n.FirstChild
	says := only != nil && only == n.LastChild && only.Type == html.TextNode && len(only.Data) < 80 &&
		loadingText.MatchString(strings.TrimSpace(only.Data))
	if !says && (!marked || !smallerThan(n, maxNotice) || slices.ContainsFunc(linesOf(n), func(l Line) bool { return len(l.Text) > 40 })) {
		return "", false
	}
	return cmp.Or(Attr(n, "data-url"), Attr(n, "data-src")), n.Data != "img" && n.Data != "button"
}
