package xmlwalk_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark/internal/document/xmlwalk"
)

func TestWhatIsNotReadIsSkipped(t *testing.T) {
	t.Parallel()
	document := xmlwalk.New(t.Context(), strings.NewReader(`<a><b><c>1</c><c>2</c></b><x:d n="7">3<br>&eacute;</x:d><e><c>4</c></e></a>`))
	root, ok := document.Root()
	require.True(t, ok)
	var seen []string
	for e := range root.Children() {
		seen = append(seen, e.Name)
		if e.Int("n") == 7 {
			seen = append(seen, e.Text())
		}
	}
	assert.Equal(t, []string{"b", "d", "3é", "e"}, seen)
	assert.NoError(t, document.Err())
}

func TestLimits(t *testing.T) {
	t.Parallel()
	for _, tt := range []struct {
		content string
		want    error
	}{
		{strings.Repeat("<b>", 300), xmlwalk.ErrLimit},
		{`<b a=">" ` + strings.Repeat("a ", 5000) + "/>", xmlwalk.ErrLimit},
		{strings.Repeat("a", xmlwalk.MaxText+1), xmlwalk.ErrLimit},
		{`<b a="` + strings.Repeat("a ", 50_000) + `"/><![CDATA[` + strings.Repeat("<a ", 50_000) + "]]>", nil},
	} {
		document := xmlwalk.New(t.Context(), strings.NewReader("<a>"+tt.content+"</a>"))
		root, _ := document.Root()
		root.Skip()
		assert.ErrorIs(t, document.Err(), tt.want, tt.content[:10])
	}
}
