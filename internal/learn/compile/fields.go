package compile

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"

	"github.com/bowmark/bowmark/internal/learn/payload"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/learn/response"
)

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
	if len(fields) > 0 && !every[0].Is("tr") && !slices.ContainsFunc(fields, func(f *recipe.Field) bool { return f.At+f.Attr == "" }) {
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
		for _, cell := range response.HeadRow(row).Children().EachIter() {
			span, _ := strconv.Atoi(cell.AttrOr("colspan", "1"))
			for range min(max(span, 1), 100) {
				headings = append(headings, map[bool]string{true: response.TextOf(cell)}[span <= 1])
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
		switch {
		case kid.Type == html.TextNode:
			ownText = ownText || strings.ContainsFunc(strings.ToLower(kid.Data), func(r rune) bool { return isLetter(r) && r < 0x2000 || r > 0x2fff || r >= '0' && r <= '9' })
		case kid.Type == html.ElementNode && slices.Contains([]string{"b", "em", "strong", "mark", "u"}, kid.Data) && (firstClass(kid) == "" || highlight.MatchString(firstClass(kid))) && at != "":
			ownText = true
		case kid.Type == html.ElementNode && !slices.Contains([]string{"script", "style", "button", "svg", "select", "input"}, kid.Data):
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
			if before.Type == html.ElementNode && before.Data == kid.Data && (class == "" || slices.Contains(strings.Fields(response.Attr(before, "class")), class)) {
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
	case response.Attr(n, "itemprop") != "":
		return identifier(response.Attr(n, "itemprop"), "text")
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
	if all(values, payload.IsNumber) && !nameIn(f.Name, "zip postcode phone code sku isbn version title name") {
		f.Type = recipe.Number
	}
	fixed := len(values) > 1 && same(values) && f.Type != recipe.Number
	return !fixed || !strings.HasSuffix(values[0], ":") && !strings.HasPrefix(f.Name, "column_")
}
