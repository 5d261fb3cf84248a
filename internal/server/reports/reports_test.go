package reports

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark/reach/fault"
)

func TestRanked(t *testing.T) {
	t.Parallel()
	s := In(filepath.Join(t.TempDir(), "new"))
	misses, _, err := s.Ranked()
	require.NoError(t, err)
	assert.Empty(t, misses)

	for _, text := range []string{"no ferry times", "No function for train tickets", "no train ticket function!",
		"no functions for German train tickets"} {
		_, err := s.Add(Report{Text: text})
		require.NoError(t, err)
	}
	misses, unreadable, err := s.Ranked()
	require.NoError(t, err)
	require.Len(t, misses, 2)
	assert.Equal(t, []any{3, "No function for train tickets", 0}, []any{misses[0].Count, misses[0].Text, unreadable})

	for _, bad := range []Report{{Text: " "}, {Text: strings.Repeat("x", maxText+1)}, {Text: "x", RunID: strings.Repeat("x", maxRunID+1)}} {
		_, err := s.Add(bad)
		assert.Equal(t, fault.BadArgument, fault.CodeOf(err))
	}
}

func TestDamagedFiles(t *testing.T) {
	t.Parallel()
	s := In(t.TempDir())
	require.NoError(t, os.WriteFile(s.path, []byte(`{"version":1,"report":"torn`), 0o600))
	_, err := s.Add(Report{Text: "whole"})
	require.NoError(t, err)
	misses, unreadable, err := s.Ranked()
	require.NoError(t, err)
	assert.Len(t, misses, 1)
	assert.Equal(t, 1, unreadable)

	require.NoError(t, os.WriteFile(s.path, []byte(`{"version":2}`), 0o600))
	_, _, err = s.Ranked()
	assert.ErrorContains(t, err, "version 2")
}
