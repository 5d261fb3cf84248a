package vcr

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/fetch/egress"
	"github.com/bowmark/bowmark/internal/recording/har"
	"github.com/bowmark/bowmark/reach/fault"
)

// Player is a transport that answers from a recording and never uses the network.
type Player struct {
	creator har.Creator
	test    string
	match   Matcher // or nil

	mu       sync.Mutex
	recorded []*recorded
	hosts    map[string]string // the address that a recorded test server has in this run
	misses   []string
}

type recorded struct {
	*har.Entry
	url    *url.URL
	parts  parts
	played bool
}

// Replay changes cfg so that it is answered from the HAR file at path, with no
// waits and with its clock at the time of the recording.
func Replay(cfg *bowmark.Config, path string) (*Player, error) { return ReplayFor(cfg, path, "", nil) }

// ReplayFor is [Replay] for the test of that name, whose own entries go before those of others. match may be nil.
func ReplayFor(cfg *bowmark.Config, path, test string, match Matcher) (*Player, error) {
	log, err := har.ReadFile(path)
	if err != nil {
		return nil, err
	}
	p := &Player{creator: log.Creator, test: test, match: match, hosts: map[string]string{}}
	guard, usedBrowser := egress.New(egress.Config{}), false
	for _, e := range log.Entries {
		u, err := url.Parse(e.Request.URL)
		if err != nil || (u.Scheme != "http" && u.Scheme != "https") {
			continue
		}
		p.recorded = append(p.recorded,
			&recorded{Entry: e, url: u, parts: split(e.Request.Method, u, e.Request.Headers.Get("Content-Type"), e.Request.Body())})
		usedBrowser = usedBrowser || strings.HasPrefix(e.Request.Headers.Get("User-Agent"), "Mozilla/")
		// What was allowed when it was recorded is allowed now; nothing is dialled.
		cfg.Reach.AllowPrivate = cfg.Reach.AllowPrivate || guard.CheckURL(u) != nil
	}
	if len(log.Entries) > 0 && cfg.Now == nil {
		first := log.Entries[max(0, slices.IndexFunc(log.Entries, func(e *har.Entry) bool { return e.Test == test }))]
		cfg.Now = func() time.Time { return first.Started.Time }
	}
	// A browser that the recording did not have would ask for what it lacks.
	cfg.Reach.NoBrowser = cfg.Reach.NoBrowser || !usedBrowser
	cfg.Reach.Transport, cfg.Reach.NoWait = p, true
	return p, nil
}

// RoundTrip gives the answers to a repeated request in their recorded order,
// and the last of them from then on.
func (p *Player) RoundTrip(req *http.Request) (*http.Response, error) {
	body, err := readBody(req)
	if err != nil {
		return nil, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	match, nearest, fewest := p.choose(req, body)
	if match != nil {
		match.played = true
		return p.answer(match, req)
	}

	miss := fmt.Sprintf("the recording has no answer to %s %s://%s%s", req.Method, req.URL.Scheme, req.URL.Host, req.URL.Path)
	if nearest != nil {
		miss += fmt.Sprintf("; the nearest is %s %.200s, which differs in %s", nearest.Request.Method, nearest.Request.URL, describe(fewest))
	}
	if p.predatesSite(req, laterBoards) { // without such a board, the call ends as it did then
		return nil, fault.New(fault.NotFound, "%s", miss)
	}
	if !slices.Contains(p.misses, miss) && !p.mayLack(req) {
		p.misses = append(p.misses, miss)
	}
	return nil, fault.New(fault.Unsupported, "%s", miss)
}

// Misses describes each request that had no answer, with the nearest that has.
func (p *Player) Misses() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.misses)
}
