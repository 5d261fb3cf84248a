package replay

import (
	"context"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/bowmark/bowmark/internal/core/signin"
	"github.com/bowmark/bowmark/internal/fetch/browser"
	"github.com/bowmark/bowmark/internal/learn/payload"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/learn/recorder"
	"github.com/bowmark/bowmark/internal/learn/response"
	"github.com/bowmark/bowmark/internal/recording/har"
	"github.com/bowmark/bowmark/reach/fault"
)

// borrowWait is how long a page that has signed in gets to send what authorises it.
const borrowWait = 5 * time.Second

// signInByBrowser signs in as a person would, and takes over the page's cookies and the values
// with which it authorises its requests.
func (r *run) signInByBrowser(ctx context.Context) error {
	session, err := recorder.StartWith(ctx, browser.Options{Media: true}) // a form may wait for its logo
	if err != nil {
		return err
	}
	defer session.Close()
	if err := session.SignIn(ctx, r.call, r.recipe.SignIn.Page); err != nil {
		return inconclusive(err)
	}
	var missing []string
	borrowed := func(entries []*har.Entry) bool {
		missing = r.borrow(entries)
		return len(missing) == 0
	}
	if page := r.taskPage(); !session.Await(ctx, borrowWait, borrowed) && page != "" {
		_ = session.Do(ctx, recipe.Action{Do: "open", Value: page}, nil) // what is still missing is reported below
		session.Await(ctx, borrowWait, borrowed)
	}
	if len(missing) > 0 {
		return inconclusive(fault.New(fault.SiteChanged, "the browser signed in, but the page did not send %s; learn the site again",
			strings.Join(missing, ", ")))
	}
	signin.Confirm(ctx)
	return inconclusive(session.Lend(ctx))
}

// inconclusive keeps a failure of the browser from counting against the password.
func inconclusive(err error) error {
	e := fault.From(err)
	if e == nil || e.Code == fault.NeedsUser || e.Code == fault.NoBrowser {
		return err
	}
	out := fault.New(fault.NeedsUser, "the sign-in in a browser failed: %s", e.Message)
	out.Err = signin.ErrInconclusive
	return out
}

// taskPage returns a page of the site from which the task's requests were sent, or "".
func (r *run) taskPage() string {
	for _, s := range r.recipe.Steps {
		if page := s.Headers["Referer"]; strings.HasPrefix(page, r.recipe.Site+"/") && !strings.Contains(page, "$") {
			return page
		}
	}
	return ""
}

// borrow sets the kept values from a browser's exchanges, and names those that they lack.
func (r *run) borrow(entries []*har.Entry) (missing []string) {
	for _, name := range slices.Sorted(maps.Keys(r.recipe.Made)) {
		made := r.recipe.Made[name]
		if made.Kept == "" || made.Kept == recipe.Password || made.Kept == recipe.Credentials {
			continue
		}
		value := ""
		for _, e := range entries {
			if found := r.keptIn(e, name, made); found != "" {
				value = found
			}
		}
		r.vars[made.Kept] = value
		if value == "" {
			missing = append(missing, made.Kept)
		}
	}
	return missing
}

// keptIn returns the value of a variable in an exchange that the site accepted: in the request, at a
// place where a step has the variable, or else in the answer.
func (r *run) keptIn(e *har.Entry, name string, made *recipe.Made) string {
	u, err := url.Parse(e.Request.URL)
	if err != nil || e.Response.Status == http.StatusUnauthorized || e.Response.Status == http.StatusForbidden {
		return ""
	}
	var parser payload.Parser
	sent := append(parser.Query(u.RawQuery).Leaves(""), parser.Body(e.Request.Headers.Get("Content-Type"), e.Request.Body()).Leaves("")...)
	for _, s := range r.recipe.Steps {
		if s.Origin != u.Scheme+"://"+u.Host {
			continue
		}
		for header, template := range s.Headers {
			if value := valueIn(template, name, e.Request.Headers.Get(header)); value != "" {
				return value
			}
		}
		for _, leaf := range append(s.Query.Leaves(""), s.Body.Leaves("")...) {
			at := slices.IndexFunc(sent, func(o payload.Leaf) bool { return o.Key == leaf.Key && valueIn(leaf.Text, name, o.Text) != "" })
			if at >= 0 {
				return valueIn(leaf.Text, name, sent[at].Text)
			}
		}
	}
	if made.Answer == nil || e.Request.Method == http.MethodGet {
		return ""
	}
	value, _ := response.New(u, e.Response.Status, e.Response.Header(), e.Response.Body()).Value(*made.Answer)
	return value
}

// valueIn returns what a variable must be for a template to give text, or "".
func valueIn(template, name, text string) string {
	before, after, found := strings.Cut(template, recipe.Ref(name))
	if !found {
		return ""
	}
	pattern := func(part string) string {
		fixed, _ := recipe.Expand(part, func(string) (string, error) { return anything, nil })
		return strings.ReplaceAll(regexp.QuoteMeta(fixed), anything, ".*")
	}
	re, err := regexp.Compile("^" + pattern(before) + "(.+)" + pattern(after) + "$")
	if err != nil {
		return ""
	}
	if m := re.FindStringSubmatch(text); m != nil && m[1] != "null" && m[1] != "undefined" {
		return m[1]
	}
	return ""
}
