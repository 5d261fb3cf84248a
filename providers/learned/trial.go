package learned

import (
	"context"
	"maps"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/fetch/jar"
	"github.com/bowmark/bowmark/internal/learn/compile"
	"github.com/bowmark/bowmark/internal/learn/payload"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/learn/replay"
	"github.com/bowmark/bowmark/internal/learn/response"
	"github.com/bowmark/bowmark/internal/recording/har"
	"github.com/bowmark/bowmark/reach/fault"
)

const (
	// nonsense is an input for which no site has anything.
	nonsense = replay.Nonsense
	// trialTime bounds the whole trial, so that learning from old files does not hang on a site that is gone.
	trialTime = 30 * time.Second
	// maxNonsense is the most calls with nonsense.
	maxNonsense = 3
	// maxMessage is the longest content that is taken for a word that there is nothing, where the input could have been a true one.
	maxMessage = 300
)

// trial tries a new read on its site, and mends the recipe by what it sees.
type trial struct {
	recipe *recipe.Recipe
	log    *har.Log
	dir    string
	// signedIn is set once the recording's own cookies and headers are needed.
	signedIn bool
	// worked is set once the site has answered with a result.
	worked bool
}

// run returns notes for the user.
func (t *trial) run(ctx context.Context) []string {
	ctx, cancel := context.WithTimeout(ctx, trialTime)
	defer cancel()
	var err error
	t.dir, err = os.MkdirTemp("", "bowmark-trial-")
	if err != nil {
		return []string{"the recipe is not confirmed, since there is no folder for a trial: " + err.Error()}
	}
	defer os.RemoveAll(t.dir)
	var good []*replay.Outcome
	for i := range 2 {
		out, err := t.call(ctx, t.recipe, exampleOf(t.recipe, i))
		if fault.CodeOf(err) == fault.NeedsUser && !t.signedIn {
			t.signedIn = true
			out, err = t.call(ctx, t.recipe, exampleOf(t.recipe, i))
		}
		switch code := fault.CodeOf(err); {
		case code == fault.InputRequired:
			return nil
		case err != nil && code != fault.NotFound:
			return []string{"the recipe is not confirmed, since a trial with a recorded input failed: " + fault.From(err).Message}
		case err == nil && (len(out.Rows) > 0 || out.Content != "" || out.File != nil):
			good, t.worked = append(good, out), true
		}
		if i == 0 && len(good) == 1 && !t.signedIn && out.File == nil {
			t.prune(ctx, out)
		}
	}
	if len(good) == 0 {
		return []string{"the recipe is not confirmed, since a trial with the recorded inputs found nothing"}
	}
	return t.tryNonsense(ctx, good)
}

func (t *trial) call(ctx context.Context, r *recipe.Recipe, values map[string]string) (*replay.Outcome, error) {
	out := &replay.Outcome{}
	err := inCallOf(ctx, unitOf(r), func(ctx context.Context, call *bowmark.Call) (err error) {
		req := replay.Request{Values: values, MaxPages: 1, Dir: t.dir, HTTPOnly: true, SessionWorks: t.worked}
		if t.signedIn {
			req.Lent = t.lend(call.Visit().Jar())
		}
		out, err = replay.Run(ctx, call, r, req)
		return err
	})
	return out, err
}

// lend gives a jar the cookies with which the recording ended, and returns its last headers for each origin.
func (t *trial) lend(to http.CookieJar) map[string]http.Header {
	headers := map[string]http.Header{}
	for _, e := range t.log.Entries {
		if u, err := url.Parse(e.Request.URL); err == nil {
			cookies := jar.ParseSent(e.Request.Headers.Header())
			for _, c := range cookies {
				c.Path = "/"
			}
			to.SetCookies(u, cookies)
			origin := u.Scheme + "://" + u.Host
			if headers[origin] == nil {
				headers[origin] = http.Header{}
			}
			maps.Copy(headers[origin], e.Request.Headers.Header())
		}
	}
	return headers
}

// prune drops the steps that only fetch cookies, if the answer is the same without them.
func (t *trial) prune(ctx context.Context, want *replay.Outcome) {
	lean := *t.recipe
	lean.Steps = slices.DeleteFunc(slices.Clone(lean.Steps), func(s *recipe.Step) bool {
		return s.ForCookies && len(s.Take) == 0 && s.Choose == nil
	})
	if len(lean.Steps) == len(t.recipe.Steps) {
		return
	}
	// In a session, the cookies of the first try would still be there.
	client, err := bowmark.ClientFrom(ctx)
	if err != nil {
		return
	}
	if got, err := t.call(client.Bind(ctx), &lean, exampleOf(&lean, 0)); err == nil && gist(got) == gist(want) {
		t.recipe.Steps = lean.Steps
	}
}

