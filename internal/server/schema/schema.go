// Package schema describes a function's arguments and result as the wire has
// them: as JSON Schema, and from that as TypeScript.
package schema

import (
	"encoding"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/core/argcodec"
)

// Schema is a JSON Schema. That of a named struct has the name as its Title.
type Schema = jsonschema.Schema

// For returns the schema of T.
func For[T any]() *Schema { return of(reflect.TypeFor[T](), nil) }

// Request returns the schema of a function's whole request, as one object.
func Request(info bowmark.Info) *Schema {
	s := declared(info.RequestSchema, info.Request)
	if s.Type != "object" { // MCP accepts nothing else
		return &Schema{Type: "object"}
	}
	s.Required = append(s.Required, info.Required...)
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
		return s
	}
	s := of(t, nil)
	s.Title = "" // nearly all are called Request or Result
	return s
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

// of returns the schema of t. within lists the structs being described, so that
// a type that holds itself ends.
func of(t reflect.Type, within []reflect.Type) *Schema {
	if s := selfEncoded(t); s != nil {
		return s
	}
	switch t.Kind() {
	case reflect.Pointer:
		return nullable(of(t.Elem(), within))
	case reflect.Bool:
		return &Schema{Type: "boolean"}
	case reflect.String:
		return &Schema{Type: "string"}
	case reflect.Float32, reflect.Float64:
		return &Schema{Type: "number"}
	case reflect.Slice, reflect.Array:
		if t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8 {
			return &Schema{Type: "string", ContentEncoding: "base64"}
		}
		return &Schema{Type: "array", Items: of(t.Elem(), within)}
	case reflect.Map:
		return &Schema{Type: "object", AdditionalProperties: of(t.Elem(), within)}
	case reflect.Struct:
		return object(t, within)
	}
	if zero := reflect.Zero(t); zero.CanInt() || zero.CanUint() {
		return &Schema{Type: "integer"}
	}
	return &Schema{}
}

// selfEncoded returns the schema of a type that writes its own JSON, judging by
// what its zero value writes, or nil if its Go shape is the better guide.
func selfEncoded(t reflect.Type) *Schema {
	switch t {
	case reflect.TypeFor[time.Time]():
		return &Schema{Type: "string", Format: "date-time"}
	case reflect.TypeFor[bowmark.Date]():
		return &Schema{Type: "string", Format: "date"}
	}
	switch zero := reflect.New(t).Interface().(type) {
	case json.Marshaler:
		var v any
		if raw, err := zero.MarshalJSON(); err == nil {
			_ = json.Unmarshal(raw, &v) // nil says nothing of the type, as an error does
		}
		switch v.(type) {
		case string:
			return &Schema{Type: "string"}
		case float64:
			return &Schema{Type: "number"}
		case bool:
			return &Schema{Type: "boolean"}
		case map[string]any:
			return nil
		case []any:
			if items, ok := t.MethodByName("Items"); ok && items.Type.NumOut() == 1 { // as values.List has
				return of(items.Type.Out(0), nil)
			}
		}
		if t.Kind() == reflect.String {
			return &Schema{Types: []string{"string", "null"}}
		}
		return &Schema{}
	case encoding.TextMarshaler:
		return &Schema{Type: "string"}
	}
	return nil
}

func object(t reflect.Type, within []reflect.Type) *Schema {
	if slices.Contains(within, t) {
		return &Schema{Type: "object"}
	}
	name, _, _ := strings.Cut(t.Name(), "[")
	s := &Schema{Type: "object", Title: name, Properties: map[string]*Schema{}}
	for _, f := range argcodec.Fields(t) {
		if f.Key == "" || s.Properties[f.Key] != nil {
			continue
		}
		s.Properties[f.Key] = property(f, append(within, t))
		s.PropertyOrder = append(s.PropertyOrder, f.Key)
		if !f.Optional {
			s.Required = append(s.Required, f.Key)
		}
	}
	return s
}

func property(f argcodec.Field, within []reflect.Type) *Schema {
	t := f.Type
	if f.Optional && t.Kind() == reflect.Pointer {
		t = t.Elem() // nil is left out, not null
	}
	s := of(t, within)
	s.Description = f.Tag.Get("doc")
	if enum := f.Tag.Get("enum"); enum != "" {
		values := s
		if s.Items != nil {
			values = s.Items
		}
		for value := range strings.SplitSeq(enum, ",") {
			if values.Type == "integer" || values.Type == "number" {
				values.Enum = append(values.Enum, json.Number(value))
			} else {
				values.Enum = append(values.Enum, value)
			}
		}
		if slices.Contains(values.Types, "null") {
			values.Enum = append(values.Enum, nil)
		}
	}
	return s
}

func nullable(s *Schema) *Schema {
	if s.Type != "" {
		s.Type, s.Types = "", []string{s.Type, "null"}
	}
	return s
}
