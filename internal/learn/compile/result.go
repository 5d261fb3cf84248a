package compile

import (
	"maps"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/bowmark/bowmark/internal/document/page"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/learn/response"
)

// resultOf says how to read the answers of g.
func (c *compiler) resultOf(g *group, writes bool) recipe.Result {
	good := g.good()
	if all(g.xs, func(x *exchange) bool { return x.answer.Kind == recipe.KindFile }) {
		r := recipe.Result{Kind: recipe.Saved, MediaType: g.first().answer.MediaType()}
		for _, magic := range []string{"%PDF-", "PK"} {
			if all(g.xs, func(x *exchange) bool { return strings.HasPrefix(x.answer.Text, magic) }) {
				r.Magic = magic
			}
		}
		return r
	}
	good = slices.DeleteFunc(good, func(x *exchange) bool { return x.answer.Kind == recipe.KindNone })
	switch {
	case len(good) == 0:
		return recipe.Result{Kind: recipe.None}
	case good[0].answer.Kind == recipe.KindJSON:
		return g.jsonResult(good, writes)
	}
	if r, ok := g.htmlRows(good, ""); ok && (!writes || !g.first().answer.Redirected) {
		return r
	}
	if writes || good[0].answer.Kind != recipe.KindHTML {
		return recipe.Result{Kind: recipe.Content}
	}
	return recipe.Result{Kind: recipe.Content, Within: g.beyondMain(good)}
}

// beyondMain returns a selector of what varies, if a page's main content leaves much of that out.
func (g *group) beyondMain(good []*exchange) string {
	var kept, total float64
	around := common(each(good, func(x *exchange) (selectors []string) {
		weights := g.weights(x, x.answer, func(o *exchange) *response.Answer { return o.answer })
		root := x.answer.Doc().Nodes[0]
		main, _ := page.MainMarkdown(page.Source{Body: []byte(x.answer.Text), ContentType: "text/html; charset=utf-8"}) // with none, nothing is kept
		main = recipe.Slug(main, " ")
		textsOf(root, func(n *html.Node, text string) {
			// A link's address comes between its words and the next, so a start is enough.
			if words := recipe.Slug(text, " "); strings.Contains(main, words[:min(len(words), 30)]) {
				kept += weights[n]
			}
		})
		total += weights[root]
		for n := root; n != nil && weights[n] >= 0.8*weights[root]; n = heaviestChild(n, weights) {
			if id := response.Attr(n, "id"); stableName(id) && n.FirstChild != nil {
				selectors = append(selectors, n.Data+"#"+id)
			} else if n.Data == "body" || n.Data == "main" {
				selectors = append(selectors, n.Data)
			}
		}
		return selectors
	}))
	if kept >= 0.6*total || len(around) == 0 {
		return ""
	}
	return around[len(around)-1]
}

func (g *group) jsonResult(good []*exchange, writes bool) recipe.Result {
	novel := map[string]float64{}
	var total float64
	var lists []response.Place
	for _, x := range good {
		for path, weight := range g.novelValues(x) {
			novel[path] += weight
			total += weight
		}
		response.Walk(x.answer.JSON, func(at response.Place, v any) {
			if items, ok := v.([]any); ok && len(items) > 0 && !slices.Contains(lists, at) && strings.Count(at.Path, "[") <= 2 {
				lists = append(lists, at)
			}
		})
	}
	if path := markupIn(good, novel); path != "" && !writes {
		if r, ok := g.htmlRows(good, path); ok {
			return r
		}
		return recipe.Result{Kind: recipe.Content, HTMLIn: path}
	}
	r, most := recipe.Result{Kind: recipe.Rows, JSON: wrapperOf(good), Single: true}, 0.0
	for _, at := range lists {
		var weight float64
		for path, w := range novel {
			if strings.HasPrefix(path, at.Path+"[") {
				weight += w
			}
		}
		items, _ := response.First(good[0].answer.JSON, at.Path+"[0]")
		_, ofObjects := items.(map[string]any)
		// A list inside a list is the rows only if the outer one says nothing else, as a batch does not.
		nested := at.List != "" && ofObjects && weight >= most-1e-9 && r.JSON == at.List
		ownWeight := total - weight
		if at.List == "" && weight > most && (ownWeight < 1 || ofObjects && weight > 4*ownWeight || nameIn(at.Key, listWords) && 2*weight > ownWeight) || nested && weight > 0 && isBatch(good, at.List) {
			r.JSON, r.Single, most = at.Path, false, weight
		}
	}
	var rows []any
	for _, x := range good {
		found, _ := x.answer.Rows(&r)
		for _, row := range found {
			rows = append(rows, row)
		}
	}
	r.Fields = fieldsOf(rows, 3)
	return r
}

// isBatch reports whether the list at path is as long in every answer, whatever was asked.
func isBatch(xs []*exchange, path string) bool {
	return same(each(xs, func(x *exchange) int { return len(response.Select(x.answer.JSON, path+"[*]")) })) &&
		(path == "$" && xs[0].body != nil && len(xs[0].body.Kids) == 1 && xs[0].body.Kids[0].Kind == "array" || len(response.Select(xs[0].answer.JSON, path+"[*]")) == 1)
}

// markupIn returns the path of HTML that makes up most of the answers, or "".
func markupIn(xs []*exchange, novel map[string]float64) string {
	for _, path := range slices.Sorted(maps.Keys(novel)) {
		if slices.ContainsFunc(xs, func(x *exchange) bool {
			inner, _ := x.answer.Inner(path)
			return strings.HasPrefix(strings.TrimSpace(inner.Text), "<") && 3*len(inner.Text) > len(x.answer.Text) && !strings.Contains(path, "[") && len(novel) <= 3
		}) {
			return path
		}
	}
	return ""
}

// wrapperOf returns the path of the object inside any wrappers of one key, such as "data".
func wrapperOf(xs []*exchange) string {
	path := "$"
	for {
		keys := keysOf(xs, path)
		if len(keys) != 1 || !all(xs, func(x *exchange) bool {
			inner, _ := response.First(x.answer.JSON, keys[0])
			_, isObject := inner.(map[string]any)
			return isObject && len(response.Select(x.answer.JSON, path+".*")) == 1
		}) {
			return path
		}
		path = keys[0]
	}
}

// maxFields is the most keys that describe a record; more make a map of data.
const maxFields = 100

// fieldsOf describes the keys of objects, down to depth.
func fieldsOf(objects []any, depth int) []*recipe.Field {
	values := map[string][]any{}
	for _, object := range objects {
		members, _ := object.(map[string]any)
		for key, v := range members {
			values[key] = append(values[key], v)
		}
	}
	if depth == 0 || len(values) > maxFields {
		return nil
	}
	var fields []*recipe.Field
	for _, key := range slices.Sorted(maps.Keys(values)) {
		known := slices.DeleteFunc(slices.Clone(values[key]), func(v any) bool { return v == nil })
		f := &recipe.Field{Name: key, Optional: len(known) < len(objects)}
		if types := each(known, response.TypeOf); len(types) > 0 && same(types) {
			f.Type = types[0]
		}
		if f.Type == recipe.Array {
			known = response.Select(known, "$[*][*]")
		}
		if f.Fields = fieldsOf(known, depth-1); opaqueFree(key) {
			fields = append(fields, f)
		}
	}
	return fields
}
