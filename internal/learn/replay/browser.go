package replay

import (
	"context"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/bowmark/bowmark/internal/fetch/callctx"
	"github.com/bowmark/bowmark/internal/learn/payload"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/learn/recorder"
	"github.com/bowmark/bowmark/internal/learn/response"
	"github.com/bowmark/bowmark/internal/recording/har"
	"github.com/bowmark/bowmark/reach/fault"
)

// outcomeWait is how long the page gets to send the outcome after the last action.
const outcomeWait = 20 * time.Second

// Perform does a recipe's actions with the given inputs.
func Perform(ctx context.Context, session *recorder.Session, rec *recipe.Recipe, values map[string]string) (err error) {
	lookup := func(name string) (string, error) { return values[name], nil }
	for _, a := range rec.Actions {
		var file *recorder.File
		if names := recipe.Variables(a.Value); a.Do == "upload" && len(names) == 1 {
			file = &recorder.File{Name: values[names[0]+".name"], Type: values[names[0]+".type"], Data: []byte(values[names[0]])}
		}
		a.Value, err = recipe.Expand(a.Value, lookup)
		if err != nil {
			return err
		}
		a.Target, err = recipe.Expand(a.Target, lookup)
		if err != nil {
			return err
		}
		if err := session.Do(ctx, a, file); err != nil {
			return err
		}
	}
	return nil
}

// inBrowser does the recorded actions, and holds the page's own request for
// the outcome to the same check as a replay over HTTP.
func (r *run) inBrowser(ctx context.Context) error {
	if len(r.recipe.Actions) == 0 {
		return fault.New(fault.Unsupported,
			"%s needs a browser, because of %s, and its recordings hold no steps to do in one; record it in a browsing session",
			r.recipe.Name, strings.Join(r.recipe.Unexplained, "; "))
	}
	session, err := recorder.Start(ctx, false)
	if err != nil {
		return err
	}
	defer session.Close()
	r.out.Rendered = true
	s := r.recipe.Outcome()
	actErr := Perform(ctx, session, r.recipe, r.vars)

	var a *response.Answer
	found := func(entries []*har.Entry) bool {
		a = r.outcomeIn(s, entries)
		return a != nil && (s.Poll == nil || !r.pending(s, a))
	}
	if actErr != nil && !found(session.Entries()) || actErr == nil && !session.Await(ctx, outcomeWait, found) {
		return r.notReached(ctx, session, actErr)
	}
	if a.Status == 0 || a.Status >= 500 {
		return r.lost(a)
	}
	if r.recipe.Result.Rendered {
		if a, err = r.atRest(ctx, session); err != nil {
			return err
		}
	}
	err = r.judge(s, a)
	if err == nil && r.recipe.Result.Kind == recipe.Saved && r.isFile(a, []byte(a.Text)) {
		err = r.save(a, strings.NewReader(a.Text))
	}
	if err = r.conclude(s, a, err); err != nil {
		return err
	}
	r.finishRendered(a)
	_ = session.Lend(ctx) // the answer stands, even if the session misses its cookies
	return nil
}

// maxLooks is how often a page is let settle before it is read as it stands.
const maxLooks = 10

// atRest returns the page once it has settled twice with the same text, and shows rows or says that it has none.
func (r *run) atRest(ctx context.Context, session *recorder.Session) (a *response.Answer, err error) {
	var before []response.Line
	for range maxLooks {
		if err := session.Settle(ctx); err != nil {
			return nil, fault.From(err)
		}
		if a, err = session.Shown(ctx); err != nil {
			return nil, err
		}
		if slices.EqualFunc(before, a.Lines(), func(l, o response.Line) bool { return l.Text == o.Text }) &&
			(len(a.List(&r.recipe.Result).Rows) > 0 || r.saysNothing(r.recipe.Outcome(), a)) {
			return a, nil
		}
		before = a.Lines()
	}
	r.doubt("the page was not seen to finish its search")
	return a, nil
}

func (r *run) lost(a *response.Answer) error {
	if r.recipe.Writes {
		return fault.New(fault.OutcomeUnknown,
			"the write to %s got no good answer (status %d) and may have taken effect; check on the site before you send it again",
			a.URL.Path, a.Status)
	}
	return fault.New(fault.Unreachable, "%s got no good answer (status %d); try again later", a.URL.Path, a.Status)
}

