package bowmark

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/bowmark/bowmark/internal/base/deep"
	"github.com/bowmark/bowmark/internal/core/access"
	"github.com/bowmark/bowmark/internal/core/argcodec"
	"github.com/bowmark/bowmark/internal/core/share"
	"github.com/bowmark/bowmark/internal/core/signin"
	"github.com/bowmark/bowmark/internal/fetch/callctx"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// Call calls f through the client bound to ctx, or else the default one. The
// result is the caller's own, and any error is an [*Error].
func (f *Func[Req, Res]) Call(ctx context.Context, req Req) (*Res, error) {
	return f.call(ctx, req, argcodec.Remarks{}, nil)
}

// call is the one path of every call. A call whose arguments could not be read
// takes it too, with that as undecoded, so that it is traced like any other.
func (f *Func[Req, Res]) call(ctx context.Context, req Req, remarks argcodec.Remarks, undecoded error) (*Res, error) {
	b, err := bindingOf(ctx)
	if err != nil {
		return nil, err
	}
	if state := callctx.Of(ctx); state.InSource && state.Caller.Path == f.def.Path && undecoded == nil {
		return f.runAsSource(ctx, b, req)
	}
	var res *Res
	step := &Step{Path: f.def.Path, Capability: f.capability, Provider: f.site, Notes: remarks.Notes}
	err = b.client.observe(ctx, step, func(ctx context.Context) error {
		if undecoded != nil {
			return undecoded
		}
		var err error
		res, err = f.dispatch(ctx, b, req, step)
		if res != nil {
			warnings := f.warningsOf(res, &step.Warnings)
			if len(remarks.Ignored) > 0 {
				*warnings = slices.Concat(notApplied(remarks.Ignored), *warnings)
			}
			step.Warnings, step.Rows = slices.Clone(*warnings), f.rowsOf(res)
		}
		if len(remarks.Ignored) > 0 && CodeOf(err) == CodeBadArgument { // a wrong name is the likely cause
			e := fault.From(err)
			e.Message += " (" + strings.Join(remarks.Ignored, ". ") + ")"
			return e
		}
		return err
	})
	if err == nil && res == nil {
		err = fault.New(fault.Internal, "the interceptor returned no error for %s, which has no result", f.def.Path)
	}
	return res, err
}

// runAsSource answers for a source of f's own path, whose call is already being traced and counted.
func (f *Func[Req, Res]) runAsSource(ctx context.Context, b binding, req Req) (*Res, error) {
	step := &Step{Path: f.def.Path, Parent: f.def.Path}
	res, err := f.dispatch(ctx, b, req, step)
	callctx.Of(ctx).Meter.Used(int(step.Rung))
	if err != nil {
		return res, fault.From(err)
	}
	return res, nil
}

func notApplied(messages []string) (warnings []Warning) {
	for _, message := range messages {
		warnings = append(warnings, Warning{Code: CodeNotApplied, Message: message})
	}
	return warnings
}

// answer is what one run of a function gave.
type answer[Res any] struct {
	Result   *Res
	Warnings []Warning
	cached   bool // it came from Config.Cache
}

