// Package deep walks request and result values, so that no function has to
// write its own copying, cache key or handling of empty lists.
package deep

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Copy returns a copy of *v that shares nothing reachable through exported
// fields. v must hold no cycle.
func Copy[T any](v *T) *T {
	if v == nil {
		return nil
	}
	out := *v
	detach(reflect.ValueOf(&out).Elem())
	return &out
}

// detach replaces all that the settable v refers to with copies.
func detach(v reflect.Value) {
	switch v.Kind() {
	case reflect.Struct:
		for _, f := range fieldsOf(v.Type()) {
			detach(v.Field(f.index))
		}
	case reflect.Array:
		for i := range v.Len() {
			detach(v.Index(i))
		}
	case reflect.Pointer:
		if !v.IsNil() && v.CanSet() {
			v.Set(copyOf(v.Elem()).Addr())
		}
	case reflect.Interface:
		// An error may be compared by identity, so it stays itself.
		if !v.IsNil() && v.NumMethod() == 0 {
			v.Set(copyOf(v.Elem()))
		}
	case reflect.Slice:
		if v.IsNil() {
			return
		}
		v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
		if composite(v.Type().Elem()) {
			for i := range v.Len() {
				detach(v.Index(i))
			}
		}
	case reflect.Map:
		if v.IsNil() {
			return
		}
		m := reflect.MakeMapWithSize(v.Type(), v.Len())
		for key, value := range v.Seq2() {
			m.SetMapIndex(key, copyOf(value))
		}
		v.Set(m)
	}
}

func copyOf(v reflect.Value) reflect.Value {
	out := reflect.New(v.Type()).Elem()
	out.Set(v)
	detach(out)
	return out
}

// FillLists replaces the nil slices in *v with empty ones, so that they encode
// as [] and not as null. Fields that JSON omits when empty are left alone.
func FillLists[T any](v *T) { fill(reflect.ValueOf(v)) }

func fill(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		if !v.IsNil() {
			fill(v.Elem())
		}
	case reflect.Struct:
		for _, f := range fieldsOf(v.Type()) {
			if field := v.Field(f.index); !f.hidden && (!f.optional || !field.IsZero()) {
				fill(field)
			}
		}
	case reflect.Slice:
		elem := v.Type().Elem()
		if v.IsNil() && elem.Kind() != reflect.Uint8 {
			v.Set(reflect.MakeSlice(v.Type(), 0, 0))
		}
		if composite(elem) {
			for i := range v.Len() {
				fill(v.Index(i))
			}
		}
	}
}

func composite(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Struct, reflect.Array, reflect.Pointer, reflect.Interface, reflect.Slice, reflect.Map:
		return true
	}
	return false
}

type field struct {
	index            int
	optional, hidden bool
}

var fieldCache sync.Map // reflect.Type to []field

// fieldsOf lists the fields of t that can be set and can refer to something.
func fieldsOf(t reflect.Type) []field {
	if cached, ok := fieldCache.Load(t); ok {
		return cached.([]field)
	}
	var fields []field
	for f := range t.Fields() {
		if (f.IsExported() || (f.Anonymous && f.Type.Kind() == reflect.Struct)) && composite(f.Type) {
			tag := f.Tag.Get("json")
			fields = append(fields, field{f.Index[0], strings.Contains(tag, ",omit"), tag == "-"})
		}
	}
	fieldCache.Store(t, fields)
	return fields
}

// Key returns a text that is equal only for equal values, unexported fields
// included. It fails for a value that holds a function or a channel, or is
// nested implausibly deep.
func Key[T any](v *T) (key string, ok bool) {
	var b strings.Builder
	ok = writeKey(&b, reflect.ValueOf(v), 32)
	return b.String(), ok
}

func writeKey(b *strings.Builder, v reflect.Value, depth int) bool {
	if depth == 0 {
		return false
	}
	defer b.WriteByte(';')
	if v.IsZero() {
		return true
	}
	ok := true
	b.WriteByte('(')
	switch v.Kind() {
	case reflect.String:
		b.WriteString(strconv.Quote(v.String()))
	case reflect.Interface:
		b.WriteString(v.Elem().Type().String())
		ok = writeKey(b, v.Elem(), depth-1)
	case reflect.Pointer:
		ok = writeKey(b, v.Elem(), depth-1)
	case reflect.Struct:
		for i := range v.NumField() {
			ok = ok && writeKey(b, v.Field(i), depth-1)
		}
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			ok = ok && writeKey(b, v.Index(i), depth-1)
		}
	case reflect.Map:
		var entries []string
		for key, value := range v.Seq2() {
			var entry strings.Builder
			ok = ok && writeKey(&entry, key, depth-1) && writeKey(&entry, value, depth-1)
			entries = append(entries, entry.String())
		}
		slices.Sort(entries)
		b.WriteString(strings.Join(entries, ""))
	case reflect.Func, reflect.Chan, reflect.UnsafePointer:
		return false
	case reflect.Int, reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64:
		b.WriteString(strconv.FormatInt(v.Int(), 10))
	default:
		fmt.Fprintf(b, "%#v", v)
	}
	b.WriteByte(')')
	return ok
}
