// Package chat is a client for OpenAI-compatible chat endpoints, local servers
// included: messages in, one message out, with tools.
package chat

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark/internal/fetch/pace"
	"github.com/bowmark/bowmark/reach/fault"
)

const (
	maxAnswer = 8 << 20
	// timeout bounds a request whose context has no deadline. Local models are slow.
	timeout = 5 * time.Minute
)

// Config names a model.
type Config struct {
	// BaseURL is what comes before /chat/completions, such as "http://localhost:11434/v1".
	BaseURL string
	Model   string
	// Key is sent as a bearer token, if there is one.
	Key string `json:"-"`
	// Extra is a JSON object whose fields are added to every request, such as
	// `{"reasoning_effort": "low"}`.
	Extra string
	// Transport is [http.DefaultTransport] by default. The operator chooses the
	// endpoint, so the address guard does not apply to it.
	Transport http.RoundTripper
}

// Client asks one model. It is safe for concurrent use.
type Client struct {
	cfg      Config
	extra    *object // a pointer, so that a Client can be compared
	endpoint *url.URL
	http     *http.Client
}

// New checks cfg and returns a Client.
func New(cfg Config) (*Client, error) {
	base, err := url.Parse(cfg.BaseURL)
	if err != nil || base.Host == "" || (base.Scheme != "http" && base.Scheme != "https") {
		return nil, fault.Argument("BaseURL", `want the base URL of an OpenAI-compatible API, such as "http://localhost:11434/v1"`)
	}
	if cfg.Model == "" {
		return nil, fault.Argument("Model", "want the name by which %s knows the model", base.Host)
	}
	extra, err := parseExtra(cfg.Extra)
	if err != nil {
		return nil, err
	}
	base.Path, base.RawPath = strings.TrimSuffix(strings.TrimRight(base.Path, "/"), "/chat/completions")+"/chat/completions", ""
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse } // the prompt goes to one place
	return &Client{cfg: cfg, extra: &extra, endpoint: base, http: &http.Client{Transport: cfg.Transport, CheckRedirect: stay}}, nil
}

// Name returns the name of the model.
func (c *Client) Name() string { return c.cfg.Model }

// Request is a conversation so far.
type Request struct {
	Messages []Message
	Tools    []Tool
}

// Reply is the model's next message, and the tokens that the server counted.
type Reply struct {
	Message
	InputTokens, OutputTokens int
}

// Chat returns the model's next message. It asks once; the error says whether
// and when to try again.
func (c *Client) Chat(ctx context.Context, req Request) (*Reply, error) {
	if _, ok := ctx.Deadline(); !ok {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, timeout)
		defer cancel()
	}
	body, err := encode(c.cfg.Model, *c.extra, req)
	if err != nil {
		return nil, fault.New(fault.BadArgument, "the conversation cannot be written as JSON: %w", err)
	}
	res, answer, err := c.post(ctx, body) //nolint:bodyclose // post has closed it
	switch {
	case err != nil && ctx.Err() != nil:
		return nil, fault.From(ctx.Err())
	case err != nil:
		return nil, fault.New(fault.Unreachable,
			"no whole answer from the model at %s (%w); check its URL, and that it is running", c.endpoint.Host, err)
	case len(answer) > maxAnswer:
		return nil, fault.New(fault.TooLarge, "the model at %s answered with more than %d bytes", c.endpoint.Host, maxAnswer)
	case res.StatusCode != http.StatusOK || errorIn(answer).Get("error.message").Exists():
		return nil, c.refusal(res, answer)
	}
	return decode(answer)
}

func (c *Client) post(ctx context.Context, body []byte) (*http.Response, []byte, error) {
	out, err := http.NewRequestWithContext(ctx, http.MethodPost, c.endpoint.String(), bytes.NewReader(body))
	if err != nil {
		return nil, nil, err
	}
	out.Header.Set("Content-Type", "application/json")
	if c.cfg.Key != "" {
		out.Header.Set("Authorization", "Bearer "+c.cfg.Key)
	}
	res, err := c.http.Do(out)
	if wrapped, ok := err.(*url.Error); ok { //nolint:errorlint // Do returns this type itself
		err = wrapped.Err // without the URL, whose query may hold a key
	}
	if err != nil {
		return nil, nil, err
	}
	defer res.Body.Close()
	answer, err := io.ReadAll(io.LimitReader(res.Body, maxAnswer+1))
	return res, answer, err
}

// errorIn returns the object in which an answer would tell of an error. Gemini wraps it in an array.
func errorIn(answer []byte) gjson.Result {
	doc := gjson.ParseBytes(answer)
	if doc.IsArray() {
		return doc.Get("0")
	}
	return doc
}

func (c *Client) refusal(res *http.Response, answer []byte) error {
	doc := errorIn(answer)
	said := cmp.Or(doc.Get("error.message").Str, doc.Get("error").Str, doc.Get("message").Str,
		doc.Get("detail").Str, http.StatusText(res.StatusCode))
	if c.cfg.Key != "" {
		said = strings.ReplaceAll(said, c.cfg.Key, "[key]")
	}
	code, advice := fault.Unsupported, "check its URL and name, and that it can call tools"
	switch status := res.StatusCode; {
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		code, advice = fault.Blocked, "check its key"
	case status == http.StatusTooManyRequests:
		code, advice = fault.RateLimited, "try again later"
	case status >= http.StatusInternalServerError || status == http.StatusOK:
		code, advice = fault.Unreachable, "try again"
	}
	e := fault.New(code, "the model %s at %s answered %d (%.300s); %s", c.cfg.Model, c.endpoint.Host, res.StatusCode, said, advice)
	e.RetryAfter = pace.RetryAfter(res.Header, time.Now())
	return e
}

// Role says whose turn a [Message] is.
type Role string

// The roles.
const (
	System     Role = "system"
	User       Role = "user"
	Assistant  Role = "assistant"
	ToolResult Role = "tool" // the outcome of a ToolCall
)

// Message is one turn.
type Message struct {
	Role    Role
	Content string
	// Calls are the tools that an Assistant message calls.
	Calls []ToolCall
	// CallID is the call that a ToolResult message answers.
	CallID string
	// Raw is the message as the model sent it, as JSON. It goes back with the message,
	// since some models refuse to go on without their own fields, such as Gemini's
	// extra_content and DeepSeek's reasoning_content. Changes to Content and Calls apply over it.
	Raw string
}

// Tool is something that the model may call.
type Tool struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	// Parameters is the JSON Schema of an object.
	Parameters json.RawMessage `json:"parameters,omitempty"`
}

// ToolCall is the model's wish to call a tool. Nothing in it has been checked:
// the name may be unknown, and Arguments need not even be JSON.
type ToolCall struct {
	ID, Name, Arguments string
}
