package main

import (
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"net"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/bowmark/bowmark/internal/server"
	"github.com/bowmark/bowmark/internal/server/learning"
	"github.com/bowmark/bowmark/internal/server/runs"
	"github.com/bowmark/bowmark/internal/server/sandbox"
)

// serverFlags are the flags of the commands that run scripts.
type serverFlags struct {
	server.Config
	memoryMB, logsKB, resultKB int
	runs                       runs.Config
}

func (s *serverFlags) addLimits(cmd *cobra.Command) {
	f, d := cmd.Flags(), sandbox.Limits{}.WithDefaults()
	f.DurationVar(&s.Limits.Time, "max-time", d.Time, "how long a script may run")
	f.IntVar(&s.memoryMB, "max-memory-mb", d.Memory>>20, "a script's memory")
	f.IntVar(&s.Limits.Calls, "max-calls", d.Calls, "how many calls a script may make")
	f.IntVar(&s.logsKB, "max-logs-kb", d.Logs>>10, "the size of a script's logs")
	f.IntVar(&s.resultKB, "max-result-kb", d.Result>>10, "the size of a script's result")
}

// addMCPLimits adds the limits of a command that serves MCP.
func (s *serverFlags) addMCPLimits(cmd *cobra.Command) {
	s.addLimits(cmd)
	cmd.Flags().DurationVar(&s.ToolTime, "max-mcp-time", server.DefaultToolTime, "how long a script may run for an MCP client")
}

// server returns a server for the command's library. It is closed at exit.
func (a *app) server(flags *serverFlags) (*server.Server, error) {
	cfg := flags.Config
	cfg.Limits.Memory, cfg.Limits.Logs, cfg.Limits.Result = flags.memoryMB<<20, flags.logsKB<<10, flags.resultKB<<10
	if cfg.Limits != cfg.Limits.WithDefaults() {
		return nil, usagef("every --max flag must be above zero")
	}
	index, err := a.siteIndex()
	if err != nil {
		return nil, err
	}
	cfg.Library = index.Library
	if !cfg.NoHandoff {
		a.prompt = nil // the terminal is the server's, not its caller's
	}
	cfg.Client, err = a.client()
	if err != nil {
		return nil, err
	}
	cfg.Home, _ = home() // without one, only reports are refused
	srv, err := server.New(cfg)
	if err != nil {
		return nil, err
	}
	a.onExit(func() error { srv.Close(); return nil })
	stop := learning.Mount(srv, cfg.Client, index)
	a.onExit(func() error { stop(); return nil })
	return srv, nil
}

func (a *app) serveCommand() *cobra.Command {
	var (
		flags  = new(serverFlags)
		addr   string
		bodyKB int64
	)
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the library over HTTP and MCP",
		Long: "Serve the library to agents and to Bowmark's clients. The first line printed is the URL.\n" +
			"Callers need the key in BOWMARK_API_KEY; if that is unset, one is made and printed.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if flags.MaxConcurrent < 1 || bodyKB < 1 || flags.MaxSessions < 1 || flags.SessionIdle <= 0 || flags.runs.Workers < 1 ||
				flags.runs.Timeout <= 0 {
				return usagef("every --max flag, and --session-idle, must be above zero")
			}
			flags.MaxBody, flags.Logger = bodyKB<<10, slog.New(slog.NewTextHandler(a.stderr, nil))
			return a.serve(cmd.Context(), addr, flags)
		},
	}
	f := cmd.Flags()
	f.StringVar(&addr, "addr", "127.0.0.1:8787", "listen on `HOST:PORT`; port 0 picks one")
	f.StringVar(&flags.PublicURL, "public-url", "",
		"the `URL` at which people reach the server, for sign-in and watch links (default: the caller's)")
	f.IntVar(&flags.MaxConcurrent, "max-concurrent", 64, "how many runs and calls may be in progress")
	f.Int64Var(&bodyKB, "max-body-kb", 1024, "the size of a request's body")
	f.IntVar(&flags.MaxSessions, "max-sessions", 1024, "how many sessions may be open")
	f.DurationVar(&flags.SessionIdle, "session-idle", 5*time.Minute, "how long an unused session lasts")
	f.DurationVar(&a.cfg.CacheTTL, "cache", 0, "how long a provider's answer is reused (default: never)")
	f.IntVar(&flags.runs.Workers, "max-durable", 16, "how many durable runs this server works on at once")
	f.DurationVar(&flags.runs.Timeout, "max-durable-time", 5*time.Minute, "how long a durable run may work")
	flags.addMCPLimits(cmd)
	return cmd
}

func (a *app) serve(ctx context.Context, addr string, flags *serverFlags) error {
	if _, _, err := net.SplitHostPort(addr); err != nil {
		return usagef("--addr: want HOST:PORT, such as 127.0.0.1:8787; got %q", addr)
	}
	var announced struct {
		URL string `json:"url"`
		Key string `json:"key,omitempty"` // only one that was made here
	}
	flags.Key = strings.TrimSpace(os.Getenv("BOWMARK_API_KEY"))
	if flags.Key == "" {
		flags.Key = "bmk_" + rand.Text()
		announced.Key = flags.Key
	}
	l, err := new(net.ListenConfig).Listen(ctx, "tcp", addr)
	if err != nil {
		return fmt.Errorf("%w; choose another with --addr", err)
	}
	defer l.Close()
	if flags.PublicURL != "" {
		a.watchURL = strings.TrimRight(flags.PublicURL, "/") + watchPath
	}
	srv, err := a.server(flags)
	if err != nil {
		return err
	}
	srv.Handle(watchRoute(ctx, srv.Client()))

	flags.runs.Queue, flags.runs.Logger = a.queue("serve"), flags.Logger
	if err := a.addRuns(ctx, srv, flags.runs); err != nil {
		return err
	}

	local := *l.Addr().(*net.TCPAddr)
	if !local.IP.IsLoopback() {
		a.note("warning: other machines can reach %s, and it speaks plain HTTP; put a TLS proxy in front", &local)
	}
	if local.IP.IsUnspecified() {
		local.IP = net.IPv4(127, 0, 0, 1)
	}
	announced.URL = "http://" + local.String()
	switch {
	case a.json:
		err = a.printJSON(announced)
	case announced.Key != "":
		_, err = fmt.Fprintf(a.stdout, "%s\nkey: %s\n", announced.URL, announced.Key)
	default:
		_, err = fmt.Fprintln(a.stdout, announced.URL)
	}
	if err != nil {
		return err
	}
	return srv.Serve(ctx, l)
}
