package kit_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bowmark/bowmark/providers/kit"
)

func TestDomain(t *testing.T) {
	for text, want := range map[string]string{
		" https://WWW.Example.com/a?b ": "example.com", "blog.example.co.uk.": "example.co.uk", "me.github.io": "github.io",
		"bücher.example": "xn--bcher-kva.example", "www.com": "www.com",
		"": "", "example": "", "co.uk": "", "a b.com": "", "a..com": "", "-a.com": "", "192.0.2.1": "", "a_b.com": "",
	} {
		_, got := kit.Domain(text)
		assert.Equal(t, want, got, text)
	}
}
