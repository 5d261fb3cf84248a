package server

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/core/access"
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
	sessions     sync.Map // has the owned id of each open session
}

// mcpRequest is a POST in progress. Its context ends when its caller has gone.
type mcpRequest struct {
	ctx    context.Context
	cancel context.CancelFunc
	client *bowmark.Client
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
		if err := s.checkOrigin(r); err != nil {
			return err
		}
		r, err := s.authenticate(r)
		if err != nil {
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
	session := s.own(r.Context(), r.Header.Get(sessionHeader))
	_, known := s.mcpHTTP.sessions.Load(session)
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
	defer s.mcpHTTP.register(r, s.caller(r.Context()), session, message)()

	switch message.Get("method").Str {
	case "notifications/cancelled":
		if request, ok := s.mcpHTTP.requests.Load(requestKey(session, message.Get("params.requestId"))); ok {
			request.(*mcpRequest).cancel()
		}
	case "initialize":
		r.Header.Del(sessionHeader)
		known = m == s.mcp && message.Get("params.capabilities.elicitation.url").Exists() && s.mcpHTTP.open(session.tenant) < s.sessions.limit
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

// open counts a tenant's MCP sessions.
func (h *mcpHTTP) open(tenant access.Tenant) (n int) {
	for key := range h.sessions.Range {
		if key.(owned).tenant == tenant {
			n++
		}
	}
	return n
}

// requestKey names a request as its cancellation does.
func requestKey(session owned, id gjson.Result) string {
	return fmt.Sprintf("%s %q %s", session.tenant, session.id, id.Raw)
}

// register lists a request until done is called.
func (h *mcpHTTP) register(r *http.Request, client *bowmark.Client, session owned, message gjson.Result) (done func()) {
	key := rand.Text()
	if id := message.Get("id"); session.id != "" && id.Exists() && message.Get("method").Exists() {
		key = requestKey(session, id)
	}
	request := &mcpRequest{client: client}
	request.ctx, request.cancel = context.WithCancel(r.Context())
	h.requests.Store(key, request)
	r.Header.Set(requestHeader, key)
	return func() {
		h.requests.CompareAndDelete(key, request)
		request.cancel()
	}
}

// forCaller is MCP middleware that ties a message to the HTTP request that brought it. A new session becomes that
// caller's. A tool call goes through the caller's client, and ends when the caller hangs up or cancels: no answer is
// stored for later, so nobody could receive it.
func (h *mcpHTTP) forCaller(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		extra := req.GetExtra()
		if (method != "tools/call" && method != "initialize") || extra == nil || extra.Header.Get(requestHeader) == "" {
			return next(ctx, method, req)
		}
		found, ok := h.requests.Load(extra.Header.Get(requestHeader))
		if !ok {
			return nil, context.Canceled
		}
		request := found.(*mcpRequest)
		if session, ok := req.GetSession().(*mcp.ServerSession); ok && method == "initialize" && session.ID() != "" {
			key := owned{access.Of(request.client).Tenant, session.ID()}
			h.sessions.Store(key, true)
			go func() {
				_ = session.Wait() // however it ends
				h.sessions.Delete(key)
			}()
		}
		ctx, cancel := context.WithCancel(request.client.Bind(ctx))
		defer cancel()
		defer context.AfterFunc(request.ctx, cancel)()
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
