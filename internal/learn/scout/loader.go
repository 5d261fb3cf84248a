package scout

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/fetch/custody"
	"github.com/bowmark/bowmark/internal/fetch/weburl"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/learn/replay"
	"github.com/bowmark/bowmark/internal/learn/response"
	"github.com/bowmark/bowmark/internal/recording/har"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// maxHops is the most redirects that are followed.
const maxHops = 10

// loader loads pages with no browser, and records them as one would.
type loader struct {
	call    *bowmark.Call
	entries []*har.Entry
}

func (ld *loader) get(ctx context.Context, u *url.URL) (*response.Answer, error) {
	bare := *u
	bare.Fragment = ""
	return ld.send(ctx, reach.Request{Method: http.MethodGet, URL: bare.String()})
}

// send follows redirects by itself, since the compiler needs the cookies of each hop. An error for a status comes with the answer.
func (ld *loader) send(ctx context.Context, req reach.Request) (*response.Answer, error) {
	for hops := range maxHops {
		res, err := ld.hop(ctx, req)
		if res == nil {
			return nil, err
		}
		to, noURL := weburl.Resolve(res.URL, res.Header.Get("Location"))
		if res.Status/100 != 3 || res.Header.Get("Location") == "" || noURL != nil {
			a := response.New(res.URL, res.Status, res.Header, res.Body)
			a.Redirected = hops > 0
			return a, err
		}
		if res.Status < http.StatusTemporaryRedirect || custody.Origin(to) != custody.Origin(res.URL) {
			req = reach.Request{Method: http.MethodGet}
		}
		req.URL = to.String()
	}
	return nil, fault.New(fault.TooLarge, "the page redirects more than %d times; it may be a loop", maxHops)
}

func (ld *loader) hop(ctx context.Context, req reach.Request) (*reach.Response, error) {
	u, err := weburl.Parse(req.URL)
	if err != nil {
		return nil, fault.Argument("url", "%w", err)
	}
	sent := &http.Request{Method: req.Method, URL: u, Header: http.Header{}}
	maps.Copy(sent.Header, req.Header)
	for _, c := range ld.call.Visit().Jar().Cookies(u) {
		sent.AddCookie(c)
	}
	req.NoRedirect = true
	req.Judge = func(*reach.Response) error { return nil } // a public page may have a password form too
	started := time.Now()
	res, err := ld.call.Do(ctx, req)
	if login, anonymous := ld.call.Login(); res != nil && anonymous == nil && req.Header.Get("Authorization") == "" {
		if header := replay.BasicFor(res, login); header != "" {
			req.Header = sent.Header
			req.Header.Del("Cookie")
			req.Header.Set("Authorization", header)
			return ld.hop(ctx, req)
		}
	}
	if res != nil {
		e := har.NewEntry(sent, req.Body, &http.Response{StatusCode: res.Status, Header: res.Header}, res.Body, started, time.Since(started))
		e.ResourceType = "document"
		ld.entries = append(ld.entries, e)
	}
	return res, err
}

// probe ends the recording of a search, which gave results or err. Some sites answer 404 when they find nothing.
func (ld *loader) probe(word string, results *response.Answer, err error) (*probe, error) {
	if results == nil || err != nil && results.Status != http.StatusNotFound {
		return nil, err
	}
	p := &probe{word: word, page: results, log: har.New(ld.entries...), path: results.URL.Path, redirected: results.Redirected}
	p.posted = slices.ContainsFunc(ld.entries, func(e *har.Entry) bool { return e.Request.Method == http.MethodPost })
	for _, l := range results.Lines() {
		if l.Node.Data != "title" {
			p.lines = append(p.lines, l.Text)
		}
	}
	response.Walk(results.JSON, func(_ response.Place, v any) {
		if text, ok := v.(string); ok {
			p.lines = append(p.lines, text)
		}
	})
	p.log.Bowmark, err = json.Marshal(recipe.Notes{Inputs: map[string]string{Input: word}})
	return p, cmp.Or(err, wall(ld.call, results, false))
}
