// Package github reads a repository's commits and releases from GitHub's API.
package github

import (
	"context"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// Provider is GitHub. Use providers.GitHub.
type Provider struct{}

// Functions returns the provider's functions, for a library.
func (Provider) Functions() []bowmark.Function {
	return []bowmark.Function{listCommits, listReleases, getRelease}
}

var unit = bowmark.Unit{
	Title:    "GitHub",
	Summary:  "Commits and releases of repositories.",
	Evidence: "captures of 2019 to 2025-08; none of a rate limit or an empty repository",
	Terms:    "60 requests an hour for each address, or 5,000 with a token.",
	Rung:     reach.RungHTTP,
	// The site counts by the hour and says when the count is spent, which is then
	// an error at once. This pace is for its limit on bursts.
	Pace:   reach.Pace{Every: 720 * time.Millisecond, Burst: 60, Concurrent: 4},
	Hosted: true,
}

var repoArgs = []bowmark.Arg{{Name: "repo", Field: "repo"}, {Name: "options"}}

var repoShape = regexp.MustCompile(
	`^(?i:(?:(?:https?|git|ssh)://)?(?:git@|www\.)?github\.com[:/])?([\w-]+/[\w.-]+?)(?:\.git)?` +
		`(?:/(?:tree|commits)/([^?#]+?)|/(?:releases|commits|tags|issues|pulls?|blob)(?:/[^?#]*)?)?/?(?:[?#].*)?$`)

// parseRepo returns "owner/name", and the branch if text is the URL of one.
func parseRepo(text string) (repo, ref string, err error) {
	m := repoShape.FindStringSubmatch(strings.TrimSpace(text))
	if m == nil || strings.HasSuffix(m[1], "/.") || strings.HasSuffix(m[1], "/..") {
		return "", "", fault.Argument("repo", `want "owner/name" or a repository's URL on github.com, got %.80q`, text)
	}
	if ref, err = url.PathUnescape(m[2]); err != nil {
		ref = m[2]
	}
	return m[1], ref, nil
}

func checkPaging(limit, page int) error {
	if page < 0 {
		return fault.Argument("page", "counts from 1, got %d", page)
	}
	return kit.CheckLimit(limit)
}

func paging(call *bowmark.Call, limit, page int) url.Values {
	return url.Values{"per_page": {strconv.Itoa(kit.Limit(call, limit, 30, 100))}, "page": {strconv.Itoa(max(page, 1))}}
}

var nextLink = regexp.MustCompile(`[?&]page=(\d{1,9})[^<>]*>;\s*rel="next"`)

// nextPage reads the Link header, whose path is not the one that was asked for.
func nextPage(res *reach.Response) *int {
	m := nextLink.FindStringSubmatch(res.Header.Get("Link"))
	if m == nil {
		return nil
	}
	page, _ := strconv.Atoi(m[1]) // it is digits
	return &page
}

// get asks for a path under the repository. missing says what a 404 means.
func get(ctx context.Context, call *bowmark.Call, repo, path, token, missing string) (*reach.Response, error) {
	header := http.Header{"Accept": {"application/vnd.github+json"}}
	if token != "" {
		header.Set("Authorization", "Bearer "+token)
	}
	judge := func(res *reach.Response) error {
		switch res.Status {
		case http.StatusNotFound:
			e := fault.New(fault.NotFound, "%s is no repository that can be seen%s; check the name, or give a token for a private one", repo,
				missing)
			e.Field, e.Fixable = "repo", true
			return e
		case http.StatusUnauthorized:
			return fault.Argument("token", "was refused; check that it has not expired")
		case http.StatusForbidden, http.StatusTooManyRequests:
			return rateLimit(res)
		}
		return nil
	}
	req := reach.Request{URL: "https://api.github.com/repos/" + repo + path, Header: header, Judge: judge, MaxRung: reach.RungHTTP}
	return call.Do(ctx, req)
}

var saysLimited = regexp.MustCompile(`(?i)rate limit|abuse detection`)

// rateLimit returns the error that a refusal amounts to, or nil. The site's own
// message is left out, since it has the caller's address. Where no header gives a
// time, the site wants at least a minute, and may ban a client that asks sooner.
func rateLimit(res *reach.Response) error {
	spent := res.Header.Get("X-RateLimit-Remaining") == "0"
	wait, why := time.Minute, "the site's limit on bursts was met"
	if spent {
		why = "the limit on requests is spent (it is 60 an hour without a token, 5,000 with one)"
	}
	seconds, noSeconds := strconv.Atoi(res.Header.Get("Retry-After"))
	reset, _ := strconv.ParseInt(res.Header.Get("X-RateLimit-Reset"), 10, 64) // zero is in the past
	switch {
	case noSeconds == nil:
		wait = time.Duration(seconds) * time.Second
	case spent && reset > time.Now().Unix():
		wait = time.Until(time.Unix(reset, 0))
	case !spent && res.Status != http.StatusTooManyRequests && !saysLimited.MatchString(gjson.GetBytes(res.Body, "message").Str):
		return nil
	}
	e := fault.New(fault.RateLimited, "%s; try again in %s", why, wait.Round(time.Second))
	e.RetryAfter = wait
	return e
}
