package compile

import (
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"

	"github.com/bowmark/bowmark/internal/learn/payload"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/learn/response"
)

// offerKey is a place in an answer from which a later request may take a value.
type offerKey struct {
	source recipe.Source
	// options is set if the place is in each item of a list.
	options string
	name    string
	// escaped marks part of a URL.
	escaped bool
	// needsLabel marks a place that is believed only if an input names its item.
	needsLabel bool
}

// offer is a value at such a place, and which item of the list has it.
type offer struct {
	value string
	item  int
}

var (
	plainHeader = regexp.MustCompile(`^(Date|Expires|Last-Modified|Age|Server|Vary|Via|Connection|Keep-Alive|Pragma|` +
		`Set-Cookie|Accept-.*|Cache-.*|Content-.*|Access-Control-.*|Strict-.*|X-(Powered-By|Frame-Options|Content-Type-Options))$`)
	lastIndex = regexp.MustCompile(`\[(\d+)\]$`)
)

// offersOf lists the values of the answer by place.
func (x *exchange) offersOf() map[offerKey][]offer {
	if x.offers != nil {
		return x.offers
	}
	x.offers = map[offerKey][]offer{}
	a := x.answer
	for name := range a.Header {
		if key := (offerKey{source: recipe.Source{Header: name}, name: name}); name == "Location" {
			x.offerURL(key, a.Header.Get(name), 0)
		} else if !plainHeader.MatchString(name) {
			x.offer(key, a.Header.Get(name), 0)
		}
	}
	if a.Redirected {
		x.offerURL(offerKey{source: recipe.Source{URL: true}}, a.URL.String(), 0)
	}
	switch {
	case !x.succeeded(): // a refusal may hand out a token in a header, and nothing else
	case a.Kind == recipe.KindJSON:
		x.offerJSON()
		x.offerOptions(a.JSON, recipe.Embedded{})
	case a.Kind == recipe.KindHTML:
		x.offerForms()
		x.offerAttributes()
		for _, d := range a.Documents() {
			x.offerOptions(a.Of(d).JSON, d.In)
		}
	case a.Kind == recipe.KindText && opaqueRun.MatchString(strings.TrimSpace(a.Text)):
		x.offer(offerKey{source: recipe.Source{Pattern: `\S+`}, name: "id"}, strings.TrimSpace(a.Text), 0)
	}
	return x.offers
}

func (x *exchange) offer(key offerKey, value string, item int) {
	if key.options != "" || x.offers[key] == nil {
		x.offers[key] = append(x.offers[key], offer{value, item})
	}
}

func (x *exchange) offerJSON() {
	response.Walk(x.answer.JSON, func(at response.Place, v any) {
		value, ok := response.Scalar(v)
		if _, isBool := v.(bool); !ok || isBool {
			return
		}
		key, item := offerKey{source: recipe.Source{JSON: at.Path}, name: at.Key}, 0
		if at.List != "" {
			key.options, key.source.JSON = anyIndex.ReplaceAllString(at.List, "[*]")+"[*]", at.Within
			if m := lastIndex.FindStringSubmatch(strings.TrimSuffix(at.Path, at.Within[1:])); m != nil {
				item, _ = strconv.Atoi(m[1])
			}
		}
		x.offer(key, value, item)
		if strings.HasPrefix(value, "/") || strings.HasPrefix(value, "http") {
			x.offerURL(key, value, item)
		}
	})
}

var anyIndex = regexp.MustCompile(`\[\d+\]`)

// offerURL offers each part of a link. Its host is never taken.
func (x *exchange) offerURL(key offerKey, link string, item int) {
	key.escaped = true
	path, query, _ := strings.Cut(strings.Split(link, "#")[0], "?")
	segments := strings.Split(path, "/")
	for i, segment := range segments {
		if plain, err := url.PathUnescape(segment); err == nil && plain != "" && (i > 2 || !strings.Contains(path, "//")) {
			key.source.Pattern, key.name = fmt.Sprintf(`^(?:[^/?#]*/){%d}([^/?#]+)`, i), "id"
			if i > 0 {
				key.name = nameAfter(segments[i-1])
			}
			x.offer(key, plain, item)
		}
	}
	separator := "&"
	if payload.BySemicolons(query) {
		separator = ";"
	}
	for field := range strings.SplitSeq(query, separator) {
		name, value, _ := strings.Cut(field, "=")
		if plain, err := url.PathUnescape(value); err == nil && plain != "" {
			key.source.Pattern, key.name = `[?`+separator+`]`+regexp.QuoteMeta(name)+`=([^`+separator+`#]*)`, name
			x.offer(key, plain, item)
		}
	}
}

