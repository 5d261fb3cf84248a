package records

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// maxKeys is the most keys that describe a record; more make a map of data.
const maxKeys = 100

// KindOf returns how a decoded JSON value lays out records, or "" if it is no list of them.
func KindOf(v any) Kind {
	isList := func(v any) bool { return TypeOf(v) == Array }
	switch v := v.(type) {
	case []any:
		switch lists := count(v, isList); {
		case lists > 0 && lists == len(v):
			return Tuples
		case lists > 0 && areColumns(v):
			return Columns
		}
		return Objects
	case map[string]any:
		members := slices.Collect(maps.Values(v))
		if count(members, isList) > 1 && areColumns(members) && count(members, isList) == len(members) {
			return Columns
		}
		if len(members) > 0 && every(members, func(m any) bool { return sharesKeys(m, members[0]) }) {
			return Keyed
		}
	}
	return ""
}

// areColumns reports whether the lists among the values that are not empty hold scalars, and are of one length.
func areColumns(values []any) bool {
	var lengths []int
	for _, v := range values {
		if list, _ := v.([]any); len(list) > 0 {
			lengths = append(lengths, len(list))
			if slices.ContainsFunc(list, func(item any) bool { return TypeOf(item) == Object || TypeOf(item) == Array }) {
				return false
			}
		}
	}
	return allSame(lengths)
}

func sharesKeys(a, b any) bool {
	x, _ := a.(map[string]any)
	y, _ := b.(map[string]any)
	shared := count(slices.Collect(maps.Keys(x)), func(key string) bool {
		_, ok := y[key]
		return ok
	})
	return shared > 0 && 2*shared >= max(len(x), len(y))
}

// KeyField holds the key of each record of a [Keyed] object.
const KeyField = "key"

// FromJSON returns the rows of a decoded value, and reports whether it is a list of that kind. Values that are known only by their
// places are named by header, or else by the fields whose At is "#N", or else by what they hold.
func FromJSON(v any, kind Kind, header []string, fields []Field) (rows []Row, ok bool) {
	list, isList := v.([]any)
	object, isObject := v.(map[string]any)
	switch {
	case kind == Keyed && (isObject || isList && len(list) == 0): // PHP writes an empty map as a list
		for _, key := range slices.Sorted(maps.Keys(object)) {
			row, isRecord := object[key].(map[string]any)
			if !isRecord {
				return nil, false
			}
			rows = append(rows, Row{KeyField: key})
			maps.Copy(rows[len(rows)-1], row)
		}
		return rows, true
	case kind == Columns && isObject:
		header = slices.Sorted(maps.Keys(object))
		for _, key := range header {
			list = append(list, object[key])
		}
		fallthrough
	case kind == Columns && isList:
		if !areColumns(list) || !slices.ContainsFunc(list, func(v any) bool { return TypeOf(v) == Array }) {
			return nil, false
		}
		return named(transposed(list), header, fields), true
	case kind == Tuples && isList:
		var tuples [][]any
		for _, item := range list {
			tuple, isTuple := item.([]any)
			if !isTuple {
				return nil, false
			}
			tuples = append(tuples, tuple)
		}
		return named(tuples, header, fields), true
	}
	for _, item := range list {
		row, isRecord := item.(Row)
		if !isRecord {
			row = Row{"value": item}
		}
		rows = append(rows, row)
	}
	return rows, isList
}

// transposed returns a tuple for each place in the lists among the values. What is no list gives nil.
func transposed(values []any) (tuples [][]any) {
	for at, v := range values {
		list, _ := v.([]any)
		for i, item := range list {
			if i == len(tuples) {
				tuples = append(tuples, make([]any, len(values)))
			}
			tuples[i][at] = item
		}
	}
	return tuples
}

func named(tuples [][]any, header []string, fields []Field) []Row {
	rows := make([]Row, len(tuples))
	for i := range rows {
		rows[i] = Row{}
	}
	for _, f := range placeFields(tuples, header, fields) {
		at, _ := strconv.Atoi(f.At[1:])
		for i, tuple := range tuples {
			if at <= len(tuple) {
				rows[i][f.Name] = tuple[at-1]
			}
		}
	}
	return rows
}

// placeFields names each place of the tuples that has a name or a value.
func placeFields(tuples [][]any, header []string, known []Field) (fields []Field) {
	width, taken := len(header), namer{}
	for _, tuple := range tuples {
		width = max(width, len(tuple))
	}
	for _, f := range known {
		taken[f.Name] = f.At != ""
	}
	for at := range width {
		f := Field{At: "#" + strconv.Itoa(at+1)}
		var texts []string
		for _, tuple := range tuples {
			if at < len(tuple) && tuple[at] != nil && tuple[at] != "" {
				texts = append(texts, textOf(tuple[at]))
			}
		}
		switch i := slices.IndexFunc(known, func(o Field) bool { return o.At == f.At }); {
		case i >= 0:
			f.Name = known[i].Name
		case at < len(header):
			f.Name = taken.take(header[at])
		case len(texts) > 0:
			f.Name = taken.take(append([]string{contentName(texts)}, plainNames...)...)
		default:
			continue
		}
		fields = append(fields, f)
	}
	return fields
}

func textOf(v any) string {
	if text, ok := v.(string); ok {
		return text
	}
	data, _ := json.Marshal(v) // it came from JSON
	return string(data)
}

// Header returns the names in a list of column names, or of objects that describe columns.
func Header(v any) (names []string) {
	list, _ := v.([]any)
	for _, item := range list {
		if object, ok := item.(map[string]any); ok {
			item = cmp.Or(stringAt(object, "name"), stringAt(object, "title"), stringAt(object, "label"), stringAt(object, "text"))
		}
		name, _ := item.(string)
		if !hasLetters(name) {
			return nil
		}
		names = append(names, name)
	}
	return names
}

func stringAt(object map[string]any, key string) string {
	text, _ := object[key].(string)
	return strings.TrimSpace(text)
}

// PlaceFields names the values of samples that are [Tuples] or [Columns] with no header, for [FromJSON].
func PlaceFields(kind Kind, samples ...any) []Field {
	var tuples [][]any
	for _, v := range samples {
		list, _ := v.([]any)
		if kind == Columns {
			tuples = append(tuples, transposed(list)...)
			continue
		}
		for _, item := range list {
			tuple, _ := item.([]any)
			tuples = append(tuples, tuple)
		}
	}
	return placeFields(tuples, nil, nil)
}

// Describe returns the fields of rows that came from JSON, and of their objects down to depth.
func Describe(rows []Row, depth int) (fields []Field) {
	values := map[string][]any{}
	for _, row := range rows {
		for key, v := range row {
			values[key] = append(values[key], v)
		}
	}
	if depth == 0 || len(values) > maxKeys {
		return nil
	}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		var types []string
		var inner []Row
		for _, v := range values[key] {
			if v != nil {
				types = append(types, TypeOf(v))
			}
			items, _ := v.([]any)
			for _, item := range append(slices.Clip(items), v) {
				if object, ok := item.(Row); ok {
					inner = append(inner, object)
				}
			}
		}
		f := Field{Name: key, Optional: len(types) < len(rows), Fields: Describe(inner, depth-1)}
		if len(types) > 0 && allSame(types) {
			f.Type = types[0]
		}
		fields = append(fields, f)
	}
	return fields
}
