package kit

import (
	"context"
	"maps"
	"net/http"

	"github.com/PuerkitoBio/goquery"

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

// GetPage sends req and returns the HTML that answers it, decoded from its charset. A
// page that opens its html element and never closes it comes with a warning that it
// was cut off. For a site that always leaves that tag out, use Call.Do.
func GetPage(ctx context.Context, call *bowmark.Call, req reach.Request) (Page, error) {
	res, err := call.Do(ctx, req)
	if err != nil {
		return nil, err
	}
	page := Page(res.Text())
	if (page.Has("<html") || page.Has("<HTML")) && !page.Has("</html>") && !page.Has("</HTML>") {
		call.Warn(bowmark.CodeIncomplete, "the page was cut off, so some of it may be missing")
	}
	return page, nil
}

// GetDOM is [GetPage] and then [Page.DOM].
func GetDOM(ctx context.Context, call *bowmark.Call, req reach.Request) (*goquery.Selection, error) {
	page, err := GetPage(ctx, call, req)
	if err != nil {
		return nil, err
	}
	return page.DOM()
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
