package custody

import (
	"net/http"
	"net/url"
	"regexp"
	"sync"

	"github.com/bowmark/bowmark/internal/document/loginform"
	"github.com/bowmark/bowmark/reach/fault"
)

// Watch follows the requests of one run of a function. A nil Watch follows nothing.
type Watch struct {
	Guard *Guard
	// Detect makes a login wall an error, unless the request has its own judge.
	Detect bool
	// SignInPage is where the site sends those who are signed out, or nil.
	SignInPage *url.URL
	// Writes reports that the function writes.
	Writes bool

	mu         sync.Mutex
	seen       Seen
	turnedAway bool // the last answer was a write's, and refused it
}

// Seen is what a watch has seen.
type Seen struct {
	// Page is the last address that was asked for, or its site's front page if
	// that request was no GET.
	Page string
	// Answered reports that the site answered at all.
	Answered bool
	// Forbidden reports that the last answer was a 401 or 403, and no bot wall.
	Forbidden bool
	// Wrote reports that a write may have taken effect.
	Wrote bool
	// SentSecret reports that a request carried a password or a code.
	SentSecret bool
}

// Seen returns what w has seen so far.
func (w *Watch) Seen() Seen {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.seen
}

// Sending is asked before each request leaves, and may refuse it.
func (w *Watch) Sending(u *url.URL, header http.Header, body []byte) error {
	if w == nil {
		return nil
	}
	carries, err := w.Guard.check(u, header, body)
	w.mu.Lock()
	defer w.mu.Unlock()
	w.seen.SentSecret = w.seen.SentSecret || carries
	return err
}

// Unseen notes work that w cannot follow, a browser's or another function's, and
// whether that is known to write.
func (w *Watch) Unseen(writes bool) {
	if w == nil {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.seen.Wrote = w.seen.Wrote || writes || w.Writes
}

// NothingWritten is how a function that knows its requests better than w does says
// that none so far has changed anything.
func (w *Watch) NothingWritten() {
	if w == nil {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.seen.Wrote, w.turnedAway = false, false
}

// Exchange is a request with its answer. URL is nil if there was none.
type Exchange struct {
	Method        string
	Asked         *url.URL
	Write, Judged bool

	URL       *url.URL
	Redirects int
	Status    int
	Header    http.Header
	Body      []byte
	BotWall   bool
}

// Answered is told of each exchange and of the error that it amounts to, and
// returns the error that stands.
func (w *Watch) Answered(x Exchange, err error) error {
	write := x.Write || (w.Writes && x.Method != http.MethodGet && x.Method != http.MethodHead)
	wall := (w.Detect || write) && x.URL != nil && !x.BotWall && w.loginWall(x)

	w.mu.Lock()
	defer w.mu.Unlock()
	w.seen.Page = Origin(x.Asked) + "/"
	if x.Method == http.MethodGet && !write {
		w.seen.Page = Origin(x.Asked) + x.Asked.RequestURI()
	}
	w.seen.Answered = w.seen.Answered || (x.URL != nil && !x.BotWall && x.Status < http.StatusTooManyRequests)
	w.seen.Forbidden = !x.BotWall && (x.Status == http.StatusUnauthorized || x.Status == http.StatusForbidden)
	// A write was not done only if its own answer was the wall, and the function
	// then gave up. After two redirects, the first may have been its receipt.
	w.seen.Wrote = w.seen.Wrote || w.turnedAway
	w.turnedAway = write && wall && x.Redirects <= 1
	w.seen.Wrote = w.seen.Wrote || (write && !w.turnedAway)

	if w.Detect && wall && (fault.CodeOf(err) == fault.Blocked || (err == nil && !x.Judged)) {
		return fault.New(fault.NeedsUser, "%s asks for a sign-in (HTTP %d)", x.URL.Host, x.Status)
	}
	return err
}

var signInPath = regexp.MustCompile(`(?i)/(log[-_]?[io]n|sign[-_]?in)(/|\.\w+$|$)`)

func (w *Watch) loginWall(x Exchange) bool {
	if x.Status == http.StatusUnauthorized || x.Status == http.StatusForbidden {
		return true
	}
	if x.Status >= http.StatusBadRequest {
		return false
	}
	to, led := x.URL, x.Redirects > 0
	if location, err := x.URL.Parse(x.Header.Get("Location")); err == nil && x.Status >= http.StatusMultipleChoices {
		to, led = location, true
	}
	if led && w.isSignInPage(to) && !w.isSignInPage(x.Asked) {
		return true
	}
	form := loginform.Find(x.Body, x.URL)
	return form != nil && form.Password != ""
}

func (w *Watch) isSignInPage(u *url.URL) bool {
	p := w.SignInPage
	if p != nil && len(p.Path) > 1 && Origin(u) == Origin(p) && u.Path == p.Path && (p.RawQuery == "" || u.RawQuery == p.RawQuery) {
		return true
	}
	return signInPath.MatchString(u.Path)
}

// Attendant is the command or server that runs a call for a person.
type Attendant struct {
	// Met is told of each wall, as "login" or "VENDOR KIND". It may be nil.
	Met func(origin, wall string)
	// Link, if set, returns the link at which a person meets a need, which is a *bowmark.Need, or "" if there is none.
	Link func(need error) string
}
