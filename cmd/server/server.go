// Package server lets a Go program do what `bowmark serve` does: run agents'
// scripts, and answer on hosted Bowmark's wire and over MCP, with the program's
// own client and functions.
//
//	func main() {
//		server.Init()
//		...
//		srv, err := server.New(server.Config{Client: client, Library: lib, Key: key})
//		defer srv.Close()
//		mux.Handle("/bowmark/", http.StripPrefix("/bowmark", srv))
//	}
//
// It is apart from the core because it links a script engine and the MCP SDK.
package server

import (
	"cmp"
	"context"
	"encoding/json"
	"log/slog"
	"net/http"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/server"
	"github.com/bowmark/bowmark/internal/server/sandbox"
	"github.com/bowmark/bowmark/reach/fault"
)

// Init must be the first thing that main, or TestMain, calls. Each script runs
// in a second copy of the program, with an empty environment: in that copy Init
// runs the script and exits, and otherwise it returns at once.
func Init() { sandbox.Main() }

// Config configures a [Server]. Client and Library are required.
type Config struct {
	// Client makes the calls of those who are no tenant. Where a context has a client bound, that one is used.
	Client  *bowmark.Client
	Library *bowmark.Library
	// Key is what HTTP callers must present, unless Tenants knows them. If it is empty, no key is right.
	Key string
	// Tenants, if set, admits callers who each have a client of their own.
	Tenants *Tenants
	// ReportDir is the folder for agents' reports. If it is empty, they are refused.
	ReportDir string
	// PublicURL is where people reach the server, for the links at which they sign
	// in. By default it is where the request did.
	PublicURL string
	// Logger gets one record for each run, without its script or result.
	Logger *slog.Logger

	// The limits of one script: by default 90 s, 1024 MB of memory, 1000 calls,
	// 256 KB of logs and a result of 8 MB.
	MaxTime                                               time.Duration
	MaxMemoryBytes, MaxCalls, MaxLogBytes, MaxResultBytes int
	// MaxMCPTime bounds a script that comes over MCP, whose clients give up after about a minute: 50 s by default.
	MaxMCPTime time.Duration
	// MaxConcurrent bounds the runs and calls in progress: 64 by default.
	MaxConcurrent int
}

// Tenants makes one server work for many. Sessions, runs, sign-in links, logins and health are each tenant's own.
type Tenants struct {
	// Authenticate returns the client of the tenant who sent r, as [bowmark.Client.Derive] makes it. A [*bowmark.Error]
	// is shown to the caller. Any other error is logged, and answered with 401.
	Authenticate func(r *http.Request) (*bowmark.Client, error)
	// MaxConcurrent bounds the runs and calls in progress of one tenant: a quarter of the server's by default.
	MaxConcurrent int
}

// Server serves a library. It is safe for concurrent use.
type Server struct {
	holder
}

// holder is embedded under an unexported name, so that package durable can reach the server in it and users cannot.
type holder = server.Holder

func (s *Server) inner() *server.Server { return server.Of(s.holder) }

// New returns a server, which keeps a few script engines waiting until it is closed.
func New(cfg Config) (*Server, error) {
	if cfg.Library == nil {
		return nil, fault.Argument("Library", "is required; make one with bowmark.NewLibrary")
	}
	settings := server.Config{
		Client: cfg.Client, Library: func() *bowmark.Library { return cfg.Library },
		Key: cfg.Key, PublicURL: cfg.PublicURL, Home: cfg.ReportDir, Logger: cfg.Logger, MaxConcurrent: cfg.MaxConcurrent,
		ToolTime: cfg.MaxMCPTime,
		Limits: sandbox.Limits{
			Time: cfg.MaxTime, Memory: cfg.MaxMemoryBytes, Calls: cfg.MaxCalls, Logs: cfg.MaxLogBytes, Result: cfg.MaxResultBytes,
		},
	}
	if t := cfg.Tenants; t != nil {
		if t.Authenticate == nil {
			return nil, fault.Argument("Tenants.Authenticate", "is required; it says whose a request is")
		}
		settings.Authenticate = t.Authenticate
		settings.MaxConcurrentEach = cmp.Or(t.MaxConcurrent, (cmp.Or(cfg.MaxConcurrent, server.DefaultMaxConcurrent)+3)/4)
	}
	inner, err := server.New(settings)
	if err != nil {
		return nil, err
	}
	return &Server{server.Hold(inner)}, nil
}

// ServeHTTP answers the endpoints of `bowmark serve`, MCP at /mcp included.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.inner().ServeHTTP(w, r) }

// QueryLibrary describes, in Markdown, the functions that match queries in plain words.
func (s *Server) QueryLibrary(queries ...string) string {
	return s.inner().Catalog().Query(s.inner().Client(), queries...).Library.Library
}

// OfferTools chooses the tools at /mcp, where by default there are all. Each name is a tool's, such as "run", or a
// function's path, which gives that function a tool of its own. Call it once, before the server takes requests. It does
// not restrict the other endpoints, or what a script may call: the Library does that.
func (s *Server) OfferTools(names ...string) error {
	return s.inner().OfferTools(context.Background(), names)
}

// Run runs a script, the body of an async JavaScript function, through the client that is bound to ctx or else
// Config.Client. If the script fails, its Run comes with the error, for the logs.
// Give an agent the Envelope.
func (s *Server) Run(ctx context.Context, script string) (*bowmark.Run, error) {
	envelope, err := s.inner().Run(ctx, script)
	if err != nil {
		return nil, err
	}
	run := &bowmark.Run{ID: envelope.RunID, Status: bowmark.Status(envelope.Status), Result: envelope.Result, Logs: envelope.Logs}
	run.Envelope, err = json.Marshal(envelope)
	if err != nil {
		return nil, fault.New(fault.Internal, "the envelope cannot be written as JSON: %w", err)
	}
	if envelope.Incomplete != nil {
		run.Incomplete = envelope.Incomplete.Summary
	}
	if e := envelope.Err(); e != nil {
		run.Status, e.Err = bowmark.StatusError, ctx.Err()
		return run, e
	}
	return run, nil
}

// Close stops the scripts in progress and ends the sessions. The client stays open.
func (s *Server) Close() error {
	s.inner().Close()
	return nil
}
