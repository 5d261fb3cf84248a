package bowmark

import (
	"context"
	"fmt"
	"reflect"
	"slices"

	"github.com/bowmark/bowmark/internal/core/hosted"
	"github.com/bowmark/bowmark/reach/fault"
)

// mayFallBack reports whether a call that failed here with err is to be sent to the service, by [Config.HostedOn].
func (f *Func[Req, Res]) mayFallBack(ctx context.Context, b binding, req Req, err error) bool {
	c := b.client
	if err == nil || c.cfg.HostedOn == nil || ctx.Err() != nil {
		return false
	}
	e := fault.From(err)
	listed := slices.Contains(c.cfg.HostedOn, e.Code) || (e.Code == fault.CoolingDown && slices.Contains(c.cfg.HostedOn, CodeOf(e.Err)))
	// The service has neither a session's cookies nor a login of this client, and is not given the caller's headers.
	anonymous := b.session == nil && b.account == nil && b.loginName(ctx) == "" && !hosted.NeedsServe(reflect.ValueOf(req))
	return listed && anonymous && !f.def.Writes && f.def.Unit.Hosted && c.service.Has(ctx, f.def.Path)
}

// fallBack asks the service for what failed here. If that fails too, the local outcome stands.
func (f *Func[Req, Res]) fallBack(ctx context.Context, b binding, req Req, step *Step, local *Res, failure *Error) (*Res, error) {
	step.Hosted = true
	step.Notes = append(step.Notes, fmt.Sprintf("sent to the hosted service after failing here as %s", failure.Code))
	res, err := f.runHosted(ctx, b, req, step)
	if err != nil {
		failure.Message += fmt.Sprintf(" (the hosted service failed too, as %s: %s)", CodeOf(err), fault.From(err).Message)
		return local, failure
	}
	return res, nil
}