func cssString(s string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\a `).Replace(s) + `"`
}

// formSelector finds a form again, by what does not change with the page's content.
func formSelector(form *goquery.Selection) string {
	if id := form.AttrOr("id", ""); stableName(id) {
		return "form#" + id
	}
	controls := form.Find("input[name], textarea[name], select[name]")
	for i := controls.Length() - 1; i >= 0; i-- {
		selector := "form:has([name=" + cssString(controls.Eq(i).AttrOr("name", "")) + "])"
		if form.Parents().Last().Find(selector).First().IsSelection(form) {
			return selector
		}
	}
	return ""
}

func (x *exchange) offerForms() {
	doc := x.answer.Doc()
	selectors := map[*html.Node]string{}
	for _, form := range doc.Find("form").EachIter() {
		selectors[form.Nodes[0]] = formSelector(form)
		if selector := selectors[form.Nodes[0]]; selector != "" {
			x.offerURL(offerKey{source: recipe.Source{CSS: selector, Attr: "action"}}, form.AttrOr("action", ""), 0)
		}
	}
	items := map[string]int{}
	for _, control := range doc.Find("input[name], textarea[name], select[name], button[name]").EachIter() {
		name, tag := control.AttrOr("name", ""), goquery.NodeName(control)
		list := offerKey{source: recipe.Source{Attr: "value"}, options: tag + "[name=" + cssString(name) + "]", name: name}
		if tag == "select" {
			list.options += " option"
			for i, option := range control.Find("option").EachIter() {
				x.offer(list, option.AttrOr("value", ""), i)
			}
		} else if tag != "textarea" {
			x.offer(list, control.AttrOr("value", ""), items[name])
			items[name]++
		}
		source := recipe.Source{Field: name}
		if form := control.Closest("form"); form.Length() > 0 {
			source.CSS = selectors[form.Nodes[0]]
		}
		if key := (offerKey{source: source, name: name}); x.offers[key] == nil &&
			!control.Is("button, [type=submit], [type=checkbox], [type=password]") {
			if value, ok := x.answer.Value(source); ok {
				x.offer(key, value, 0)
			}
		}
	}
}

var firstSegment = regexp.MustCompile(`^/[^/?#]+[/?]`)

func (x *exchange) offerAttributes() {
	items := map[string]int{}
	for _, el := range x.answer.Doc().Find("*").EachIter() {
		n := el.Nodes[0]
		if name := response.Attr(n, "name"); n.Data == "meta" && name != "" {
			x.offer(offerKey{source: recipe.Source{CSS: "meta[name=" + cssString(name) + "]", Attr: "content"}, name: name},
				response.Attr(n, "content"), 0)
		}
		if href := response.Attr(n, "href"); n.Data == "a" && href != "" {
			options := simpleSelector(n.Parent) + " > " + simpleSelector(n)
			if start := firstSegment.FindString(href); start != "" {
				options += "[href^=" + cssString(start) + "]"
			}
			x.offerURL(offerKey{source: recipe.Source{Attr: "href"}, options: options}, href, items[options])
			items[options]++
		}
		for _, attr := range n.Attr {
			if name, ok := strings.CutPrefix(attr.Key, "data-"); ok && stableName(name) {
				selector := n.Data + "[" + attr.Key + "]"
				x.offer(offerKey{source: recipe.Source{Attr: attr.Key}, options: selector, name: name}, attr.Val, items[selector])
				x.offer(offerKey{source: recipe.Source{CSS: selector, Attr: attr.Key}, name: name}, attr.Val, 0)
				items[selector]++
			}
		}
	}
}

var stablePattern = regexp.MustCompile(`^[A-Za-z_][A-Za-z_-]*\d?[A-Za-z_-]*$`)

// stableName reports whether an id or a class is likely to be on the next page too.
func stableName(name string) bool { return stablePattern.MatchString(name) }

// firstClass returns the first class of n that is a stable name, or "".
func firstClass(n *html.Node) string {
	for class := range strings.FieldsSeq(response.Attr(n, "class")) {
		if stableName(class) {
			return class
		}
	}
	return ""
}

// simpleSelector returns the tag of n with its first class.
func simpleSelector(n *html.Node) string {
	tag := strings.ReplaceAll(n.Data, ":", `\:`)
	if class := firstClass(n); class != "" {
		return tag + "." + class
	}
	return tag
}
