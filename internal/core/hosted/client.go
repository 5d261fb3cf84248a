package hosted

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/bowmark/bowmark/reach/fault"
)

// DefaultURL is hosted Bowmark's.
const DefaultURL = "https://api.bowmark.ai"

const (
	userAgent = "bowmark-go (+https://github.com/bowmark/bowmark)"
	maxReply  = 64 << 20
	// requestTimeout is for callers with no deadline: the longest that hosted
	// Bowmark has allowed a run, and a margin.
	requestTimeout = 130 * time.Second
	maxRetries     = 2
	maxRetryWait   = 10 * time.Second
)

// Config configures a [Client].
type Config struct {
	// URL and Key default to BOWMARK_API_URL, else [DefaultURL], and BOWMARK_API_KEY.
	URL, Key string
	// Transport, Wrap and Proxy are reach.Config's Transport, WrapTransport and
	// Proxy. There is no address guard: the URL is the program's own setting.
	Transport http.RoundTripper
	Wrap      func(http.RoundTripper) http.RoundTripper
	Proxy     string
	// NoWait skips pacing and the waits between retries.
	NoWait bool
}

// Client talks to one service with one key. It is safe for concurrent use.
type Client struct {
	base, key string
	http      *http.Client
	network   *http.Transport
	noWait    bool
	pace      *rate.Limiter // or nil
	// isServe says whether the service is a `bowmark serve`, once an answer has shown it.
	isServe *atomic.Pointer[bool]
}

// New returns a client. A missing key is an error only when a request is made.
func New(cfg Config) (*Client, error) {
	base := strings.TrimRight(strings.TrimSpace(cmp.Or(cfg.URL, os.Getenv("BOWMARK_API_URL"), DefaultURL)), "/")
	u, err := url.Parse(base)
	if err != nil || u.Host == "" || (u.Scheme != "http" && u.Scheme != "https") || u.User != nil || u.RawQuery != "" || u.Fragment != "" {
		// The setting is not quoted: a key may have been put there.
		return nil, fault.Argument("Hosted.URL",
			`want a URL such as %q or "http://127.0.0.1:8080", with no credentials or query (it may come from BOWMARK_API_URL)`, DefaultURL)
	}
	network := newNetwork(cfg.Proxy)
	transport := cfg.Transport
	if transport == nil {
		transport = network
	}
	if cfg.Wrap != nil {
		transport = cfg.Wrap(transport)
	}
	c := &Client{base: base, noWait: cfg.NoWait, network: network, isServe: new(atomic.Pointer[bool]), http: &http.Client{
		Transport: transport,
		// Following one would send the key, and a write, a second time.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	if base == DefaultURL && !cfg.NoWait {
		// Its edge blocks an address that sends 50 requests in 10 s.
		c.pace = rate.NewLimiter(2.5, 20)
	}
	return c.WithKey(cmp.Or(cfg.Key, os.Getenv("BOWMARK_API_KEY"))), nil
}

// WithKey returns a client with another key, which shares c's connections and pace.
func (c *Client) WithKey(key string) *Client {
	other := *c
	other.key = strings.TrimSpace(key)
	return &other
}

// Close drops idle connections.
func (c *Client) Close() { c.network.CloseIdleConnections() }

// request is one exchange with the service.
type request struct {
	path string
	body any // nil for a GET
	// repeatable allows the request to be sent again. Any other may have changed
	// something, so that a lost answer leaves its outcome unknown.
	repeatable bool
}

// reply is the service's answer, with the key taken out of its body.
type reply struct {
	status     int
	body       []byte
	ours       bool // it came from `bowmark serve`
	retryAfter time.Duration
}

func (r *reply) excerpt() string {
	return strconv.Quote(string(bytes.TrimSpace(r.body[:min(len(r.body), 200)])))
}

// do sends req, again if that is safe and may help, and decodes the answer into
// into. An envelope that reports a failure is not an error here.
func (c *Client) do(ctx context.Context, req request, into any) (*reply, error) {
	if c.key == "" {
		return nil, fault.New(NoKey, "a hosted client needs an API key; set Hosted.Key or BOWMARK_API_KEY")
	}
	for try := 0; ; try++ {
		r, e := c.send(ctx, req)
		again := e != nil && e.Code == fault.Unreachable
		if e == nil {
			e, again = c.judge(req, r, into)
		}
		if e == nil {
			return r, nil
		}
		wait := min(cmp.Or(e.RetryAfter, backoff(e.Code, try)), maxRetryWait)
		if !again || !req.repeatable || try == maxRetries || !c.sleep(ctx, wait) {
			return r, e
		}
	}
}

func backoff(code fault.Code, try int) time.Duration {
	if code == fault.RateLimited {
		return 4 * time.Second << try // the edge blocks for 10 s
	}
	return time.Duration(1+2*try) * 250 * time.Millisecond
}

func (c *Client) sleep(ctx context.Context, d time.Duration) bool {
	if deadline, ok := ctx.Deadline(); c.noWait || (ok && time.Until(deadline) < d) {
		return c.noWait
	}
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}

// judge decodes r, or returns why it is no answer and whether to ask again.
func (c *Client) judge(req request, r *reply, into any) (e *fault.Error, again bool) {
	var o Outcome
	isJSON := bytes.HasPrefix(bytes.TrimSpace(r.body), []byte("{")) && decode(r.body, &o) == nil
	if e := refused(r, &o); e != nil {
		// A 429 that has no code is the edge's, and passes by itself.
		return e, e.Code == fault.RateLimited && o.Code == "" && o.Meta == nil
	}
	isEnvelope := isJSON && (o.Status != "" || o.Error != nil)
	switch {
	case r.status >= http.StatusInternalServerError && o.ErrorDetail == nil:
		e := c.lost(req, fault.New(fault.Unreachable, "the service answered HTTP %d: %s; try again", r.status, r.excerpt()))
		return e, true
	case r.status == http.StatusOK && isJSON, r.status != http.StatusOK && isEnvelope && !o.OK:
		if decode(r.body, into) == nil {
			return nil, false
		}
	}
	e = fault.New(BadResponse, "%s answered HTTP %d with %s; check that the URL is that of a Bowmark service", c.base, r.status, r.excerpt())
	if r.status == http.StatusOK {
		e = c.lost(req, e)
	}
	return e, false
}

// lost returns the error for a request that was sent and got no usable answer.
func (c *Client) lost(req request, cause *fault.Error) *fault.Error {
	if req.repeatable {
		return cause
	}
	return fault.New(fault.OutcomeUnknown,
		"the request was sent, but its answer was lost (%w); see whether it took effect before you send it again", cause)
}

func (c *Client) send(ctx context.Context, req request) (*reply, *fault.Error) {
	if err := c.admit(ctx); err != nil {
		return nil, fault.From(err)
	}
	if _, ok := ctx.Deadline(); !ok {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, requestTimeout)
		defer cancel()
	}
	hr, err := c.build(ctx, req)
	if err != nil {
		return nil, fault.New(fault.BadArgument, "cannot write the request: %w", err)
	}
	res, err := c.http.Do(hr)
	if err != nil {
		return nil, c.broken(ctx, req, err)
	}
	defer res.Body.Close()
	body, err := io.ReadAll(io.LimitReader(res.Body, maxReply+1))
	if err != nil {
		return nil, c.broken(ctx, req, err)
	}
	if len(body) > maxReply {
		return nil, c.lost(req, fault.New(fault.TooLarge, "the service's answer passed %d MB; ask for less", maxReply>>20))
	}
	seconds, _ := strconv.Atoi(res.Header.Get("Retry-After"))
	r := &reply{status: res.StatusCode, body: body, ours: res.Header.Get(ServerHeader) != "",
		retryAfter: time.Duration(max(seconds, 0)) * time.Second}
	if r.ours || r.status < http.StatusInternalServerError && r.status != http.StatusTooManyRequests { // others may be a proxy's
		c.isServe.Store(new(r.ours))
	}
	// A short key, as tests have, may be an ordinary word of a good answer.
	if len(c.key) >= 16 || r.status != http.StatusOK || !json.Valid(body) {
		r.body = bytes.ReplaceAll(body, []byte(c.key), []byte("[key]"))
	}
	return r, nil
}

