package argcodec

import (
	"encoding"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
)

// Schema is a JSON Schema. That of a named struct has the name as its Title.
type Schema = jsonschema.Schema

// SchemaOf describes t as the wire has it.
func SchemaOf(t reflect.Type) *Schema { return of(t, nil) }

// RequestSchema describes a function's whole request, of type t, as one object.
func RequestSchema(t reflect.Type, required []string) json.RawMessage {
	s := SchemaOf(t)
	if s.Type != "object" {
		s = &Schema{Type: "object"}
	}
	s.Title, s.Required = "", append(s.Required, required...) // nearly all are called Request
	raw, err := json.Marshal(s)
	if err != nil { // an enum tag of a number holds something else
		return json.RawMessage(`{"type":"object"}`)
	}
	return raw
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
		return ofStruct(t, within)
	}
	if zero := reflect.Zero(t); zero.CanInt() || zero.CanUint() {
		return &Schema{Type: "integer"}
	}
	return &Schema{}
}

// selfEncoded returns the schema of a type that writes its own JSON, judging by
// what its zero value writes, or nil if its Go shape is the better guide.
func selfEncoded(t reflect.Type) *Schema {
	switch {
	case t == reflect.TypeFor[time.Time]():
		return &Schema{Type: "string", Format: "date-time"}
	case t.String() == "bowmark.Date": // whose package imports this one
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

func ofStruct(t reflect.Type, within []reflect.Type) *Schema {
	if slices.Contains(within, t) {
		return &Schema{Type: "object"}
	}
	name, _, _ := strings.Cut(t.Name(), "[")
	s := &Schema{Type: "object", Title: name, Properties: map[string]*Schema{}}
	for _, f := range Fields(t) {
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

func property(f Field, within []reflect.Type) *Schema {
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
