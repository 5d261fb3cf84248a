package learned

import (
	"context"
	"maps"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/learn/compile"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/learn/replay"
	"github.com/bowmark/bowmark/internal/learn/response"
	"github.com/bowmark/bowmark/internal/recording/har"
	"github.com/bowmark/bowmark/reach/fault"
)

const (
	// nonsense is an input for which no site has anything.
	nonsense = "qzxvkjwq"
	// trialTime bounds the whole trial, so that learning from old files does not hang on a site that is gone.
	trialTime = 30 * time.Second
)

// trial tries a new read on its site, and mends the recipe by what it sees.
type trial struct {
	recipe *recipe.Recipe
	log    *har.Log
	dir    string
	// signedIn is set once the recording's own cookies are needed.
	signedIn bool
}

// run returns notes for the user.
func (t *trial) run(ctx context.Context) []string {
	ctx, cancel := context.WithTimeout(ctx, trialTime)
	defer cancel()
	var err error
	if t.dir, err = os.MkdirTemp("", "bowmark-trial-"); err == nil {
		defer os.RemoveAll(t.dir)
	}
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
		case err == nil && (len(out.Rows) > 0 || out.Content != ""):
			good = append(good, out)
		}
		if i == 0 && len(good) == 1 && !t.signedIn {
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
	err := inCall(ctx, func(ctx context.Context, call *bowmark.Call) (err error) {
		if t.signedIn {
			t.lendCookies(call.Visit().Jar())
		}
		out, err = replay.Run(ctx, call, r, replay.Request{Values: values, MaxPages: 1, Dir: t.dir, HTTPOnly: true})
		return err
	})
	return out, err
}

// lendCookies gives jar the cookies with which the recording ended.
func (t *trial) lendCookies(jar http.CookieJar) {
	for _, e := range t.log.Entries {
		if u, err := url.Parse(e.Request.URL); err == nil {
			cookies := (&http.Request{Header: e.Request.Headers.Header()}).Cookies()
			for _, c := range cookies {
				c.Path = "/"
			}
			jar.SetCookies(u, cookies)
		}
	}
}

// prune drops the steps that only fetch cookies, if the answer is the same without them.
func (t *trial) prune(ctx context.Context, want *replay.Outcome) {
	lean := *t.recipe
	lean.Steps = slices.DeleteFunc(slices.Clone(lean.Steps), func(s *recipe.Step) bool { return s.ForCookies && len(s.Take) == 0 && s.Choose == nil })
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
func gist(out *replay.Outcome) string {
	return response.Mask{}.Shape(response.Encode(out.Rows) + out.Content)
}

func (t *trial) tryNonsense(ctx context.Context, good []*replay.Outcome) []string {
	r := t.recipe
	at := slices.IndexFunc(r.Inputs, func(in *recipe.Input) bool {
		return in.Type == recipe.String && strings.ContainsFunc(in.Examples[0], func(c rune) bool { return c > '9' })
	})
	if at < 0 {
		return nil
	}
	values := exampleOf(r, 0)
	values[r.Inputs[at].Name] = nonsense
	out, err := t.call(ctx, r, values)
	a, code := out.Answer, fault.CodeOf(err)
	switch {
	case a == nil || code != "" && code != fault.NotFound && code != fault.SiteChanged || a.Status >= 400 && a.Status != http.StatusNotFound:
		return nil
	case err == nil && response.Encode(out.Rows)+out.Content == response.Encode(good[0].Rows)+good[0].Content:
		return []string{"the site gives the same answer for nonsense as for " + r.Inputs[at].Name + "=" + r.Inputs[at].Examples[0] + ", so that input may have no effect"}
	case err == nil && len(out.Rows) > 0:
		return nil // it has an answer for anything
	}
	if _, listed := a.Rows(&r.Result); listed && !r.Result.Single {
		return nil // an empty list speaks for itself
	}
	var others []*response.Answer
	for _, o := range good {
		others = append(others, o.Answer)
	}
	if n := compile.Nothing(a, response.NewMask(slices.Collect(maps.Values(values))...), others); n != nil {
		r.Outcome().Check.Nothing = n
	} else if i := strings.LastIndex(r.Result.CSS, " > "); i > 0 && a.IsEmpty(r.Result.CSS[:i]) {
		r.Outcome().Check.Nothing = &recipe.Nothing{Status: a.Status, Empty: r.Result.CSS[:i]}
	}
	return nil
}
