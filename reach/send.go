package reach

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/bowmark/bowmark/internal/fetch/callctx"
	"github.com/bowmark/bowmark/internal/fetch/custody"
	"github.com/bowmark/bowmark/internal/fetch/egress"
	"github.com/bowmark/bowmark/internal/fetch/jar"
	"github.com/bowmark/bowmark/internal/fetch/weburl"
	"github.com/bowmark/bowmark/reach/fault"
)

// follow sends req and follows its redirects. saved reports that req.Save was
// handed the body.
func (v *Visit) follow(ctx context.Context, req Request, u *url.URL, at route) (res *Response, saved bool, err error) {
	req.Method = req.method()
	var written *url.URL // where a write went before it was redirected
	for hops := 0; ; hops++ {
		res, saved, err = v.send(ctx, req, u, at)
		if err == nil && (req.NoRedirect || !redirects(res.Status, res.Header)) {
			res.redirects = hops
			return res, saved, nil
		}
		if err == nil && hops == v.client.cfg.MaxRedirects {
			err = fault.New(fault.TooLarge, "%s redirects more than %d times; it may be a loop (MaxRedirects)", display(u), hops)
		}
		if err == nil {
			if req.Write && written == nil {
				written = u
			}
			ctx = callctx.WithJournal(ctx, nil) // where a write leads is no further write
			req, u, err = redirected(req, u, res)
		}
		if err == nil {
			err = callctx.Of(ctx).MayRedirect(u, res.Status)
		}
		if err != nil {
			if written != nil && fault.CodeOf(err) != fault.OutcomeUnknown {
				err = outcomeUnknown(written, err)
			}
			return nil, saved, err
		}
	}
}

func redirects(status int, h http.Header) bool {
	switch status {
	case http.StatusMovedPermanently, http.StatusFound, http.StatusSeeOther, http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
		return h.Get("Location") != ""
	}
	return false
}

// redirected returns the request that follows res. Nothing that could be a
// credential goes on to another origin.
func redirected(req Request, from *url.URL, res *Response) (Request, *url.URL, error) {
	to, err := weburl.Resolve(from, res.Header.Get("Location"))
	if err != nil {
		return req, nil, fault.New(fault.SiteChanged, "%s redirects to something that is not a URL", display(from))
	}
	req.Header = req.Header.Clone()
	if res.Status < http.StatusTemporaryRedirect && req.Method != http.MethodHead {
		req.Method, req.Body = http.MethodGet, nil
		req.Header.Del("Content-Type")
		req.Header.Del("Origin")
	}
	if origin(to) == origin(from) {
		return req, to, nil
	}
	if len(req.Body) > 0 {
		return req, nil, fault.New(fault.SiteChanged,
			"%s asks for the request's body to be sent on to %s, another origin; it was not", display(from), origin(to))
	}
	for name := range req.Header {
		if canonical := http.CanonicalHeaderKey(name); !strings.HasPrefix(canonical, "Accept") && canonical != "User-Agent" {
			delete(req.Header, name)
		}
	}
	return req, to, nil
}

func origin(u *url.URL) string { return custody.Origin(u) }

