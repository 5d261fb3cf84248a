package replay

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/bowmark/bowmark/internal/document/records"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/learn/response"
	"github.com/bowmark/bowmark/reach/fault"
)

// finish sends the last step, reads the result, and completes it.
func (r *run) finish(ctx context.Context, s *recipe.Step) error {
	a, earlier, err := r.ask(ctx, s)
	if err = r.conclude(s, a, err); err != nil {
		return err
	}
	if s.Write {
		return r.readBack(ctx, s, a)
	}
	if s.Poll != nil && s.Poll.Gather {
		r.gather(earlier)
	}
	r.checkUnread(ctx, a)
	switch result := &r.recipe.Result; {
	case r.req.control:
		return nil
	case result.IsList() && len(r.out.Rows) > 0:
		r.morePages(ctx, s, a)
	case result.Single || result.Kind == recipe.Content:
		r.addParts(ctx, s, a)
	}
	r.present()
	return nil
}

// conclude reads the outcome's answer, of which judged is the verdict so far.
func (r *run) conclude(s *recipe.Step, a *response.Answer, judged error) error {
	r.out.Answer = a
	err, result := judged, &r.recipe.Result
	if err == nil {
		err = r.read(s, a)
	}
	if errors.Is(err, errNothing) && result.IsList() {
		r.out.Rows, err = nil, nil
	}
	if err != nil && judged == nil && s.Write {
		return fault.New(fault.OutcomeUnknown, "the write was sent and may have taken effect, but %s", fault.From(err).Message)
	}
	r.out.Verified = err == nil && !r.recipe.Writes && len(r.out.Doubts) == 0
	if err == nil && result.Kind == recipe.Rows && r.out.Rows == nil {
		r.out.Rows = []response.Row{}
	}
	return err
}

func (r *run) read(s *recipe.Step, a *response.Answer) (err error) {
	switch result := &r.recipe.Result; result.Kind {
	case recipe.Rows:
		r.out.Rows, err = r.rows(s, a)
	case recipe.Content:
		r.out.Content, err = r.content(s, result, a)
		if err == nil && result.Facts != "" {
			r.addFacts(a, result)
		}
		for _, request := range result.Lacks {
			r.doubt("what the page loads by %s is missing, since that request cannot be replayed", request)
		}
	case recipe.Saved:
		if r.out.File == nil {
			return r.explain(s, a, fmt.Sprintf("the answer is %s, not a file of type %s", a.MediaType(), result.MediaType))
		}
		if result.Layout == records.CSV {
			r.readCSV(a)
		}
	}
	return err
}

// maxCSV is the size of the largest file whose rows are given beside it.
const maxCSV = 4 << 20

func (r *run) readCSV(a *response.Answer) {
	if r.out.File.Size > maxCSV {
		r.warn(fault.Caveat, "the file is larger than %d MB, so its rows are only in the file", maxCSV>>20)
		return
	}
	content, err := os.ReadFile(r.out.File.Path)
	var sheet records.Sheet
	if err == nil {
		sheet, err = records.ParseCSV(a.FileText(content), rune(r.recipe.Result.Separator[0]))
	}
	if err != nil {
		r.doubt("the file cannot be read as CSV: %v", err)
		return
	}
	r.out.Rows = append([]response.Row{}, sheet.Rows(r.recipe.Result.RecordFields())...)
}

func (r *run) rows(s *recipe.Step, a *response.Answer) ([]response.Row, error) {
	result := &r.recipe.Result
	list := a.List(result)
	if result.CSS != "" {
		if err := r.pageDisowns(s, a.Markup(result), list); err != nil {
			return nil, err
		}
	}
	if len(list.Rows) == 0 && result.IsList() {
		return nil, r.whyEmpty(s, a, list)
	}
	if !list.Present {
		return nil, r.explain(s, a, "it has nothing at "+result.JSON)
	}
	if len(list.Skipped) > 0 {
		r.doubt("%d elements among the rows are built differently and were not read, such as %q",
			len(list.Skipped), response.Clip(list.Skipped[0], 120))
	}
	return list.Rows, r.checkFields(s, list.Rows)
}

// whyEmpty returns nil if the answer shows that there are no rows: by an empty list, or by a count of none.
func (r *run) whyEmpty(s *recipe.Step, a *response.Answer, list records.List) error {
	result := &r.recipe.Result
	var total response.Total
	if r.recipe.Version > 1 {
		total = a.Total(result, r.mask, 0)
	}
	switch waiting := r.newPlaceholders(s, a); {
	case len(waiting) > 0:
		return changed(s, "it has no rows, but a "+waiting[0].Name)
	case response.MeansRefused(list.Message) || response.MeansSignIn(list.Message):
		return r.said(s, list.Message)
	case total.N > 0 && len(r.out.Rows) == 0:
		return r.explain(s, a, fmt.Sprintf("it counts %d rows (%s), and has none at %s", total.N, total.From, result.JSON+result.CSS))
	case list.Present || total.From != "" && total.N == 0:
		return nil
	}
	return r.explain(s, a.Markup(result), "it has no rows at "+result.JSON+result.CSS+", and does not say that nothing was found")
}

