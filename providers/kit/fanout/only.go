package fanout

import (
	"cmp"
	"context"
	"time"

	"github.com/bowmark/bowmark/internal/fetch/callctx"
)

// Only asks a capability's one site within budget (zero for the default). Its result and its error are the site's own.
func Only[Req, Res any](ctx context.Context, ask func(context.Context, Req) (*Res, error), req Req, budget time.Duration) (*Res, error) {
	ctx, cancel := callctx.WithBudget(ctx, cmp.Or(budget, DefaultBudget))
	defer cancel()
	return ask(ctx, req)
}