// dispatch checks the request and has it answered.
func (f *Func[Req, Res]) dispatch(ctx context.Context, b binding, req Req, step *Step) (*Res, error) {
	c := b.client
	c.addSources(f.def.Path, reflect.ValueOf(&req).Elem())
	if f.def.Check != nil {
		if err := f.def.Check(&req, c.Now()); err != nil {
			return nil, err
		}
	}
	if f.def.Stateful && b.session == nil {
		return nil, fault.New(fault.NoSession, "%s keeps state between calls; call it in a session (Client.NewSession)", f.def.Path)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if f.def.Writes {
		callctx.Of(ctx).Watch.Unseen(true)
	}
	if f.connection != nil {
		if name := reflect.ValueOf(req).FieldByIndex(f.connection).String(); name != "" {
			ctx = WithLogin(ctx, name)
		}
	}

	res, err := f.runWhereConfigured(ctx, b, req, step)
	if !f.mayFallBack(ctx, b, req, err) {
		return res, err
	}
	return f.fallBack(ctx, b, req, step, res, fault.From(err))
}

// runWhereConfigured has req answered by the service of a hosted client, or else in this process.
func (f *Func[Req, Res]) runWhereConfigured(ctx context.Context, b binding, req Req, step *Step) (*Res, error) {
	c := b.client
	if callctx.Of(ctx).InFanOut {
		if err := access.Of(c).Health.Admit(f.def.Path); err != nil {
			return nil, err
		}
	}
	if c.service == nil || c.cfg.HostedOn != nil || !f.def.Unit.Hosted || !c.service.Has(ctx, f.def.Path) ||
		!c.service.Takes(ctx, reflect.ValueOf(req)) {
		return f.runWithLogin(ctx, b, req, step)
	}
	start := time.Now()
	if f.def.Writes {
		if _, err := callctx.Announce(ctx, callctx.ByService, ""); err != nil {
			return nil, err
		}
	}
	step.Hosted = true
	res, err := f.runHosted(ctx, b, req, step)
	meter := new(callctx.Meter)
	meter.Used(int(step.Rung))
	c.recordHealth(ctx, f.def.Path, start, meter, err)
	return res, err
}

// runLocal has req answered in this process, once.
func (f *Func[Req, Res]) runLocal(ctx context.Context, b binding, req Req, step *Step) (*Res, error) {
	c, start := b.client, time.Now()
	var out share.Outcome[answer[Res]]
	if f.site != "" && !f.def.Writes {
		key := f.shareKey(b, &req)
		out = share.Do(ctx, c.reads, key, func(ctx context.Context) (a answer[Res], whole bool, err error) {
			if key == "" {
				a, err = f.run(ctx, b, req)
			} else {
				a, err = f.runCached(ctx, b, req)
			}
			return a, a.isWhole(), err
		})
		out.Joined, out.Cached = out.Joined || out.Value.cached, out.Cached || out.Value.cached
	} else {
		// These are waited for: a write must say how it ended, and a capability
		// hands back what it has when time runs out.
		out.Meter = new(callctx.Meter)
		out.Value, out.Err = f.run(callctx.WithMeter(ctx, out.Meter), b, req)
	}
	step.Rung, step.Shared, step.Warnings = reach.Rung(out.Meter.Rung()), out.Joined, slices.Clone(out.Value.Warnings)
	if !out.Cached && (b.account == nil || CodeOf(out.Err) != CodeNeedsUser) { // one login's trouble is not the site's
		c.recordHealth(ctx, f.def.Path, start, out.Meter, out.Err)
	}
	if out.Shared {
		return deep.Copy(out.Value.Result), out.Err
	}
	return out.Value.Result, out.Err
}

// shareKey names the reads that are identical to this one, or is empty.
func (f *Func[Req, Res]) shareKey(b binding, req *Req) string {
	if b.session != nil || b.account != nil || f.def.NoShare {
		return ""
	}
	key, ok := deep.Key(req)
	if !ok {
		return ""
	}
	return fmt.Sprintf("%p %s", f, key) // not the path, which two definitions may have
}

// run calls the definition's Run and finishes its result.
func (f *Func[Req, Res]) run(ctx context.Context, b binding, req Req) (a answer[Res], err error) {
	call := &Call{client: b.client, site: f.site, writes: f.def.Writes, pace: f.def.Unit.Pace, maxRung: f.def.Unit.MaxRung, account: b.account}
	switch {
	case b.account != nil:
		call.visit = b.account.Visit
	case b.session != nil:
		call.visit = b.session.visit
	default:
		call.visit = b.client.reach.NewVisit()
	}
	ctx, watch := signin.Watch(ctx, b.account, f.def.Unit.SignIn.site(), f.def.Writes)
	if watch != nil {
		defer func() { a, err = signin.Redact(watch, b.account, a, err) }()
	}
	defer func() {
		if p := recover(); p != nil {
			e := fault.New(fault.Internal, "%s panicked: %v; this is a bug in it", f.def.Path, p)
			e.Err = fmt.Errorf("panic: %v\n%s", p, debug.Stack())
			a, err = answer[Res]{}, e
		}
	}()

	// The binding is pinned, so that nested calls keep to the client that this
	// one found, whatever becomes of the default.
	ctx = b.bind(call.visit.Bind(ctx))
	a.Result, err = f.def.Run(ctx, call, req)
	if a.Result == nil {
		return a, cmp.Or(err, errNoResult)
	}
	call.mu.Lock()
	defer call.mu.Unlock()
	warnings := f.warningsOf(a.Result, &a.Warnings)
	*warnings = slices.Concat(*warnings, call.warnings)
	a.Warnings = *warnings
	deep.FillLists(a.Result)
	return a, err
}

var errNoResult error = fault.New(fault.Internal, "the function returned neither a result nor an error")

// warningsOf returns the result's Warnings field, or else fallback.
func (f *Func[Req, Res]) warningsOf(res *Res, fallback *[]Warning) *[]Warning {
	if f.warnings == nil {
		return fallback
	}
	return reflect.ValueOf(res).Elem().FieldByIndex(f.warnings).Addr().Interface().(*[]Warning)
}

// rowsOf returns the length of the result's first list of rows, or else 1.
func (f *Func[Req, Res]) rowsOf(res *Res) int {
	if f.rows == nil || f.def.Failure != nil {
		return 1
	}
	return reflect.ValueOf(res).Elem().FieldByIndex(f.rows).Len()
}
