// Package server serves a library to agents: over HTTP, on hosted Bowmark's
// wire, and over MCP.
//
// To add an endpoint, write its handler in a file of its own and list it in
// routes. To add an MCP tool, do the same with [AddTool] and tools. Other
// packages can use [Server.Handle] and [Server.MCP].
package server

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/base/recent"
	"github.com/bowmark/bowmark/internal/core/access"
	"github.com/bowmark/bowmark/internal/handoff"
	"github.com/bowmark/bowmark/internal/server/catalog"
	"github.com/bowmark/bowmark/internal/server/sandbox"
	"github.com/bowmark/bowmark/internal/server/siteinfo"
	"github.com/bowmark/bowmark/reach/fault"
)

// The defaults of Config.ToolTime and Config.MaxConcurrent.
const (
	DefaultToolTime      = 50 * time.Second
	DefaultMaxConcurrent = 64
)

// Config configures a [Server]. Client and Library are required.
type Config struct {
	// Client makes the calls whose context has no client bound.
	Client *bowmark.Client
	// Library returns the functions to serve. It is asked on each request, so
	// they may change; return the same Library for as long as they do not.
	Library func() *bowmark.Library
	// Key is what HTTP callers must present. If it is empty, all are refused.
	Key string
	// Authenticate, if set, returns the client of an HTTP caller who does not present Key.
	Authenticate func(*http.Request) (*bowmark.Client, error)
	// Home is the folder for reports, and for notes of walls. If it is empty,
	// reports are refused.
	Home string
	// PublicURL is where people reach the server, for sign-in links. By default
	// it is where the request did, or else a loopback port of its own.
	PublicURL string
	// NoHandoff gives out no links, for a server that ends with its one run.
	NoHandoff bool

	Limits sandbox.Limits
	// ToolTime bounds a run that is asked for over MCP, whose clients give up after about a minute: [DefaultToolTime].
	ToolTime time.Duration
	// Spare is how many script engines wait for a run: 4, or none if negative.
	Spare int
	// MaxConcurrent bounds the runs and calls in progress: 64.
	MaxConcurrent int
	// MaxConcurrentEach bounds those of one tenant: as many, by default.
	MaxConcurrentEach int
	// WriteTime is how long a caller may take over reading one piece of an answer: 30 seconds.
	WriteTime time.Duration
	// MaxBody bounds a request's body in bytes: 1 MB.
	MaxBody int64
	// MaxSessions bounds one tenant's open sessions: 1024.
	MaxSessions int
	// SessionIdle is how long an unused session lasts: 5 minutes.
	SessionIdle time.Duration

	// Logger gets one record for each run, without its script or result.
	Logger *slog.Logger
}

// Server is an [http.Handler], and the MCP server behind it.
type Server struct {
	cfg      Config
	pool     *sandbox.Pool
	mux      *http.ServeMux
	listed   []Route // for the OpenAPI document
	mcp      *mcp.Server
	mcpHTTP  mcpHTTP
	slots    slots
	sessions *sessions
	metrics  *metrics
	handoffs *handoff.Server
	walls    *siteinfo.Book
	recent   recent.Cache[owned, string] // how recent runs went
	offered  atomic.Pointer[[]string]    // the names of the MCP tools, or nil for all

	mu        sync.Mutex
	indexedOf *bowmark.Library
	indexed   *catalog.Catalog
}

// New returns a server, which must be closed. The program must have called
// [sandbox.Main].
func New(cfg Config) (*Server, error) {
	switch {
	case cfg.Client == nil || cfg.Library == nil:
		return nil, fault.New(fault.BadArgument, "a server needs a Client and a Library")
	case min(cfg.MaxConcurrent, cfg.MaxConcurrentEach, cfg.MaxSessions) < 0 || cfg.MaxBody < 0 || min(cfg.SessionIdle, cfg.ToolTime) < 0:
		return nil, fault.New(fault.BadArgument, "a server's limits cannot be negative; zero means the default")
	}
	cfg.MaxBody, cfg.ToolTime = cmp.Or(cfg.MaxBody, 1<<20), cmp.Or(cfg.ToolTime, DefaultToolTime)
	cfg.MaxConcurrent, cfg.WriteTime = cmp.Or(cfg.MaxConcurrent, DefaultMaxConcurrent), cmp.Or(cfg.WriteTime, 30*time.Second)
	cfg.Logger = cmp.Or(cfg.Logger, slog.New(slog.DiscardHandler))
	pool, err := sandbox.NewPool(cfg.Limits, cmp.Or(cfg.Spare, 4))
	if err != nil {
		return nil, err
	}
	s := &Server{
		cfg: cfg, pool: pool, mux: http.NewServeMux(),
		slots:    slots{limit: cfg.MaxConcurrent, limitEach: cmp.Or(cfg.MaxConcurrentEach, cfg.MaxConcurrent), each: map[access.Tenant]int{}},
		sessions: newSessions(cmp.Or(cfg.MaxSessions, 1024), cmp.Or(cfg.SessionIdle, 5*time.Minute)),
	}
	s.handoffs, s.walls = handoff.New(0), siteinfo.NewBook(cfg.Home)
	s.recent = recent.New[owned, string](1024, nil)
	s.metrics = newMetrics(s)
	s.mcp = s.newMCP(instructions)
	s.mcp.AddReceivingMiddleware(s.offerOnly)
	s.mcpHTTP.withSessions = mcpHandler(s.mcp, mcp.StreamableHTTPOptions{SessionTimeout: mcpSessionIdle})
	s.tools()
	s.Handle(s.routes()...)
	return s, nil
}

// Close stops the scripts in progress and ends the sessions. The client stays open.
func (s *Server) Close() {
	s.pool.Close()
	s.handoffs.Close()
	s.sessions.closeAll()
	s.closeMCPSessions()
}

// Library returns the current library.
func (s *Server) Library() *bowmark.Library { return s.cfg.Library() }

// Catalog returns the index of the current library.
func (s *Server) Catalog() *catalog.Catalog {
	lib := s.cfg.Library()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.indexedOf != lib {
		s.indexedOf, s.indexed = lib, catalog.New(lib)
	}
	return s.indexed
}

// Serve answers on l until ctx ends. It then takes no more requests, and gives
// those in progress as long as a script may run.
func (s *Server) Serve(ctx context.Context, l net.Listener) error {
	srv := &http.Server{
		Handler:           s,
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       time.Minute,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
		ErrorLog:          slog.NewLogLogger(s.cfg.Logger.Handler(), slog.LevelError),
	}
	srv.RegisterOnShutdown(s.handoffs.Close) // its pages hold requests open
	failed := make(chan error, 1)
	go func() { failed <- srv.Serve(l) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	drain, cancel := context.WithTimeout(context.WithoutCancel(ctx), s.pool.Limits().Time+5*time.Second)
	defer cancel()
	if err := srv.Shutdown(drain); err != nil {
		return errors.Join(fault.New(fault.Timeout, "requests were still in progress, and were cut off"), srv.Close())
	}
	return nil
}
