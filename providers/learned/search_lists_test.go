package learned_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark/providers/learned"
)

func TestSearchDoubtsResultsOutsideItsList(t *testing.T) {
	const authors = `<h2>Authors</h2><div class=people><p><a href=/people/1>%s</a></p></div>`
	beside := map[string]string{
		"finch": fmt.Sprintf(authors, "Ada Finch"),
		"tawny": fmt.Sprintf(authors, "Bo Tawny"),
		"poet":  fmt.Sprintf(authors, "Ada Finch"),
		"home":  fmt.Sprintf(authors, "Home"),
		"boxes": `<aside><a href=/news>New boxes</a></aside><p><a href=/books/8>Barn owl boxes</a></p>`,
		"gul":   `<p><a href="/find?in=books&q=gulls">gulls</a></p>`,
	}
	var tips atomic.Int32
	l := newLibrary(t, searchForm)
	l.results = func(word string) string {
		results := strings.Replace(resultsFor(word), "Vi har inget sådant.", "No results.", 1)
		return fmt.Sprintf(`<p><a href=/>Home</a></p><p><a href=/hours>Opening calls</a></p>
			<p><a href=/tip>Tip %c</a></p>%s%s<p><a href=/wish>Order %s</a></p>`,
			'a'+tips.Add(1)%26, beside[word], results, word)
	}
	ctx := offlineBrowser(t)
	site := l.finds(ctx, t, "GET /find")
	for word, verified := range map[string]bool{
		"finch": false, "tawny": false, "poet": false, "home": false,
		"boxes": true, "gul": true, "calls": true, "opening": true, "order": true,
	} {
		res, err := site.Call(ctx, learned.Request{"q": word})
		require.NoError(t, err, word)
		assert.Len(t, res.Rows, len(titlesWith(word)), word)
		assert.Equal(t, verified, res.Verified, "%s: %v", word, res.Warnings)
		assert.Equal(t, !verified, strings.Contains(toJSON(res.Warnings), "second list"), word)
	}
}

func TestSearchFindsRowsByWhereItsWordIs(t *testing.T) {
	l := newLibrary(t, searchForm)
	l.results = func(word string) string {
		if len(titlesWith(word)) == 0 {
			return "<p>No match.</p>"
		}
		var rows strings.Builder
		for i, title := range titlesWith(word) {
			fmt.Fprintf(&rows, `<tr class=%s><td><i>Book</i><td><a href="/books/%s">%[2]s<br></a><td><b>Shelf</b>`,
				[]string{"dark", "light"}[i%2], title)
		}
		return "<table class=found>" + rows.String() + "<tr><td colspan=3></table>"
	}
	l.finds(offlineBrowser(t), t, "GET /find")
}

func TestSearchOnAPageThatIsNotLinked(t *testing.T) {
	l := newLibrary(t, "")
	l.page("/search", func(*http.Request) string { return searchForm })
	l.finds(offlineBrowser(t), t, "GET /find")
}

func TestSearchFollowsNoActionAfterASemicolon(t *testing.T) {
	l := newLibrary(t, "")
	l.url += "/hall"
	l.page("/hall", func(*http.Request) string {
		return searchForm + `<a href="/shelf?p=1;a=delete">1</a> <a href="/shelf?p=1;a=snapshot">2</a> <a href="/new?p=1;a=list">3</a>`
	})
	l.page("/new", func(*http.Request) string { return listOf(titles[:8]) })
	l.finds(offlineBrowser(t), t, "GET /find")
	assert.Contains(t, l.requests(), "GET /new")
	assert.NotContains(t, l.requests(), "GET /shelf")
}

func TestSearchTakesNoSentenceForAResult(t *testing.T) {
	l := newLibrary(t, searchForm)
	l.results = func(word string) string {
		more := []string{"", "See also the one that we have.", "See also these books."}[min(len(titlesWith(word)), 2)]
		return "<p>Ask the desk for " + word + "! " + more + "</p>" + resultsFor(word)
	}
	site, err := l.learn(offlineBrowser(t), "marsh", "river", "cliff", "tawny", "ferries")
	require.NoError(t, err)
	assert.Contains(t, site.Overview().Evidence, `1 for "tawny"`)
	assert.Empty(t, site.Overview().Doubts)
}
