package browser

import (
	"context"
	"math"

	"github.com/go-rod/rod/lib/proto"

	"github.com/bowmark/bowmark/reach/fault"
)

// Resize gives the page a view of that many CSS pixels, with one pixel of a picture for each, and no scroll bars.
func (t *Tab) Resize(ctx context.Context, width, height int) error {
	page := t.page().page.Context(ctx)
	if err := (proto.EmulationSetScrollbarsHidden{Hidden: true}).Call(page); err != nil {
		return err
	}
	return proto.EmulationSetDeviceMetricsOverride{Width: width, Height: height, DeviceScaleFactor: 1}.Call(page)
}

// Height returns the height of the page's content in CSS pixels.
func (t *Tab) Height(ctx context.Context) (height int, err error) {
	err = t.retry(ctx, func() error {
		metrics, err := proto.PageGetLayoutMetrics{}.Call(t.page().page.Context(ctx))
		if err == nil && metrics.CSSContentSize != nil {
			height = int(math.Ceil(metrics.CSSContentSize.Height))
		}
		return err
	})
	return height, err
}

// ScrollToEnd scrolls the page, and the largest part of it that scrolls by itself, as far down as they go.
func (t *Tab) ScrollToEnd(ctx context.Context) error {
	return t.retry(ctx, func() error { return t.page().mainFrame(ctx).call(nil, "scrollToEnd") })
}

// Size returns a measure of the page's content, which differs once a script has added to it or replaced its text.
func (t *Tab) Size(ctx context.Context) (size int, err error) {
	err = t.retry(ctx, func() error { return t.page().mainFrame(ctx).call(&size, "size") })
	return size, err
}

// LoadImages passes over the page down to height, so that what loads only in view does, and waits up to five seconds for its images and
// fonts. It returns how many images are still on their way.
func (t *Tab) LoadImages(ctx context.Context, height int) (pending int, err error) {
	err = t.retry(ctx, func() error {
		return t.page().mainFrame(ctx).call(&pending, "loadImages", height, settleLimit.Milliseconds())
	})
	return pending, err
}

// Capture returns the top left of the page as a PNG, or as a JPEG if quality is from 1 to 100.
func (t *Tab) Capture(ctx context.Context, width, height, quality int) (image []byte, err error) {
	page := t.page()
	t.mu.Lock()
	notShown := page.shown.bare && page.shown.status < 400
	t.mu.Unlock()
	if notShown {
		return nil, fault.New(fault.Unsupported, "the address gives a download or no content, so a browser shows nothing; give that of a page")
	}
	shot := proto.PageCaptureScreenshot{
		Format: proto.PageCaptureScreenshotFormatPng, CaptureBeyondViewport: true,
		Clip: &proto.PageViewport{Width: float64(width), Height: float64(height), Scale: 1},
	}
	if quality > 0 {
		shot.Format, shot.Quality = proto.PageCaptureScreenshotFormatJpeg, &quality
	}
	err = t.retry(ctx, func() error {
		res, err := shot.Call(t.page().page.Context(ctx))
		if err == nil {
			image = res.Data
		}
		return err
	})
	return image, err
}
