// Package payload opens the nested encodings of a request, such as JSON inside
// base64 inside a form, into a tree, and encodes a tree back. A value is then
// replaced by its position, so it can never break out of its place.
package payload

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"io"
	"mime"
	"mime/multipart"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Kind says what a [Node] is.
type Kind string

// The kinds of leaf.
const (
	Text    Kind = "text"
	Number  Kind = "number"  // a JSON number
	Literal Kind = "literal" // true, false or null in JSON; in a form, a name with no value
)

// The kinds that hold any number of nodes.
const (
	Object Kind = "object"
	Array  Kind = "array"
	Form   Kind = "form"
	// Semicolons is a query whose fields are parted by ";", as Perl's CGI writes them.
	Semicolons Kind = "semicolons"
	Multipart  Kind = "multipart"
	File       Kind = "file" // a part of a multipart body: name, type and content
)

// The kinds that wrap one node.
const (
	JSON         Kind = "json"
	Percent      Kind = "percent"
	Base64       Kind = "base64"
	Base64Raw    Kind = "base64raw"
	Base64URL    Kind = "base64url"
	Base64RawURL Kind = "base64rawurl"
)

// maxDepth bounds the layers that are opened.
const maxDepth = 6

// Node is a value of a request.
type Node struct {
	Kind Kind
	// Name is the node's key in an object, a form, a multipart body or a file.
	Name string
	// Text is the value of a leaf.
	Text string
	Kids []*Node
}

// Leaf is a value with its position.
type Leaf struct {
	*Node
	// Path is the same for the same position in another request of one shape.
	Path string
	// Key is the nearest name.
	Key string
	// Computed reports that the value is, or is part of, a node that is not sent as it stands.
	Computed bool
}

// Leaves lists the values under n, in order. A nil n has none.
func (n *Node) Leaves(root string) []Leaf { return n.leaves(root, "", false, nil) }

func (n *Node) leaves(path, key string, computed bool, all []Leaf) []Leaf {
	if n == nil {
		return all
	}
	if n.Name != "" && (!computed || n.Name != "when") {
		key = n.Name
	}
	computed = computed || n.Kind.isComputed()
	if n.Kind.isLeaf() {
		return append(all, Leaf{n, path, key, computed})
	}
	seen := map[string]int{}
	for _, kid := range n.Kids {
		at := path
		if !n.Kind.wraps() {
			at += "/" + kid.Name
			if i := seen[kid.Name]; i > 0 || n.Kind == Array {
				at += "#" + strconv.Itoa(i)
			}
			seen[kid.Name]++
		}
		all = kid.leaves(at, key, computed, all)
	}
	return all
}

// Clone returns a deep copy of n.
func (n *Node) Clone() *Node {
	if n == nil {
		return nil
	}
	c := *n
	c.Kids = make([]*Node, len(n.Kids))
	for i, kid := range n.Kids {
		c.Kids[i] = kid.Clone()
	}
	return &c
}

// Get returns the first node in n that has the name, or nil.
func (n *Node) Get(name string) *Node {
	if n != nil {
		for _, kid := range n.Kids {
			if kid.Name == name {
				return kid
			}
		}
	}
	return nil
}

func (k Kind) wraps() bool { return k == JSON || k == Percent || k.base64() != nil }

func (k Kind) base64() *base64.Encoding {
	switch k {
	case Base64:
		return base64.StdEncoding
	case Base64Raw:
		return base64.RawStdEncoding
	case Base64URL:
		return base64.URLEncoding
	case Base64RawURL:
		return base64.RawURLEncoding
	}
	return nil
}

// Parser opens encodings.
type Parser struct {
	// Keep holds values that were typed, which are never opened further however
	// much they look like an encoding.
	Keep map[string]bool
}

// Query opens the query of a URL. It returns nil for an empty one.
func (p Parser) Query(raw string) *Node {
	if raw == "" {
		return nil
	}
	if BySemicolons(raw) {
		n := p.form(strings.ReplaceAll(raw, ";", "&"), maxDepth)
		n.Kind = Semicolons
		return n
	}
	return p.form(raw, maxDepth)
}

var semicolonQuery = regexp.MustCompile(`^[\w.-]+=[^&;]*(;[\w.-]+=[^&;]*)+$`)

// BySemicolons reports whether the fields of a query are parted by ";".
func BySemicolons(query string) bool { return semicolonQuery.MatchString(query) }

// QueryOf is [url.URL.Query], which leaves out whatever has a semicolon, for any query.
func QueryOf(u *url.URL) url.Values {
	semicolon := "%3B"
	if BySemicolons(u.RawQuery) {
		semicolon = "&"
	}
	values, _ := url.ParseQuery(strings.ReplaceAll(u.RawQuery, ";", semicolon))
	return values
}

