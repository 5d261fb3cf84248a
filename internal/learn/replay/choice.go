package replay

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bowmark/bowmark/internal/learn/payload"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/learn/response"
	"github.com/bowmark/bowmark/reach/fault"
)

// Choice is what a run waits for.
type Choice struct {
	Name    string
	Options []Option
}

// Option is one thing that can be chosen.
type Option struct {
	Value, Label string
	// Takes holds the variables that choosing it sets.
	Takes map[string]string
}

// choose picks among the options in the answer to step i, or makes the run wait.
func (r *run) choose(ctx context.Context, i int, a *response.Answer) error {
	s := r.recipe.Steps[i]
	var open []*Choice
	for _, spec := range s.Choose {
		choice, err := r.pick(ctx, s, spec, a)
		if err != nil {
			return err
		}
		if choice != nil {
			open = append(open, choice)
		}
	}
	if len(open) > 0 {
		return r.wait(ctx, i, open)
	}
	return nil
}

// pick sets the variables of a choice, or returns the options among which the caller must choose.
func (r *run) pick(ctx context.Context, s *recipe.Step, spec *recipe.Choice, a *response.Answer) (*Choice, error) {
	choice := &Choice{Name: spec.Name, Options: optionsIn(a, spec)}
	if len(choice.Options) == 0 {
		return nil, r.noOptions(s, spec, a)
	}
	wanted, err := recipe.Expand(spec.Match, r.lookup(s, time.Now()))
	if err != nil {
		return nil, err
	}
	if spec.Many {
		return nil, r.pickMany(spec, choice, wanted)
	}
	given := r.req.Values[spec.Name]
	fitting := choice.fitting(cmp.Or(given, wanted), given == "" && r.recipe.Version > 1)
	whole := true
	if len(fitting) == 0 && given == "" && spec.Match != "" && r.recipe.Version > 1 {
		var later []Option
		later, whole = r.laterOptions(ctx, s, spec, a)
		choice.Options = append(choice.Options, later...)
		fitting = choice.fitting(wanted, true)
	}
	switch n := len(choice.Options); {
	case len(fitting) == 1:
	case given == "" && spec.Match != "" && r.recipe.Version > 1:
		if len(fitting) == 0 {
			return nil, noSuchOption(spec, choice, wanted, whole)
		}
		return &Choice{Name: spec.Name, Options: fitting}, nil
	case given != "" || spec.Match != "" || n > 1 && !spec.First:
		return choice, nil
	default:
		fitting = choice.Options
		if n > 1 {
			r.call.Warn(fault.Caveat, "took the first of %d options, %q, as the recordings did; set %s to take another", n, fitting[0].Label,
				spec.Name)
		}
	}
	maps.Copy(r.vars, fitting[0].Takes)
	return nil, nil
}

// laterOptions returns the options on the pages after a, and reports whether they are all.
func (r *run) laterOptions(ctx context.Context, s *recipe.Step, spec *recipe.Choice, a *response.Answer) (options []Option, whole bool) {
	if spec.In != (recipe.Embedded{}) || strings.HasPrefix(spec.Options, "select") || s.Write {
		return nil, true
	}
	if path, isList := strings.CutSuffix(spec.Options, "[*]"); isList && !strings.Contains(path, "*") {
		// The list is read to its end as the rows of a recipe of this one step.
		rec := *r.recipe
		rec.Steps, rec.Paging, rec.Result = []*recipe.Step{s}, nil, recipe.Result{Kind: recipe.Rows, JSON: path}
		list := &run{call: r.call, recipe: &rec, req: Request{control: true}, vars: r.vars, mask: r.mask}
		list.out.Rows, _ = a.Rows(&rec.Result)
		first := len(list.out.Rows)
		list.morePages(ctx, s, a)
		rows := a.Of(response.Document{Text: response.Encode(list.out.Rows[first:])})
		each := *spec
		each.Options = "$[*]"
		return optionsIn(rows, &each), len(list.out.Doubts) == 0
	}
	for range defaultMaxPages {
		next := a.More().Next
		if next == nil || next.Scheme+"://"+next.Host != s.Origin {
			return options, next == nil
		}
		req, err := r.request(s, nil)
		req.Method, req.URL, req.Body = http.MethodGet, next.String(), nil
		if err == nil {
			a, err = r.send(ctx, s, req)
		}
		if err != nil || r.judge(s, a) != nil {
			break
		}
		options = append(options, optionsIn(a, spec)...)
	}
	return options, false
}

