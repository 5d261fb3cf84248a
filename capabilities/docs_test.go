package capabilities_test

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities"
	"github.com/bowmark/bowmark/providers"
)

var update = flag.Bool("update", false, "rewrite docs/functions.md")

const (
	rewrite = "go test ./capabilities -run TestFunctionsPage -update"
	heading = "# Functions\n\nThis page is generated from the definitions, by `" + rewrite + "`." + `

No function has been checked against a live site: Evidence says what each rests on, and ` + "`bowmark doctor`" + ` checks it from
your network. Rung is how a site is expected to be [reached](reach.md). Terms are the restrictions that we know of, not
legal advice; read a site's own before you depend on it.
`
)

func TestFunctionsPage(t *testing.T) {
	const path = "../docs/functions.md"
	lib, err := bowmark.NewLibrary(capabilities.All(), providers.All())
	require.NoError(t, err)
	want := functionsPage(lib.Functions())
	if *update {
		require.NoError(t, os.WriteFile(path, []byte(want), 0o644))
	}
	got, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, want, strings.ReplaceAll(string(got), "\r\n", "\n"), "run: %s", rewrite)
}

func functionsPage(functions []bowmark.Function) string {
	var tasks, sites string
	units := map[string]bowmark.Unit{}
	for _, fn := range functions {
		info := fn.Info()
		if rest, ok := strings.CutPrefix(info.Path, "providers."); ok {
			site, _, _ := strings.Cut(rest, ".")
			u := info.Unit
			units[site] = u
			sites += tableRow("`"+info.Path+"`", u.Title, u.Rung.String(), u.Evidence, cmp.Or(u.Terms, "none recorded"))
		}
	}
	for _, fn := range functions {
		if info := fn.Info(); !strings.HasPrefix(info.Path, "providers.") {
			names := slices.Clone(info.Unit.Sites)
			for i, name := range names {
				if rung := units[name].Rung; rung != 0 {
					names[i] += " (" + rung.String() + ")"
				}
			}
			tasks += tableRow("`"+info.Path+"`", info.Summary, strings.Join(names, ", "), info.Unit.Evidence)
		}
	}
	return fmt.Sprintf(`%s
## Capabilities

Sites are those of the whole capability, and their evidence and terms apply to it.

| Function | What it does | Sites (rung) | Evidence of its own |
|---|---|---|---|
%s
## Providers

| Function | Site | Rung | Evidence | Terms |
|---|---|---|---|---|
%s`, heading, tasks, sites)
}

func tableRow(cells ...string) string {
	for i, cell := range cells {
		cells[i] = cmp.Or(strings.ReplaceAll(strings.Join(strings.Fields(cell), " "), "|", `\|`), "-")
	}
	return "| " + strings.Join(cells, " | ") + " |\n"
}
