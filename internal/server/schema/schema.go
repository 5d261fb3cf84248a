// Package schema describes a function's arguments and result as the wire has
// them: as JSON Schema, and from that as TypeScript.
package schema

import (
	"encoding/json"
	"reflect"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/core/argcodec"
)

// Schema is a JSON Schema. That of a named struct has the name as its Title.
type Schema = argcodec.Schema

// For returns the schema of T.
func For[T any]() *Schema { return argcodec.SchemaOf(reflect.TypeFor[T]()) }

// Request returns the schema of a function's whole request, as one object.
func Request(info bowmark.Info) *Schema {
	s := declared(info.RequestSchema, info.Request)
	if s.Type != "object" { // MCP accepts nothing else
		return &Schema{Type: "object"}
	}
	for _, name := range info.Required {
		if !slices.Contains(s.Required, name) {
			s.Required = append(s.Required, name)
		}
	}
	return s
}

// Result returns the schema of what a function returns.
func Result(info bowmark.Info) *Schema {
	s := declared(info.ResultSchema, info.Result)
	if bare := s.Properties[info.Bare]; bare != nil && info.ResultSchema == nil {
		return bare
	}
	return s
}

func declared(raw json.RawMessage, t reflect.Type) *Schema {
	if s := new(Schema); raw != nil && json.Unmarshal(raw, s) == nil {
		keepOrder(s, gjson.ParseBytes(raw))
		return s
	}
	s := argcodec.SchemaOf(t)
	s.Title = "" // nearly all are called Request or Result
	return s
}

// keepOrder gives s the order that its properties have in its text.
func keepOrder(s *Schema, text gjson.Result) {
	if s == nil {
		return
	}
	for name, property := range text.Get("properties").ForEach {
		s.PropertyOrder = append(s.PropertyOrder, name.Str)
		keepOrder(s.Properties[name.Str], property)
	}
	keepOrder(s.Items, text.Get("items"))
	keepOrder(s.AdditionalProperties, text.Get("additionalProperties"))
}

// Param is one positional argument.
type Param struct {
	Name     string
	Schema   *Schema
	Optional bool
}

// Params returns a function's positional arguments.
func Params(info bowmark.Info) []Param {
	request := Request(info)
	rest := keys(request)
	for _, a := range info.Args {
		rest = slices.DeleteFunc(rest, func(key string) bool { return key == a.Field || slices.Contains(a.Fields, key) })
	}
	params := make([]Param, len(info.Args))
	for i, a := range info.Args {
		p := Param{Name: a.Name, Schema: request}
		switch {
		case a.Field != "":
			p.Schema = request.Properties[a.Field]
		case a.Fields != nil:
			p.Schema = subset(request, a.Fields)
		case len(info.Args) > 1:
			p.Schema = subset(request, rest)
		}
		p.Optional = !slices.Contains(request.Required, a.Field)
		if a.Field == "" {
			p.Optional = len(p.Schema.Required) == 0
		}
		params[i] = p
	}
	return params
}

// Positional lays a whole request out in a function's positions.
func Positional(info bowmark.Info, request json.RawMessage) []json.RawMessage {
	var fields map[string]json.RawMessage
	if json.Unmarshal(request, &fields) != nil {
		return []json.RawMessage{request} // the function says what is wrong with it
	}
	args, whole := make([]json.RawMessage, len(info.Args)), false
	for i, a := range info.Args {
		if a.Field == "" {
			args[i], whole = request, true
			continue
		}
		args[i] = fields[a.Field]
		delete(fields, a.Field)
	}
	if !whole && len(fields) > 0 { // the function names the keys that it has no place for
		rest, _ := json.Marshal(fields) // its values have just been decoded
		args = append(args, rest)
	}
	return args
}

func subset(s *Schema, names []string) *Schema {
	out := &Schema{Type: "object", Properties: map[string]*Schema{}, PropertyOrder: names}
	for _, name := range names {
		out.Properties[name] = s.Properties[name]
		if slices.Contains(s.Required, name) {
			out.Required = append(out.Required, name)
		}
	}
	return out
}
