package reach_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark/reach"
)

func TestLockAdmitsOneAtATime(t *testing.T) {
	c, err := reach.New(reach.Config{NoBrowser: true})
	require.NoError(t, err)
	defer c.Close()
	v := c.NewVisit()
	unlock, err := v.Lock(t.Context())
	require.NoError(t, err)

	ended, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = v.Lock(ended)
	require.ErrorIs(t, err, context.Canceled)

	unlock()
	_, err = v.Lock(t.Context())
	require.NoError(t, err)
}
