package workday

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"regexp"
	"strings"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// board has the addresses of a career site.
type board struct {
	page, api string
	job       string // the path of one job under either, if the address was a job's
}

var (
	hostShape = regexp.MustCompile(`^(?:([\w-]+)\.wd\d+\.myworkdayjobs|wd\d+\.myworkdaysite)\.com$`)
	locale    = regexp.MustCompile(`^/[a-z]{2}-[A-Z]{2}(?:/|$)`)
	pathShape = regexp.MustCompile(`^(?:/(?:wday/cxs|recruiting)/([\w-]+))?/([\w-]+)(?:/(?:job|details)(/(?:[^/]+/)?[^/]*_[^/]+)|/|$)`)
)

// parse returns the board at address, or the zero one. The tenant is in the host, or on myworkdaysite.com in the path.
func parse(address string) board {
	u := kit.WebURL(address)
	if u == nil {
		return board{}
	}
	host, path := hostShape.FindStringSubmatch(u.Host), locale.ReplaceAllString(u.EscapedPath(), "/")
	if host == nil {
		return board{}
	}
	if host[1] != "" && strings.HasPrefix(path, "/recruiting/") { // a site of that name
		path = "/wday/cxs/" + host[1] + path
	}
	m := pathShape.FindStringSubmatch(path)
	if m == nil || host[1]+m[1] == "" || m[2] == "wday" {
		return board{}
	}
	origin, tenant, site := "https://"+u.Host, cmp.Or(m[1], host[1]), m[2]
	b := board{page: origin + "/" + site, api: origin + "/wday/cxs/" + tenant + "/" + site}
	if host[1] == "" {
		b.page = origin + "/recruiting/" + tenant + "/" + site
	}
	if m[3] != "" {
		b.job = "/job" + m[3]
	}
	return b
}

// BoardAt returns the career site that an address is on, such as "acme.wd5.myworkdayjobs.com/Careers", or "".
func BoardAt(address string) string { return strings.TrimPrefix(parse(address).page, "https://") }

// get asks for path, with a POST if there is a body, and decodes the answer into v.
func (b board) get(ctx context.Context, call *bowmark.Call, path string, body []byte, v any) error {
	header := http.Header{"Content-Type": {"application/json"}, "Accept-Language": {"en-US"}}
	return kit.GetJSON(ctx, call, reach.Request{URL: b.api + path, Header: header, Body: body, Judge: judge}, v)
}

// judge tells a missing board from a live one that is being maintained.
func judge(res *reach.Response) error {
	notice := !json.Valid(res.Body) && bytes.Contains(bytes.ToLower(res.Body), []byte("maintenance"))
	switch s := res.Status; {
	case notice, s == http.StatusUnauthorized, s == http.StatusForbidden, s == http.StatusUnprocessableEntity:
		return fault.New(fault.Unreachable, "the site answered as it does during maintenance (HTTP %d); check the address, or try again later", s)
	case s == http.StatusNotFound, s == http.StatusMethodNotAllowed:
		return fault.New(fault.NotFound, "there is no such board or job; take its address from the employer's careers page")
	}
	return nil
}
