// Package argcodec converts between a function's Go request and result and their
// form on the wire: positional JSON arguments, and one JSON value.
package argcodec

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/bowmark/bowmark/reach/fault"
)

// MaxTimeout caps a timeoutMs that comes over the wire.
const MaxTimeout = 55 * time.Second

// Arg is one position. The core's Arg documents it.
type Arg struct {
	Name   string
	Field  string
	Fields []string
}

// Field is a field of a struct as the wire has it.
type Field struct {
	reflect.StructField
	// Key is the name on the wire, or "" for a field that only Go has.
	Key string
	// Millis marks a time.Duration that travels as milliseconds.
	Millis bool
	// Optional marks a field that is left out when it is empty.
	Optional bool
}

// Fields lists the exported fields of t, promoted ones too; none unless t is a
// struct. A duration tagged `json:"-" wire:"name"` travels as milliseconds.
func Fields(t reflect.Type) []Field {
	if t.Kind() != reflect.Struct {
		return nil
	}
	var fields []Field
	for _, f := range reflect.VisibleFields(t) {
		name, options, _ := strings.Cut(f.Tag.Get("json"), ",")
		if !f.IsExported() || (f.Anonymous && name == "") {
			continue
		}
		field := Field{StructField: f, Key: name, Optional: strings.Contains(options, "omit")}
		switch name {
		case "":
			field.Key = f.Name
		case "-":
			field.Key, field.Optional = f.Tag.Get("wire"), true
			field.Millis = field.Key != "" && f.Type == reflect.TypeFor[time.Duration]()
		}
		fields = append(fields, field)
	}
	return fields
}

// Codec is the wire form of one function.
type Codec[Req, Res any] struct {
	args   []Arg
	fields []Field
	bare   []int // the index of the result's field that stands for it, or nil
}

// New returns the codec for the positions args. If bare is not empty, the
// result travels as its field of that wire name alone.
func New[Req, Res any](args []Arg, bare string) (*Codec[Req, Res], error) {
	c := &Codec[Req, Res]{args: args, fields: Fields(reflect.TypeFor[Req]())}
	for _, a := range args {
		for _, key := range a.keys() {
			if _, ok := find(c.fields, key); !ok {
				return nil, fmt.Errorf("argument %q names the field %q, which the request lacks", a.Name, key)
			}
		}
	}
	if bare != "" {
		f, ok := find(Fields(reflect.TypeFor[Res]()), bare)
		if !ok {
			return nil, fmt.Errorf("the result has no field %q", bare)
		}
		c.bare = f.Index
	}
	return c, nil
}

// Whole returns the codec by which the request is one object, and the result is never bare.
func (c *Codec[Req, Res]) Whole() *Codec[Req, Res] {
	return &Codec[Req, Res]{args: []Arg{{Name: "request"}}, fields: c.fields}
}

func (a Arg) keys() []string {
	if a.Field != "" {
		return []string{a.Field}
	}
	return a.Fields
}

func find(fields []Field, key string) (Field, bool) {
	i := slices.IndexFunc(fields, func(f Field) bool { return f.Key == key })
	if i < 0 {
		return Field{}, false
	}
	return fields[i], true
}

type object = map[string]json.RawMessage

// Remarks tell where a request is not what its arguments asked for.
type Remarks struct {
	// Notes tell of a timeout that was capped.
	Notes []string
	// Ignored has a sentence for each key or argument that the request has no place for.
	Ignored []string
}

// DecodeArgs builds a request from positional arguments. As on hosted Bowmark, null is an omitted argument.
func (c *Codec[Req, Res]) DecodeArgs(args []json.RawMessage) (req Req, remarks Remarks, err error) {
	flat, rowKeys := object{}, object{}
	for i, raw := range args[:min(len(args), len(c.args))] {
		a := c.args[i]
		raw = bytes.TrimSpace(raw)
		if len(raw) == 0 || string(raw) == "null" {
			continue
		}
		if !json.Valid(raw) {
			return req, remarks, fault.Argument(a.Name, "is not valid JSON; a string needs its quotes")
		}
		if a.Field != "" && (raw[0] != '{' || c.holdsObject(a.Field)) {
			flat[a.Field] = raw
			continue
		}
		var keys object
		if json.Unmarshal(raw, &keys) != nil {
			return req, remarks, fault.Argument(a.Name, "want an object, got %.40s", raw)
		}
		maps.Copy(flat, keys)
		if a.Field != "" && isRow(keys) {
			maps.Copy(rowKeys, keys)
		}
	}
	remarks.Ignored = c.ignored(flat, rowKeys, args)

	whole, err := json.Marshal(flat)
	if err == nil {
		err = json.Unmarshal(whole, &req)
	}
	if err != nil {
		return req, remarks, c.argumentError(err)
	}
	for _, f := range c.fields {
		raw, ok := flat[f.Key]
		if !f.Millis || !ok {
			continue
		}
		var ms float64
		if json.Unmarshal(raw, &ms) != nil || ms < 0 {
			return req, remarks, fault.Argument(f.Key, "want a number of milliseconds, got %.40s", raw)
		}
		d := time.Duration(min(ms, 1e12) * float64(time.Millisecond))
		if f.Key == "timeoutMs" && d > MaxTimeout {
			d = MaxTimeout
			remarks.Notes = append(remarks.Notes, fmt.Sprintf("timeoutMs was lowered to its cap of %d", MaxTimeout.Milliseconds()))
		}
		reflect.ValueOf(&req).Elem().FieldByIndex(f.Index).SetInt(int64(d))
	}
	return req, remarks, nil
}

