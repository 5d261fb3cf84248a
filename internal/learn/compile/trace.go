package compile

import (
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/bowmark/bowmark/internal/fetch/jar"
	"github.com/bowmark/bowmark/internal/learn/payload"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/learn/response"
	"github.com/bowmark/bowmark/internal/recording/har"
	"github.com/bowmark/bowmark/reach/fault"
)

// trace is a recording without its assets.
type trace struct {
	exchanges []*exchange
	notes     recipe.Notes
	parser    payload.Parser
	mask      response.Mask
	// hasCookies is false for an export that left them out.
	hasCookies bool
	// droppedHeaders are those that the user wants left out.
	droppedHeaders []string
	// styles holds the style sheets, and sockets the WebSockets that were opened.
	styles  []string
	sockets []*har.Entry
}

// exchange is a request, and the answer at the end of its redirects.
type exchange struct {
	trace          *trace
	hops           []*har.Entry
	started, ended time.Time
	method         string
	url            *url.URL
	header         http.Header
	query, body    *payload.Node
	// leaves holds every value of the request, its path first.
	leaves []payload.Leaf
	answer *response.Answer

	document, script bool
	// lacksBody reports that the answer had a body, which the recording has not.
	lacksBody bool
	// earlier holds the same request as it was sent before, and pages the
	// requests for the pages after this one.
	earlier, pages []*exchange
	// These are nil until they are needed.
	searchFields []string
	offers       map[offerKey][]offer
	documents    map[recipe.Embedded]*payload.Node
}

const pathLeaf = "path"

func newTrace(log *har.Log, notes recipe.Notes) *trace {
	t := &trace{notes: notes, parser: payload.Parser{Keep: map[string]bool{}}}
	for _, value := range notes.Inputs {
		t.parser.Keep[value] = true
	}
	claimed := map[*har.Entry]bool{}
	for i, e := range log.Entries {
		t.hasCookies = t.hasCookies || e.Request.Headers.Get("Cookie") != "" || e.Response.Headers.Get("Set-Cookie") != ""
		t.noteAside(e)
		if claimed[e] {
			continue
		}
		hops := []*har.Entry{e}
		for next := nextHop(e, log.Entries[max(0, i-2):], claimed); next != nil; next = nextHop(next, log.Entries[i:], claimed) {
			hops = append(hops, next)
		}
		if x := t.newExchange(hops); x != nil {
			t.exchanges = append(t.exchanges, x)
		}
	}
	return t
}

// nextHop claims and returns the entry to which e redirects, or nil.
func nextHop(e *har.Entry, entries []*har.Entry, claimed map[*har.Entry]bool) *har.Entry {
	claimed[e] = true
	from, err := url.Parse(e.Request.URL)
	location := e.Response.Header().Get("Location")
	if err != nil || location == "" || e.Response.Status/100 != 3 {
		return nil
	}
	to, err := from.Parse(location)
	if err != nil {
		return nil
	}
	for _, next := range entries {
		if u, err := url.Parse(next.Request.URL); err == nil && !claimed[next] && sameURL(u, to) {
			return next
		}
	}
	return nil
}

func sameURL(a, b *url.URL) bool {
	return a.Host == b.Host && a.Scheme == b.Scheme && strings.TrimPrefix(a.Path, "/") == strings.TrimPrefix(b.Path, "/") &&
		payload.QueryOf(a).Encode() == payload.QueryOf(b).Encode()
}

var (
	assetTypes = []string{"image", "stylesheet", "font", "media", "manifest", "ping", "beacon", "preflight", "websocket", "texttrack",
		"cspviolationreport"}
	assetMedia = regexp.MustCompile(`^(image|font|audio|video)/|css|font|wasm`)
	assetPath  = regexp.MustCompile(`\.(css|ico|png|jpe?g|gif|svg|webp|woff2?|ttf|map)$`)
)

