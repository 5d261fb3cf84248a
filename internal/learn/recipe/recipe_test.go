package recipe

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/bowmark/bowmark/internal/dev/testkit"
)

func TestQuotedTextStaysAsItIs(t *testing.T) {
	text := rapid.StringOf(rapid.RuneFrom([]rune("${}a|")))
	rapid.Check(t, func(t *rapid.T) {
		before, value, after := text.Draw(t, "before"), text.Draw(t, "value"), text.Draw(t, "after")
		got, err := Expand(Quote(before)+Ref("v")+Quote(after), func(string) (string, error) { return value, nil })
		require.NoError(t, err)
		require.Equal(t, before+value+after, got)
	})
}

func TestTheManualsRecipeIsValid(t *testing.T) {
	manual, err := os.ReadFile(filepath.Join(testkit.Root(t), "docs", "learning.md"))
	require.NoError(t, err)
	r, err := Parse(regexp.MustCompile("(?s)```yaml\r?\n(version:.*?)```").FindSubmatch(manual)[1])
	require.NoError(t, err)
	require.ElementsMatch(t, []string{"token", "kind", "now"}, Variables(r.Outcome().Templates()...))
}

func TestAnEmptyRecipeIsCalledEmpty(t *testing.T) {
	_, err := Parse([]byte("# nothing yet\n"))
	require.ErrorContains(t, err, "it is empty")
}
