// Package embedded finds the data that sites embed in their pages, without
// building a tree: JSON and objects in scripts, attributes, and JSON-LD.
//
// Pages must be in UTF-8. Returned bytes may be part of the page, not a copy.
package embedded

import (
	"bytes"
	"encoding/json"
)

// JSONAfter returns the JSON object or array that follows marker, as in
// `window.state = {...};`. Spaces, "=", ":" and "(" may stand between them.
// Places where the marker is followed by anything else, or by JSON that is
// invalid or cut short, are passed over.
func JSONAfter(page []byte, marker string) (json.RawMessage, bool) {
	for found := marker != ""; found; {
		_, page, found = bytes.Cut(page, []byte(marker))
		page = bytes.TrimLeft(page, " \t\r\n\f=:(")
		value := page[:jsonEnd(page)]
		if json.Valid(value) {
			return value, true
		}
		page = page[len(value):]
	}
	return nil, false
}

// jsonEnd returns the length of the object or array that s begins with, or
// zero. One that is never closed ends with its script.
func jsonEnd(s []byte) int {
	if len(s) == 0 || s[0] != '{' && s[0] != '[' {
		return 0
	}
	depth, quoted := 0, false
	for i := 0; i < len(s); i++ {
		switch c := s[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case c == '<' && !quoted:
			return i
		case quoted:
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			depth--
			if depth == 0 {
				return i + 1
			}
		}
	}
	return len(s)
}

// ScriptJSON returns the content of the first script whose attribute has the
// given value and that holds valid JSON, as in ScriptJSON(page, "id", "__NEXT_DATA__").
func ScriptJSON(page []byte, attribute, value string) (json.RawMessage, bool) {
	for t := range tags(page, "script") {
		if t.attrs[attribute] == value && json.Valid(t.content) {
			return bytes.TrimSpace(t.content), true
		}
	}
	return nil, false
}

// Attrs returns, in order and with entities undone, the values that are not
// empty of one attribute of one element, as in Attrs(page, "script", "src").
func Attrs(page []byte, element, attribute string) []string {
	var values []string
	for t := range tags(page, element) {
		if v := t.attrs[attribute]; v != "" {
			values = append(values, v)
		}
	}
	return values
}
