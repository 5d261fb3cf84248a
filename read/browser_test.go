package read_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/read"
)

func TestBrowser(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	testkit.NeedChromium(t)
	app := func(script string) http.HandlerFunc {
		return html(`<!doctype html><title>App</title><div id="root"></div><script src="/lib.js"></script><script>` + script + `</script>`)
	}
	site := serve(t, routes{
		"/lib.js": reply(http.StatusOK, "text/javascript", fmt.Sprintf("const text = %q", sentence)),
		"/text":   reply(http.StatusOK, "text/plain", sentence),
		"/poll":   hang,
		"/shell":  app(`fetch("/text").then(r => r.text()).then(t => root.innerHTML = "<p>" + t)`),
		"/shadow": app(`root.innerHTML = "<b>slotted</b>"; root.attachShadow({mode: "open"}).innerHTML = "<p>" + text + "<slot></slot>"`),
		"/busy": app(`root.innerHTML = "<p>" + text + "<p id=clock>"; fetch("/poll")
			setInterval(() => { clock.textContent = Date.now(); fetch("/text") }, 100)`),
		"/dead":  app(``),
		"/plain": html(article),
	})
	ctx := bind(t, reach.Config{})
	for _, tt := range []struct {
		path     string
		strategy read.Strategy
		want     string
	}{
		{"/shell", read.StrategyAuto, "winter survey."},
		{"/shadow", read.StrategyAuto, "winter survey. **slotted**"},
		{"/busy", read.StrategyAuto, "winter survey."},
		{"/plain", read.StrategyBrowser, "| Monday | 4.2 |"},
	} {
		t.Run(tt.path, func(t *testing.T) {
			r, err := read.Page(ctx, site+tt.path, &read.Options{Strategy: tt.strategy, Timeout: 3 * time.Minute})
			require.NoError(t, err)
			assert.Contains(t, r.Content, tt.want)
			assert.Equal(t, read.StrategyBrowser, r.ServedBy)
			assert.Equal(t, tt.strategy == read.StrategyAuto, r.Escalated)
			assert.Empty(t, r.Warnings)
		})
	}
	t.Run("a shell that stays empty", func(t *testing.T) {
		r, err := read.Page(ctx, site+"/dead", &read.Options{Timeout: 3 * time.Minute})
		assert.Equal(t, bowmark.CodeSiteChanged, bowmark.CodeOf(err))
		assert.True(t, r.Escalated)
		assert.NotNil(t, r.EscalationReason)
	})
}
