package reach

import (
	"cmp"
	"context"
	"net/http"

	"github.com/bowmark/bowmark/internal/fetch/browser"
	"github.com/bowmark/bowmark/reach/fault"
)

// View says how a page is pictured. Its sizes are in CSS pixels, each of which is one pixel of the picture.
type View struct {
	// Width and Height are those of the window.
	Width, Height int
	// MaxHeight, if it is more than Height, lets the picture go on down the page that far.
	MaxHeight int
	// Quality, from 1 to 100, asks for a JPEG in place of a PNG.
	Quality int
}

// Picture is a page as a browser drew it.
type Picture struct {
	Image []byte
	// Height is the picture's, and PageHeight the whole page's.
	Height, PageHeight int
	// Pending counts the images in it that had not loaded.
	Pending int
	// Page is what is pictured.
	Page *Response
}

// Screenshot is [Visit.Render] with images and fonts, for a picture of the page. A wall, or a status of 400 or more, is pictured too:
// the Picture then comes with that error.
func (v *Visit) Screenshot(ctx context.Context, page Page, view View) (*Picture, error) {
	if view.Width < 1 || view.Height < 1 || view.Quality < 0 || view.Quality > 100 {
		return nil, fault.Argument("view", "want a width and a height above 0, and a quality of 0 to 100")
	}
	page.Media, page.camera = true, &camera{view: view}
	_, err := v.Render(ctx, page)
	if page.camera.picture == nil && err == nil {
		err = fault.New(fault.Unsupported, "a sample stands in for the page, so there is nothing to picture")
	}
	return page.camera.picture, err
}

// camera takes the picture of one page.
type camera struct {
	view    View
	picture *Picture
}

// prepare sizes the window, if there is a camera.
func (c *camera) prepare(ctx context.Context, tab *browser.Tab) error {
	if c == nil {
		return nil
	}
	c.picture = nil
	return tab.Resize(ctx, c.view.Width, c.view.Height)
}

// shoot pictures res, which amounts to the error judged, and returns the error that stands.
func (c *camera) shoot(ctx context.Context, tab *browser.Tab, res *Response, judged error) error {
	if judged != nil {
		if res.Status < http.StatusBadRequest && res.Wall == nil {
			return judged
		}
		if err := tab.Settle(ctx); err != nil { // a watch ends as soon as it sees a failure
			return judged
		}
	}
	p := &Picture{Page: res}
	measure := func() (err error) {
		p.PageHeight, err = tab.Height(ctx)
		p.Height = max(c.view.Height, min(p.PageHeight, c.view.MaxHeight))
		return err
	}
	err := measure()
	if err == nil {
		p.Pending, err = tab.LoadImages(ctx, p.Height)
	}
	if err = cmp.Or(err, measure()); err == nil { // images may have made the page taller
		p.Image, err = tab.Capture(ctx, c.view.Width, p.Height, c.view.Quality)
	}
	if err != nil {
		return fault.From(err)
	}
	c.picture = p
	return judged
}
