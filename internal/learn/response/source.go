package response

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"github.com/theory/jsonpath"

	"github.com/bowmark/bowmark/internal/learn/recipe"
)

// Select returns the values at an RFC 9535 path.
func Select(v any, path string) []any {
	p, err := jsonpath.Parse(path)
	if err != nil {
		return nil
	}
	return p.Select(v)
}

// First returns the first value at a path.
func First(v any, path string) (any, bool) {
	if all := Select(v, path); len(all) > 0 {
		return all[0], true
	}
	return nil, false
}

// Encode returns a decoded value as JSON.
func Encode(v any) string {
	data, _ := json.Marshal(v) // it came from JSON
	return string(data)
}

// Scalar returns a string, a number or a boolean as text.
func Scalar(v any) (string, bool) {
	switch v := v.(type) {
	case string:
		return v, true
	case json.Number:
		return v.String(), true
	case bool:
		return strconv.FormatBool(v), true
	}
	return "", false
}

// Place is a value's position in a JSON document.
type Place struct {
	Path string
	// Key is the nearest name, and Depth the number of steps from the root.
	Key   string
	Depth int
	// List is the path of the innermost array around the value, or "". Within
	// is then the value's path from its element.
	List, Within string
}

var plainKey = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// Walk calls visit for v and everything in it, parents first and keys in order.
func Walk(v any, visit func(Place, any)) { walk(v, Place{Path: "$"}, visit) }

func walk(v any, at Place, visit func(Place, any)) {
	visit(at, v)
	switch v := v.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			step := "." + key
			if !plainKey.MatchString(key) {
				step = "[" + Encode(key) + "]"
			}
			walk(v[key], Place{at.Path + step, key, at.Depth + 1, at.List, at.Within + step}, visit)
		}
	case []any:
		for i, item := range v {
			walk(item, Place{at.Path + "[" + strconv.Itoa(i) + "]", at.Key, at.Depth + 1, at.Path, "$"}, visit)
		}
	}
}

// Value returns the value that s locates.
func (a *Answer) Value(s recipe.Source) (string, bool) {
	a = a.In(s.In)
	switch {
	case s.Document:
		if a.Kind != recipe.KindJSON {
			return "", false
		}
		return a.Documents()[0].Text, true
	case s.JSON != "":
		return Option{json: a.JSON}.Value(s)
	case s.Field != "":
		return a.field(s)
	case s.Form:
		fields, found := a.Form(s.CSS)
		return fields.Encode(), found
	case s.CSS != "":
		return Option{html: a.Doc().Selection}.Value(s)
	case s.Header != "":
		value := a.Header.Get(s.Header)
		return narrow(value, value != "", s.Pattern)
	case s.URL:
		return narrow(a.URL.String(), true, s.Pattern)
	}
	return narrow(a.Text, true, s.Pattern)
}

func narrow(value string, found bool, pattern string) (string, bool) {
	if !found || pattern == "" {
		return value, found
	}
	re, err := regexp.Compile(pattern)
	if err != nil {
		return "", false
	}
	m := re.FindStringSubmatch(value)
	if m == nil {
		return "", false
	}
	return m[min(1, len(m)-1)], true
}

// Option is one item of a list in an answer.
type Option struct {
	json any
	key  string // of a member of an object
	html *goquery.Selection
}

// Options returns the items at a JSON path or a CSS selector.
func (a *Answer) Options(locator string) []Option {
	var all []Option
	if path, ok := strings.CutSuffix(locator, ".*"); ok && strings.HasPrefix(locator, "$") {
		object, _ := First(a.JSON, path)
		members, _ := object.(map[string]any)
		for _, key := range slices.Sorted(maps.Keys(members)) {
			all = append(all, Option{json: members[key], key: key})
		}
		return all
	}
	if strings.HasPrefix(locator, "$") {
		for _, item := range Select(a.JSON, locator) {
			all = append(all, Option{json: item})
		}
		return all
	}
	for _, el := range a.Doc().Find(locator).EachIter() {
		all = append(all, Option{html: el})
	}
	return all
}

// Value returns the value that s locates in the option.
func (o Option) Value(s recipe.Source) (string, bool) {
	if s.Key {
		return o.key, o.key != ""
	}
	if o.html == nil {
		v, _ := First(o.json, s.JSON)
		value, ok := Scalar(v)
		return narrow(value, ok, s.Pattern)
	}
	el := o.html
	if s.CSS != "" {
		el = el.Find(s.CSS).First()
	}
	if s.Attr == "" {
		return narrow(TextOf(el), el.Length() > 0, s.Pattern)
	}
	value, ok := el.Attr(s.Attr)
	return narrow(value, ok, s.Pattern)
}

// Label returns what a person would know the option by: s if that is set.
func (o Option) Label(s recipe.Source) string {
	if s != (recipe.Source{}) {
		label, _ := o.Value(s)
		return label
	}
	if o.html == nil {
		return Clip(Encode(o.json), 300)
	}
	for el := o.html; el.Length() > 0; el = el.Parent() {
		// A radio button has no text, and every "Select" button the same.
		if text := TextOf(el); text != "" && (el != o.html || !el.Is("button")) {
			return Clip(text, 300)
		}
	}
	return ""
}

// Clip shortens text to about limit bytes.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}
