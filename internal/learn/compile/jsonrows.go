package compile

import (
	"maps"
	"slices"
	"strings"

	"github.com/bowmark/bowmark/internal/document/records"
	"github.com/bowmark/bowmark/internal/learn/payload"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/learn/response"
)

// list is a place in JSON answers that holds records.
type list struct {
	response.Place
	kind records.Kind
}

// listsIn returns the places of the records in the answers, the outer ones first.
func listsIn(xs []*exchange) (lists []list) {
	seen := map[string]bool{}
	for _, x := range xs {
		response.Walk(x.answer.JSON, func(at response.Place, v any) {
			items, isArray := v.([]any)
			if seen[at.Path] || isArray && len(items) == 0 || strings.Count(at.Path, "[") > 2 || at.List != "" && !strings.Contains(at.Path, "[0]") {
				return
			}
			if kind := records.KindOf(v); kind != "" && (kind != records.Keyed || keysVary(xs, at.Path)) {
				seen[at.Path], lists = true, append(lists, list{at, kind})
			}
		})
	}
	return lists
}

// keysVary reports whether most keys of the object at path differ between the answers, as ids do and the names of fields do not.
func keysVary(xs []*exchange, path string) bool {
	keys := each(xs, func(x *exchange) []string {
		v, _ := response.First(x.answer.JSON, path)
		object, _ := v.(map[string]any)
		return slices.Collect(maps.Keys(object))
	})
	numbered := len(keys[0]) > 0 && all(keys[0], payload.IsNumber)
	return numbered || 2*len(common(keys)) < max(len(keys[0]), len(keys[1%len(keys)]))
}

func (g *group) jsonResult(good []*exchange, writes bool, stated string) recipe.Result {
	novel := map[string]float64{}
	var total float64
	for _, x := range good {
		for path, weight := range g.novelValues(x) {
			novel[path] += weight
			total += weight
		}
	}
	if strings.HasPrefix(stated, "$") {
		return statedRows(good, stated)
	}
	if path := markupIn(good, novel); path != "" && !writes {
		if r, ok := g.htmlRows(good, path, stated); ok {
			return r
		}
		return recipe.Result{Kind: recipe.Content, HTMLIn: path}
	}
	best, most := list{Place: response.Place{Path: wrapperOf(good)}}, 0.0
	for _, l := range listsIn(good) {
		var weight float64
		for path, w := range novel {
			if rest, ok := strings.CutPrefix(path, l.Path); ok && rest != "" && (rest[0] == '[' || rest[0] == '.') {
				weight += w
			}
		}
		item, _ := response.First(good[0].answer.JSON, l.Path+"[0]")
		ofRecords := records.TypeOf(item) == records.Object || l.kind != records.Objects
		// A list inside a list is the rows only if the outer one says nothing else, as a batch does not.
		nested := l.List != "" && ofRecords && weight >= most-1e-9 && best.Path == l.List && weight > 0 && isBatch(good, l.List)
		rest := total - weight
		holdsAll := rest < 1 || ofRecords && weight > 4*rest || nameIn(l.Key, listWords) && 2*weight > rest || isCounted(good, l.Path)
		if l.List == "" && weight > most+1e-9 && holdsAll || nested {
			best, most = l, weight
		}
	}
	return jsonRows(good, best)
}

// isCounted reports whether the answers give the length of the list at path, which differs between them, as their total.
func isCounted(xs []*exchange, path string) bool {
	lengths := each(xs, func(x *exchange) int { return len(response.Select(x.answer.JSON, path+"[*]")) })
	return !same(lengths) && slices.Equal(lengths, each(xs, func(x *exchange) int { return x.answer.More().Total }))
}

// statedRows describes the rows at a path that the user gave.
func statedRows(good []*exchange, path string) recipe.Result {
	l := list{Place: response.Place{Path: strings.TrimSuffix(path, "[*]")}}
	for _, x := range good {
		if v, _ := response.First(x.answer.JSON, l.Path); l.kind == "" || l.kind == records.Objects {
			l.kind = records.KindOf(v)
		}
	}
	return jsonRows(good, l)
}

