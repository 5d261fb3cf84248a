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
	for _, unit := range byUnit(functions) {
		if strings.HasPrefix(unit[0].Path, "providers.") {
			sites += siteRow(unit)
			continue
		}
		for i, info := range unit {
			asks := strings.Join(info.Unit.Sites, ", ")
			if i > 0 && asks != "" && slices.Equal(info.Unit.Sites, unit[i-1].Unit.Sites) {
				asks = "the same"
			}
			if info.Unit.Evidence != "" {
				info.Summary += " Evidence: " + info.Unit.Evidence + "."
			}
			tasks += tableRow("`"+info.Path+"`", info.Summary, asks)
		}
	}
	return fmt.Sprintf(`%s
## Capabilities

The evidence and terms of a capability's [sites](#sites) apply to it.

| Function | What it does | Sites |
|---|---|---|
%s
## Sites

Each function's path is providers.SITE.FUNCTION.

| Site | Functions | Rung | Evidence | Terms |
|---|---|---|---|---|
%s`, heading, tasks, sites)
}

// byUnit groups functions, which are in the order of their paths, by capability or site.
func byUnit(functions []bowmark.Function) (units [][]bowmark.Info) {
	last := ""
	for _, fn := range functions {
		info := fn.Info()
		if unit := unitOf(info); unit != last {
			units, last = append(units, nil), unit
		}
		units[len(units)-1] = append(units[len(units)-1], info)
	}
	return units
}

func unitOf(info bowmark.Info) string { return info.Path[:strings.LastIndex(info.Path, ".")] }

func nameOf(info bowmark.Info) string { return "`" + info.Path[len(unitOf(info))+1:] + "`" }

func siteRow(site []bowmark.Info) string {
	var names []string
	for _, info := range site {
		names = append(names, nameOf(info))
	}
	return tableRow(
		fmt.Sprintf("%s (`%s`)", site[0].Unit.Title, strings.TrimPrefix(unitOf(site[0]), "providers.")), strings.Join(names, ", "),
		once(site, func(u bowmark.Unit) string { return u.Rung.String() }),
		once(site, func(u bowmark.Unit) string { return u.Evidence }),
		once(site, func(u bowmark.Unit) string { return cmp.Or(u.Terms, "none recorded") }),
	)
}

// once gives each value that a site's functions have. If there are several, it says whose each is.
func once(site []bowmark.Info, value func(bowmark.Unit) string) string {
	var values []string
	names := map[string][]string{}
	for _, info := range site {
		v := value(info.Unit)
		if names[v] == nil {
			values = append(values, v)
		}
		names[v] = append(names[v], nameOf(info))
	}
	if len(values) > 1 {
		for i, v := range values {
			values[i] = strings.Join(names[v], ", ") + ": " + v
		}
	}
	return strings.Join(values, "<br>")
}

func tableRow(cells ...string) string {
	for i, cell := range cells {
		cells[i] = cmp.Or(strings.ReplaceAll(strings.Join(strings.Fields(cell), " "), "|", `\|`), "-")
	}
	return "| " + strings.Join(cells, " | ") + " |\n"
}