// pageDisowns returns what the page says against its own rows, or of having none.
func (r *run) pageDisowns(s *recipe.Step, a *response.Answer, list records.List) error {
	inRows := response.Within(list.Elements)
	// A lone "row" that is one line may be a message.
	lone := len(list.Rows) == 1 && len(list.Rows[0]) <= 1
	isRow := func(l response.Line) bool { return inRows(l.Node) && !lone }
	for _, l := range r.newAlarms(s, a) {
		if l.Alarm && !response.MeansNothing(l.Text) && !isRow(l) {
			if len(list.Rows) == 0 {
				return r.said(s, l.Text)
			}
			r.doubt("the page also says %q", response.Clip(l.Text, 200))
		}
	}
	for _, l := range a.Lines() {
		if l.Chrome || l.Control || len(l.Text) > 200 || isRow(l) || !response.MeansNothing(r.mask.Echoes(l.Text)) || r.isUsual(s, l) {
			continue
		}
		if missing := missingLandmark(s, a); missing != "" {
			return r.explain(s, a, "the page has no "+missing)
		}
		// Words that follow the rows are about something else. Rows that follow them are only suggestions.
		if len(list.Rows) == 0 || lone || r.recipe.Version < 2 || response.Precedes(l.Node, list.Elements[0]) && !r.bearsOut(a, list) {
			return nothing(l.Text)
		}
	}
	return nil
}

// bearsOut reports whether the page's own count is that of the rows.
func (r *run) bearsOut(page *response.Answer, list records.List) bool {
	result := r.recipe.Result
	result.HTMLIn = ""
	return page.Total(&result, r.mask, len(list.Rows)).N >= len(list.Rows)
}

// checkFields compares rows with the fields that every recorded row had.
func (r *run) checkFields(s *recipe.Step, rows []response.Row) error {
	if len(rows) == 0 || r.recipe.Result.AnyColumns {
		return nil
	}
	fields := r.recipe.Result.Fields
	var missing []string
	required := 0
	for _, f := range fields {
		present, typed := 0, 0
		for _, row := range rows {
			if v, ok := row[f.Name]; ok {
				present++
				if t := records.TypeOf(v); t == f.Type || t == "" || f.Type == "" {
					typed++
				}
			}
		}
		if typed < present {
			if typed == 0 && r.recipe.Result.JSON != "" {
				return changed(s, fmt.Sprintf("the field %q is no longer a %s", f.Name, f.Type))
			}
			r.warn(fault.Caveat, "the field %q was a %s when it was learned, and is not in %d rows", f.Name, f.Type, present-typed)
		}
		if !f.Optional && (f.At != "" || f.Attr != "" || r.recipe.Result.JSON != "" || r.recipe.Result.Layout == records.Table) {
			required++
			if present == 0 {
				missing = append(missing, f.Name)
			}
		}
	}
	if len(missing) == 0 {
		return nil
	}
	what := "the rows have no " + strings.Join(missing, ", ")
	// Of many fields, two recordings cannot show which ones a record may lack.
	if 4*len(missing) <= required && r.recipe.Version > 1 {
		r.warn(fault.Caveat, "%s, which every recorded row had", what)
		return nil
	}
	for key := range rows[0] {
		if !slices.ContainsFunc(r.recipe.Result.Fields, func(f *recipe.Field) bool {
			return strings.TrimSuffix(key, records.ISOSuffix) == f.Name
		}) {
			return changed(s, what+", and have "+key+" instead")
		}
	}
	if 2*len(missing) >= required || len(rows) >= 3 && r.recipe.Version < 2 {
		return changed(s, what)
	}
	r.doubt("%s, which every recorded row had", what)
	return nil
}

// gather puts the rows of a poll's earlier answers before those of its last.
func (r *run) gather(earlier []*response.Answer) {
	var all []response.Row
	for _, a := range earlier {
		rows, _ := a.Rows(&r.recipe.Result)
		all = append(all, rows...)
	}
	seen := map[string]bool{}
	r.out.Rows = slices.DeleteFunc(append(all, r.out.Rows...), func(row response.Row) bool {
		key := response.Encode(row)
		defer func() { seen[key] = true }()
		return seen[key]
	})
	if r.out.Rows == nil {
		r.out.Rows = []response.Row{}
	}
}