func (r *run) pickMany(spec *recipe.Choice, choice *Choice, list string) error {
	labels, _ := payload.ListItems(list) // the request was checked
	taken := map[string][]string{}
	for _, label := range labels {
		fitting := choice.fitting(label, true)
		if len(fitting) == 0 {
			return noSuchOption(spec, choice, label, true)
		} else if len(fitting) > 1 {
			return fault.Argument(inputOf(spec), "the site has %d options named %q; give the value of one, such as %q", len(fitting), label,
				fitting[0].Value)
		}
		for name, value := range fitting[0].Takes {
			taken[name] = append(taken[name], value)
		}
	}
	for name := range spec.Take {
		r.vars[name] = payload.ListText(taken[name])
	}
	return nil
}

func inputOf(spec *recipe.Choice) string { return strings.Join(recipe.Variables(spec.Match), ", ") }

func noSuchOption(spec *recipe.Choice, choice *Choice, wanted string, whole bool) error {
	var labels []string
	for _, o := range choice.Options {
		labels = append(labels, strconv.Quote(o.Label))
	}
	among := ""
	if !whole {
		among = fmt.Sprintf(" among the first %d, and the rest of its list could not be read", len(labels))
	}
	e := fault.New(fault.NotFound, "the site has no %s %q%s; it offers %s", inputOf(spec), wanted, among,
		response.Clip(strings.Join(labels, ", "), 300))
	e.Field = inputOf(spec)
	return e
}

func (r *run) noOptions(s *recipe.Step, spec *recipe.Choice, a *response.Answer) error {
	list, _ := response.First(a.In(spec.In).JSON, strings.TrimSuffix(spec.Options, "[*]"))
	saysSo := slices.ContainsFunc(a.Lines(), func(l response.Line) bool { return response.MeansNothing(l.Text) })
	if response.Encode(list) == "[]" || response.Encode(a.JSON) == "{}" || saysSo {
		return fault.New(fault.NotFound, "the site offers no %s for this request; check the inputs", cmp.Or(inputOf(spec), spec.Name))
	}
	return r.explain(s, a, "it has no options at "+spec.Options)
}

func optionsIn(a *response.Answer, spec *recipe.Choice) []Option {
	var options []Option
	seen := map[string]bool{}
	for _, item := range a.In(spec.In).Options(spec.Options) {
		o := Option{Label: item.Label(spec.Label), Takes: map[string]string{}}
		for name, source := range spec.Take {
			if value, ok := item.Value(source); ok && value != "" {
				o.Takes[name] = value
			}
		}
		o.Value = o.Takes[spec.Name]
		// Several links of a row may lead to one thing, of which any may have the label.
		key := response.Encode(o.Takes)
		if spec.Match != "" {
			key += o.Label
		}
		if len(o.Takes) == len(spec.Take) && !seen[key] {
			seen[key], options = true, append(options, o)
		}
	}
	return options
}

// fitting returns the options that have wanted as their value or else as their label, or
// the other way round.
func (c *Choice) fitting(wanted string, labelFirst bool) []Option {
	tests := []func(Option) bool{
		func(o Option) bool { return o.Value == wanted },
		func(o Option) bool { return strings.TrimSpace(o.Label) == strings.TrimSpace(wanted) },
		func(o Option) bool { return strings.EqualFold(strings.TrimSpace(o.Label), strings.TrimSpace(wanted)) },
	}
	if labelFirst {
		tests = append(tests[1:], tests[0])
	}
	for _, fits := range tests {
		var found []Option
		for _, o := range c.Options {
			if fits(o) && !slices.ContainsFunc(found, func(p Option) bool { return maps.Equal(p.Takes, o.Takes) }) {
				found = append(found, o)
			}
		}
		if len(found) > 0 && wanted != "" {
			return found
		}
	}
	return nil
}
