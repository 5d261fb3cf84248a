// Package values has a list that can be compared with ==, for the queries and
// rows that are themselves comparable.
package values

import "encoding/json"

// List is a list that cannot be changed. Lists of equal items are ==, and the
// zero List is empty. In JSON it is an array, so T must be a type that JSON
// carries unchanged.
type List[T comparable] struct {
	array string // the items as JSON, or "" for none
}

// Of returns the list of items. It panics if JSON cannot hold them.
func Of[T comparable](items ...T) List[T] {
	if len(items) == 0 {
		return List[T]{}
	}
	array, err := json.Marshal(items)
	if err != nil {
		panic("values.Of: " + err.Error())
	}
	return List[T]{string(array)}
}

// Items returns the items in a new slice, or nil if there are none.
func (l List[T]) Items() (items []T) {
	if l.array != "" {
		_ = json.Unmarshal([]byte(l.array), &items) // Of wrote it
	}
	return items
}

// IsZero reports whether the list is empty.
func (l List[T]) IsZero() bool { return l.array == "" }

// String returns the list as JSON.
func (l List[T]) String() string {
	if l.array == "" {
		return "[]"
	}
	return l.array
}

// MarshalJSON writes an array.
func (l List[T]) MarshalJSON() ([]byte, error) { return []byte(l.String()), nil }

// UnmarshalJSON reads an array.
func (l *List[T]) UnmarshalJSON(data []byte) error {
	var items []T
	err := json.Unmarshal(data, &items)
	if err == nil {
		*l = Of(items...)
	}
	return err
}

// GobEncode writes the list as JSON.
func (l List[T]) GobEncode() ([]byte, error) { return l.MarshalJSON() }

// GobDecode reads what [List.GobEncode] wrote.
func (l *List[T]) GobDecode(data []byte) error { return l.UnmarshalJSON(data) }
