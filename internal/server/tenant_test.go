package server

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
	"github.com/bowmark/bowmark/reach/vault"
)

var fetchURL = define(bowmark.Def[item, items]{
	Path: "web.get",
	Run: func(ctx context.Context, call *bowmark.Call, req item) (*items, error) {
		_, err := call.Do(ctx, reach.Request{URL: req.Name})
		return new(items), err
	},
})

// newTenantRig returns a server whose own client may reach loopback, as may the tenant "staff" but not "guest".
func newTenantRig(t *testing.T, cfg Config, functions ...bowmark.Function) (r rig, guest *bowmark.Client) {
	t.Helper()
	cfg.Client = newClient(t, bowmark.Config{Reach: reach.Config{AllowPrivate: true, NoBrowser: true, Proxy: "direct"}})
	clients := map[string]*bowmark.Client{}
	for _, id := range []string{"staff", "guest"} {
		client, err := cfg.Client.Derive(bowmark.Tenant{ID: id, PublicOnly: id == "guest", Secrets: vault.Memory()})
		require.NoError(t, err)
		clients["Bearer "+id] = client
	}
	cfg.Authenticate = func(r *http.Request) (*bowmark.Client, error) {
		switch token := r.Header.Get("Authorization"); token {
		case "Bearer broken":
			return nil, errors.New("postgres://admin:hunter2@db is down")
		case "Bearer greedy":
			return nil, fault.New(fault.RateLimited, "over your plan")
		default:
			return clients[token], nil
		}
	}
	return newRig(t, cfg, functions...), clients["Bearer guest"]
}

func (r rig) askAs(t *testing.T, tenant, request, body string, headers ...string) answer {
	t.Helper()
	return r.ask(t, request, body, append(headers, "Authorization", "Bearer "+tenant, "Accept", "application/json, text/event-stream")...)
}

func toolCall(name, arguments string) string {
	return fmt.Sprintf(`{"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": {"name": %q, "arguments": %s}}`, name, arguments)
}

func TestEverySurfaceUsesTheCallersClient(t *testing.T) {
	t.Parallel()
	private := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer private.Close()
	r, guest := newTenantRig(t, Config{}, fetchURL)
	request := `{"name": "` + private.URL + `"}`
	script := "return bowmark.web.get(" + request + ")"
	body := fmt.Sprintf(`{"script": %q}`, script)

	for tenant, refused := range map[string]bool{"guest": true, "staff": false, testKey: false} {
		session := r.askAs(t, tenant, "POST /v1/session", "").Get("sessionId").Str
		for _, a := range []answer{
			r.askAs(t, tenant, "POST /v1/run", body),
			r.askAs(t, tenant, "POST /v1/functions/web.get", request),
			r.askAs(t, tenant, "POST /v1/session/"+session+"/call", `{"path": ["web", "get"], "args": [`+request+`]}`),
			r.askAs(t, tenant, "POST /mcp", toolCall("run", body)),
		} {
			assert.Equal(t, refused, strings.Contains(a.text, `"code":"forbidden_address"`), "%s: %s", tenant, a.text)
			assert.Equal(t, !refused, strings.Contains(a.text, `"status":"ok"`), "%s: %s", tenant, a.text)
		}
	}

	run, err := r.Run(guest.Bind(t.Context()), script)
	require.NoError(t, err)
	assert.Equal(t, fault.ForbiddenAddress, run.Code)

	middleware := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		r.ServeHTTP(w, req.WithContext(guest.Bind(req.Context())))
	}))
	defer middleware.Close()
	bound := rig{r.Server, middleware.URL}
	assert.Contains(t, bound.askAs(t, testKey, "POST /v1/run", body).text, "forbidden_address")
	assert.Contains(t, bound.askAs(t, testKey, "POST /mcp", toolCall("run", body)).text, "forbidden_address")
}

func TestTheHookRefuses(t *testing.T) {
	t.Parallel()
	r, _ := newTenantRig(t, Config{})
	for token, status := range map[string]int{"nobody": 401, "broken": 401, "greedy": 429, "guest": 200} {
		a := r.askAs(t, token, "GET /v1/library", "")
		assert.Equal(t, status, a.status, token)
		assert.NotContains(t, a.text, "hunter2")
	}
	assert.Equal(t, http.StatusUnauthorized, r.askAs(t, "guest", "GET /metrics", "").status)
	assert.Equal(t, http.StatusOK, r.askAs(t, testKey, "GET /metrics", "").status)
}