// gist is an outcome without its numbers, among which are times that move.
func gist(out *replay.Outcome) string { return response.Mask{}.Shape(out.Gist()) }

// nonsenseFor returns a value in the form of an example for which no site has anything, or "".
func nonsenseFor(in *recipe.Input) string {
	example := in.Examples[0]
	switch {
	case in.Type != recipe.String && in.Type != recipe.Number:
		return ""
	case payload.IsNumber(example):
		return "987654321"
	case writtenYear.MatchString(example):
		return writtenYear.ReplaceAllString(example, "${1}1972$3") // a leap year, so that any day exists
	case strings.Contains(example, "@"):
		return nonsense + "@example.com"
	}
	return nonsense
}

var writtenYear = regexp.MustCompile(`^(\d\d?[./-]\d\d?[./-])?(\d{4})((?:[./-]\d\d?){1,2}(?:[T ][\d:]+)?|)$`)

// nonsenseCalls returns the recorded inputs with each in turn made nonsense. Dates change together, so that a range stays one.
func nonsenseCalls(r *recipe.Recipe) (calls []map[string]string) {
	dates := exampleOf(r, 0)
	for _, in := range r.Inputs {
		switch value := nonsenseFor(in); {
		case value == "":
		case value != "987654321" && writtenYear.MatchString(value):
			dates[in.Name] = value
		default:
			calls = append(calls, exampleOf(r, 0))
			calls[len(calls)-1][in.Name] = value
		}
	}
	if !maps.Equal(dates, exampleOf(r, 0)) {
		calls = append(calls, dates)
	}
	return calls[:min(len(calls), maxNonsense)]
}

// tryNonsense learns how the site says that it has nothing.
func (t *trial) tryNonsense(ctx context.Context, good []*replay.Outcome) (notes []string) {
	r := t.recipe
	for _, values := range nonsenseCalls(r) {
		out, err := t.call(ctx, r, values)
		if err == nil && out.File == nil && out.Gist() == good[0].Gist() && len(r.Inputs) == 1 {
			name := r.Inputs[0].Name
			notes = append(notes, "the site gives the same answer for nonsense as for "+name+"="+r.Inputs[0].Examples[0]+
				", so that input may have no effect")
		} else if out.LastAnswer != nil && out.Last.Check.Nothing == nil {
			t.learnNothing(out, err, values, good)
		}
	}
	return notes
}

func (t *trial) learnNothing(out *replay.Outcome, err error, values map[string]string, good []*replay.Outcome) {
	r, step, a := t.recipe, out.Last, out.LastAnswer
	mask, code := response.NewMask(slices.Collect(maps.Values(values))...), fault.CodeOf(err)
	switch {
	case a.Status >= http.StatusBadRequest: // each call tells a missing thing from a missing address anew
		return
	case code == replay.Refused || code == fault.SiteChanged && (step != r.Outcome() || r.Result.Kind == recipe.Saved):
		step.Check.Nothing = compile.Missing(a, mask, nonsense)
		return
	case step != r.Outcome() || r.Result.Kind == recipe.Saved || code != "" && code != fault.NotFound && code != fault.SiteChanged:
		return
	}
	list := a.List(&r.Result)
	if err == nil && r.Result.Kind == recipe.Rows && (r.Result.Single || list.Present && len(out.Rows) == 0) {
		return // an empty list speaks for itself, and some sites have a record for anything
	}
	var others []*response.Answer
	for _, o := range good {
		others = append(others, o.Answer)
	}
	if err == nil && len(out.Rows) > 0 && (len(out.Rows) > 1 || len(out.Rows[0]) > 1 || r.Result.CSS == "") {
		// For a number or a date, any rows may be the right ones.
		if slices.Contains(slices.Collect(maps.Values(values)), nonsense) && len(r.Result.Filters) == 0 {
			r.Result.Fallback = response.Digest(list.Rows)
		}
		return
	}
	if err == nil && out.Content != "" && !slices.Contains(slices.Collect(maps.Values(values)), nonsense) && len(out.Content) > maxMessage {
		return
	}
	step.Check.Nothing = compile.Nothing(a, mask, &r.Result, others)
	if step.Check.Nothing != nil {
		step.Check.Nothing.WithRows = len(list.Rows) > 0
	}
}
