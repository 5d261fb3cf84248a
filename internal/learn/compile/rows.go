package compile

import (
	"slices"
	"strings"

	"github.com/bowmark/bowmark/internal/document/records"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/learn/response"
)

// htmlRows finds the repeated structure that holds what differs between the pages. within is the path of HTML inside JSON, and
// selector what the user says that the rows are.
func (g *group) htmlRows(good []*exchange, within, selector string) (recipe.Result, bool) {
	r := recipe.Result{Kind: recipe.Rows, HTMLIn: within}
	markup := func(x *exchange) *response.Answer { return x.answer.Markup(&r) }
	pages := each(good, func(x *exchange) records.Page {
		page := markup(x).Page()
		page.Asked = func(text string) bool { return x.trace.mask.Echoes(text) != strings.ToLower(text) }
		if !g.filtered {
			page.Weights = g.weights(x, markup(x), markup)
		}
		return page
	})
	layout, ok := records.Find(records.Options{Selector: selector, Hidden: good[0].hiddenClasses()}, pages...)
	if !ok {
		return r, false
	}
	r.Layout, r.CSS, r.AnyColumns, r.Hidden = layout.Kind, layout.Selector, layout.AnyColumns, layout.Hidden
	r.Fields = recipe.FieldsFrom(layout.Fields)
	r.Fixed = slices.DeleteFunc(layout.Fixed, func(text string) bool { return !opaqueFree(text) || strings.Contains(text, "@") })
	return r, true
}

// hiddenClasses returns the classes that the style sheets of the recording, and of the page itself, hide.
func (x *exchange) hiddenClasses() []string {
	sheets := slices.Clone(x.trace.styles)
	for _, style := range x.answer.Doc().Find("style").EachIter() {
		sheets = append(sheets, style.Text())
	}
	return records.HiddenClasses(sheets...)
}

// csvRows adds to the result of a file how to read its rows, if it is CSV with a header.
func csvRows(r *recipe.Result, xs []*exchange) {
	if !strings.Contains(r.MediaType, "csv") && !strings.HasSuffix(r.MediaType, "separated-values") {
		return
	}
	texts := each(xs, func(x *exchange) string { return x.answer.FileText([]byte(x.answer.Text)) })
	if comma, fields, ok := records.FindCSV(texts...); ok {
		r.Layout, r.Separator, r.Fields = records.CSV, string(comma), recipe.FieldsFrom(fields)
	}
}
