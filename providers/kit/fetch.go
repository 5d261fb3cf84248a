package kit

import (
	"context"
	"maps"
	"net/http"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/fetch/egress"
	"github.com/bowmark/bowmark/reach"
)

// GetJSON sends req and decodes the answer into v. It asks for application/json
// unless req has an Accept header. It cannot tell that a field is missing, so check
// for one that proves the answer to be what you asked for.
func GetJSON(ctx context.Context, call *bowmark.Call, req reach.Request, v any) error {
	if req.Header.Get("Accept") == "" {
		header := http.Header{"Accept": {"application/json"}}
		maps.Copy(header, req.Header)
		req.Header = header
	}
	res, err := call.Do(ctx, req)
	if err != nil {
		return err
	}
	return res.JSON(v)
}

// GetPage sends req and returns the HTML that answers it. A page without its
// closing html tag is taken to be cut off, and comes with a warning. For a site
// that leaves the tag out, use Call.Do and [PageOf].
func GetPage(ctx context.Context, call *bowmark.Call, req reach.Request) (Page, error) {
	res, err := call.Do(ctx, req)
	if err != nil {
		return nil, err
	}
	page := PageOf(res)
	if !page.Has("</html>") && !page.Has("</HTML>") {
		call.Warn(bowmark.CodeIncomplete, "the page was cut off, so some of it may be missing")
	}
	return page, nil
}

// ChromeHeader returns the User-Agent and client hints of the Chrome whose TLS
// handshake reach makes, for a site that serves only browsers.
func ChromeHeader() http.Header {
	return http.Header{
		"User-Agent":         {egress.ChromeUserAgent},
		"Sec-Ch-Ua":          {egress.ChromeBrands},
		"Sec-Ch-Ua-Mobile":   {"?0"},
		"Sec-Ch-Ua-Platform": {`"Windows"`},
	}
}
