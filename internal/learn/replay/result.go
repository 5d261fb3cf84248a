package replay

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bowmark/bowmark/internal/document/page"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/learn/response"
	"github.com/bowmark/bowmark/reach/fault"
)

// finish sends the last step and reads the result.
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
	if len(r.out.Rows) > 0 && !r.recipe.Result.Single {
		r.morePages(ctx, s, a)
	}
	return nil
}

// conclude reads the outcome's answer, of which judged is the verdict so far.
func (r *run) conclude(s *recipe.Step, a *response.Answer, judged error) error {
	r.out.Answer = a
	err, result := judged, &r.recipe.Result
	if err == nil {
		err = r.read(s, a)
	}
	if errors.Is(err, errNothing) && result.Kind == recipe.Rows && !result.Single {
		r.out.Rows, err = nil, nil
	}
	if err != nil && judged == nil && s.Write {
		return fault.New(fault.OutcomeUnknown, "the write was sent and may have taken effect, but %s", fault.From(err).Message)
	}
	if r.out.Verified = err == nil && !r.recipe.Writes; err == nil && result.Kind == recipe.Rows && r.out.Rows == nil {
		r.out.Rows = []response.Row{}
	}
	return err
}

func (r *run) read(s *recipe.Step, a *response.Answer) (err error) {
	switch r.recipe.Result.Kind {
	case recipe.Rows:
		r.out.Rows, err = r.rows(s, a)
	case recipe.Content:
		r.out.Content, err = r.content(s, a)
	case recipe.Saved:
		if r.out.File == nil {
			err = r.explain(s, a, fmt.Sprintf("the answer is %s, not a file of type %s", a.MediaType(), r.recipe.Result.MediaType))
		}
	}
	return err
}

func (r *run) rows(s *recipe.Step, a *response.Answer) ([]response.Row, error) {
	result := &r.recipe.Result
	rows, listed := a.Rows(result)
	if result.CSS != "" {
		shown := a
		if result.HTMLIn != "" {
			shown, _ = a.Inner(result.HTMLIn)
		}
		if err := r.pageDisowns(s, shown, rows); err != nil {
			return nil, err
		}
	}
	if !listed {
		return nil, r.explain(s, a, "it has no rows at "+result.JSON+result.CSS+", and does not say that nothing was found")
	}
	return rows, r.checkFields(s, rows)
}

// pageDisowns returns what the page says against its own rows, or of having none.
func (r *run) pageDisowns(s *recipe.Step, a *response.Answer, rows []response.Row) error {
	var inRows []string
	elements, _ := a.RowElements(&r.recipe.Result)
	isRow := func(l response.Line) bool {
		if inRows == nil {
			for _, el := range elements {
				inRows = append(inRows, response.TextOf(el))
			}
		}
		// A lone "row" that says that there is nothing is a message.
		return len(elements) > 1 && slices.ContainsFunc(inRows, func(text string) bool { return strings.Contains(text, l.Text) }) ||
			len(elements) == 1 && strings.Contains(inRows[0], l.Text) && inRows[0] != l.Text
	}
	for _, l := range r.newAlarms(s, a) {
		if l.Alarm && !response.MeansNothing(l.Text) && !isRow(l) {
			if len(rows) == 0 {
				return r.said(s, l.Text)
			}
			r.call.Warn(fault.Caveat, "the page also says %q", response.Clip(l.Text, 200))
		}
	}
	for _, l := range a.Lines() {
		if l.Chrome || l.Control || len(l.Text) > 200 || !response.MeansNothing(r.mask.Echoes(l.Text)) || r.isUsual(s, l) || isRow(l) {
			continue
		}
		if missing := missingLandmark(s, a); missing != "" {
			return r.explain(s, a, "the page has no "+missing)
		}
		return nothing(l.Text) // any rows are then only suggestions
	}
	return nil
}

// checkFields compares rows with the fields that every recorded row had.
func (r *run) checkFields(s *recipe.Step, rows []response.Row) error {
	if len(rows) == 0 {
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
				if t := response.TypeOf(v); t == f.Type || t == "" || f.Type == "" {
					typed++
				}
			}
		}
		if typed < present {
			if typed == 0 && r.recipe.Result.JSON != "" {
				return changed(s, fmt.Sprintf("the field %q is no longer a %s", f.Name, f.Type))
			}
			r.call.Warn(fault.Caveat, "the field %q was a %s when it was learned, and is not in %d rows", f.Name, f.Type, present-typed)
		}
		if !f.Optional && (f.At != "" || f.Attr != "" || r.recipe.Result.JSON != "") {
			if required++; present == 0 {
				missing = append(missing, f.Name)
			}
		}
	}
	if len(missing) == 0 {
		return nil
	}
	what := "the rows have no " + strings.Join(missing, ", ")
	for key := range rows[0] {
		if !slices.ContainsFunc(fields, func(f *recipe.Field) bool { return f.Name == key }) {
			return changed(s, what+", and have "+key+" instead")
		}
	}
	if 2*len(missing) >= required || len(rows) >= 3 {
		return changed(s, what)
	}
	r.call.Warn(fault.Incomplete, "%s, which every recorded row had", what)
	return nil
}

func (r *run) content(s *recipe.Step, a *response.Answer) (string, error) {
	if path := r.recipe.Result.HTMLIn; path != "" {
		inner, ok := a.Inner(path)
		if !ok {
			return "", r.explain(s, a, "the answer has no "+path)
		}
		a = inner
	}
	if a.Kind == recipe.KindText && len(a.Text) > 300 {
		return a.Text, nil
	}
	if !s.Write {
		if missing := missingLandmark(s, a); missing != "" {
			return "", r.explain(s, a, "the page has no "+missing)
		}
		if alarms := slices.DeleteFunc(r.newAlarms(s, a), func(l response.Line) bool { return isProse(a, l) }); len(alarms) > 0 {
			return "", r.said(s, alarms[0].Text)
		}
	}
	if a.Kind == recipe.KindText {
		return a.Text, nil
	}
	if within := r.recipe.Result.Within; within != "" {
		if text := a.TextWithin(within); text != "" {
			return text, nil
		}
		return "", r.explain(s, a, "the page has no text in "+within)
	}
	content, err := page.MainMarkdown(page.Source{Body: []byte(a.Text), ContentType: "text/html; charset=utf-8", URL: a.URL.String()})
	if err == nil && strings.TrimSpace(content) == "" && !s.Write {
		err = changed(s, "the page has no text")
	}
	return content, err
}

// isProse reports whether an alarming heading belongs to an article, which may be about errors.
func isProse(a *response.Answer, l response.Line) bool {
	if l.Notice || !l.Heading {
		return false
	}
	var size int
	for _, line := range a.Lines() {
		if !line.Chrome && len(line.Text) > 120 {
			size += len(line.Text)
		}
	}
	return size > 1000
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
