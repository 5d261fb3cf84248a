package recipesync_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark/internal/base/atomicfile"
	"github.com/bowmark/bowmark/internal/server/recipesync"
	"github.com/bowmark/bowmark/internal/server/store"
	"github.com/bowmark/bowmark/providers/learned"
)

func recipe(summary string) string {
	return fmt.Sprintf(`{version: 1, name: teas, summary: %s, site: "https://a.test", mode: compiled, result: {kind: content},
  steps: [{method: GET, origin: "https://a.test", path: /, check: {status: [200]}}]}`, summary)
}

func TestSync(t *testing.T) {
	open := func() *store.DB {
		db, err := store.Open(t.Context(), filepath.Join(t.TempDir(), "store.db"))
		require.NoError(t, err)
		t.Cleanup(func() { assert.NoError(t, db.Close()) })
		return db
	}
	db, a, b := open(), learned.Folder(t.TempDir()), learned.Folder(filepath.Join(t.TempDir(), "not yet"))
	write := func(f learned.Folder, text string) {
		require.NoError(t, atomicfile.Write(f.Path("teas"), []byte(text), 0o644))
	}
	read := func(path string) string { data, _ := os.ReadFile(path); return string(data) }
	settle := func(want, why string) {
		t.Helper()
		for _, f := range []learned.Folder{a, b, a} {
			require.NoError(t, recipesync.Sync(t.Context(), db, f))
		}
		assert.Equal(t, []string{want, want}, []string{read(a.Path("teas")), read(b.Path("teas"))}, why)
	}

	write(a, recipe("first"))
	settle(recipe("first"), "an addition")
	write(b, recipe("second"))
	settle(recipe("second"), "an edit")

	write(a, recipe("theirs"))
	write(b, recipe("ours"))
	settle(recipe("theirs"), "a conflict")
	assert.Equal(t, recipe("ours"), read(b.Path("teas")+".mine"))

	write(a, "version: [")
	require.ErrorContains(t, recipesync.Sync(t.Context(), db, a), "learned.teas")
	require.NoError(t, os.RemoveAll(string(a)))
	settle(recipe("theirs"), "a damaged recipe is not shared, and a wiped folder fills again")

	db = open()
	settle(recipe("theirs"), "an empty store removes nothing")
	require.NoError(t, a.Remove("teas"))
	settle("", "a removal")
	write(b, recipe("again"))
	settle(recipe("again"), "learned again")
}
