package codegen

import (
	"cmp"
	"fmt"
	"go/token"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/bowmark/bowmark/internal/learn/recipe"
)

// model is what the template is filled with.
type model struct {
	Header, Package, Name, Host, Summary, Kind string
	Writes, Chooses, UsesJSON                  bool

	Inputs  []field
	Structs []*goStruct
	Options []optionSet
	// HasID and HasURL report that a write names what it made.
	HasID, HasURL bool
	// HasRows reports that the result has a list of Row, and HasFields that it has one Row.
	HasRows, HasFields bool
}

// optionSet holds the constants of an input, each with its value as its Key.
type optionSet struct {
	Input     string
	Constants []field
}

type goStruct struct {
	Name, Doc string
	Fields    []field
}

// field has no Name if its Key cannot stand in a tag.
type field struct {
	Name, Type, Key, Doc string
	// Unset is the value, in Go, that leaves an optional input out.
	Unset string
}

func (m *model) addInputs(r *recipe.Recipe) {
	add := func(f field, doc string) {
		if slices.ContainsFunc(m.Inputs, func(other field) bool { return other.Key == f.Key }) {
			return
		}
		f.Name = freeName(exported(f.Key), hasField(m.Inputs))
		if doc != "" {
			f.Doc = comment(f.Name + " " + doc)
		}
		m.Inputs = append(m.Inputs, f)
	}
	for _, in := range r.Inputs {
		f, doc := field{Key: in.Name, Type: "string"}, ""
		switch in.Type {
		case recipe.Number:
			f.Type, m.UsesJSON = "json.Number", true
		case recipe.File:
			f.Type = "learned.Upload"
		case recipe.Boolean:
			f.Type = "bool"
		case recipe.Array:
			f.Type = "[]string"
		}
		if len(in.Examples) > 0 && in.Type != recipe.File {
			doc = fmt.Sprintf("is, for example, %.60q. ", in.Examples[0])
		}
		add(f, doc+in.Doc)
		m.addOptions(&m.Inputs[len(m.Inputs)-1], in.Options)
	}
	m.HasID, m.HasURL = r.Receipt != nil && r.Receipt.ID != nil, r.Receipt != nil && r.Receipt.URL != nil
	for _, c := range r.Choices() {
		add(field{Key: c.Name, Type: "string", Unset: `""`}, "picks one of the site's options. If it is empty, the run may wait for one.")
	}
	if r.Result.Kind == recipe.Rows && !r.Result.Single && !r.Writes {
		add(field{Key: recipe.MaxPagesField, Type: "int", Unset: "0"}, "limits the pages that are read. Zero means the default.")
	}
}

// addOptions declares a constant for each value that the site offered for an input.
func (m *model) addOptions(input *field, options []string) {
	set := optionSet{Input: input.Name}
	for _, option := range options {
		name := freeName(input.Name+strings.TrimPrefix(exported("x "+option), "X"), func(name string) bool {
			declared := func(s optionSet) bool { return hasField(s.Constants)(name) }
			return declared(set) || slices.ContainsFunc(m.Options, declared) || reserved.MatchString(name)
		})
		set.Constants = append(set.Constants, field{Name: name, Key: option})
	}
	if len(options) > 0 {
		m.Options = append(m.Options, set)
		input.Doc = strings.TrimSpace(input.Doc + " The constants from [" + set.Constants[0].Name + "] on are its values.")
	}
}

// reserved matches the names that the package itself declares.
var reserved = regexp.MustCompile(`^(Site|Request|Result|Call|Resume|Source|Row\D*)$`)

// validKey matches the names that encoding/json takes from a tag.
var validKey = regexp.MustCompile(`^[\pL\p{Nd}!#$%&()*+\-./:;<=>?@\[\]^_{|}~ ]+$`)

// addStruct declares a struct, and returns the name that it got.
func (m *model) addStruct(name, doc string, fields []*recipe.Field) string {
	s := &goStruct{Doc: doc, Name: freeName(name, func(name string) bool {
		return slices.ContainsFunc(m.Structs, func(other *goStruct) bool { return other.Name == name })
	})}
	m.Structs = append(m.Structs, s)
	for _, f := range fields {
		out := field{Key: f.Name}
		if validKey.MatchString(f.Name) && f.Name != "-" {
			out.Name = freeName(exported(f.Name), hasField(s.Fields))
			out.Type = m.typeOf(f, s.Name, out.Name)
		}
		s.Fields = append(s.Fields, out)
	}
	return s.Name
}

// typeOf gives no type whose zero could pass for something that the site said.
func (m *model) typeOf(f *recipe.Field, parent, name string) string {
	switch {
	case f.Type == recipe.String:
		return "string"
	case f.Type == recipe.Boolean:
		return "*bool"
	case f.Type == recipe.Object && len(f.Fields) > 0:
		return m.addStruct(parent+name, "is the "+name+" of a ["+parent+"].", f.Fields)
	case f.Type == recipe.Array && len(f.Fields) > 0:
		return "[]" + m.addStruct(parent+name, "is one of the "+name+" of a ["+parent+"].", f.Fields)
	}
	m.UsesJSON = true
	return cmp.Or(map[string]string{recipe.Number: "json.Number", recipe.Array: "[]json.RawMessage"}[f.Type], "json.RawMessage")
}

func hasField(fields []field) func(string) bool {
	return func(name string) bool {
		return slices.ContainsFunc(fields, func(f field) bool { return f.Name == name })
	}
}

func freeName(base string, taken func(string) bool) string {
	name := base
	for n := 2; taken(name); n++ {
		name = base + strconv.Itoa(n)
	}
	return name
}

// exported returns the exported Go name for a key.
func exported(key string) string {
	var name strings.Builder
	for word := range strings.FieldsFuncSeq(key, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		letters := []rune(word)
		letters[0] = unicode.ToUpper(letters[0])
		if upper := strings.ToUpper(word); slices.Contains([]string{"ID", "URL", "URI", "HTML", "API", "SKU", "IP"}, upper) {
			letters = []rune(upper)
		}
		name.WriteString(string(letters))
	}
	if !token.IsExported(name.String()) {
		return "X" + name.String()
	}
	return name.String()
}
