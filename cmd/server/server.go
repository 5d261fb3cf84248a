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
	// Client makes every call. Its address guard binds every script.
	Client  *bowmark.Client
	Library *bowmark.Library
	// Key is what HTTP callers must present. If it is empty, all are refused.
	Key string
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

// Server serves a library. It is safe for concurrent use.
type Server struct {
	inner  *server.Server
	client *bowmark.Client
}

// New returns a server, which keeps a few script engines waiting until it is closed.
func New(cfg Config) (*Server, error) {
	if cfg.Library == nil {
		return nil, fault.Argument("Library", "is required; make one with bowmark.NewLibrary")
	}
	inner, err := server.New(server.Config{
		Client: cfg.Client, Library: func() *bowmark.Library { return cfg.Library },
		Key: cfg.Key, PublicURL: cfg.PublicURL, Home: cfg.ReportDir, Logger: cfg.Logger, MaxConcurrent: cfg.MaxConcurrent,
		ToolTime: cfg.MaxMCPTime,
		Limits: sandbox.Limits{
			Time: cfg.MaxTime, Memory: cfg.MaxMemoryBytes, Calls: cfg.MaxCalls, Logs: cfg.MaxLogBytes, Result: cfg.MaxResultBytes,
		},
	})
	if err != nil {
		return nil, err
	}
	return &Server{inner, cfg.Client}, nil
}

// ServeHTTP answers the endpoints of `bowmark serve`, MCP at /mcp included.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.inner.ServeHTTP(w, r) }

// QueryLibrary describes, in Markdown, the functions that match queries in plain words.
func (s *Server) QueryLibrary(queries ...string) string {
	return s.inner.Catalog().Query(s.client, queries...).Library.Library
}

// Run runs a script: the body of an async JavaScript function. If the script
// fails, its Run comes with the error, for the logs. Give an agent the Envelope.
func (s *Server) Run(ctx context.Context, script string) (*bowmark.Run, error) {
	envelope, err := s.inner.Run(ctx, script)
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
	s.inner.Close()
	return nil
}
