package compile

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/bowmark/bowmark/internal/document/records"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/learn/response"
)

// resultOf says how to read the answers of g.
func (c *compiler) resultOf(g *group, writes bool) recipe.Result {
	good, stated := g.good(), ""
	if g.isOutcome {
		stated = c.opts.Rows
	}
	if all(g.xs, func(x *exchange) bool { return x.answer.Kind == recipe.KindFile }) {
		r := recipe.Result{Kind: recipe.Saved, MediaType: g.first().answer.MediaType()}
		for _, magic := range []string{"%PDF-", "PK"} {
			if all(g.xs, func(x *exchange) bool { return strings.HasPrefix(x.answer.Text, magic) }) {
				r.Magic = magic
			}
		}
		csvRows(&r, g.xs)
		return r
	}
	good = slices.DeleteFunc(good, func(x *exchange) bool { return x.answer.Kind == recipe.KindNone })
	switch {
	case len(good) == 0:
		return recipe.Result{Kind: recipe.None}
	case good[0].answer.Kind == recipe.KindJSON:
		return g.jsonResult(good, writes, stated)
	}
	if r, ok := g.htmlRows(good, "", stated); ok && (!writes || !g.first().answer.Redirected) {
		return r
	}
	if writes || good[0].answer.Kind != recipe.KindHTML {
		return recipe.Result{Kind: recipe.Content}
	}
	return g.detail(good)
}

// minKept is how much of what varies on a page its main content must hold.
const minKept = 0.85

// detail says how to read pages that are about one thing.
func (g *group) detail(good []*exchange) recipe.Result {
	var kept, total float64
	around := common(each(good, func(x *exchange) []string {
		weights := g.weights(x, x.answer, func(o *exchange) *response.Answer { return o.answer })
		root := x.answer.Doc().Nodes[0]
		main, _ := x.answer.Markdown() // with none, nothing is kept
		main = recipe.Slug(main, " ")
		textsOf(root, func(n *html.Node, text string) {
			// A link's address comes between its words and the next, so a start is enough.
			if words := recipe.Slug(text, " "); strings.Contains(main, words[:min(len(words), 30)]) {
				kept, total = kept+weights[n], total+weights[n]
			} else if n.Parent.Data != "a" { // links that are left out lead to other things
				total += weights[n]
			}
		})
		return enclosing(root, weights)
	}))
	r := recipe.Result{Kind: recipe.Content}
	if len(around) == 0 {
		return r
	}
	r.Facts = around[len(around)-1]
	if kept < minKept*total {
		r.Within = r.Facts
	}
	// A heading that every page has is the site's, and not the subject's.
	titled := !same(each(good, func(x *exchange) string { return response.TextOf(x.answer.Doc().Find(r.Facts).Find("h1, h2")) }))
	facts := each(good, func(x *exchange) []records.Fact { return x.answer.Facts(r.Facts, titled) })
	r.Fields = recipe.FieldsFrom(records.FactFields(facts...))
	return r
}

// enclosing returns selectors of the elements around nearly all the weight, the outermost first.
func enclosing(root *html.Node, weights map[*html.Node]float64) (selectors []string) {
	for n := root; n != nil && weights[n] >= 0.95*weights[root]; n = heaviestChild(n, weights) {
		if id := response.Attr(n, "id"); stableName(id) && n.FirstChild != nil {
			selectors = append(selectors, n.Data+"#"+id)
		} else if n.Data == "body" || n.Data == "main" {
			selectors = append(selectors, n.Data)
		}
	}
	return selectors
}
