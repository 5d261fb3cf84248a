package schema

import (
	"encoding/json"
	"reflect"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
)

type node struct {
	Price    *bowmark.Amount `json:"price"`
	Children []node          `json:"children"`
}

type request struct {
	URL     string        `json:"url" doc:"absolute"`
	Day     bowmark.Date  `json:"day,omitempty"`
	Formats []string      `json:"formats,omitempty" enum:"a,b"`
	Depth   *int          `json:"depth,omitempty"`
	Timeout time.Duration `json:"-" wire:"timeoutMs"`
	Hook    func()        `json:"-"`
}

type result struct {
	Nodes    []node            `json:"nodes"`
	At       *time.Time        `json:"at"`
	Headers  map[string]string `json:"content-headers,omitempty"`
	JSON     json.RawMessage   `json:"json,omitempty"`
	Warnings []bowmark.Warning `json:"warnings"`
}

var page = bowmark.Info{
	Path: "providers.my-site.page", Request: reflect.TypeFor[request](), Result: reflect.TypeFor[result](),
	Args: []bowmark.Arg{{Name: "url", Field: "url"}, {Name: "options"}, {Name: "opts", Fields: []string{"timeoutMs"}}},
}

func TestSignature(t *testing.T) {
	t.Parallel()
	ts := new(TypeScript)
	assert.Equal(t, `bowmark.providers["my-site"].page(url: string /* absolute */, options?: {
  day?: string // YYYY-MM-DD
  formats?: Array<"a" | "b">
  depth?: number
}, opts?: { timeoutMs?: number }): Promise<{
  nodes: Node[]
  at: string | null // ISO 8601
  "content-headers"?: Record<string, string>
  json?: unknown
  warnings: string[]
}>
type Node = { price: number | null; children: Record<string, unknown>[] }`, ts.Signature(page))

	bare := page
	bare.Path, bare.Args, bare.Bare = "a.b", nil, "nodes"
	assert.Equal(t, "bowmark.a.b(): Promise<Node[]>", ts.Signature(bare), "a type is declared once")

	bare.ResultSchema = json.RawMessage(`{"title": "Node", "type": "object", "properties": {"b": {"type": "integer"}, "a": {}}, ` +
		`"required": ["b"]}`)
	assert.Equal(t, "bowmark.a.b(): Promise<Node2>\ntype Node2 = { b: number; a?: unknown }", ts.Signature(bare))
}

func TestRequest(t *testing.T) {
	t.Parallel()
	got, err := json.Marshal(Request(page))
	require.NoError(t, err)
	assert.JSONEq(t, `{"type": "object", "required": ["url"], "properties": {
		"url": {"type": "string", "description": "absolute"},
		"day": {"type": "string", "format": "date"},
		"formats": {"type": "array", "items": {"type": "string", "enum": ["a", "b"]}},
		"depth": {"type": "integer"},
		"timeoutMs": {"type": "integer"}}}`, string(got))

	whole := json.RawMessage(`{"url":"u","depth":1}`)
	assert.Equal(t, []json.RawMessage{json.RawMessage(`"u"`), whole, whole}, Positional(page, whole))
}
