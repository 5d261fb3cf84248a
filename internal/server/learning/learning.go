// Package learning adds learned sites to a server: the tools that record a task,
// a tool for each learned function, each site's own endpoints, and downloads.
package learning

import (
	"context"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/learn/recipedir"
	"github.com/bowmark/bowmark/internal/server"
)

// watchEvery is how soon a connected MCP client hears of a new recipe.
const watchEvery = time.Second

// Mount adds the routes and the tools to srv, whose client and recipes these must
// be. Calling stop ends the browsing sessions and the watch for new recipes.
func Mount(srv *server.Server, client *bowmark.Client, recipes *recipedir.Dir) (stop func()) {
	tools := &siteTools{srv: srv, recipes: recipes, listed: map[string]bowmark.Function{}}
	tools.update()
	srv.MCP().AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
			if method == "tools/list" || method == "tools/call" {
				tools.update()
			}
			return next(ctx, method, req)
		}
	})

	browsing := &browsing{client: client, recipes: recipes, attend: srv.Attend, open: map[string]*session{}}
	browsing.addTools(srv.MCP())
	downloads := downloads{recipes}
	downloads.addTool(srv.MCP())
	srv.Handle(tools.routes()...)
	srv.Handle(downloads.routes()...)

	ctx, cancel := context.WithCancel(context.Background())
	var watching sync.WaitGroup
	watching.Go(func() {
		ticker := time.NewTicker(watchEvery)
		defer ticker.Stop()
		for {
			select {
			case <-ctx.Done():
				return
			case now := <-ticker.C:
				tools.update()
				browsing.closeUnused(now.Add(-sessionIdle))
			}
		}
	})
	return func() {
		cancel()
		watching.Wait()
		browsing.closeAll()
	}
}
