package schema

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/bowmark/bowmark"
)

// TypeScript writes signatures that share their named types, so that each type
// is declared once. The zero value is ready to use.
type TypeScript struct {
	bodies  map[string]string // by name
	pending []string          // declarations that no signature has carried yet
}

// Signature returns the function's signature, followed by the types that it is
// the first to use.
func (ts *TypeScript) Signature(info bowmark.Info) string {
	var params []string
	for _, p := range Params(info) {
		if p.Schema != nil && p.Schema.Properties != nil && len(p.Schema.Properties) == 0 {
			continue
		}
		param := p.Name + optional(p.Optional) + ": " + ts.typeOf(p.Schema, "")
		if doc := comment(p.Schema); doc != "" {
			param += " /* " + doc + " */"
		}
		params = append(params, param)
	}
	signature := fmt.Sprintf("%s(%s): Promise<%s>", Callee(info.Path), strings.Join(params, ", "), ts.typeOf(Result(info), ""))
	lines := append([]string{signature}, ts.pending...)
	ts.pending = nil
	return strings.Join(lines, "\n")
}

var identifier = regexp.MustCompile(`^[A-Za-z_$][\w$]*$`)

// Callee returns how a script names the function or unit at path.
func Callee(path string) string {
	callee := "bowmark"
	for part := range strings.SplitSeq(path, ".") {
		if identifier.MatchString(part) {
			callee += "." + part
		} else {
			callee += "[" + literal(part) + "]"
		}
	}
	return callee
}

func (ts *TypeScript) typeOf(s *Schema, indent string) string {
	if s == nil {
		return "unknown"
	}
	var union []string
	for _, value := range s.Enum {
		union = append(union, literal(value))
	}
	if union == nil {
		for _, one := range slices.Concat(s.AnyOf, s.OneOf) {
			union = append(union, ts.typeOf(one, indent))
		}
		for _, name := range append([]string{s.Type}, s.Types...) {
			if name != "" {
				union = append(union, ts.single(name, s, indent))
			}
		}
	}
	return cmp.Or(strings.Join(union, " | "), "unknown")
}

func (ts *TypeScript) single(name string, s *Schema, indent string) string {
	switch {
	case name == "integer":
		return "number"
	case name == "array":
		item := ts.typeOf(s.Items, indent)
		if strings.Contains(item, " | ") {
			return "Array<" + item + ">"
		}
		return item + "[]"
	case name != "object":
		return name
	case len(s.Properties) == 0:
		return "Record<string, " + ts.typeOf(s.AdditionalProperties, indent) + ">"
	case identifier.MatchString(s.Title):
		return ts.declare(s.Title, ts.members(s, ""))
	}
	return ts.members(s, indent)
}

// members writes an object's type: on one line, unless a member has a comment.
func (ts *TypeScript) members(s *Schema, indent string) string {
	var short, long []string
	commented := false
	for _, key := range keys(s) {
		name := key
		if !identifier.MatchString(key) {
			name = literal(key)
		}
		member := name + optional(!slices.Contains(s.Required, key)) + ": " + ts.typeOf(s.Properties[key], indent+"  ")
		short = append(short, member)
		if doc := comment(s.Properties[key]); doc != "" {
			member, commented = member+" // "+doc, true
		}
		long = append(long, indent+"  "+member+"\n")
	}
	if commented {
		return "{\n" + strings.Join(long, "") + indent + "}"
	}
	return "{ " + strings.Join(short, "; ") + " }"
}

// declare returns the name of a type with this body, numbered if it is taken.
func (ts *TypeScript) declare(title, body string) string {
	title = strings.ToUpper(title[:1]) + title[1:]
	name := title
	for n := 2; ts.bodies[name] != "" && ts.bodies[name] != body; n++ {
		name = fmt.Sprint(title, n)
	}
	if ts.bodies == nil {
		ts.bodies = map[string]string{}
	}
	if ts.bodies[name] == "" {
		ts.bodies[name] = body
		ts.pending = append(ts.pending, "type "+name+" = "+body)
	}
	return name
}

func comment(s *Schema) string {
	if s == nil {
		return ""
	}
	doc := strings.ReplaceAll(strings.Join(strings.Fields(s.Description), " "), "*/", "* /")
	form := map[string]string{"date": "YYYY-MM-DD", "date-time": "ISO 8601"}[s.Format]
	if doc == "" || form == "" || strings.Contains(doc, form) {
		return cmp.Or(doc, form)
	}
	return doc + " (" + form + ")"
}

// keys returns the names of an object's properties, in their order.
func keys(s *Schema) []string {
	if s.PropertyOrder != nil {
		return slices.Clone(s.PropertyOrder)
	}
	return slices.Sorted(maps.Keys(s.Properties))
}

func optional(is bool) string {
	if is {
		return "?"
	}
	return ""
}

func literal(v any) string {
	b, _ := json.Marshal(v) // schemas hold JSON values only
	return string(b)
}
