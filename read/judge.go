package read

import (
	"cmp"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/bowmark/bowmark/internal/document/extract"
	"github.com/bowmark/bowmark/internal/document/page"
	"github.com/bowmark/bowmark/internal/fetch/wall"
	"github.com/bowmark/bowmark/internal/fetch/weburl"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

var (
	signIn     = regexp.MustCompile(`(?i)\b(?:log|sign)[ _-]?(?:in|on)\b`)
	outOfStock = regexp.MustCompile(`\b(?:OutOfStock|SoldOut|Discontinued)"`)
	loading    = regexp.MustCompile(`(?i)^\W*(?:loading|please wait)\W*$`)
)

// judge returns why the answer is not the page that was asked for, or nil. After actions, another page may be the one wanted.
func (r *Result) judge(a answer, acted bool) error {
	moved := isElsewhere(r.RequestedURL, a.res.URL)
	if moved && !acted {
		r.warn(fault.Caveat, "the URL led to a different page, %s", a.res.URL.Redacted())
	}
	switch {
	case r.Wall != nil && !r.Wall.Cleared:
		return cmp.Or[error](a.err, blocked(r.Wall))
	case r.Status == http.StatusUnauthorized, (a.err == nil || r.Status == http.StatusForbidden) && a.isLogin(moved):
		r.NeedsLogin = true
		return fault.New(fault.NeedsUser, "the site asks for a sign-in")
	case fault.CodeOf(a.err) == fault.NotFound && !moved && a.isSoldOut():
		r.warn(fault.Caveat, "the site answered HTTP %d, with the page of an item that is sold out", r.Status)
		return a.unread
	case a.err != nil, a.unread != nil:
		return cmp.Or(a.err, a.unread)
	case r.Status >= http.StatusMultipleChoices:
		return fault.New(fault.SiteChanged, "the site answered HTTP %d, which leads to no page; check the address", r.Status)
	case a.res.Rendered && r.Content != "" && loading.MatchString(r.Content):
		return r.shell(errStillThere)
	}
	return r.checkNotEmpty()
}

// judgeHeld is judge for a document that came with no status or headers.
func (r *Result) judgeHeld(body []byte) error {
	if r.Kind != string(extract.HTML) {
		return r.checkNotEmpty()
	}
	address, _ := url.Parse(r.URL) // Detect takes nil for a URL that is not known
	if v := wall.Detect(0, nil, address, body); v.Kind != wall.None {
		r.Wall = &reach.Wall{Vendor: v.Vendor, Kind: reach.WallKind(v.Kind)}
		return blocked(r.Wall)
	}
	if wall.Shell(nil, body) {
		return r.shell(fault.New(fault.NoBrowser, "read it by its URL, so that a browser can run them"))
	}
	return r.checkNotEmpty()
}

func blocked(w *reach.Wall) error {
	return fault.New(fault.Blocked, "this is not the page but a wall before it (%w); fetch it another way", w)
}

func (r *Result) checkNotEmpty() error {
	if strings.TrimSpace(r.Content) != "" {
		return nil
	}
	if r.Truncated {
		return fault.New(fault.TooLarge, "the page is past the limits of conversion before any of its text; ask for the html format")
	}
	if r.Removed != nil && r.Removed.Pruned > 0 {
		return fault.Argument("exclude", "leaves nothing of the page; use narrower selectors")
	}
	return fault.New(fault.SiteChanged, "the page has no text; check the address, or ask for the html format to see what came")
}

// incomplete records that a fuller load was needed and was not had.
func (r *Result) incomplete(reason string) {
	r.EscalationReason = &reason
	r.warn(fault.Incomplete, "%s", reason)
}

// shell returns the error for an empty shell that was not filled because of why.
func (r *Result) shell(why *fault.Error) error {
	e := *why
	e.Message = "the page is an empty shell until its scripts have run: " + why.Message
	r.incomplete(e.Message)
	return &e
}

// isLogin reports whether a sign-in form came in place of the page. One that
// was asked for by its own address is a page like any other.
func (a answer) isLogin(moved bool) bool {
	if !a.isHTML() || !a.doc.AsksPassword || a.doc.Account.Kept() > stubSize {
		return false
	}
	if signIn.MatchString(a.res.URL.Path) {
		return moved
	}
	return signIn.MatchString(a.doc.Title) || (moved && a.doc.Account.Kept() < stubSize/5)
}

func (a answer) isSoldOut() bool {
	return a.isHTML() && slices.ContainsFunc(a.doc.Entities, func(e page.Entity) bool {
		return e.Type == "Product" && outOfStock.Match(e.Value)
	})
}

// isElsewhere reports whether final is another page than the one requested,
// and not the same one under https, www or a closing slash.
func isElsewhere(requested string, final *url.URL) bool {
	if requested == final.String() {
		return false
	}
	u, err := weburl.Parse(requested)
	if err != nil || u.Host == "" {
		return false
	}
	return bareHost(u.Hostname()) != bareHost(final.Hostname()) || strings.Trim(u.Path, "/") != strings.Trim(final.Path, "/")
}

func bareHost(host string) string { return strings.TrimPrefix(strings.ToLower(host), "www.") }
