package replay

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/learn/response"
	"github.com/bowmark/bowmark/reach/fault"
)

// readBack confirms the writes, where the recordings showed how.
func (r *run) readBack(ctx context.Context, s *recipe.Step, wrote *response.Answer) error {
	back := r.recipe.ReadBack
	if back == nil {
		return nil
	}
	unverified := func(err error) error {
		r.call.Warn(fault.Caveat, "the site accepted the write, but it could not be read back: %s", fault.From(err).Message)
		return nil
	}
	if err := r.take(s, wrote); err != nil {
		return unverified(err)
	}
	step := back.Step
	if step == nil {
		step = &recipe.Step{Method: http.MethodGet, Origin: wrote.URL.Scheme + "://" + wrote.URL.Host, Path: recipe.Quote(wrote.URL.RequestURI()), Check: s.Check}
	}
	a, _, err := r.ask(ctx, step)
	if err != nil {
		return unverified(err)
	}
	for _, template := range back.Shows {
		value, err := recipe.Expand(template, r.lookup(step, time.Now()))
		if err != nil || strings.TrimSpace(value) == "" {
			return unverified(errors.New("there is no text to look for"))
		}
		if more := a.More(); !a.Shows(value) && (more.Next != nil || more.Yes) {
			return unverified(errors.New("it is not on the first page"))
		} else if !a.Shows(value) {
			return fault.New(fault.OutcomeUnknown, "the site accepted the write, but %s does not show %s; check on the site before you send it again", a.URL.Path, template)
		}
	}
	r.out.Verified = true
	return nil
}

func (r *run) unaccepted(s *recipe.Step, a *response.Answer) error {
	if alarms := r.newAlarms(s, a); len(alarms) > 0 {
		if s.Check.Redirects && a.Redirected && !alarms[0].Notice {
			return changed(s, fmt.Sprintf("it led to a page that says %q", response.Clip(alarms[0].Text, 200)))
		}
		return r.said(s, alarms[0].Text)
	}
	if s.Check.Redirects && !a.Redirected {
		return r.explain(s, a, "it did not redirect")
	}
	missing := slices.DeleteFunc(slices.Clone(s.Check.Says), func(shape string) bool { return a.Says(shape, r.mask) })
	if len(missing) > 0 && 2*len(missing) >= len(s.Check.Says) {
		return changed(s, fmt.Sprintf("the page does not say %q", missing[0]))
	}
	return nil
}
