package fanout_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/bowmark/bowmark/providers/kit/fanout"
)

func TestOnlyKeepsToItsBudgetAndPassesTheErrorOn(t *testing.T) {
	_, err := fanout.Only(t.Context(), func(ctx context.Context, _ string) (*string, error) {
		<-ctx.Done()
		return nil, ctx.Err()
	}, "", time.Millisecond)
	assert.Equal(t, context.DeadlineExceeded, err)
}
