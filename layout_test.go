package bowmark_test

import (
	"go/ast"
	"go/parser"
	"go/token"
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

// layer ranks the packages whose order is fixed, and is 0 for the others.
func layer(pkg string) int {
	switch {
	case pkg == "reach" || pkg == "reach/fault":
		return 1
	case pkg == ".":
		return 2
	case under(pkg, "read", "providers", "reach"):
		return 3
	case under(pkg, "capabilities"):
		return 4
	case under(pkg, "internal/server"):
		return 5
	case under(pkg, "cmd"):
		return 6
	}
	return 0
}

func TestImportsRunOneWay(t *testing.T) {
	for pkg, deps := range list(t, `{{join .Deps " "}}`, "./...") {
		for _, dep := range deps {
			assert.False(t, layer(pkg) > 0 && layer(dep) > layer(pkg), "%s depends on %s", pkg, dep)
			assert.False(t, pkg == "providers" && dep == "providers/learned", "%s depends on %s", pkg, dep)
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
		assert.False(t, under(pkg,
			"modernc.org", "database/sql", "github.com/jackc", "github.com/riverqueue", "github.com/modelcontextprotocol",
			"github.com/ledongthuc/pdf", "github.com/spf13", "testing",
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