// newExchange returns nil for what cannot be part of a task.
func (t *trace) newExchange(hops []*har.Entry) *exchange {
	first, last := hops[0], hops[len(hops)-1]
	u, err := url.Parse(first.Request.URL)
	end, endErr := url.Parse(last.Request.URL)
	kind := strings.ToLower(first.ResourceType)
	if err != nil || endErr != nil || u.Scheme != "http" && u.Scheme != "https" || slices.Contains(assetTypes, kind) ||
		slices.Contains([]string{http.MethodOptions, http.MethodHead, http.MethodConnect}, first.Request.Method) {
		return nil
	}
	x := &exchange{
		trace: t, hops: hops, method: first.Request.Method, url: u, header: first.Request.Headers.Header(),
		started: first.Started.Time, ended: last.Started.Add(time.Duration(last.Time * float64(time.Millisecond))),
	}
	status, body := last.Response.Status, last.Response.Body()
	if status == http.StatusNotModified {
		status = http.StatusOK
	}
	x.answer = response.New(end, status, last.Response.Header(), body)
	x.answer.Redirected = len(hops) > 1 || status/100 == 3
	x.lacksBody = body == nil && status/100 == 2 && status != http.StatusNoContent && last.Response.Headers.Get("Content-Length") != "0" &&
		(last.Response.Content.Size > 0 || strings.Contains(x.answer.MediaType(), "html") || strings.Contains(x.answer.MediaType(), "json"))
	x.classify(kind)

	media := x.answer.MediaType()
	isAsset := assetMedia.MatchString(media) || assetPath.MatchString(u.Path) && x.answer.Kind != recipe.KindJSON
	download := x.document || strings.HasPrefix(x.answer.Header.Get("Content-Disposition"), "attachment")
	if x.method == http.MethodGet && (status == 0 || isAsset && !download) {
		return nil
	}
	x.parse(first)
	return x
}

// classify says what asked for the exchange, which proxies do not record.
func (x *exchange) classify(kind string) {
	if kind == "" {
		kind = x.header.Get("Sec-Fetch-Dest")
	}
	x.document = kind == "document"
	if kind == "" || kind == "other" {
		accept := x.header.Get("Accept")
		x.document = x.header.Get("X-Requested-With") == "" && (strings.HasPrefix(accept, "text/html") ||
			accept == "" && strings.Contains(x.answer.MediaType(), "html"))
	}
	x.script = (kind == "script" || strings.Contains(x.answer.MediaType(), "javascript")) && x.answer.Kind != recipe.KindJSON
}

// droppedHeader matches what the transport sets, what a cache adds, and what only traces a page.
var droppedHeader = regexp.MustCompile(`^(Host|Connection|Content-Length|Cookie|User-Agent|Accept-Encoding|Referer|` +
	`Te|Dnt|Priority|Pragma|Cache-Control|` +
	`Keep-Alive|Transfer-Encoding|Upgrade.*|Sec-.*|Proxy-.*|If-None-Match|If-Modified-Since|Range|If-Range|Purpose|` +
	`Traceparent|Tracestate|Baggage|Sentry-Trace|Newrelic|X-(Datadog|B3|Client-Data|Devtools).*)$`)

func (x *exchange) parse(e *har.Entry) {
	if post := e.Request.PostData; post != nil && x.header.Get("Content-Type") == "" {
		x.header.Set("Content-Type", post.MimeType)
	}
	for _, name := range x.trace.droppedHeaders {
		x.header.Del(name)
	}
	x.query = x.trace.parser.Query(x.url.RawQuery)
	x.body = x.trace.parser.Body(x.header.Get("Content-Type"), e.Request.Body())
	x.index()
}

