package argcodec

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
)

// maxIgnored bounds how many ignored keys of one call are named.
const maxIgnored = 10

// minRowKeys is the fewest keys of a row that stands where an object is expected.
const minRowKeys = 8

// isRow reports whether an object looks like part of an earlier result. Functions take one in place of its id or URL,
// and its other keys are no options.
func isRow(given object) bool {
	has := func(keys ...string) bool {
		return slices.ContainsFunc(keys, func(key string) bool { return given[key] != nil })
	}
	return has("id", "url", "handle") && has("title", "price", "source", "warnings")
}

// ignoredExtra describes an argument past a function's last.
func ignoredExtra(position int, raw json.RawMessage, fields []Field) (ignored []string) {
	raw = bytes.TrimSpace(raw)
	if len(raw) == 0 || string(raw) == "null" {
		return nil
	}
	var given object
	if json.Unmarshal(raw, &given) != nil {
		return []string{fmt.Sprintf("argument %d was not applied: the function has no such argument", position)}
	}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		if _, known := find(fields, key); known && key != "" {
			ignored = append(ignored, fmt.Sprintf("%q was not applied: the function has no argument %d; see its signature", key, position))
			delete(given, key)
		}
	}
	return append(ignored, ignoredKeys("", given, fields)...)
}

// ignoredKeys describes the keys of given that a struct with these fields does not read, at any depth.
func ignoredKeys(prefix string, given object, fields []Field) (ignored []string) {
	if isRow(given) && len(given) >= minRowKeys {
		return nil
	}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		// encoding/json matches names in any case.
		i := slices.IndexFunc(fields, func(f Field) bool { return f.Key == key || (f.Key != "" && !f.Millis && strings.EqualFold(f.Key, key)) })
		switch {
		case len(ignored) > maxIgnored:
			return ignored
		case i >= 0:
			ignored = append(ignored, ignoredWithin(prefix+key, given[key], fields[i].Type)...)
		case string(given[key]) != "null":
			ignored = append(ignored, describeIgnored(prefix, key, given, fields))
		}
	}
	return ignored
}

func decodesItself(t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]())
}

func ignoredWithin(path string, raw json.RawMessage, t reflect.Type) []string {
	if decodesItself(t) {
		return nil
	}
	switch t.Kind() {
	case reflect.Pointer:
		return ignoredWithin(path, raw, t.Elem())
	case reflect.Struct:
		var given object
		_ = json.Unmarshal(raw, &given) // what is no object has no keys
		return ignoredKeys(path+".", given, Fields(t))
	case reflect.Slice, reflect.Array:
		var items []json.RawMessage
		if kind := t.Elem().Kind(); kind != reflect.String && json.Unmarshal(raw, &items) == nil {
			for _, item := range items {
				if ignored := ignoredWithin(path+"[]", item, t.Elem()); ignored != nil {
					return ignored // the other items are most likely alike
				}
			}
		}
	}
	return nil
}

func describeIgnored(prefix, key string, given object, fields []Field) string {
	fields = slices.DeleteFunc(slices.Clone(fields), func(f Field) bool { return f.Key == "" })
	text := fmt.Sprintf("%.80q was not applied: there is no such key", prefix+key)
	if meant := likeliest(key, given, fields); meant != "" {
		return fmt.Sprintf("%s; did you mean %q?", text, meant)
	}
	keys := make([]string, len(fields))
	for i, f := range fields {
		keys[i] = f.Key
	}
	return text + "; the keys are " + cmp.Or(strings.Join(keys, ", "), "none")
}

// synonyms are names that APIs give to the same thing.
var synonyms = [][]string{
	{"from", "origin", "source", "src", "base", "start", "since", "pickup"},
	{"to", "destination", "dest", "target", "quote", "end", "until", "dropoff"},
	{"query", "q", "search", "term", "keyword", "keywords", "text"},
	{"limit", "max", "count", "top", "num", "n", "size", "results"},
	{"passengers", "adults", "pax", "travelers", "travellers", "guests", "people", "persons"},
	{"location", "city", "place", "where", "destination"},
	{"depart", "date", "outbound", "leave", "when"},
	{"return", "inbound", "back"},
	{"url", "link", "href", "uri"},
	{"cabin", "class"},
	{"stops", "nonstop", "direct"},
	{"quantity", "qty", "amount", "count"},
	{"shop", "store", "host", "domain", "site"},
}

var nameWord = regexp.MustCompile(`[A-Z]?[a-z0-9]+|[A-Z]+`)

func nameWords(name string) []string {
	return strings.Fields(strings.ToLower(strings.Join(nameWord.FindAllString(name, 8), " ")))
}

// likeliest returns the key of the field that key was most likely meant as, or "".
func likeliest(key string, given object, fields []Field) (meant string) {
	guessed, best := nameWords(fmt.Sprintf("%.64s", key)), 0
	for _, f := range fields {
		score := 2 * likeness(guessed, f)
		if given[f.Key] != nil { // one that was given too is hardly the one that was meant
			score /= 4
		}
		if score > best {
			meant, best = f.Key, score
		}
	}
	return meant
}

// likeness scores how much the words of a guessed name look like those of a field.
func likeness(guessed []string, f Field) (score int) {
	own := nameWords(f.Key)
	if a, b := strings.Join(guessed, ""), strings.Join(own, ""); a == b || (len(a) > 3 && editDistance(a, b) <= len(b)/4) {
		return 20
	}
	doc := nameWords(f.Tag.Get("doc"))
	for _, word := range guessed {
		related := func(other string) bool {
			return word == other || (min(len(word), len(other)) > 3 && (strings.HasPrefix(word, other) || strings.HasPrefix(other, word)))
		}
		synonym := func(group []string) bool {
			return slices.Contains(group, word) && slices.Contains(group, strings.Join(own, ""))
		}
		switch {
		case slices.ContainsFunc(own, related):
			score += 2 + 4/len(own)
		case slices.ContainsFunc(synonyms, synonym):
			score += 3
		case len(word) > 3 && slices.Contains(doc, word):
			score++
		}
	}
	return score
}

// editDistance counts the insertions, deletions, changes and swaps of neighbours that turn a into b.
func editDistance(a, b string) int {
	d := make([][]int, len(a)+1)
	for i := range d {
		d[i] = make([]int, len(b)+1)
		for j := range d[i] {
			switch {
			case i == 0 || j == 0:
				d[i][j] = i + j
			case a[i-1] == b[j-1]:
				d[i][j] = d[i-1][j-1]
			case i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1]:
				d[i][j] = d[i-2][j-2] + 1
			default:
				d[i][j] = min(d[i-1][j], d[i][j-1], d[i-1][j-1]) + 1
			}
		}
	}
	return d[len(a)][len(b)]
}