// Body opens a request's body, trying its content whatever its type says. It
// returns nil for an empty one.
func (p Parser) Body(contentType string, body []byte) *Node {
	if len(body) == 0 {
		return nil
	}
	media, attrs, _ := mime.ParseMediaType(contentType)
	if strings.HasPrefix(media, "multipart/") {
		if n := p.multipart(body, attrs["boundary"]); n != nil {
			return n
		}
	}
	n := p.value(string(body), maxDepth)
	if n.Kind == Text && media == "application/x-www-form-urlencoded" {
		return p.form(n.Text, maxDepth)
	}
	return n
}

// Value opens one value, such as a header's.
func (p Parser) Value(text string) *Node { return p.value(text, maxDepth) }

func (p Parser) value(text string, depth int) *Node {
	plain := &Node{Kind: Text, Text: text}
	if depth == 0 || len(text) < 2 || p.Keep[text] {
		return plain
	}
	if first := strings.TrimSpace(text); strings.IndexAny(first, "{[") == 0 && json.Valid([]byte(text)) {
		dec := json.NewDecoder(strings.NewReader(text))
		dec.UseNumber()
		return &Node{Kind: JSON, Kids: []*Node{p.json(dec, depth-1)}}
	}
	if looksLikeForm(text) {
		return p.form(text, depth-1)
	}
	if inner, err := url.PathUnescape(text); err == nil && inner != text {
		if n := p.wrapped(Percent, inner, depth); n != nil {
			return n
		}
	}
	for _, kind := range []Kind{Base64, Base64URL, Base64RawURL, Base64Raw} {
		if inner, err := kind.base64().Strict().DecodeString(text); err == nil && utf8.Valid(inner) {
			if n := p.wrapped(kind, string(inner), depth); n != nil {
				return n
			}
		}
	}
	return plain
}

// wrapped accepts a layer only if there is structure, or a typed value, inside.
func (p Parser) wrapped(kind Kind, inner string, depth int) *Node {
	if kid := p.value(inner, depth-1); kid.Kind != Text || p.Keep[inner] {
		return &Node{Kind: kind, Kids: []*Node{kid}}
	}
	return nil
}

func looksLikeForm(text string) bool {
	if !strings.Contains(text, "&") || strings.ContainsAny(text, " \n?\"<") {
		return false
	}
	for field := range strings.SplitSeq(text, "&") {
		if strings.IndexByte(field, '=') < 1 {
			return false
		}
	}
	return true
}

func (p Parser) form(raw string, depth int) *Node {
	unescape := func(s string) string {
		if plain, err := url.QueryUnescape(s); err == nil {
			return plain
		}
		return s
	}
	n := &Node{Kind: Form}
	for field := range strings.SplitSeq(raw, "&") {
		if field == "" {
			continue
		}
		name, value, hasValue := strings.Cut(field, "=")
		kid := &Node{Kind: Literal, Text: "null"}
		if hasValue {
			kid = p.value(unescape(value), depth)
		}
		kid.Name = unescape(name)
		n.Kids = append(n.Kids, kid)
	}
	return n
}

// json reads one value of a document that is known to be valid.
func (p Parser) json(dec *json.Decoder, depth int) *Node {
	token, _ := dec.Token()
	switch t := token.(type) {
	case string:
		return p.value(t, depth)
	case json.Number:
		return &Node{Kind: Number, Text: t.String()}
	case bool:
		return &Node{Kind: Literal, Text: strconv.FormatBool(t)}
	case json.Delim:
		n := &Node{Kind: Array}
		if t == '{' {
			n.Kind = Object
		}
		for dec.More() {
			var name string
			if n.Kind == Object {
				key, _ := dec.Token()
				name, _ = key.(string)
			}
			kid := p.json(dec, depth)
			kid.Name = name
			n.Kids = append(n.Kids, kid)
		}
		_, _ = dec.Token()
		return n
	}
	return &Node{Kind: Literal, Text: "null"}
}

func (p Parser) multipart(body []byte, boundary string) *Node {
	n := &Node{Kind: Multipart}
	r := multipart.NewReader(bytes.NewReader(body), boundary)
	for {
		part, err := r.NextRawPart()
		if err == io.EOF { //nolint:errorlint // a wrapped EOF means a body that was cut short
			return n
		}
		if err != nil {
			return nil
		}
		content, err := io.ReadAll(part)
		if err != nil {
			return nil
		}
		kid := p.value(string(content), maxDepth)
		_, attrs, _ := mime.ParseMediaType(part.Header.Get("Content-Disposition"))
		if name, ok := attrs["filename"]; ok {
			kid = &Node{Kind: File, Kids: []*Node{
				{Kind: Text, Name: "name", Text: name},
				{Kind: Text, Name: "type", Text: part.Header.Get("Content-Type")},
				{Kind: Text, Name: "content", Text: string(content)},
			}}
		}
		kid.Name = attrs["name"]
		n.Kids = append(n.Kids, kid)
	}
}
