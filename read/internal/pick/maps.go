package pick

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"reflect"
	"slices"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/reach/fault"
)

// spec is the long form of a field in a script's map. The short form is its CSS alone.
type spec struct {
	CSS      string                     `json:"css"`
	Type     string                     `json:"type"`
	Layout   string                     `json:"layout"`
	List     bool                       `json:"list"`
	Optional bool                       `json:"optional"`
	Fields   map[string]json.RawMessage `json:"fields"`
}

// ForMap returns the plan in a script's map of selectors.
func ForMap(fields map[string]json.RawMessage) (Plan, error) {
	plan, err := mapPlan(fields, 1)
	if err != nil {
		return nil, fault.Argument("fields", "%v", err)
	}
	return plan, nil
}

func mapPlan(fields map[string]json.RawMessage, depth int) (plan Plan, _ error) {
	if len(fields) == 0 {
		return nil, errors.New(`want at least one, as in {"title": "h1"}`)
	}
	if depth > maxDepth {
		return nil, fmt.Errorf("fields nest more than %d deep", maxDepth)
	}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		f := field{name: name}
		if err := f.decode(fields[name], depth); err != nil {
			return nil, fmt.Errorf("%.40s: %w", name, err)
		}
		plan = append(plan, f)
	}
	return plan, nil
}

func (f *field) decode(raw json.RawMessage, depth int) (err error) {
	var s spec
	if json.Unmarshal(raw, &s.CSS) != nil {
		dec := json.NewDecoder(bytes.NewReader(raw))
		dec.DisallowUnknownFields()
		if err := dec.Decode(&s); err != nil {
			return fmt.Errorf("want a selector, or an object with css and any of type, layout, list, optional and fields (%w)", err)
		}
	}
	f.list, f.optional = s.List, s.Optional
	switch {
	case s.Fields != nil && s.Type != "":
		return errors.New("want a type or fields, not both")
	case s.Fields != nil:
		f.fields, err = mapPlan(s.Fields, depth+1)
	case s.Type == "boolean" && !s.List:
		f.presence = true
	case s.Type == "url":
		f.convert = then(toURL, func(u *url.URL) (string, error) { return u.String(), nil })
	case s.Type == "number":
		f.convert = typed(toNumber('.'))
	case scriptTypes[s.Type] != nil:
		f.convert = converterOf(scriptTypes[s.Type], s.Layout)
	default:
		return fmt.Errorf("%.40q is not a type; use string, integer, number, amount, date, time, url or, outside a list, boolean", s.Type)
	}
	if err != nil {
		return err
	}
	return f.locate(s.CSS)
}

// scriptTypes are the types of scripts that are read as a Go type is.
var scriptTypes = map[string]reflect.Type{
	"": reflect.TypeFor[string](), "string": reflect.TypeFor[string](), "integer": reflect.TypeFor[int64](),
	"amount": reflect.TypeFor[bowmark.Amount](), "date": reflect.TypeFor[bowmark.Date](), "time": reflect.TypeFor[time.Time](),
}
