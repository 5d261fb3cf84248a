package rdap_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/dev/sitetest"
	"github.com/bowmark/bowmark/providers"
	"github.com/bowmark/bowmark/providers/rdap"
)

var lookup = providers.RDAP.Lookup

func TestConformance(t *testing.T) {
	sitetest.Conform(t, lookup, rdap.Request{Name: "example.com"}, nil, "")
}

func TestRealAnswers(t *testing.T) {
	ctx, site := sitetest.Serve(t, sitetest.Real(t, "rdap/iana-dns.json"), sitetest.Real(t, "rdap/verisign-registered.json"),
		sitetest.Reply{Status: 404})
	res, err := lookup(ctx, rdap.Request{Name: "https://mail.Google.com/"})
	require.NoError(t, err)
	assert.Equal(t, "https://rdap.verisign.com/com/v1/domain/google.com", site.Sent[1].URL.String())
	assert.True(t, res.Registered)
	assert.Equal(t, "MarkMonitor Inc.", *res.Registrar)
	assert.Equal(t, "1997-09-15T04:00:00Z", res.RegisteredAt.Format(time.RFC3339))
	assert.Equal(t, "2028-09-14T04:00:00Z", res.ExpiresAt.Format(time.RFC3339))
	assert.Len(t, res.Nameservers, 4)
	assert.Equal(t, "client delete prohibited", res.Status[0])
	assert.Equal(t, []string{"rdap caveat"}, sitetest.Codes(res.Warnings))

	res, err = lookup(ctx, rdap.Request{Name: "bücher.dev"})
	require.NoError(t, err)
	assert.Equal(t, "https://www.registry.google/rdap/domain/xn--bcher-kva.dev", site.Sent[2].URL.String())
	assert.False(t, res.Registered)

	for _, name := range []string{"example.io", "example.de"} {
		_, err = lookup(ctx, rdap.Request{Name: name})
		assert.Equal(t, bowmark.CodeUnsupported, bowmark.CodeOf(err))
	}
	assert.Len(t, site.Sent, 3, "the list is kept, and no server is guessed")
}
