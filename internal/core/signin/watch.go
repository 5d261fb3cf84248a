package signin

import (
	"context"
	"errors"
	"net/url"
	"slices"

	"github.com/bowmark/bowmark/internal/base/deep"
	"github.com/bowmark/bowmark/internal/fetch/callctx"
	"github.com/bowmark/bowmark/internal/fetch/custody"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// Watch returns a context that follows one run of a function, if anything could come of that, and otherwise ctx and
// nil. a and site may be nil.
func Watch(ctx context.Context, a *Account, site *Site, writes bool) (context.Context, *custody.Watch) {
	outer := callctx.Of(ctx)
	if a != nil && a.signingIn {
		return ctx, nil // the sign-in's own watch goes on
	}
	if a == nil && site == nil && outer.Watch == nil && outer.Attendant == nil {
		return ctx, nil
	}
	w := &custody.Watch{Guard: outer.Guard(), Detect: a != nil || site != nil, Writes: writes}
	if a != nil {
		w.Guard = a.guard
	}
	if site != nil {
		w.SignInPage, _ = url.Parse(site.Page) // without it, other signs tell a wall
	}
	return callctx.WithWatch(ctx, w), w
}

// Redact returns the result and the error of a watched run without secrets. What the watch saw becomes the error's cause.
func Redact[T any](w *custody.Watch, a *Account, result T, err error) (T, error) {
	if a != nil {
		own, _ := a.kept.Split(a.Visit.State()) // the site may have renewed them
		Guard(w.Guard, a.Login, own)
	}
	if len(w.Guard.Secrets()) > 0 {
		result = *deep.Rewrite(&result, w.Guard.Redact)
	}
	if err == nil {
		return result, nil
	}
	e, seen := withoutSecrets(w.Guard, err), w.Seen()
	seen.Page = w.Guard.Redact(seen.Page)
	out := fault.From(e)
	out.Err = &stop{seen: seen, cause: out.Err}
	return result, out
}

// withoutSecrets returns err with no secret in its text or in that of its causes.
func withoutSecrets(g *custody.Guard, err error) error {
	if !tellsSecret(g, err) {
		return err
	}
	e := fault.From(err)
	e.Site, e.Field, e.Message = g.Redact(e.Site), g.Redact(e.Field), g.Redact(e.Message)
	causes := []error{context.Canceled, context.DeadlineExceeded}
	causes = slices.DeleteFunc(causes, func(cause error) bool { return !errors.Is(err, cause) })
	if wall, ok := errors.AsType[*reach.Wall](err); ok {
		causes = append(causes, wall)
	}
	e.Err = errors.Join(causes...)
	return e
}

func tellsSecret(g *custody.Guard, err error) bool {
	if err == nil || g == nil {
		return false
	}
	if text := err.Error(); g.Redact(text) != text {
		return true
	}
	if several, ok := err.(interface{ Unwrap() []error }); ok {
		return slices.ContainsFunc(several.Unwrap(), func(err error) bool { return tellsSecret(g, err) })
	}
	return tellsSecret(g, errors.Unwrap(err))
}
