package learning

import (
	"cmp"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/learn/recipedir"
	"github.com/bowmark/bowmark/internal/server"
	"github.com/bowmark/bowmark/internal/server/schema"
	"github.com/bowmark/bowmark/providers/learned"
	"github.com/bowmark/bowmark/reach/fault"
)

// maxToolName is the length above which many clients refuse a tool.
const maxToolName = 64

var notInToolName = regexp.MustCompile(`[^A-Za-z0-9-]+`)

// toolName returns my__SITE__NAME. NAME alone tells tools apart, so SITE is what is cut short.
func toolName(host, name string) string {
	site := strings.Trim(notInToolName.ReplaceAllString(strings.ToLower(hostname(host)), "_"), "_")
	room := max(maxToolName-len("my____")-len(name), 1)
	return "my__" + cmp.Or(strings.TrimRight(site[:min(len(site), room)], "_"), "site") + "__" + name
}

func hostname(host string) string { return (&url.URL{Host: host}).Hostname() }

func toolsOf(sites []*learned.Site) map[string]bowmark.Function {
	tools := map[string]bowmark.Function{}
	for _, site := range sites {
		tools[toolName(site.Host(), site.Name())] = site.Function()
	}
	return tools
}

// siteTools keeps one tool on the server for each learned site.
type siteTools struct {
	srv     *server.Server
	recipes *recipedir.Dir

	mu     sync.Mutex
	from   *bowmark.Library
	listed map[string]bowmark.Function
}

func (t *siteTools) update() {
	t.mu.Lock()
	defer t.mu.Unlock()
	lib := t.recipes.Library()
	if lib == t.from {
		return
	}
	now := toolsOf(t.recipes.Sites())
	for name := range t.listed {
		if now[name] == nil {
			t.srv.MCP().RemoveTools(name)
		}
	}
	for name, fn := range now {
		if t.listed[name] != fn {
			t.srv.AddFunctionTool(t.srv.MCP(), name, fn)
		}
	}
	t.from, t.listed = lib, now
}

func (t *siteTools) routes() []server.Route {
	return []server.Route{
		{
			Pattern: "GET /v1/sites/{host}/openapi.json", Name: "siteOpenAPI", Reply: &schema.Schema{Type: "object"},
			Summary: "Give the OpenAPI document of one site's learned functions.", Handler: t.openAPI,
		},
		t.srv.MCPRoute("/v1/sites/{host}/mcp", func(r *http.Request) (*mcp.Server, error) {
			sites, err := t.sitesOf(r.PathValue("host"))
			if err != nil {
				return nil, err
			}
			m := t.srv.FunctionsMCP(toolsOf(sites))
			if slices.ContainsFunc(sites, savesFiles) {
				downloads{t.recipes}.addTool(m)
			}
			return m, nil
		}),
	}
}

func (t *siteTools) openAPI(w http.ResponseWriter, r *http.Request) error {
	sites, err := t.sitesOf(r.PathValue("host"))
	if err != nil {
		return err
	}
	var functions []bowmark.Function
	for _, site := range sites {
		functions = append(functions, site.Function())
	}
	var routes []server.Route
	if slices.ContainsFunc(sites, savesFiles) {
		routes = downloads{t.recipes}.routes()
	}
	return server.WriteJSON(w, http.StatusOK, server.OpenAPI(r.PathValue("host"), functions, routes...))
}

func savesFiles(site *learned.Site) bool {
	return schema.Result(site.Function().Info()).Properties["file"] != nil
}

// sitesOf returns the sites of a host. Without a port, it means every port.
func (t *siteTools) sitesOf(host string) (sites []*learned.Site, err error) {
	var hosts []string
	for _, site := range t.recipes.Sites() {
		hosts = append(hosts, site.Host())
		if strings.EqualFold(site.Host(), host) || strings.EqualFold(hostname(site.Host()), host) {
			sites = append(sites, site)
		}
	}
	slices.Sort(hosts)
	if sites == nil {
		return nil, fault.New(fault.NotFound, "nothing has been learned on %.100q; the learned hosts are: %.500s", host,
			cmp.Or(strings.Join(slices.Compact(hosts), ", "), "none"))
	}
	return sites, nil
}
