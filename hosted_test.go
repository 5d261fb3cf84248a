package bowmark_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// These tests are against a stand-in for hosted Bowmark. Those against our own
// server are in internal/server.

type (
	teaRequest struct {
		Kind    string `json:"kind"`
		Organic bool   `json:"organic,omitempty" hosted:"no"`
		Taste   func() `json:"-"`
	}
	teaResult struct {
		Teas     []int             `json:"teas"`
		Warnings []bowmark.Warning `json:"warnings"`
	}
)

func defineTea(def bowmark.Def[teaRequest, teaResult]) *bowmark.Func[teaRequest, teaResult] {
	def.Path = "tea.search"
	def.Run = func(context.Context, *bowmark.Call, teaRequest) (*teaResult, error) {
		return &teaResult{Teas: []int{-1}}, nil
	}
	return bowmark.Define(def)
}

var (
	onService = bowmark.Unit{Hosted: true}
	hostedTea = defineTea(bowmark.Def[teaRequest, teaResult]{Unit: onService})
)

// standIn returns a hosted client whose service gives one answer, and the keys
// that it was sent.
func standIn(t *testing.T, envelope string) (*bowmark.Client, *[]string) {
	t.Helper()
	keys := new([]string)
	c, err := bowmark.New(bowmark.Config{
		Hosted: &bowmark.Hosted{URL: "https://service.test", Key: "bmk_parent"},
		Reach: reach.Config{NoWait: true, Transport: testkit.Transport(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			*keys = append(*keys, r.Header.Get("Authorization"))
			_, _ = io.WriteString(w, envelope)
		}))},
	})
	require.NoError(t, err)
	t.Cleanup(func() { c.Close() })
	return c, keys
}

func TestHostedResults(t *testing.T) {
	t.Parallel()
	bare := defineTea(bowmark.Def[teaRequest, teaResult]{Unit: onService, Bare: "teas"})
	for _, tt := range []struct {
		name, envelope string
		fn             *bowmark.Func[teaRequest, teaResult]
		req            teaRequest
		teas           []int
		warning, code  bowmark.Code
	}{
		{name: "rows", envelope: `{"ok":true,"result":{"teas":[1],"warnings":[],"new":1}}`, teas: []int{1}},
		{name: "no rows", envelope: `{"ok":true,"result":{"teas":[]}}`, teas: []int{}},
		{name: "its warning", envelope: `{"ok":true,"status":"partial","result":{"teas":[1],"warnings":["a shop was late"]}}`, teas: []int{1},
			warning: bowmark.CodeUnknown},
		{name: "partial bare array", fn: bare, envelope: `{"ok":true,"status":"partial","result":[1],"incomplete":{"summary":"thin"}}`,
			teas: []int{1}, warning: bowmark.CodeIncomplete},
		{name: "field that it ignores", req: teaRequest{Organic: true}, envelope: `{"ok":true,"result":{"teas":[1]}}`, teas: []int{1},
			warning: bowmark.CodeNotApplied},
		{name: "field that cannot travel", req: teaRequest{Taste: func() {}}, code: bowmark.CodeUnsupported},
		{name: "function that it lacks", fn: defineTea(bowmark.Def[teaRequest, teaResult]{}), teas: []int{-1}},
		{name: "no result", envelope: `{"ok":true}`, code: bowmark.CodeBadResponse},
		{name: "null result", envelope: `{"ok":true,"result":null}`, code: bowmark.CodeBadResponse},
		{name: "null bare array", fn: bare, envelope: `{"ok":true,"result":null}`, code: bowmark.CodeBadResponse},
		{name: "rows renamed", envelope: `{"ok":true,"result":{"items":[1],"warnings":[]}}`, code: bowmark.CodeBadResponse},
		{name: "rows retyped", envelope: `{"ok":true,"result":{"teas":"one"}}`, code: bowmark.CodeBadResponse},
	} {
		t.Run(tt.name, func(t *testing.T) {
			c, keys := standIn(t, tt.envelope)
			if tt.fn == nil {
				tt.fn = hostedTea
			}
			res, err := tt.fn.Call(c.Bind(t.Context()), tt.req)
			require.Equal(t, tt.code, bowmark.CodeOf(err), err)
			assert.Equal(t, tt.envelope == "", len(*keys) == 0)
			if err != nil {
				return
			}
			assert.Equal(t, tt.teas, res.Teas)
			if tt.warning == "" {
				assert.Empty(t, res.Warnings)
			} else if assert.Len(t, res.Warnings, 1) {
				assert.Equal(t, tt.warning, res.Warnings[0].Code)
			}
		})
	}
}