// jsonRows describes the records of l. If it has no kind, it is the only one.
func jsonRows(good []*exchange, l list) recipe.Result {
	r := recipe.Result{Kind: recipe.Rows, JSON: l.Path, Layout: l.kind, Single: l.kind == ""}
	values := each(good, func(x *exchange) any {
		v, _ := response.First(x.answer.JSON, l.Path)
		return v
	})
	if l.kind == records.Tuples {
		r.Header = headerOf(good, l.Path)
	}
	var places []records.Field
	if r.Header == "" && (l.kind == records.Tuples || l.kind == records.Columns) {
		places = records.PlaceFields(l.kind, values...)
		r.Fields = recipe.FieldsFrom(places)
	}
	var rows []response.Row
	var keys [][]string
	for _, x := range good {
		found, _ := x.answer.Rows(&r)
		rows = append(rows, found...)
		if len(found) > 0 {
			keys = append(keys, slices.Sorted(maps.Keys(found[0])))
		}
	}
	r.Fields = withoutIDs(recipe.FieldsFrom(records.Describe(rows, 3)))
	for _, f := range r.Fields {
		if i := slices.IndexFunc(places, func(p records.Field) bool { return p.Name == f.Name }); i >= 0 {
			f.At = places[i].At
		}
	}
	// Where the input names a table, the rows of another have other fields.
	r.AnyColumns = len(keys) > 1 && 2*len(common(keys)) < max(len(keys[0]), len(keys[1]))
	return r
}

// withoutIDs leaves out the keys that are data, and perhaps private.
func withoutIDs(fields []*recipe.Field) []*recipe.Field {
	for _, f := range fields {
		f.Fields = withoutIDs(f.Fields)
	}
	return slices.DeleteFunc(fields, func(f *recipe.Field) bool { return !opaqueFree(f.Name) })
}

// headerOf returns the path of the list that has a name for each value of the tuples at path, or "".
func headerOf(xs []*exchange, path string) (header string) {
	response.Walk(xs[0].answer.JSON, func(at response.Place, v any) {
		if header != "" || strings.HasPrefix(at.Path, path+"[") || records.Header(v) == nil {
			return
		}
		if all(xs, func(x *exchange) bool {
			names, _ := response.First(x.answer.JSON, at.Path)
			width := len(response.Select(x.answer.JSON, path+"[0][*]"))
			return width == 0 || len(records.Header(names)) == width
		}) {
			header = at.Path
		}
	})
	return header
}

// isBatch reports whether the list at path is as long in every answer, whatever was asked.
func isBatch(xs []*exchange, path string) bool {
	lengths := each(xs, func(x *exchange) int { return len(response.Select(x.answer.JSON, path+"[*]")) })
	body := xs[0].body
	return same(lengths) && (lengths[0] == 1 || path == "$" && body != nil && len(body.Kids) == 1 && body.Kids[0].Kind == payload.Array)
}

// markupIn returns the path of the HTML that makes up most of what the answers say, or "".
func markupIn(xs []*exchange, novel map[string]float64) (best string) {
	most := 0
	for _, path := range slices.Sorted(maps.Keys(novel)) {
		for _, x := range xs {
			inner, _ := x.answer.Inner(path)
			isMarkup := strings.HasPrefix(strings.TrimSpace(inner.Text), "<") && !strings.Contains(path, "[")
			// Beside much other data, HTML is only a field, unless it is a whole view with a table.
			isAll := len(novel) <= 3 || strings.Contains(inner.Text, "<table") && strings.Contains(inner.Text, "<form")
			if isMarkup && isAll && 3*len(inner.Text) > len(x.answer.Text) && len(inner.Text) > most {
				best, most = path, len(inner.Text)
			}
		}
	}
	return best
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
