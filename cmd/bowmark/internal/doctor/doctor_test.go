package doctor

import (
	"context"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
	"github.com/bowmark/bowmark/reach/fixture"
)

type result struct {
	Rows []int `json:"rows"`
}

func TestProviders(t *testing.T) {
	t.Parallel()
	define := func(path string, writes bool, rows int, err error) bowmark.Function {
		return bowmark.Define(bowmark.Def[struct{}, result]{
			Path: "providers." + path, Writes: writes, Example: func(bowmark.Date) struct{} { return struct{}{} },
			Run: func(context.Context, *bowmark.Call, struct{}) (*result, error) {
				assert.False(t, writes, "a write was sent")
				return &result{make([]int, rows)}, err
			},
		})
	}
	functions := []bowmark.Function{
		define("good.buy", true, 0, nil), define("good.find", false, 2, nil), define("empty.find", false, 0, nil),
		define("walled.find", false, 0, fault.New(fault.Blocked, "a wall")), define("till.pay", true, 0, nil),
	}
	probes, err := Choose(functions, nil)
	require.NoError(t, err)
	checks, err := Providers(fixture.Samples(t), probes, time.Minute)
	require.NoError(t, err)
	got := map[string]Status{}
	for _, c := range checks {
		got[c.Name] = c.Status
	}
	assert.Equal(t, map[string]Status{"good": OK, "empty": Warned, "walled": Failed, "till": Skipped}, got)
	assert.Equal(t, 2, checks[0].Rows)
	assert.Equal(t, 1, Report{Providers: checks}.Failed())

	probes, err = Choose(functions, []string{"empty"})
	require.NoError(t, err)
	assert.Len(t, probes, 1)
	_, err = Choose(functions, []string{"typo"})
	assert.ErrorContains(t, err, "good, empty, walled, till")
}

func TestBrowser(t *testing.T) {
	t.Parallel()
	missing := reach.Config{Browser: reach.BrowserConfig{Path: filepath.Join(t.TempDir(), "none")}}
	assert.Equal(t, fault.NoBrowser, Browser(t.Context(), missing, time.Minute).Code)

	testkit.NeedChromium(t)
	c := Browser(t.Context(), reach.Config{}, 3*time.Minute)
	assert.Equal(t, OK, c.Status, c.Fault)
}
