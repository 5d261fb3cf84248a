package render

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/net/html/atom"

	"github.com/bowmark/bowmark/internal/document/dom"
)

func TestPlainBlocksAreAsTheLibraryWritesThem(t *testing.T) {
	t.Parallel()
	pieces := strings.Split(`word| |é|1|.|-|+|=|#|!|(|)|"|$|*|`+
		`<a href=/a/b_c.html>|<a href="/a?b=c d">|</a>|<img src=/i.png alt="a (b)">|<br>|`+
		`<b>two words</b>|<i>|</i>|<code>f()</code>|<code>|</code>|<b>|</b>|<li>|&nbsp;`, "|")
	random, plain := rand.New(rand.NewPCG(1, 2)), 0
	for range 4000 {
		source := []string{"<p>", "<h2>", "<ul><li>"}[random.IntN(3)]
		for range 1 + random.IntN(6) {
			source += pieces[random.IntN(len(pieces))]
		}
		doc, err := dom.Parse([]byte(source), false)
		require.NoError(t, err)
		tree, err := Clean(t.Context(), Options{Base: dom.NewBase("https://site.test/"), MaxBytes: 1000, MaxNodes: 1000}, doc.Body)
		require.NoError(t, err)
		block := tree.Root.FirstChild
		if block == nil {
			continue
		}
		if ours, ok := plainBlock(block); ok {
			alone := dom.Element(atom.Div)
			dom.Detach(block)
			alone.AppendChild(block)
			theirs, err := convert(t.Context(), alone)
			require.NoError(t, err)
			require.Equal(t, theirs, ours, source)
			plain++
		}
	}
	require.Greater(t, plain, 300)
}
