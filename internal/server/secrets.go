package server

import (
	"context"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/core/hosted"
	"github.com/bowmark/bowmark/internal/handoff"
	"github.com/bowmark/bowmark/internal/server/siteinfo"
	"github.com/bowmark/bowmark/reach/fault"
)

const (
	requestSecretDescription = `Ask the user to save a login or another secret for a site, without your seeing it.
Give them the url, then call wait_for_sign_in with the ref. A run takes a site's only login by itself.
To choose among several, end a call's arguments with {connection: "NAME"} or {login: bowmark.secret("NAME")}.
Never ask for a password in the conversation.`
	listSecretsDescription = `List the saved logins and secrets: their names, the sites that they are bound to, and whether each has a ` +
		`session. No value is ever shown.`
	waitDescription = `Wait for the user to finish at a sign-in link. If the state is pending, call it again. When it is done, ` +
		`send the same request again, unchanged.`
	sitesDescription = `Tell what is known of a site, or of all: whether it is public, its kept session, last sign-in and saved ` +
		`login, its learned functions, and the walls that it has shown. It touches no site. With logout, it ends the site's kept sessions.`
)

type (
	secretRequest struct {
		Name  string   `json:"name" doc:"what scripts will know it by: letters, digits and .:_-@"`
		Type  string   `json:"type,omitempty" doc:"login (the default: a user name and password), or the one value, such as password or api_key"`
		Hosts []string `json:"hosts" doc:"the only sites that may be sent it, such as https://wiki.example.com; a bare host means HTTPS"`
	}
	secretReply struct {
		Name string `json:"name"`
		*hosted.Handoff
	}
	secretList struct {
		Secrets []bowmark.LoginStatus `json:"secrets"`
	}
	sitesRequest struct {
		Site   string `json:"site,omitempty" doc:"a URL, a host, or the name of a login or a function; all sites if omitted"`
		Logout bool   `json:"logout,omitempty" doc:"end the site's kept sessions; its logins stay"`
	}
	siteList struct {
		Sites []*siteinfo.Site `json:"sites"`
	}
)

func (s *Server) secretTools() {
	local := &mcp.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: new(false)}
	harmless := &mcp.ToolAnnotations{DestructiveHint: new(false), OpenWorldHint: new(false)}
	AddTool(s.mcp, &mcp.Tool{Name: "request_secret", Title: "Ask for a login", Description: requestSecretDescription,
		Annotations: harmless}, s.requestSecret)
	AddTool(s.mcp, &mcp.Tool{Name: "list_secrets", Title: "List logins", Description: listSecretsDescription, Annotations: local},
		func(ctx context.Context, _ *mcp.CallToolRequest, _ struct{}) (secretList, error) {
			all, err := s.caller(ctx).Logins(ctx)
			return secretList{all}, err
		})
	AddTool(s.mcp, &mcp.Tool{Name: "wait_for_sign_in", Title: "Wait for a sign-in", Description: waitDescription, Annotations: local},
		func(ctx context.Context, _ *mcp.CallToolRequest, in waitRequest) (waitReply, error) {
			return s.waitForSignIn(ctx, in), nil
		})
	AddTool(s.mcp, &mcp.Tool{Name: "sites", Title: "Known sites", Description: sitesDescription,
		Annotations: &mcp.ToolAnnotations{OpenWorldHint: new(false)}}, s.listSites)
}

func (s *Server) requestSecret(ctx context.Context, _ *mcp.CallToolRequest, in secretRequest) (*secretReply, error) {
	if in.Name == "" {
		return nil, fault.Argument("name", `is required, such as "wiki"`)
	}
	if len(in.Hosts) == 0 {
		return nil, fault.Argument("hosts", `list the sites that may be sent it, such as ["wiki.example.com"]`)
	}
	req := handoff.Request{Need: bowmark.Need{Login: in.Name, Origins: in.Hosts}}
	// The page says only our own words, whatever an agent was talked into.
	switch kind := strings.ToLower(in.Type); {
	case kind == "" || kind == "login":
	case kind == "password":
		req.Value = "password"
	case strings.HasPrefix(kind, "user"):
		req.Value = "user name"
	case strings.HasPrefix(kind, "totp"):
		req.Value = "authenticator setup key"
	default:
		req.Value = "key or token"
	}
	link, err := s.Link(ctx, req)
	return &secretReply{in.Name, link}, err
}

func (s *Server) listSites(ctx context.Context, _ *mcp.CallToolRequest, in sitesRequest) (siteList, error) {
	index := siteinfo.Index{Client: s.caller(ctx), Library: s.cfg.Library(), Book: s.wallsOf(ctx)}
	var site *siteinfo.Site
	var err error
	switch {
	case in.Site == "" && in.Logout:
		err = fault.Argument("site", "name the site to log out of")
	case in.Site == "":
		all, err := index.All(ctx)
		return siteList{append([]*siteinfo.Site{}, all...)}, err
	case in.Logout:
		site, err = index.Logout(ctx, in.Site, "")
	default:
		site, err = index.Find(ctx, in.Site)
	}
	return siteList{[]*siteinfo.Site{site}}, err
}
