package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/learn/response"
	"github.com/bowmark/bowmark/reach/fault"
)

// Rehearse judges and reads a recorded answer to a recipe's last step, as a call with those values would. It sends nothing, and so
// leaves out later pages and parts. The Outcome is never nil.
func Rehearse(rec *recipe.Recipe, values map[string]string, a *response.Answer) (*Outcome, error) {
	r := newRun(nil, rec, Request{Values: values})
	s := rec.Outcome()
	err := r.conclude(s, a, r.judge(s, a))
	if err == nil {
		r.present()
	}
	return &r.out, err
}

// Gist returns the result as one text, to compare with another.
func (o *Outcome) Gist() string { return response.Encode(o.Rows) + o.Content }

// warn adds a warning, unless the run is a rehearsal or a control.
func (r *run) warn(code fault.Code, format string, args ...any) {
	if r.call != nil && !r.req.control {
		r.call.Warn(code, format, args...)
	}
}

// doubt withdraws the verification of a read, and says why.
func (r *run) doubt(format string, args ...any) {
	r.out.Verified = false
	if text := fmt.Sprintf(format, args...); !slices.Contains(r.out.Doubts, text) {
		r.out.Doubts = append(r.out.Doubts, text)
		r.warn(fault.Incomplete, "%s", text)
	}
}

var (
	// pageSizes are the numbers of rows at which sites cut lists.
	pageSizes = []int{10, 15, 20, 25, 30, 40, 50, 100, 200, 250, 500, 1000}
	estimate  = regexp.MustCompile(`(?i)estimat|approx|about`)
	// wholeCount matches the place of a count that cannot be that of one page only.
	wholeCount = regexp.MustCompile(`(?i)total|found|hits|\d ?[-–] ?\d`)
)

// lack says why rows seem to be missing after the pages that were read, or returns "".
func (p *pager) lack(more response.More) string {
	rows, result := len(p.out.Rows), &p.recipe.Result
	switch {
	case more.No && !more.Yes && (p.total.N <= rows || result.Layout == "" || estimate.MatchString(p.total.From)):
		return ""
	case p.total.N > rows && (p.read == 1 || p.got >= p.size || !estimate.MatchString(p.total.From)):
		return p.shortOfTotal()
	case more.Yes || more.Next != nil || more.Pages > p.read:
		return fmt.Sprintf("the site says that it has more than these %d rows", rows)
	case p.linked || more.Pages > 0 || p.got < p.size || p.total.N == rows && (p.read > 1 || wholeCount.MatchString(p.total.From)):
		return ""
	case p.got == p.limit:
		return fmt.Sprintf("the answer has exactly the %d rows that the request asks for, so there may be more", p.got)
	case p.recipe.Version < 2 || p.got < result.Longest || len(result.Filters) > 0 && p.got == result.Longest:
		return ""
	case slices.Contains(pageSizes, p.got) || result.Cut && p.got == result.Longest && p.limit == 0 && p.total.From == "":
		return fmt.Sprintf("the answer has exactly %d rows, as a full page would, and nothing says that they are all", p.got)
	}
	return ""
}

func (p *pager) shortOfTotal() string {
	if p.total.N <= len(p.out.Rows) {
		return ""
	}
	return fmt.Sprintf("the site counts %d rows (%s), and %d were read", p.total.N, p.total.From, len(p.out.Rows))
}

// admit makes a doubt of what is lacking, if anything is.
func (p *pager) admit(lack string) {
	if lack != "" {
		p.doubt("%s; if the site has a next page, record the task going on to it, and learn it again", lack)
	}
}

// checkFirstPage compares the first rows with what else is known of the answer.
func (r *run) checkFirstPage(total response.Total) {
	result := &r.recipe.Result
	if result.CSS != "" && result.Layout != "" && total.From != "" && total.N < len(r.out.Rows) {
		r.doubt("the page counts %d rows (%s), and %d were read", total.N, total.From, len(r.out.Rows))
	}
	if result.Fallback != "" && result.Fallback == response.Digest(r.out.Rows) {
		r.doubt("these are the rows that the site also gives for nonsense, so it may have ignored an input")
	}
}

// finishRendered completes the result of a run in a browser, which reads one page and no further part.
func (r *run) finishRendered(a *response.Answer) {
	s, result := r.recipe.Outcome(), &r.recipe.Result
	if s.Write {
		return
	}
	if result.IsList() && len(r.out.Rows) > 0 {
		p := r.newPager(s, a)
		r.checkFirstPage(p.total)
		if lack := p.lack(p.more(a)); lack != "" {
			r.doubt("%s; a browser reads only the first page", lack)
		}
	}
	for _, part := range result.Parts {
		r.doubt("the part of the page that %s gives is not read in a browser", part.Step.Path)
	}
	r.present()
}

// orMissing tells a thing that does not exist from an address that has gone, both of which answer 404: only in the first case do the
// recorded inputs still work.
func (r *run) orMissing(ctx context.Context, err error) error {
	if !errors.Is(err, errGone) || r.recipe.Writes || r.recipe.Example(0) == nil {
		return err
	}
	values := map[string]string{}
	for _, in := range r.recipe.Inputs {
		values[in.Name] = in.Examples[0]
	}
	control := newRun(r.call, r.recipe, Request{Values: values, Dir: r.req.Dir, control: true})
	if maps.Equal(values, r.req.Values) || control.overHTTP(ctx) != nil {
		return err
	}
	control.out.File.remove()
	return nothingAt(r.out.LastAnswer)
}

// present applies the page's own filters, and then the user's changes to the fields.
func (r *run) present() {
	result := &r.recipe.Result
	for _, f := range result.Filters {
		r.filter(f)
	}
	if len(result.Rename)+len(result.Drop) == 0 {
		return
	}
	edited := func(row response.Row) response.Row {
		out := make(response.Row, len(row))
		for name, v := range row {
			if !slices.Contains(result.Drop, name) {
				out[cmp.Or(result.Rename[name], name)] = v
			}
		}
		return out
	}
	for i, row := range r.out.Rows {
		r.out.Rows[i] = edited(row)
	}
	if r.out.Fields != nil {
		r.out.Fields = edited(r.out.Fields)
	}
}

// filter keeps the rows that hold an input. The recordings show some of the fields that the page searches, and cannot show that it
// searches no others, so a row that holds it only elsewhere is kept with a doubt.
func (r *run) filter(f recipe.Filter) {
	var elsewhere []string
	r.out.Rows = slices.DeleteFunc(r.out.Rows, func(row response.Row) bool {
		fields := response.FieldsHolding(row, r.vars[f.Input])
		if !slices.ContainsFunc(fields, func(name string) bool { return slices.Contains(f.In, name) }) {
			elsewhere = append(elsewhere, fields...)
		}
		return len(fields) == 0
	})
	if len(elsewhere) > 0 {
		slices.Sort(elsewhere)
		r.doubt("some rows hold %s only in %s, which the page may not search", f.Input, strings.Join(slices.Compact(elsewhere), " or "))
	}
}