// notReached explains a page that never got the outcome.
func (r *run) notReached(ctx context.Context, session *recorder.Session, actErr error) error {
	s := r.recipe.Outcome()
	shown, err := session.Shown(ctx)
	wrote := slices.ContainsFunc(session.Entries(), func(e *har.Entry) bool { return e.Request.Method != http.MethodGet })
	switch code := fault.CodeOf(actErr); {
	case err == nil && !wrote && (shown.HasLoginForm() && !s.Check.LoginForm || shown.Status == 401):
		callctx.Of(ctx).Watch.NothingWritten()
		return r.needsUser(nil)
	case r.recipe.Writes && (wrote || actErr == nil):
		return fault.New(fault.OutcomeUnknown,
			"the page was not seen to get an answer to %s %s, and the write may have taken effect; check on the site", s.Method, s.Path)
	case ctx.Err() != nil:
		return fault.From(ctx.Err())
	case actErr != nil && code != fault.NotFound && code != fault.Timeout:
		return actErr
	case actErr != nil:
		return changed(s, "a recorded step failed: "+fault.From(actErr).Message)
	}
	return changed(s, "the page did not send it")
}

// outcomeIn returns the answer to the last request that is the step's, with this call's inputs.
func (r *run) outcomeIn(s *recipe.Step, entries []*har.Entry) *response.Answer {
	for i, e := range slices.Backward(entries) {
		if !r.isStep(s, e) {
			continue
		}
		first := e
		for _, next := range entries[i+1:] {
			from, _ := url.Parse(e.Request.URL)
			if to, err := from.Parse(e.Response.RedirectURL); err == nil && e.Response.Status/100 == 3 &&
				next.Request.URL == strings.Split(to.String(), "#")[0] {
				e = next
			}
		}
		u, err := url.Parse(e.Request.URL)
		if err != nil || e.Response.Status/100 == 3 {
			return nil
		}
		a := response.New(u, e.Response.Status, e.Response.Header(), e.Response.Body())
		a.Redirected = e != first
		return a
	}
	return nil
}

const anything = "\x00"

func (r *run) isStep(s *recipe.Step, e *har.Entry) bool {
	u, err := url.Parse(e.Request.URL)
	if err != nil || e.Request.Method != s.Method || u.Scheme+"://"+u.Host != s.Origin {
		return false
	}
	// fits holds a value to its template, in which only the inputs are known.
	fits := func(template, value string, plain func(string) string) bool {
		want, err := recipe.Expand(template, func(name string) (string, error) {
			if typed, ok := r.vars[name]; ok {
				return typed, nil
			}
			return anything, nil
		})
		pattern := strings.ReplaceAll(regexp.QuoteMeta(plain(want)), anything, ".*")
		matched, _ := regexp.MatchString("(?s)^"+pattern+"$", strings.ReplaceAll(value, "\r\n", "\n"))
		return err == nil && matched
	}
	unescape := func(path string) string {
		plain, _ := url.PathUnescape(strings.ReplaceAll(path, "/*", "/"+anything))
		return plain
	}
	parser := payload.Parser{Keep: map[string]bool{}}
	for _, value := range r.vars {
		parser.Keep[value] = true
	}
	sent := map[string]string{}
	for _, leaf := range append(parser.Query(u.RawQuery).Leaves("query"),
		parser.Body(e.Request.Headers.Get("Content-Type"), e.Request.Body()).Leaves("body")...) {
		sent[leaf.Path] = leaf.Text
	}
	return fits(s.Path, u.Path, unescape) &&
		!slices.ContainsFunc(append(s.Query.Leaves("query"), s.Body.Leaves("body")...), func(leaf payload.Leaf) bool {
			typed := slices.ContainsFunc(recipe.Variables(leaf.Text), func(name string) bool { return r.vars[name] != "" })
			return !leaf.Computed && (typed && !strings.HasSuffix(leaf.Path, "/content") || leaf.Key == "operationName") &&
				!fits(leaf.Text, sent[leaf.Path], func(s string) string { return strings.ReplaceAll(s, "\r\n", "\n") })
		})
}
