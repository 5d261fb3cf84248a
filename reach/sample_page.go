package reach

import (
	"context"
	"io"
	"net/http"
	"net/url"

	"github.com/bowmark/bowmark/reach/fault"
)

// PageAnswerer is a [Config.Transport] that can stand in for the browser. The bundled samples are one, so that they
// work where no browser is installed. A wrapper hides the method; [Config.SamplePages] works through one.
type PageAnswerer interface {
	// PageAnswer returns the answer that the page's own captured request would get, or nil to have the page rendered.
	PageAnswer(page *url.URL) []byte
}

// sampleAnswer gives page the answer of a transport that stands in for the browser. It returns neither an answer nor an
// error if the page is to be rendered.
func (c *Client) sampleAnswer(ctx context.Context, page Page, u *url.URL) (*Response, error) {
	if page.OnAnswer == nil {
		return nil, nil
	}
	res := &Response{URL: u, Status: http.StatusOK, Header: http.Header{}, Rung: RungBrowser}
	if samples, ok := c.cfg.Transport.(PageAnswerer); ok {
		res.Body = samples.PageAnswer(u)
	} else if c.cfg.SamplePages && c.cfg.Transport != nil {
		in, err := c.pooled.RoundTrip((&http.Request{Method: "PAGE", URL: u, Header: http.Header{}, Body: http.NoBody}).WithContext(ctx))
		if fault.CodeOf(err) == fault.Unsupported { // there is no sample
			return nil, nil
		}
		if err == nil {
			defer in.Body.Close()
			res.Status = in.StatusCode
			res.Body, err = io.ReadAll(in.Body)
		}
		if err != nil {
			return nil, networkError(ctx, Request{}, u, err)
		}
		if res.Status >= http.StatusBadRequest {
			return res, verdict(res, nil)
		}
	}
	if res.Body == nil {
		return nil, nil
	}
	if _, err := page.OnAnswer(res); err != nil {
		return res, ownVerdict(res, err)
	}
	return res, nil
}
