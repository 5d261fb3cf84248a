package embedded

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// maxNesting bounds the descent through arrays and graphs.
const maxNesting = 8

// JSONLD returns the page's JSON-LD nodes in order, or only those of the given
// types. Arrays, @graph and mainEntity are opened. Common faults are mended
// (comment wrappers, raw line breaks, bad escapes, unescaped quotes, commas too many
// or too few, values left out or run together), and a block that is still not
// JSON is passed over.
func JSONLD(page []byte, types ...string) []gjson.Result {
	var nodes []gjson.Result
	for kind, text := range Scripts(page) {
		if strings.Contains(kind, "ld+json") {
			nodes = append(nodes, Nodes(text)...)
		}
	}
	if len(types) == 0 {
		return nodes
	}
	return slices.DeleteFunc(nodes, func(n gjson.Result) bool { return !IsType(n, types...) })
}

// Nodes is [JSONLD] for the text of one script.
func Nodes(block []byte) []gjson.Result {
	if !json.Valid(block) {
		block = mend(block)
		if !json.Valid(block) {
			return nil
		}
	}
	return flatten(nil, gjson.ParseBytes(block), 0)
}

// IsType reports whether a node's @type, which may be a list, names one of the
// types. Case and a prefix such as "https://schema.org/" do not count.
func IsType(node gjson.Result, types ...string) bool {
	for _, t := range node.Get(`\@type`).Array() {
		name := t.Str[strings.LastIndexAny(t.Str, "/:#")+1:]
		if slices.ContainsFunc(types, func(want string) bool { return strings.EqualFold(name, want) }) {
			return true
		}
	}
	return false
}

func flatten(nodes []gjson.Result, v gjson.Result, depth int) []gjson.Result {
	switch {
	case depth > maxNesting:
	case v.IsArray():
		for _, item := range v.Array() {
			nodes = flatten(nodes, item, depth+1)
		}
	case v.IsObject():
		graph := v.Get(`\@graph`)
		if !graph.Exists() || v.Get(`\@type`).Exists() {
			nodes = append(nodes, v)
		}
		nodes = flatten(flatten(nodes, graph, depth+1), v.Get("mainEntity"), depth+1)
	}
	return nodes
}

// mend rewrites a faulty block as an array of the values in it.
func mend(block []byte) []byte {
	block = bytes.ReplaceAll(block, []byte("<![CDATA["), nil)
	out := []byte{'['}
	for i, depth := 0, 0; i < len(block); i++ {
		switch c := block[i]; {
		case c == '{' || c == '[':
			depth++
			if depth == 1 && len(out) > 1 {
				out = append(out, ',')
			}
			out = append(out, c)
		case depth == 0 || c <= ' ': // wrappers, semicolons and spaces
		case (c == ',' || c == '}') && out[len(out)-1] == ':':
			out = append(out, "null"...)
			i--
		case c == '}' || c == ']':
			depth--
			out = append(bytes.TrimSuffix(out, []byte(",")), c)
		case c == '"':
			if strings.IndexByte("{[:,", out[len(out)-1]) < 0 {
				out = append(out, ',')
			}
			out, i = mendString(out, block, i)
		default:
			out = append(out, c)
		}
	}
	return append(out, ']')
}

// mendString appends the string that starts at block[i], and returns where it ends.
func mendString(out, block []byte, i int) ([]byte, int) {
	out = append(out, '"')
	for i++; i < len(block) && (block[i] != '"' || !endsString(block[i+1:])); i++ {
		switch c := block[i]; {
		case c == '"':
			out = append(out, '\\', c)
		case c < ' ':
			out = fmt.Appendf(out, `\u%04x`, c)
		case c != '\\':
			out = append(out, c)
		case i+1 < len(block) && strings.IndexByte(`"\/bfnrtu`, block[i+1]) >= 0:
			i++
			out = append(out, c, block[i])
		}
	}
	return append(out, '"'), i
}

// endsString reports whether what follows a quote is JSON, and not more of the text, as in `a 12" pan, black`.
func endsString(rest []byte) bool {
	rest = bytes.TrimLeft(rest, " \t\r\n")
	if after, ok := bytes.CutPrefix(rest, []byte(",")); ok {
		after = bytes.TrimLeft(after, " \t\r\n")
		return len(after) == 0 || strings.IndexByte(`"{}[]-0123456789`, after[0]) >= 0 ||
			slices.ContainsFunc([]string{"true", "false", "null"}, func(word string) bool { return bytes.HasPrefix(after, []byte(word)) })
	}
	return len(rest) == 0 || strings.IndexByte(":}]", rest[0]) >= 0 || nextKey.Match(rest[:min(len(rest), 40)])
}

var nextKey = regexp.MustCompile(`^"[\w@]+"\s*:`)
