// Package apicheck holds the public API to its listing in docs/api.txt.
package apicheck

import (
	"cmp"
	"flag"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark/internal/dev/testkit"
)

const module = "github.com/bowmark/bowmark"

var update = flag.Bool("update", false, "add what is new to docs/api.txt")

func TestPublicAPI(t *testing.T) {
	path := filepath.Join(testkit.Root(t), "docs", "api.txt")
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	listed := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	var actual []string
	for _, pkg := range publicPackages(t) {
		actual = append(actual, describe(pkg)...)
	}

	assert.Empty(t, without(listed, actual), "these were released and no longer hold, so programs would break")
	assert.Empty(t, slices.DeleteFunc(slices.Clone(actual), func(line string) bool { return !strings.Contains(line, "internal/") }),
		"these name a type that users cannot")
	added := without(actual, listed)
	if *update {
		all := slices.Sorted(slices.Values(append(listed, added...)))
		require.NoError(t, os.WriteFile(path, []byte(strings.Join(all, "\n")+"\n"), 0o644))
		return
	}
	assert.Empty(t, added, "these are new; if they are meant to be kept for good, run: go test ./internal/dev/apicheck -update")
}

func without(lines, others []string) []string {
	others = slices.Sorted(slices.Values(others))
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool {
		_, found := slices.BinarySearch(others, line)
		return found
	})
}

func publicPackages(t *testing.T) (public []*types.Package) {
	out, err := exec.Command("go", "list", "-export", "-deps", "-f", "{{.Name}} {{.ImportPath}} {{.Export}}", module+"/...").Output()
	require.NoError(t, err)
	exports, paths := map[string]string{}, []string(nil)
	for line := range strings.Lines(string(out)) {
		f := strings.SplitN(strings.TrimRight(line, "\r\n"), " ", 3)
		exports[f[1]] = f[2]
		if strings.HasPrefix(f[1], module) && f[0] != "main" && !strings.Contains(f[1], "/internal/") && f[2] != "" {
			paths = append(paths, f[1])
		}
	}
	compiled := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
	for _, path := range paths {
		pkg, err := compiled.Import(path)
		require.NoError(t, err)
		public = append(public, pkg)
	}
	return public
}

// lister writes one line for each thing that a program can rely on.
type lister struct {
	pkg   *types.Package
	lines []string
}

func describe(pkg *types.Package) []string {
	l := &lister{pkg: pkg}
	for _, name := range pkg.Scope().Names() {
		if !token.IsExported(name) {
			continue
		}
		switch obj := pkg.Scope().Lookup(name).(type) {
		case *types.Const:
			l.add("const %s %s = %s", name, l.typ(obj.Type()), obj.Val().ExactString())
		case *types.Var:
			l.add("var %s %s", name, l.typ(obj.Type()))
		case *types.Func:
			l.add("func %s%s", name, l.signature(obj.Signature()))
		case *types.TypeName:
			l.typeName(obj)
		}
	}
	return l.lines
}

func (l *lister) add(format string, args ...any) {
	l.lines = append(l.lines, strings.TrimPrefix(l.pkg.Path(), "github.com/bowmark/")+": "+fmt.Sprintf(format, args...))
}

func (l *lister) typ(t types.Type) string {
	return types.TypeString(t, func(p *types.Package) string {
		switch {
		case p == l.pkg:
			return ""
		case strings.Contains(p.Path(), "/internal/"):
			return "internal/" + p.Name()
		}
		return p.Name()
	})
}

// signature leaves out the names of parameters, which are free to change.
func (l *lister) signature(s *types.Signature) string {
	list := func(vars *types.Tuple, variadic bool) string {
		var parts []string
		for v := range vars.Variables() {
			parts = append(parts, l.typ(v.Type()))
		}
		if variadic {
			parts[len(parts)-1] = "..." + strings.TrimPrefix(parts[len(parts)-1], "[]")
		}
		return "(" + strings.Join(parts, ", ") + ")"
	}
	return l.typeParams(s.TypeParams()) + list(s.Params(), s.Variadic()) + strings.TrimSuffix(" "+list(s.Results(), false), " ()")
}

func (l *lister) typeParams(params *types.TypeParamList) string {
	var parts []string
	for p := range params.TypeParams() {
		parts = append(parts, p.Obj().Name()+" "+l.typ(p.Constraint()))
	}
	if parts == nil {
		return ""
	}
	return "[" + strings.Join(parts, ", ") + "]"
}

func (l *lister) typeName(obj *types.TypeName) {
	name := obj.Name()
	if obj.IsAlias() {
		l.add("type %s = %s", name, l.typ(types.Unalias(obj.Type())))
		return
	}
	named := obj.Type().(*types.Named)
	declared := name + l.typeParams(named.TypeParams())
	switch u := named.Underlying().(type) {
	case *types.Struct:
		l.add("type %s struct", declared)
		if named.TypeParams() == nil && types.Comparable(u) {
			l.add("type %s is comparable", name)
		}
		for i := range u.NumFields() {
			if f := u.Field(i); f.Exported() {
				l.add("field %s.%s %s%s", name, f.Name(), l.typ(f.Type()), wireName(u.Tag(i)))
			}
		}
	case *types.Interface:
		// Users' types implement an open interface, so its methods are one promise.
		var methods []string
		for m := range u.Methods() {
			methods = append(methods, m.Name())
		}
		if slices.ContainsFunc(methods, func(m string) bool { return !token.IsExported(m) }) {
			methods = []string{"sealed"}
		}
		l.add("type %s interface {%s}", declared, strings.Join(methods, ", "))
	default:
		l.add("type %s %s", declared, l.typ(u))
	}
	values, pointers := types.NewMethodSet(named), types.NewMethodSet(types.NewPointer(named))
	for receiver, set := range map[string]*types.MethodSet{"": values, "*": pointers} {
		for m := range set.Methods() {
			if f := m.Obj().(*types.Func); f.Exported() && (receiver == "" || values.Lookup(nil, f.Name()) == nil) {
				l.add("method (%s%s) %s%s", receiver, name, f.Name(), l.signature(f.Signature()))
			}
		}
	}
}

// wireName gives a field's name in JSON, which scripts rely on.
func wireName(tag string) string {
	tags := reflect.StructTag(tag)
	name, _, _ := strings.Cut(cmp.Or(tags.Get("wire"), tags.Get("json")), ",")
	if name == "" || name == "-" {
		return ""
	}
	return " as " + name
}
