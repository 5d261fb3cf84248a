package doctor

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/bowmark/bowmark/internal/dev/sitetest"
	"github.com/bowmark/bowmark/providers/searxng"
)

func TestPlaceholderServerIsNotAsked(t *testing.T) {
	ctx, site := sitetest.Serve(t, sitetest.Down())
	probe := Probe{Name: "searxng", fn: searxng.Provider{}.Functions()[0]}
	assert.Equal(t, Skipped, probe.check(ctx, "2027-02-08", time.Minute).Status)
	assert.Empty(t, site.Sent)
}