// ignored describes what the request has no place for, other than the keys of a row that stood for one value.
func (c *Codec[Req, Res]) ignored(flat, rowKeys object, args []json.RawMessage) (ignored []string) {
	if t := reflect.TypeFor[Req](); t.Kind() == reflect.Struct && !decodesItself(t) {
		given := maps.Clone(flat)
		maps.DeleteFunc(given, func(key string, _ json.RawMessage) bool { return rowKeys[key] != nil })
		ignored = ignoredKeys("", given, c.fields)
	}
	for i := len(c.args); i < len(args) && len(ignored) <= maxIgnored; i++ {
		ignored = append(ignored, ignoredExtra(i+1, args[i], c.fields)...)
	}
	if len(ignored) > maxIgnored {
		ignored = append(ignored[:maxIgnored], "more keys were not applied")
	}
	return ignored
}

func (c *Codec[Req, Res]) holdsObject(key string) bool {
	f, _ := find(c.fields, key)
	t := f.Type
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return t.Kind() == reflect.Struct || t.Kind() == reflect.Map || t.Kind() == reflect.Interface || t == reflect.TypeFor[json.RawMessage]()
}

func (c *Codec[Req, Res]) argumentError(err error) error {
	if e, ok := errors.AsType[*fault.Error](err); ok {
		return e
	}
	e, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok || e.Field == "" {
		return fault.New(fault.BadArgument, "the arguments do not fit: %w", err)
	}
	want := "a number"
	switch e.Type.Kind() {
	case reflect.String:
		want = "a string"
	case reflect.Bool:
		want = "true or false"
	case reflect.Slice, reflect.Array:
		want = "an array"
	case reflect.Struct, reflect.Map:
		want = "an object"
	case reflect.Int, reflect.Int64:
		want = "a whole number"
	}
	// The decoder's path has the Go names of embedded structs in it.
	path := strings.Split(e.Field, ".")
	start := slices.IndexFunc(path, func(part string) bool { _, ok := find(c.fields, part); return ok })
	return fault.Argument(strings.Join(path[max(start, 0):], "."), "want %s, got %s", want, e.Value)
}

// EncodeArgs returns the positional arguments for req, without empty ones at
// the end. A field that only Go has is not in them.
func (c *Codec[Req, Res]) EncodeArgs(req Req) ([]json.RawMessage, error) {
	flat := object{}
	whole, err := json.Marshal(req)
	if err == nil {
		err = json.Unmarshal(whole, &flat)
	}
	if err != nil {
		return nil, fault.New(fault.BadArgument, "the request cannot be written as a JSON object: %w", err)
	}
	for _, f := range c.fields {
		if !f.Millis {
			continue
		}
		if d := time.Duration(reflect.ValueOf(req).FieldByIndex(f.Index).Int()); d != 0 {
			flat[f.Key] = fmt.Append(nil, (d + time.Millisecond - 1).Milliseconds())
		}
	}

	args := make([]json.RawMessage, len(c.args))
	rest := -1
	for i, a := range c.args {
		switch {
		case a.Field != "":
			args[i] = flat[a.Field]
			delete(flat, a.Field)
		case a.Fields == nil:
			rest = i
		default:
			args[i] = take(flat, a.Fields)
		}
	}
	if rest >= 0 {
		args[rest] = take(flat, slices.Collect(maps.Keys(flat)))
		if args[rest] == nil && rest == 0 {
			args[rest] = json.RawMessage("{}")
		}
	}
	for len(args) > 0 && args[len(args)-1] == nil {
		args = args[:len(args)-1]
	}
	for i := range args {
		if args[i] == nil {
			args[i] = json.RawMessage("null")
		}
	}
	return args, nil
}

// take moves keys out of flat into an object, and returns nil if that is empty.
func take(flat object, keys []string) json.RawMessage {
	taken := object{}
	for _, key := range keys {
		if raw, ok := flat[key]; ok {
			taken[key] = raw
			delete(flat, key)
		}
	}
	if len(taken) == 0 {
		return nil
	}
	raw, _ := json.Marshal(taken) // its values have just been decoded
	return raw
}

// EncodeResult returns res as the wire has it.
func (c *Codec[Req, Res]) EncodeResult(res *Res) (json.RawMessage, error) {
	var buf bytes.Buffer
	enc := json.NewEncoder(&buf)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(c.carried(res)); err != nil {
		return nil, fault.New(fault.Internal, "the result cannot be written as JSON: %w", err)
	}
	return bytes.TrimSpace(buf.Bytes()), nil
}

// DecodeResult is the reverse of EncodeResult.
func (c *Codec[Req, Res]) DecodeResult(raw json.RawMessage) (*Res, error) {
	res := new(Res)
	if err := json.Unmarshal(raw, c.carried(res)); err != nil {
		return nil, fault.New(fault.SiteChanged, "the result does not have the expected shape: %w", err)
	}
	return res, nil
}

// carried returns a pointer to the part of res that travels.
func (c *Codec[Req, Res]) carried(res *Res) any {
	if c.bare == nil {
		return res
	}
	return reflect.ValueOf(res).Elem().FieldByIndex(c.bare).Addr().Interface()
}
