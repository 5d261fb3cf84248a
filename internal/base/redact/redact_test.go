package redact

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"html"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func b64(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) }

func TestReplace(t *testing.T) {
	const secret = `plum & "ötter"+4/2`
	set := New("X", secret, "4471")
	for text, want := range map[string]string{
		"a " + secret + " b":                         "a X b",
		"p=plum+%26+%22%C3%B6tter%22%2B4%2F2&q":      "p=X&q",
		"plum%20%26%20%22%c3%b6tter%22%2b4/2":        "X",
		`"plum \u0026 \"\u00f6tter\"+4\/2"`:          `"X"`,
		"plum &amp; &quot;&ouml;tter&#34;&#x2B;4/2":  "X",
		"Basic " + b64("me:"+secret):                 "Basic " + b64("me:X"),
		hex.EncodeToString([]byte(secret)):           "X",
		"code 4471, %204471, not 144710 or plum jam": "code X, %20X, not 144710 or plum jam",
	} {
		assert.Equal(t, want, set.Replace(text))
		assert.True(t, set.Contains(text))
	}
	assert.True(t, set.Contains("/a/"+b64("x"+secret)), "base64 that does not start its run")
	assert.False(t, set.Contains("plum"))
	assert.False(t, new(Set).Contains("plum"))
}

func TestAnySecretInAnyTwoEncodings(t *testing.T) {
	inJSON := func(s string) string {
		data, _ := json.Marshal(s)
		return string(data)
	}
	encoder := rapid.SampledFrom([]func(string) string{url.QueryEscape, url.PathEscape, html.EscapeString, inJSON, b64})
	rapid.Check(t, func(t *rapid.T) {
		secret := rapid.StringN(8, 20, -1).Draw(t, "secret")
		text := encoder.Draw(t, "outer")(encoder.Draw(t, "inner")(secret))
		require.True(t, New("REDACTED", secret).Contains(text), text)
	})
}
