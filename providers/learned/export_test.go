package learned

import (
	"context"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/learn/recorder"
)

// TimeInBrowser times steps in a running browser, from a blank page that is
// open already. It never waits for a page to settle, so the steps must end by
// waiting for the result.
func TimeInBrowser(ctx context.Context, steps []Action) (took time.Duration, err error) {
	err = inCall(ctx, func(ctx context.Context, _ *bowmark.Call) error {
		session, err := recorder.Start(ctx, false)
		if err != nil {
			return err
		}
		defer session.Close()
		start := time.Now()
		for _, a := range steps {
			if err := session.Act(ctx, recipe.Action{Do: a.Do, Target: a.Target, Value: a.Value}, nil); err != nil {
				return err
			}
		}
		took = time.Since(start)
		return nil
	})
	return took, err
}