func (c *Client) admit(ctx context.Context) error {
	if c.pace != nil && c.pace.Wait(ctx) != nil && ctx.Err() == nil {
		return fault.New(fault.RateLimited,
			"the service's request limit leaves no turn before the deadline; make fewer calls, or several in one script")
	}
	return ctx.Err()
}

func (c *Client) build(ctx context.Context, req request) (*http.Request, error) {
	method, body := http.MethodGet, io.Reader(nil)
	if req.body != nil {
		data, err := json.Marshal(req.body)
		if err != nil {
			return nil, err
		}
		method, body = http.MethodPost, bytes.NewReader(data)
	}
	hr, err := http.NewRequestWithContext(context.WithValue(ctx, networkKey{}, c.network), method, c.base+req.path, body)
	if err != nil {
		return nil, err
	}
	hr.Header.Set("Authorization", "Bearer "+c.key)
	hr.Header.Set("Accept", "application/json")
	hr.Header.Set("Content-Type", "application/json")
	hr.Header.Set("User-Agent", userAgent)
	return hr, nil
}

// broken classes a transport's error.
func (c *Client) broken(ctx context.Context, req request, err error) *fault.Error {
	e := fault.New(fault.Unreachable, "cannot reach the service: %w; check the URL and the network", err)
	e.Message = strings.ReplaceAll(e.Message, c.key, "[key]")
	if ctx.Err() != nil {
		e = fault.From(ctx.Err())
	}
	if op, ok := errors.AsType[*net.OpError](err); ok && (op.Op == "dial" || op.Op == "proxyconnect") {
		return e // nothing was sent
	}
	return c.lost(req, e)
}
