// Package screenshot pictures a web page in a browser.
package screenshot

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// Format is the kind of image.
type Format string

// The formats.
const (
	PNG  Format = "png"
	JPEG Format = "jpeg"
)

const (
	maxPageHeight = 8000
	maxBytes      = 8 << 20
	timeout       = 55 * time.Second
)

// Request names a page and says how to picture it. Sizes are in CSS pixels.
type Request struct {
	URL string `json:"url" doc:"an http or https URL"`
	// FullPage pictures the page down to its end, or to 8,000 pixels, and not only what the window shows.
	FullPage bool `json:"fullPage,omitempty" doc:"down to the page's end, or 8000 pixels"`
	// Width, from 320 to 3840, and Height, from 240 to 4320, are the window's: 1280 by 800 by default.
	Width  int `json:"width,omitempty" doc:"320 to 3840; 1280 by default"`
	Height int `json:"height,omitempty" doc:"240 to 4320; 800 by default"`
	// Format is PNG by default.
	Format Format `json:"format,omitempty" enum:"png,jpeg"`
	// Quality is that of a JPEG, from 1 to 100: 80 by default.
	Quality int `json:"quality,omitempty" doc:"1 to 100, for jpeg; 80 by default"`
}

// Result is the picture of a page.
type Result struct {
	// URL is as it was asked for, and FinalURL where that led.
	URL      string `json:"url"`
	FinalURL string `json:"finalUrl"`
	// Status is the page's HTTP status, or nil if it is not known.
	Status   *int   `json:"status"`
	Format   Format `json:"format" enum:"png,jpeg"`
	MIMEType string `json:"mimeType"`
	// Width and Height are the picture's, and PageHeight is that of the whole page.
	Width      int `json:"width"`
	Height     int `json:"height"`
	PageHeight int `json:"pageHeight"`
	// Truncated reports that a full page was cut at 8,000 pixels.
	Truncated bool `json:"truncated"`
	// Bytes is the length of Image, which is the file's content. On the wire, Image is in base64.
	Bytes    int               `json:"bytes"`
	Image    []byte            `json:"base64" doc:"the image, with no data: prefix"`
	Warnings []bowmark.Warning `json:"warnings"`
}

// Take loads a page and pictures it. An error page or a bot wall is pictured too, with a warning. A page that does not load, or an image
// of more than 8 MB, is an error.
func Take(ctx context.Context, req Request) (*Result, error) { return take.Call(ctx, req) }

// Functions returns the capability's functions, for a library.
func Functions() []bowmark.Function { return []bowmark.Function{take} }

var take = bowmark.Define(bowmark.Def[Request, Result]{
	Path:    "screenshot.take",
	Summary: "Take a screenshot of a web page, as a PNG or JPEG in base64.",
	Keywords: []string{
		"screenshot", "screen shot", "screengrab", "screen capture", "screenshot of {example.com}", "screenshot {https://example.com}",
		"picture of a page", "picture of a website", "image of a page", "image of a website", "website thumbnail", "capture a page",
		"page looks like", "website looks like",
	},
	Unit:    bowmark.Unit{Title: "Screenshots", Summary: "Pictures of web pages.", Rung: reach.RungBrowser, Hosted: true},
	Args:    []bowmark.Arg{{Name: "url", Field: "url"}, {Name: "options"}},
	Example: func(bowmark.Date) Request { return Request{URL: "https://example.com/"} },
	Check:   check,
	Run:     run,
})

func check(r *Request, _ time.Time) error {
	r.URL = strings.TrimSpace(r.URL)
	switch {
	case r.URL == "":
		return fault.Argument("url", `is required, such as "https://example.com/"`)
	case r.Format != "" && r.Format != PNG && r.Format != JPEG:
		return fault.Argument("format", "%.40q is not a format; use png or jpeg", r.Format)
	case r.Quality != 0 && r.Format != JPEG:
		return fault.Argument("quality", "is for jpeg only; set format to jpeg")
	}
	return cmp.Or(within("width", r.Width, 320, 3840), within("height", r.Height, 240, 4320), within("quality", r.Quality, 1, 100))
}

func within(field string, value, least, most int) error {
	if value != 0 && (value < least || value > most) {
		return fault.Argument(field, "want %d to %d, got %d", least, most, value)
	}
	return nil
}

func run(ctx context.Context, call *bowmark.Call, req Request) (*Result, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	view, format := reach.View{Width: cmp.Or(req.Width, 1280), Height: cmp.Or(req.Height, 800)}, cmp.Or(req.Format, PNG)
	if req.FullPage {
		view.MaxHeight = maxPageHeight
	}
	if format == JPEG {
		view.Quality = cmp.Or(req.Quality, 80)
	}
	p, err := call.Visit().Screenshot(ctx, reach.Page{URL: req.URL}, view)
	if p == nil {
		return nil, err
	}
	if len(p.Image) > maxBytes {
		return nil, fault.New(fault.TooLarge, "the image has %d bytes, and the limit is 8 MB; ask for jpeg, or a smaller size", len(p.Image))
	}
	res := &Result{
		URL: req.URL, FinalURL: p.Page.URL.String(), Format: format, MIMEType: "image/" + string(format),
		Width: view.Width, Height: p.Height, PageHeight: p.PageHeight, Truncated: req.FullPage && p.PageHeight > p.Height,
		Bytes: len(p.Image), Image: p.Image,
	}
	if p.Page.Status != 0 {
		res.Status = &p.Page.Status
	}
	if e := fault.From(err); e != nil {
		call.Warn(e.Code, "the picture is of what the site showed in place of the page: %s", e.Message)
	}
	if res.Truncated {
		call.Warn(fault.Incomplete, "the picture is cut at %d of the page's %d pixels", p.Height, p.PageHeight)
	}
	if p.Pending > 0 {
		call.Warn(fault.Incomplete, "%d of the page's images had not loaded", p.Pending)
	}
	return res, nil
}