// send makes one exchange.
func (v *Visit) send(ctx context.Context, req Request, u *url.URL, at route) (res *Response, saved bool, err error) {
	c := v.client
	if err := cmp.Or(c.egress.CheckURL(u), callctx.Of(ctx).Watch.Sending(u, req.Header, req.Body)); err != nil {
		return nil, false, err
	}
	if err := c.obeyRobots(ctx, u, req.Robots); err != nil {
		return nil, false, err
	}
	if ration := callctx.Of(ctx).Ration; ration != nil {
		if err := ration(false); err != nil {
			return nil, false, err
		}
	}
	out, err := v.httpRequest(ctx, req, u, at)
	if err != nil {
		return nil, false, err
	}
	release, err := c.turn(ctx, u, req.Pace)
	if err != nil {
		return nil, false, err
	}
	defer release()

	transport := c.pooled
	switch {
	case req.Write:
		settle, err := callctx.Announce(ctx, req.Method, display(u))
		if err != nil {
			return nil, false, err
		}
		transport = settling{c.fresh, settle} // net/http resends some requests on a reused connection
	case at.rung > RungHTTP:
		transport = c.chrome
	}
	revalidation := c.validators.prepare(out, req)
	callctx.Of(ctx).Meter.Used(int(at.rung))
	in, err := transport.RoundTrip(out)
	if err != nil {
		return nil, false, networkError(ctx, req, u, err)
	}
	defer in.Body.Close()

	res = &Response{URL: out.URL, Status: in.StatusCode, Header: in.Header, Rung: at.rung}
	if res.Header == nil {
		res.Header = http.Header{}
	}
	if cookies := jar.Parse(res.Header); len(cookies) > 0 && !req.NoCookies {
		v.jar.SetCookies(u, cookies)
		v.clearance.SetCookies(u, clearanceAmong(cookies))
	}
	if saved, err = c.readBody(in, req, res); err != nil {
		return nil, saved, networkError(ctx, req, u, err)
	}
	revalidation.finish(res)
	return res, saved, nil
}

func (v *Visit) httpRequest(ctx context.Context, req Request, u *url.URL, at route) (*http.Request, error) {
	target := *u
	target.User = nil
	out, err := http.NewRequestWithContext(ctx, req.Method, target.String(), bytes.NewReader(req.Body))
	if err != nil {
		return nil, fault.Argument("method", "%q is not an HTTP method", req.Method)
	}
	h := out.Header
	h.Set("Accept", "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8")
	h.Set("Accept-Language", "en-US,en;q=0.9")
	h.Set("Accept-Encoding", "gzip, br, zstd")
	h.Set("User-Agent", v.client.userAgent)
	for name, values := range req.Header {
		h[http.CanonicalHeaderKey(name)] = values
	}
	if at.rung > RungHTTP {
		h.Set("User-Agent", cmp.Or(at.userAgent, egress.ChromeUserAgent))
	}
	if password, ok := u.User.Password(); ok || u.User != nil {
		out.SetBasicAuth(u.User.Username(), password)
	}
	if !req.NoCookies {
		guard := callctx.Of(ctx).Guard()
		jar.Send(h, slices.DeleteFunc(v.cookiesFor(u), func(c *http.Cookie) bool { return !guard.MaySend(c.Name, u) }))
	}
	return out, nil
}

// networkError classes a failure to get a whole answer.
func networkError(ctx context.Context, req Request, u *url.URL, err error) error {
	code := fault.CodeOf(err)
	if req.Write && code != fault.ForbiddenAddress && !neverSent(err) {
		return outcomeUnknown(u, err)
	}
	if e, ok := errors.AsType[*fault.Error](err); ok {
		return e
	}
	if ctx.Err() != nil {
		e := fault.From(ctx.Err())
		e.Message = u.Host + ": " + e.Message
		return e
	}
	if ne, ok := errors.AsType[net.Error](err); ok && ne.Timeout() {
		return fault.New(fault.Timeout, "%s did not answer in time (%w); try again", u.Host, err)
	}
	e := fault.New(fault.Unreachable, "no whole answer from %s (%w); check the address and the network", u.Host, err)
	if dns, ok := errors.AsType[*net.DNSError](err); (ok && dns.IsNotFound) || badCertificate(err) {
		e.Retryable = false
	}
	return e
}

// neverSent reports that err arose before any byte of a request could leave.
func neverSent(err error) bool {
	op, isOp := errors.AsType[*net.OpError](err)
	_, isDNS := errors.AsType[*net.DNSError](err)
	return isDNS || badCertificate(err) || (isOp && (op.Op == "dial" || op.Op == "proxyconnect"))
}

func badCertificate(err error) bool {
	_, ok := errors.AsType[*tls.CertificateVerificationError](err)
	return ok
}
