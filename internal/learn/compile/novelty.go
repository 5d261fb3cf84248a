package compile

import (
	"math"
	"strings"

	"golang.org/x/net/html"

	"github.com/bowmark/bowmark/internal/document/records"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/learn/response"
)

// novelty measures how much the answers say that differs between the
// recordings and is no echo. It is what tells a result from a page's frame.
func (g *group) novelty() (sum float64) {
	for _, x := range g.good() {
		switch a := x.answer; a.Kind {
		case recipe.KindJSON:
			for _, weight := range g.novelValues(x) {
				sum += weight
			}
		case recipe.KindHTML, recipe.KindText:
			sum += g.weights(x, a, func(o *exchange) *response.Answer { return o.answer })[a.Doc().Nodes[0]]
		}
	}
	if all(g.xs, func(x *exchange) bool { return x.answer.Kind == recipe.KindFile }) {
		return math.MaxFloat32
	}
	return sum
}

func weigh(text string) float64 { return 1 + math.Log1p(float64(len(text)))/4 }

// novelValues weighs the values of a JSON answer that some other recording lacks, by path.
func (g *group) novelValues(x *exchange) map[string]float64 {
	facts := func(x *exchange, visit func(path, fact, text string)) {
		response.Walk(x.answer.JSON, func(at response.Place, v any) {
			text, ok := response.Scalar(v)
			text = x.trace.mask.Echoes(text)
			if ok && text != "*" && (at.List != "" || !response.IsAboutAnswer(at.Key)) {
				visit(at.Path, at.Key+"="+text, text)
			}
		})
	}
	seenIn := map[string]map[*exchange]bool{}
	for _, o := range g.xs {
		facts(o, func(_, fact, _ string) {
			if seenIn[fact] == nil {
				seenIn[fact] = map[*exchange]bool{}
			}
			seenIn[fact][o] = true
		})
	}
	novel := map[string]float64{}
	facts(x, func(path, fact, text string) {
		if len(seenIn[fact]) < len(g.xs) || g.filtered {
			novel[path] = weigh(text)
			if opaque(text) || timeIn.MatchString(text) && len(text) < 40 {
				novel[path] = 0.1
			}
		}
	})
	return novel
}

// textsOf calls visit for each visible text node outside the page's navigation.
func textsOf(n *html.Node, visit func(*html.Node, string)) {
	if n.Type == html.TextNode {
		if text := strings.Join(strings.Fields(n.Data), " "); text != "" {
			visit(n, text)
		}
	} else if value := response.FieldValue(n); value != "" {
		visit(n, value)
	} else if n.Data != "nav" && !records.IsHidden(n) {
		for kid := range n.ChildNodes() {
			textsOf(kid, visit)
		}
	}
}

// weights gives each element of own the weight of the novel text in it.
func (g *group) weights(x *exchange, own *response.Answer, pageOf func(*exchange) *response.Answer) map[*html.Node]float64 {
	var others []map[string]bool
	for _, o := range g.xs {
		if o != x {
			seen := map[string]bool{}
			textsOf(pageOf(o).Doc().Nodes[0], func(_ *html.Node, text string) {
				seen[strings.ToLower(text)], seen[o.trace.mask.Echoes(text)], seen["#"+o.trace.mask.Shape(text)] = true, true, true
			})
			others = append(others, seen)
		}
	}
	everywhere := func(key string) bool { return all(others, func(seen map[string]bool) bool { return seen[key] }) }
	weights := map[*html.Node]float64{}
	textsOf(own.Doc().Nodes[0], func(n *html.Node, text string) {
		masked, weight := x.trace.mask.Echoes(text), weigh(text)
		if masked == "*" || everywhere(masked) || everywhere(strings.ToLower(text)) {
			return
		}
		if strings.Count(text, " ") >= 2 && everywhere("#"+x.trace.mask.Shape(text)) {
			weight = 0.1 // a fixed sentence with a count or a time in it
		}
		for ; n != nil; n = n.Parent {
			weights[n] += weight
		}
	})
	return weights
}
