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

// readBack looks for evidence of the writes: in the answer to the last, and in a read after it.
func (r *run) readBack(ctx context.Context, s *recipe.Step, wrote *response.Answer) error {
	named := r.takeReceipt(wrote)
	if r.recipe.ReadBack == nil {
		r.out.Verified = named
		if !named && r.recipe.Version > 1 {
			r.call.Warn(fault.Caveat, "the site accepted the write, but its answer names nothing that was made, and no recorded read shows it")
		}
		return nil
	}
	doubt, err := r.readAgain(ctx, s, wrote)
	if err != nil {
		return err
	}
	r.out.Verified = doubt == nil || named
	if !r.out.Verified {
		r.call.Warn(fault.Caveat, "the site accepted the write, but it could not be read back: %s", fault.From(doubt).Message)
	}
	return nil
}

// takeReceipt notes the id and the address of what was made, and reports whether the answer is evidence of it.
func (r *run) takeReceipt(a *response.Answer) bool {
	receipt := r.recipe.Receipt
	if receipt == nil {
		return false
	}
	if receipt.ID != nil {
		if id, _ := a.Value(*receipt.ID); id != "0" && id != "-1" {
			r.out.ID = id
		}
	}
	if receipt.URL != nil {
		link, _ := a.Value(*receipt.URL)
		if u, err := a.URL.Parse(link); err == nil && link != "" && (receipt.ID == nil || r.out.ID != "") {
			r.out.URL = u.String()
		}
	}
	if receipt.New {
		return r.out.ID+r.out.URL != ""
	}
	return len(receipt.Names) > 0 && !slices.ContainsFunc(receipt.Names, func(template string) bool {
		value, err := recipe.Expand(template, r.lookup(r.recipe.Outcome(), time.Now()))
		return err != nil || !a.Announces(value) && (a.Kind != recipe.KindJSON && !a.IsXML() || !a.Shows(value))
	})
}

// readAgain sends the read that should show the writes. doubt says why it proves nothing,
// and err that it speaks against them.
func (r *run) readAgain(ctx context.Context, s *recipe.Step, wrote *response.Answer) (doubt, err error) {
	back := r.recipe.ReadBack
	if err := r.take(s, wrote); err != nil {
		return err, nil
	}
	step := back.Step
	if step == nil {
		origin, path := wrote.URL.Scheme+"://"+wrote.URL.Host, recipe.Quote(wrote.URL.RequestURI())
		step = &recipe.Step{Method: http.MethodGet, Origin: origin, Path: path, Check: s.Check}
	}
	a, _, doubt := r.ask(ctx, step)
	if doubt != nil {
		return doubt, nil
	}
	if back.Document != "" && !r.hasEdit(s, a) {
		return fmt.Errorf("%s does not have the values that were set", a.URL.Path), nil
	}
	for i, template := range slices.Concat(back.Shows, back.Lacks) {
		value, err := recipe.Expand(template, r.lookup(step, time.Now()))
		if err != nil || strings.TrimSpace(value) == "" {
			return errors.New("there is no text to look for"), nil
		}
		shown, wanted := a.Shows(value) || back.Guessed && a.FormShows(value), i < len(back.Shows)
		switch more := a.More(); {
		case shown == wanted:
		case shown: // another record may have the same words
			return fmt.Errorf("%s still shows %s", a.URL.Path, template), nil
		case more.Next != nil || more.Yes:
			return errors.New("it is not on the first page"), nil
		case back.Guessed:
			return fmt.Errorf("%s does not show %s", a.URL.Path, template), nil
		default:
			return nil, fault.New(fault.OutcomeUnknown,
				"the site accepted the write, but %s does not show %s; check on the site before you send it again", a.URL.Path, template)
		}
	}
	return nil, nil
}

// hasEdit reports whether a, a document that was read anew, has the values that s set in it.
func (r *run) hasEdit(s *recipe.Step, a *response.Answer) bool {
	name := r.recipe.ReadBack.Document
	for _, earlier := range r.recipe.Steps {
		if source, takes := earlier.Take[name]; takes {
			r.vars[name], _ = a.Value(source)
		}
	}
	body := s.Body.Clone()
	return body != nil && fill(body, r.lookup(s, time.Now())) == nil && body.AlreadySet()
}

// unaccepted returns why an answer with a good status is not that of a write that was done, or nil.
func (r *run) unaccepted(s *recipe.Step, a *response.Answer) error {
	if receipt := r.recipe.Receipt; receipt != nil && receipt.XML != nil && s == r.recipe.Outcome() {
		return r.unacceptedXML(s, a.XML())
	}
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

func (r *run) unacceptedXML(s *recipe.Step, nodes []response.XMLNode) error {
	facts := r.recipe.Receipt.XML
	for _, n := range nodes {
		if text := n.Failure(); text != "" && !slices.Contains(facts, n.Path) {
			return r.said(s, text)
		}
	}
	for _, fact := range facts {
		path, want, isVerdict := strings.Cut(fact, "=")
		at := slices.IndexFunc(nodes, func(n response.XMLNode) bool { return n.Path == path })
		if at < 0 {
			return changed(s, "the answer has no "+path)
		}
		if got := nodes[at].Text; isVerdict && got != want {
			message := strings.TrimSpace(fmt.Sprintf("%s is %s, not %s. %s", path, got, want, nodes[0].Text))
			if got == "false" || strings.HasPrefix(strings.ToLower(got), "fail") || response.MeansRefused(message) {
				return r.said(s, message)
			}
			return changed(s, message)
		}
	}
	return nil
}
