package durable

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/bowmark/bowmark/internal/core/hosted"
	"github.com/bowmark/bowmark/reach/fault"
)

// Client asks a server about its runs.
type Client struct {
	// URL is the server's, and Key what it wants of callers.
	URL, Key string
}

// Ask sends one request, with body as JSON unless it is nil, and decodes the answer.
func Ask[T any](ctx context.Context, c Client, method, path string, query url.Values, body any) (*T, error) {
	var sent []byte
	if body != nil {
		var err error
		if sent, err = json.Marshal(body); err != nil {
			return nil, fault.New(fault.BadArgument, "the request cannot be written as JSON: %w", err)
		}
	}
	req, err := http.NewRequestWithContext(ctx, method, strings.TrimRight(c.URL, "/")+path+"?"+query.Encode(), bytes.NewReader(sent))
	if err != nil || req.URL.Host == "" {
		return nil, fault.Argument("server", `want a URL such as "http://127.0.0.1:8787"`)
	}
	req.Header.Set("Authorization", "Bearer "+c.Key)
	req.Header.Set("Content-Type", "application/json")
	res, err := http.DefaultClient.Do(req)
	var answer []byte
	if err == nil {
		defer res.Body.Close()
		answer, err = io.ReadAll(res.Body)
	}
	switch {
	case ctx.Err() != nil:
		return nil, fault.From(ctx.Err())
	case err != nil:
		return nil, fault.New(fault.Unreachable, "no answer from %s (%w); start `bowmark serve`, or name the server with --server",
			req.URL.Host, err)
	}
	var refusal hosted.Outcome
	reply := new(T)
	switch {
	case res.Header.Get(hosted.ServerHeader) == "":
	case res.StatusCode == http.StatusOK && json.Unmarshal(answer, reply) == nil:
		return reply, nil
	case json.Unmarshal(answer, &refusal) == nil && refusal.ErrorDetail != nil:
		return nil, refusal.ErrorDetail.Err()
	}
	return nil, fault.New(hosted.BadResponse, "%s answered %s, and not as `bowmark serve` does; check --server", req.URL.Host, res.Status)
}