// index lists the values of the request.
func (x *exchange) index() {
	x.leaves = []payload.Leaf{{Node: &payload.Node{Kind: payload.Text, Text: canonicalPath(x.url.EscapedPath())}, Path: pathLeaf}}
	x.leaves = slices.Concat(x.leaves, x.query.Leaves("query"), x.body.Leaves("body"))
	var names []string
	for name := range x.header {
		if !droppedHeader.MatchString(name) && (name != "Content-Type" || x.body != nil && x.body.Kind != payload.Multipart) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	for _, name := range names {
		x.leaves = append(x.leaves,
			payload.Leaf{Node: &payload.Node{Kind: payload.Text, Text: x.header.Get(name)}, Path: "header/" + name, Key: name})
	}
}

func isHeader(leaf payload.Leaf) bool { return strings.HasPrefix(leaf.Path, "header/") }

// leaf returns the value at a position.
func (x *exchange) leaf(path string) (payload.Leaf, bool) {
	i := slices.IndexFunc(x.leaves, func(l payload.Leaf) bool { return l.Path == path })
	if i < 0 {
		return payload.Leaf{}, false
	}
	return x.leaves[i], true
}

var keptInPath = strings.NewReplacer("%2C", ",", "%3B", ";", "%21", "!", "%27", "'", "%28", "(", "%29", ")", "%2A", "*")

// canonicalPath escapes a path in one way, since browsers and scripts differ.
func canonicalPath(escaped string) string {
	segments := strings.Split(escaped, "/")
	for i, s := range segments {
		if plain, err := url.PathUnescape(s); err == nil {
			segments[i] = keptInPath.Replace(url.PathEscape(plain))
		}
	}
	if escaped == "" {
		return "/"
	}
	return strings.Join(segments, "/")
}

func originOf(u *url.URL) string { return u.Scheme + "://" + u.Host }

// site returns the address of the last page, or else of the last request.
func (t *trace) site() *url.URL {
	for _, x := range slices.Backward(t.exchanges) {
		if x.document && x.answer.Status/100 == 2 && x.answer.Kind != recipe.KindFile && x.header.Get("Sec-Fetch-Dest") != "iframe" &&
			(x.header.Get("Referer") == "" || sameSite(x.url, t.exchanges[0].answer.URL)) {
			return x.answer.URL
		}
	}
	return t.exchanges[0].url
}

// cookiesSet lists the cookies that any hop of the answer set.
func (x *exchange) cookiesSet() []string {
	var names []string
	for _, hop := range x.hops {
		for _, c := range jar.Parse(hop.Response.Header()) {
			names = append(names, c.Name)
		}
	}
	return names
}

func (x *exchange) cookiesSent() []*http.Cookie { return jar.ParseSent(x.header) }

// fold attaches the repeats of a request to the last of them, and later pages
// to the first, so that recordings match however many of those each has.
func (t *trace) fold() {
	var kept []*exchange
next:
	for _, x := range t.exchanges {
		for i, before := range slices.Backward(kept) {
			switch {
			case x.mayWrite():
			case !x.document && x.repeats(before):
				x.earlier = append(before.earlier, before) //nolint:gocritic // before is dropped, and its list moves to x
				kept = slices.Delete(kept, i, i+1)
			case x.continues(before):
				before.pages = append(before.pages, x)
				continue next
			case !before.document && (!before.mayWrite() || before.isBeacon()):
				continue
			}
			break
		}
		kept = append(kept, x)
	}
	t.exchanges = kept
}

// differences lists the values of x that y lacks or has otherwise, apart from
// those that change with every request.
func (x *exchange) differences(y *exchange) []payload.Leaf {
	return slices.DeleteFunc(slices.Clone(x.leaves), func(leaf payload.Leaf) bool {
		other, ok := y.leaf(leaf.Path)
		return isHeader(leaf) || ok && (other.Text == leaf.Text || !isCursorName(leaf.Key) &&
			(isNonceName(leaf.Key) || timeIn.FindString(leaf.Text) == leaf.Text && leaf.Text != ""))
	})
}

func (x *exchange) repeats(before *exchange) bool {
	return before.succeeded() && x.method == before.method && x.url.Host == before.url.Host &&
		len(x.differences(before))+len(before.differences(x)) == 0
}

// continues reports whether x asks for the page after those of first.
func (x *exchange) continues(first *exchange) bool {
	if x.method != first.method || x.url.Host != first.url.Host || x.script {
		return false
	}
	last := first
	if n := len(first.pages); n > 0 {
		last = first.pages[n-1]
	}
	if changed := x.differences(last); len(changed) == 1 && len(last.differences(x)) <= 1 &&
		(isPageName(changed[0].Key) || isCursorName(changed[0].Key)) {
		if _, ok := last.pagingTo(x); ok {
			return true
		}
	}
	next := last.answer.More().Next
	return next != nil && sameURL(next, x.url)
}

// dropHeaders takes headers out of every request, before anything is made of them.
func (c *compiler) dropHeaders(names []string) error {
	for _, name := range names {
		found := false
		for _, t := range c.traces {
			t.droppedHeaders = append(t.droppedHeaders, name)
			for _, x := range t.exchanges {
				found = found || x.header.Get(name) != ""
				x.header.Del(name)
				x.index()
			}
		}
		if !found && !c.opts.Again {
			return fault.Argument("dropHeaders", "no recorded request has the header %q", name)
		}
	}
	return nil
}
