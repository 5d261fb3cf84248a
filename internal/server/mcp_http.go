package server

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark/reach/fault"
)

const (
	sessionHeader = "Mcp-Session-Id"
	// requestHeader tells a tool's handler which of mcpHTTP.requests it answers. The SDK passes on only headers.
	requestHeader = "X-Bowmark-Request"
	// mcpSessionIdle is how long an unused MCP session is kept.
	mcpSessionIdle = 12 * time.Hour

	// foreignOrigin is the code of a request that another site's page has made.
	foreignOrigin fault.Code = "foreign_origin"
)

// mcpHTTP is the state of MCP over streamable HTTP.
//
// Requests are answered without MCP sessions, so that any of several servers can answer one. The exception is a client
// of a protocol before 2026-07-28 that can show a URL: only a session lets the server ask it to.
type mcpHTTP struct {
	withSessions http.Handler
	requests     sync.Map // the *mcpRequest in progress, by key
}

// mcpRequest is a POST in progress. Its context ends when its caller has gone.
type mcpRequest struct {
	ctx    context.Context
	cancel context.CancelFunc
}

func mcpHandler(m *mcp.Server, opts mcp.StreamableHTTPOptions) http.Handler {
	opts.MaxRequestBodyBytes = -1 // it has been read, under the server's own limit
	// The key already stops DNS rebinding, and this check would refuse a reverse proxy on the same machine.
	opts.DisableLocalhostProtection = true
	return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return m }, &opts)
}

// MCPRoute returns a route that speaks MCP's streamable HTTP for the server that pick chooses.
func (s *Server) MCPRoute(pattern string, pick func(*http.Request) (*mcp.Server, error)) Route {
	// It asks for the key itself, since the origin is judged first.
	return Route{Pattern: pattern, Public: true, Handler: func(w http.ResponseWriter, r *http.Request) error {
		if err := cmp.Or(s.checkOrigin(r), s.authorize(r)); err != nil {
			return err
		}
		m, err := pick(r)
		if err != nil {
			return err
		}
		return s.serveMCP(w, r, m)
	}}
}

func (s *Server) checkOrigin(r *http.Request) error {
	origin := r.Header.Get("Origin")
	if origin == "" {
		return nil
	}
	if from, err := url.Parse(origin); err == nil && from.Host != "" {
		public, err := url.Parse(s.cfg.PublicURL)
		if strings.EqualFold(from.Host, r.Host) || (err == nil && strings.EqualFold(from.Host, public.Host)) {
			return nil
		}
	}
	return fault.New(foreignOrigin, "pages of %.100q may not use this server; if that is its own address, give it as --public-url", origin)
}

func (s *Server) serveMCP(w http.ResponseWriter, r *http.Request, m *mcp.Server) error {
	session := r.Header.Get(sessionHeader)
	known, open := s.findMCPSession(session)
	known = known && m == s.mcp
	if r.Method == http.MethodDelete && known {
		s.mcpHTTP.withSessions.ServeHTTP(w, r)
		return nil
	}
	if r.Method != http.MethodPost {
		w.Header().Set("Allow", http.MethodPost)
		return fault.New(badMethod, "this MCP endpoint takes POST, and has no stream of its own")
	}
	body, err := readBody(r)
	if err != nil {
		return err
	}
	message := gjson.ParseBytes(body)
	r = r.Clone(r.Context())
	r.Body = io.NopCloser(bytes.NewReader(body))
	defer s.mcpHTTP.register(r, message)()

	switch message.Get("method").Str {
	case "notifications/cancelled":
		if request, ok := s.mcpHTTP.requests.Load(session + " " + message.Get("params.requestId").Raw); ok {
			request.(*mcpRequest).cancel()
		}
	case "initialize":
		r.Header.Del(sessionHeader)
		known = m == s.mcp && open < s.sessions.limit && message.Get("params.capabilities.elicitation.url").Exists()
		if !known { // nothing is kept under this id: it only tells whose request a cancellation means
			w.Header().Set(sessionHeader, rand.Text())
		}
	}
	if known {
		s.mcpHTTP.withSessions.ServeHTTP(w, r)
		return nil
	}
	// A session that has ended, or is another server's, loses only elicitation.
	streams := message.Get("params._meta.progressToken").Exists()
	mcpHandler(m, mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: !streams}).ServeHTTP(w, r)
	return nil
}

// findMCPSession reports whether id is that of an open MCP session, and how many are open.
func (s *Server) findMCPSession(id string) (found bool, open int) {
	for session := range s.mcp.Sessions() {
		if session.ID() != "" {
			found, open = found || session.ID() == id, open+1
		}
	}
	return found, open
}

// register lists a request until done is called.
func (h *mcpHTTP) register(r *http.Request, message gjson.Result) (done func()) {
	key := rand.Text()
	if session, id := r.Header.Get(sessionHeader), message.Get("id"); session != "" && id.Exists() && message.Get("method").Exists() {
		key = session + " " + id.Raw
	}
	request := new(mcpRequest)
	request.ctx, request.cancel = context.WithCancel(r.Context())
	h.requests.Store(key, request)
	r.Header.Set(requestHeader, key)
	return func() {
		h.requests.CompareAndDelete(key, request)
		request.cancel()
	}
}

// stopWithCaller is MCP middleware that ends a tool call's context when its HTTP caller hangs up or cancels. No answer
// is stored for later, so nobody could receive it.
func (h *mcpHTTP) stopWithCaller(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		extra := req.GetExtra()
		if method != "tools/call" || extra == nil || extra.Header.Get(requestHeader) == "" {
			return next(ctx, method, req)
		}
		request, ok := h.requests.Load(extra.Header.Get(requestHeader))
		if !ok {
			return nil, context.Canceled
		}
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(request.(*mcpRequest).ctx, cancel)()
		return next(ctx, method, req)
	}
}

func (s *Server) closeMCPSessions() {
	for session := range s.mcp.Sessions() {
		if session.ID() != "" {
			_ = session.Close() // its client finds out at its next request
		}
	}
}
