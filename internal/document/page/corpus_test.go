package page_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark/internal/dev/readscore"
	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/internal/document/page"
)

// The figures are those of docs/performance.md.
func TestCorpusScores(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	stated := map[string]readscore.Score{"articles": {F1: 0.986}, "pages": {F1: 0.809}, "blogs": {F1: 0.951, Missed: 1}}
	for _, set := range readscore.Sets {
		samples, err := set.Load(testkit.Shared(t, "corpus"))
		require.NoError(t, err)
		var counts []readscore.Count
		doubted := 0
		for _, s := range samples {
			format, plain := page.Markdown, readscore.Plain
			if set.ByPassages() {
				format, plain = page.Text, func(text string) string { return text }
			}
			p, err := page.Read(t.Context(), page.Source{Body: s.HTML, URL: s.URL}, page.Options{Format: format})
			require.NoError(t, err, s.ID)
			assert.False(t, p.Cut, s.ID)
			if p.Doubtful {
				doubted++
			}
			counts = append(counts, set.Compare(plain(p.Content), s))
		}
		score := set.Total(counts...)
		assert.GreaterOrEqual(t, math.Round(score.F1*1000)/1000, stated[set.Name].F1, set.Name)
		assert.LessOrEqual(t, score.Missed, stated[set.Name].Missed, set.Name)
		assert.LessOrEqual(t, doubted, 1, set.Name)
	}
}
