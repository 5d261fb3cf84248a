package readlist

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark/reach/fixture"
	"github.com/bowmark/bowmark/read"
)

func TestParse(t *testing.T) {
	t.Parallel()
	assert.Equal(t, []string{"a", "b#c", "d,e"}, Parse([]byte("# pages\r\n a \r\n\r\nb#c\ra\n\"d,e\"")))
}

func TestResume(t *testing.T) {
	t.Parallel()
	const good, bad = `{"url":"a","requestedUrl":"a","ok":true}`, `{"url":"b","requestedUrl":"b","ok":false}`
	for _, tt := range []struct {
		name, before, after, left string
		retry                     bool
	}{
		{name: "new", left: "abc"},
		{name: "whole", before: good + "\n" + bad + "\n", after: good + "\n" + bad + "\n", left: "c"},
		{name: "retry", before: good + "\n" + bad + "\n", after: good + "\n" + bad + "\n", left: "bc", retry: true},
		{name: "cut short", before: good + "\n" + bad[:20], after: good + "\n", left: "bc"},
		{name: "cut at once", before: `{"u`, left: "abc"},
		{name: "saved by an editor", before: "\uFEFF" + good + "\r\n" + bad, after: "\uFEFF" + good + "\r\n" + bad + "\n", left: "c"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "out.jsonl")
			require.NoError(t, os.WriteFile(path, []byte(tt.before), 0o600))
			f, left, err := Resume(path, []string{"a", "b", "c"}, tt.retry)
			require.NoError(t, err)
			_, err = f.WriteString("next")
			require.NoError(t, err)
			require.NoError(t, f.Close())
			after, err := os.ReadFile(path)
			require.NoError(t, err)
			assert.Equal(t, tt.after+"next", string(after))
			assert.Equal(t, tt.left, strings.Join(left, ""))
		})
	}
}

func TestOneRunAtATimeHasAnOutput(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "out.jsonl")
	first, _, err := Resume(path, nil, false)
	require.NoError(t, err)
	_, err = first.WriteString(`{"url":"a",`)
	require.NoError(t, err)

	_, _, err = Resume(path, nil, false)
	require.ErrorContains(t, err, "another run is writing")
	_, err = first.WriteString(`"requestedUrl":"a","ok":true}` + "\n")
	require.NoError(t, err)
	require.NoError(t, first.Close())

	second, left, err := Resume(path, []string{"a", "b"}, false)
	require.NoError(t, err)
	require.NoError(t, second.Close())
	assert.Equal(t, []string{"b"}, left)
}

func TestOtherFilesAreLeftAlone(t *testing.T) {
	t.Parallel()
	for _, text := range []string{"https://example.com/", `{"url":"settings"}`, "{\n}\n"} {
		path := filepath.Join(t.TempDir(), "mine")
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		_, _, err := Resume(path, nil, false)
		require.ErrorContains(t, err, "line 1")
		after, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.Equal(t, text, string(after))
	}
}

func TestInterruptedReadsGetNoLine(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(fixture.Samples(t))
	cancel()
	var out strings.Builder
	require.ErrorIs(t, Write(ctx, &out, []string{"https://example.com/"}, nil, func(*read.Result) {}), context.Canceled)
	assert.Empty(t, out.String())
}