func TestHostedFailureAsResult(t *testing.T) {
	t.Parallel()
	fn := defineTea(bowmark.Def[teaRequest, teaResult]{Unit: onService, Failure: func(*teaResult) error {
		return fault.New(fault.Blocked, "a wall")
	}})
	c, _ := standIn(t, `{"ok":true,"result":{"teas":[7]}}`)
	res, err := fn.Call(c.Bind(t.Context()), teaRequest{})
	assert.Equal(t, bowmark.CodeBlocked, bowmark.CodeOf(err))
	assert.Equal(t, []int{7}, res.Teas)
}

func TestCallHosted(t *testing.T) {
	t.Parallel()
	c, _ := standIn(t, `{"ok":true,"result":{"teas":[2],"warnings":["w"]},"notes":[{"notes":["n"]}],
		"trace":[{"kind":"provider","capability":"tea","provider":"shop","fn":"list","results":1,"status":"ok","ms":5},
			{"kind":"capability","capability":"tea"}]}`)
	ctx, trace := bowmark.WithTrace(c.Bind(t.Context()))
	res, err := bowmark.CallHosted[struct{ Teas []int }](ctx, "bowmark.tea.list", "green", map[string]int{"limit": 1})
	require.NoError(t, err)
	assert.Equal(t, []int{2}, res.Teas)
	steps := trace.Steps()
	require.Len(t, steps, 2)
	assert.Equal(t, "providers.shop.list under tea.list", steps[0].Path+" under "+steps[0].Parent)
	assert.Equal(t, bowmark.StatusPartial, steps[1].Status)
	assert.Equal(t, []string{"n"}, steps[1].Notes)

	_, err = bowmark.CallHosted[string](ctx, "tea.list")
	assert.Equal(t, bowmark.CodeBadResponse, bowmark.CodeOf(err))
	_, err = bowmark.CallHosted[string](ctx, "tea")
	assert.Equal(t, bowmark.CodeBadArgument, bowmark.CodeOf(err))
	require.NoError(t, c.Close())
	_, err = c.Run(t.Context(), "return 1")
	assert.Equal(t, bowmark.CodeClosed, bowmark.CodeOf(err))
}

func TestHostedKeys(t *testing.T) {
	t.Setenv("BOWMARK_API_KEY", "bmk_environment")
	parent, keys := standIn(t, `{"ok":true,"result":{"teas":[]}}`)
	for _, key := range []string{"bmk_tenant", ""} {
		tenant, err := parent.Derive(bowmark.Tenant{HostedKey: key})
		require.NoError(t, err)
		_, err = hostedTea.Call(tenant.Bind(t.Context()), teaRequest{})
		require.NoError(t, err)
	}
	assert.Equal(t, []string{"Bearer bmk_tenant", "Bearer bmk_parent"}, *keys)

	local, err := bowmark.New(bowmark.Config{})
	require.NoError(t, err)
	defer local.Close()
	res, err := hostedTea.Call(local.Bind(t.Context()), teaRequest{})
	require.NoError(t, err)
	assert.Equal(t, []int{-1}, res.Teas, "a key in the environment switches nothing")
	_, err = local.QueryLibrary(t.Context())
	assert.Equal(t, bowmark.CodeUnsupported, bowmark.CodeOf(err))

	setting := bowmark.Hosted{Key: "bmk_private"}
	var printed strings.Builder
	fmt.Fprintf(&printed, "%v %+v %#v", setting, &setting, setting)
	slog.New(slog.NewTextHandler(&printed, nil)).Info("", "hosted", setting)
	require.NoError(t, json.NewEncoder(&printed).Encode(setting))
	assert.NotContains(t, printed.String(), "bmk_private")
}
