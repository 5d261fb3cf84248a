package replay

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/bowmark/bowmark/internal/document/records"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/learn/response"
	"github.com/bowmark/bowmark/reach/fault"
)

// content reads a page that is about one thing.
func (r *run) content(s *recipe.Step, result *recipe.Result, a *response.Answer) (string, error) {
	if path := result.HTMLIn; path != "" {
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
	if within := result.Within; within != "" {
		if text := a.TextWithin(within); text != "" {
			return text, nil
		}
		return "", r.explain(s, a, "the page has no text in "+within)
	}
	content, err := a.Markdown()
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

// addFacts adds the labelled values of a page to the fields, and to the content if that leaves them out.
func (r *run) addFacts(a *response.Answer, result *recipe.Result) {
	known := result.RecordFields()
	titled := slices.ContainsFunc(known, func(f records.Field) bool { return f.Name == response.TitleField })
	facts := a.Facts(cmp.Or(result.Facts, "body"), titled)
	words := recipe.Slug(r.out.Content, " ")
	for _, f := range facts {
		if value := recipe.Slug(f.Text, " "); !strings.Contains(words, value[:min(len(value), 30)]) {
			r.out.Content += "\n\n" + f.Label + ": " + f.Text
		}
	}
	for name, value := range records.FactRow(facts, known) {
		r.setField(name, value)
	}
}

// setField adds to what is known of the one thing that was read, unless it has that field.
func (r *run) setField(name string, value any) {
	if r.out.Fields == nil && len(r.out.Rows) == 0 {
		r.out.Fields = response.Row{}
	}
	row := r.out.Fields
	if len(r.out.Rows) > 0 {
		row = r.out.Rows[0]
	}
	if _, has := row[name]; !has {
		row[name] = value
	}
}

// addParts fetches the rest of a page about one thing: what the recordings showed it to load, and what its placeholders name.
func (r *run) addParts(ctx context.Context, s *recipe.Step, a *response.Answer) {
	parts := r.recipe.Result.Parts
	for _, p := range r.newPlaceholders(s, a) {
		if p.Source == nil || p.Source.Scheme+"://"+p.Source.Host != s.Origin || len(parts) >= maxParts {
			r.doubt("the page has a %s, where content was still to load", p.Name)
			continue
		}
		step := &recipe.Step{
			Method: http.MethodGet, Origin: s.Origin, Path: recipe.Quote(p.Source.RequestURI()), Headers: s.Headers,
			Check: recipe.Check{Status: []int{http.StatusOK}, Kind: recipe.KindHTML},
		}
		parts = append(slices.Clip(parts), recipe.Part{Step: step, Result: recipe.Result{Kind: recipe.Content, Within: "body"}})
	}
	if len(parts) == 0 {
		return
	}
	err := r.take(s, a)
	for i := range parts {
		if err := cmp.Or(err, r.addPart(ctx, &parts[i])); err != nil {
			r.doubt("the part of the page that %s gives is missing: %s", parts[i].Step.Path, fault.From(err).Message)
		}
	}
}

// maxParts bounds the further requests for one page.
const maxParts = 8

func (r *run) addPart(ctx context.Context, p *recipe.Part) error {
	a, _, err := r.ask(ctx, p.Step)
	if err != nil {
		return err
	}
	if p.Result.Kind == recipe.Content {
		text := a.Markup(&p.Result).TextWithin(cmp.Or(p.Result.Within, p.Result.Facts, "body"))
		if r.recipe.Result.Single {
			r.setField(p.Name, text)
			return nil
		}
		r.out.Content = strings.TrimSpace(r.out.Content + "\n\n" + text)
		r.addFacts(a.Markup(&p.Result), &p.Result)
		return nil
	}
	rows, listed := a.Rows(&p.Result)
	if !listed {
		return changed(p.Step, "it has nothing at "+p.Result.JSON+p.Result.CSS)
	}
	var value any = append([]response.Row{}, rows...)
	if p.Result.Single {
		value = rows[0]
	} else if more := a.More(); more.Yes || more.Next != nil {
		r.doubt("%s has more than the %d items of its first page", p.Name, len(rows))
	}
	r.setField(p.Name, value)
	if r.recipe.Result.Kind == recipe.Content {
		r.out.Content += "\n\n" + p.Name + ": " + response.Readably(value)
	}
	return nil
}

// newPlaceholders returns the placeholders that no recorded page had.
func (r *run) newPlaceholders(s *recipe.Step, a *response.Answer) []response.Placeholder {
	if r.recipe.Version < 2 || s.Write { // it was not noted which are usual
		return nil
	}
	return slices.DeleteFunc(a.Markup(&r.recipe.Result).Placeholders(), func(p response.Placeholder) bool {
		return slices.Contains(s.Check.Usual, p.Name)
	})
}
