package main

import (
	"io"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"github.com/bowmark/bowmark/internal/server/runs"
)

func (a *app) mcpCommand() *cobra.Command {
	flags := new(serverFlags)
	cmd := &cobra.Command{
		Use:     "mcp",
		Short:   "Serve the library over MCP on standard input and output",
		Example: `  {"mcpServers": {"bowmark": {"command": "bowmark", "args": ["mcp"]}}}`,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			flags.Spare = 1 // one agent runs one script at a time
			srv, err := a.server(flags)
			if err == nil {
				err = a.addRuns(cmd.Context(), srv, runs.Config{Queue: a.queue("mcp")})
			}
			if err != nil {
				return printedError{err}
			}
			err = srv.MCP().Run(cmd.Context(), &mcp.IOTransport{Reader: io.NopCloser(a.stdin), Writer: unclosed{a.stdout}})
			if err != nil && cmd.Context().Err() == nil {
				return printedError{err}
			}
			return nil
		},
	}
	flags.addMCPLimits(cmd)
	return cmd
}

type unclosed struct{ io.Writer }

func (unclosed) Close() error { return nil }