func TestWhatATenantMakesIsItsOwn(t *testing.T) {
	t.Parallel()
	r, _ := newTenantRig(t, Config{MaxSessions: 1}, fetchURL)

	session := "/v1/session/" + r.askAs(t, "staff", "POST /v1/session", "").Get("sessionId").Str
	const call = `{"path": ["web", "get"]}`
	assert.Equal(t, http.StatusGone, r.askAs(t, "guest", "POST "+session+"/call", call).status)
	r.askAs(t, "guest", "POST "+session+"/close", "")
	assert.Equal(t, http.StatusOK, r.askAs(t, "staff", "POST "+session+"/call", call).status)
	assert.Equal(t, http.StatusTooManyRequests, r.askAs(t, "staff", "POST /v1/session", "").status)
	assert.Equal(t, http.StatusOK, r.askAs(t, "guest", "POST /v1/session", "").status)

	link := r.askAs(t, "staff", "POST /mcp", toolCall("request_secret", `{"name": "wiki", "hosts": ["wiki.test"]}`))
	wait := "GET /v1/sign-ins/" + link.Get("result.structuredContent.ref").Str + "?waitMs=0"
	r.askAs(t, "staff", wait, "").has(t, map[string]string{"state": `"pending"`})
	r.askAs(t, "guest", wait, "").has(t, map[string]string{"state": `"unknown"`})

	id := r.askAs(t, "staff", "POST /mcp", `{"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"protocolVersion": "2025-11-25",
		"capabilities": {"elicitation": {"url": {}}}, "clientInfo": {"name": "t", "version": "1"}}}`).header.Get(sessionHeader)
	assert.Equal(t, http.StatusMethodNotAllowed, r.askAs(t, "guest", "DELETE /mcp", "", sessionHeader, id).status)
	assert.Equal(t, http.StatusNoContent, r.askAs(t, "staff", "DELETE /mcp", "", sessionHeader, id).status)
}

func TestATenantCannotTakeEverySlot(t *testing.T) {
	t.Parallel()
	arrived, leave := make(chan struct{}), make(chan struct{})
	hold := define(bowmark.Def[item, items]{Path: "slot.hold", Run: func(context.Context, *bowmark.Call, item) (*items, error) {
		close(arrived)
		<-leave
		return new(items), nil
	}})
	r, guest := newTenantRig(t, Config{MaxConcurrentEach: 1}, hold, fetchURL)
	defer close(leave)
	go r.Call(guest.Bind(t.Context()), hold, nil) //nolint:errcheck // it only holds the slot
	<-arrived
	assert.Equal(t, http.StatusTooManyRequests, r.askAs(t, "guest", "POST /v1/functions/web.get", "").status)
	assert.Equal(t, http.StatusOK, r.askAs(t, "staff", "POST /v1/functions/web.get", "").status)
}

func TestACallerWhoNeverReadsIsCutOff(t *testing.T) {
	t.Parallel()
	r, ended := newRig(t, Config{WriteTime: 20 * time.Millisecond}), make(chan error)
	r.Handle(Route{Pattern: "GET /endless", Public: true, Handler: func(w http.ResponseWriter, _ *http.Request) error {
		for {
			if _, err := w.Write(make([]byte, 1<<20)); err != nil {
				ended <- err
				return nil
			}
		}
	}})
	conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", strings.TrimPrefix(r.url, "http://"))
	require.NoError(t, err)
	defer conn.Close()
	_, err = fmt.Fprint(conn, "GET /endless HTTP/1.1\r\nHost: server.test\r\n\r\n")
	require.NoError(t, err)
	assert.ErrorIs(t, <-ended, os.ErrDeadlineExceeded)
}

func TestChosenTools(t *testing.T) {
	t.Parallel()
	r, _ := newTenantRig(t, Config{}, fetchURL)
	require.ErrorContains(t, r.OfferTools(t.Context(), []string{"get_functions"}), "get_library")
	require.NoError(t, r.OfferTools(t.Context(), []string{"get_library", "web.get"}))
	AddTool(r.MCP(), &mcp.Tool{Name: "later"}, func(context.Context, *mcp.CallToolRequest, struct{}) (string, error) { return "", nil })

	r.askAs(t, "guest", "POST /mcp", `{"jsonrpc": "2.0", "id": 1, "method": "tools/list"}`).
		has(t, map[string]string{"result.tools.#.name": `["get_library","web_get"]`})
	assert.Contains(t, r.askAs(t, "guest", "POST /mcp", toolCall("run", `{"script": "return 1"}`)).Get("error.message").Str, "does not offer")
	assert.Contains(t, r.askAs(t, "guest", "POST /mcp", toolCall("web_get", `{"name": "`+r.url+`"}`)).text, "forbidden_address")
}
