package compile

import (
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/bowmark/bowmark/internal/answer"
	"github.com/bowmark/bowmark/internal/recipe"
)

// metaKey names what describes an answer and not its subject.
var metaKey = regexp.MustCompile(`(?i)^(total\w*|count|\w*pages?|offset|limit|took|\w*time(stamp|_?ms)?|elapsed\w*|duration|ts|now|next\w*|prev\w*|\w*cursor|has_?(more|next\w*)|request_?id|trace_?id|\w*token|nonce)$`)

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
			sum += g.weights(x, a, func(o *exchange) *answer.Answer { return o.answer })[a.Doc().Nodes[0]]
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
		answer.Walk(x.answer.JSON, func(at answer.Place, v any) {
			text, ok := answer.Scalar(v)
			if text = x.trace.mask.Echoes(text); ok && text != "*" && (at.List != "" || !metaKey.MatchString(at.Key)) {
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
		if len(seenIn[fact]) < len(g.xs) {
			if novel[path] = weigh(text); opaque(text) || timeIn.MatchString(text) && len(text) < 40 {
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
	} else if !slices.Contains([]string{"head", "script", "style", "noscript", "template", "textarea", "select", "nav", "svg"}, n.Data) {
		for kid := range n.ChildNodes() {
			textsOf(kid, visit)
		}
	}
}

// weights gives each element of page the weight of the novel text in it.
func (g *group) weights(x *exchange, page *answer.Answer, pageOf func(*exchange) *answer.Answer) map[*html.Node]float64 {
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
	textsOf(page.Doc().Nodes[0], func(n *html.Node, text string) {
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
	return recipe.Result{Kind: recipe.Content}
}

func (g *group) jsonResult(good []*exchange, writes bool) recipe.Result {
	novel := map[string]float64{}
	var total float64
	var lists []answer.Place
	for _, x := range good {
		for path, weight := range g.novelValues(x) {
			novel[path] += weight
			total += weight
		}
		answer.Walk(x.answer.JSON, func(at answer.Place, v any) {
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
		items, _ := answer.First(good[0].answer.JSON, at.Path+"[0]")
		_, ofObjects := items.(map[string]any)
		// A list inside a list is the rows only if the outer one says nothing else, as a batch does not.
		nested := at.List != "" && ofObjects && weight >= most-1e-9 && r.JSON == at.List
		ownWeight := total - weight
		if at.List == "" && weight > most && (ownWeight < 1 || ofObjects && weight > 4*ownWeight) || nested && weight > 0 && isBatch(good, at.List) {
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
	return same(each(xs, func(x *exchange) int { return len(answer.Select(x.answer.JSON, path+"[*]")) })) &&
		(path == "$" && xs[0].body != nil && len(xs[0].body.Kids) == 1 && xs[0].body.Kids[0].Kind == "array" || len(answer.Select(xs[0].answer.JSON, path+"[*]")) == 1)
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
			inner, _ := answer.First(x.answer.JSON, keys[0])
			_, isObject := inner.(map[string]any)
			return isObject && len(answer.Select(x.answer.JSON, path+".*")) == 1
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
		if types := each(known, answer.TypeOf); len(types) > 0 && same(types) {
			f.Type = types[0]
		}
		if f.Type == recipe.Array {
			known = answer.Select(known, "$[*][*]")
		}
		if f.Fields = fieldsOf(known, depth-1); opaqueFree(key) {
			fields = append(fields, f)
		}
	}
	return fields
}
