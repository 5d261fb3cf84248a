package read_test

import (
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/read"
)

// readCorpus serves each page of a set with status 200, so that only its body
// can tell what it is, and reads it with no browser to fall back on. The wall
// that is known by its status alone gets that.
func readCorpus(t *testing.T, set string, check func(name string, r *read.Result, err error)) {
	files, err := os.ReadDir(testkit.Shared(t, "corpus/"+set))
	require.NoError(t, err)
	site := serve(t, routes{"/": func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		if strings.Contains(r.URL.Path, "-999") {
			w.WriteHeader(999)
		}
		_, _ = w.Write(testkit.Corpus(t, set+r.URL.Path))
	}})
	ctx := noBrowser(t)
	for _, file := range files {
		if strings.Contains(file.Name(), ".html") {
			r, err := read.Page(ctx, site+"/"+file.Name(), nil)
			check(file.Name(), r, err)
		}
	}
}

func TestCorpusWalls(t *testing.T) {
	t.Parallel()
	readCorpus(t, "walls", func(name string, r *read.Result, err error) {
		switch kind, _, _ := strings.Cut(name, "-"); kind {
		case "wall":
			assert.Error(t, err, name)
			assert.NotNil(t, r.Wall, name)
		case "shell":
			assert.Equal(t, bowmark.CodeNoBrowser, bowmark.CodeOf(err), name)
			assert.NotNil(t, r.EscalationReason, name)
			assert.Nil(t, r.Wall, name)
		default:
			assert.NoError(t, err, name)
		}
	})
}

func TestCorpusNeedsNoBrowser(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	for _, set := range []string{"articles", "pages"} {
		readCorpus(t, set, func(name string, r *read.Result, err error) {
			assert.NoError(t, err, name)
			assert.Nil(t, r.EscalationReason, name)
		})
	}
}
