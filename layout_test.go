package bowmark_test

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const module = "github.com/bowmark/bowmark"

// list returns, for each package, the words that a go list template gives.
// Packages of this module are named from its root, and the core is ".".
func list(t *testing.T, template string, patterns ...string) map[string][]string {
	t.Helper()
	out, err := exec.Command("go", append([]string{"list", "-f", "{{.ImportPath}} " + template}, patterns...)...).Output()
	require.NoError(t, err)
	packages := map[string][]string{}
	for line := range strings.Lines(strings.NewReplacer(module+"/", "", module, ".").Replace(string(out))) {
		words := strings.Fields(line)
		packages[words[0]] = words[1:]
	}
	return packages
}

func under(pkg string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(f string) bool { return pkg == f || strings.HasPrefix(pkg, f+"/") })
}

// layers lists the packages from the lowest up. A package may import its own layer and those before it. An entry that
// ends in a slash takes in the packages below it, and the longest entry that matches counts.
var layers = [][]string{
	{"reach/fault"},
	{"internal/base/"},
	{"internal/document/"},
	{"internal/fetch/"},
	{"reach"},
	{"internal/core/"},
	{"."},
	{"internal/recording/", "internal/handoff/", "internal/sitekit/", "reach/", "providers/kit/", "providers/rows/", "providers/internal/"},
	{"internal/learn/", "read/", "providers/"},
	{"capabilities/"},
	{"internal/server/"},
	{"cmd/", "examples/"},
	{"internal/dev/"},
}

// layer returns the index of the package's layer, or -1.
func layer(pkg string) int {
	index, longest := -1, 0
	for i, entries := range layers {
		for _, entry := range entries {
			folder, whole := strings.CutSuffix(entry, "/")
			matches := pkg == folder || (whole && under(pkg, folder))
			if matches && len(folder) > longest {
				index, longest = i, len(folder)
			}
		}
	}
	return index
}

func TestImportsRunOneWay(t *testing.T) {
	for pkg, imports := range list(t, `{{join .Imports " "}}`, "./...") {
		require.GreaterOrEqual(t, layer(pkg), 0, "%s is in no layer", pkg)
		isSite := under(pkg, "providers") && !under(pkg, "providers/learned")
		for _, imported := range imports {
			assert.LessOrEqual(t, layer(imported), layer(pkg), "%s imports %s", pkg, imported)
			assert.False(t, isSite && under(imported, "providers/learned", "internal/learn"), "%s imports %s", pkg, imported)
		}
	}
}

func TestOnePackageImportsRod(t *testing.T) {
	for pkg, imports := range list(t, `{{join .Imports " "}}`, "./...") {
		for _, imported := range imports {
			assert.False(t, under(imported, "github.com/go-rod") && pkg != "internal/fetch/browser", "%s imports %s", pkg, imported)
		}
	}
}

func TestAFlightSearchLinksLittle(t *testing.T) {
	for pkg := range list(t, "", "-deps", ".", "./capabilities/flights", "./providers") {
		if strings.HasPrefix(pkg, "database/sql/") { // only the interfaces, for Amount.Value
			continue
		}
		assert.False(t, under(pkg,
			"modernc.org", "database/sql", "github.com/jackc", "github.com/riverqueue", "github.com/modelcontextprotocol",
			"github.com/pdfcpu", "github.com/spf13", "testing",
		), "it links %s", pkg)
	}
}

func TestNothingHappensOnImport(t *testing.T) {
	for pkg, files := range list(t, `{{join .GoFiles " "}}`, "./...") {
		for _, name := range files {
			file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(pkg, name), nil, parser.SkipObjectResolution)
			require.NoError(t, err)
			for _, decl := range file.Decls {
				f, ok := decl.(*ast.FuncDecl)
				assert.False(t, ok && f.Recv == nil && f.Name.Name == "init", "%s/%s has an init function", pkg, name)
			}
		}
	}
}

func TestTheArchitecturePageNamesEveryFolder(t *testing.T) {
	page, err := os.ReadFile("docs/architecture.md")
	require.NoError(t, err)
	subsystems, err := os.ReadDir("internal")
	require.NoError(t, err)
	assert.LessOrEqual(t, len(subsystems), 12)
	for _, subsystem := range subsystems {
		assert.True(t, bytes.Contains(page, []byte("`internal/"+subsystem.Name()+"`")), "it lacks %s", subsystem.Name())
		entries, err := os.ReadDir(filepath.Join("internal", subsystem.Name()))
		require.NoError(t, err)
		for _, e := range entries {
			named := bytes.Contains(page, []byte("`"+e.Name()+"`"))
			assert.True(t, named || !e.IsDir() || e.Name() == "testdata", "it lacks %s/%s", subsystem.Name(), e.Name())
		}
	}
}
