package totp_test

import (
	"encoding/base32"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark/internal/core/totp"
)

func TestCodesOfRFC6238(t *testing.T) {
	seed := func(n int) string {
		return base32.StdEncoding.EncodeToString([]byte(strings.Repeat("1234567890", 7)[:n]))
	}
	for _, c := range []struct {
		key  string
		at   int64
		want string
	}{
		{seed(20), 59, "287082"},
		{"gezd gnbv gy3t qojq gezd gnbv gy3t qojq", 1111111109, "081804"},
		{"otpauth://totp/a?digits=8&secret=" + seed(20), 20000000000, "65353130"},
		{"otpauth://totp/a?digits=8&algorithm=SHA256&secret=" + seed(32), 59, "46119246"},
		{"otpauth://totp/a?digits=8&algorithm=sha512&secret=" + seed(64), 59, "90693936"},
	} {
		k, err := totp.Parse(c.key)
		require.NoError(t, err)
		assert.Equal(t, c.want, k.Code(time.Unix(c.at, 0)))
	}
}

func TestBadSeedsAreNotQuoted(t *testing.T) {
	for _, text := range []string{"234567", "not base32 at all!", "otpauth://hotp/a?secret=GEZDGNBVGY3TQOJQ",
		"otpauth://totp/a?secret=GEZDGNBVGY3TQOJQ&period=0"} {
		_, err := totp.Parse(text)
		require.Error(t, err)
		assert.NotContains(t, err.Error(), text)
	}
}
