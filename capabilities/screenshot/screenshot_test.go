package screenshot_test

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/color"
	_ "image/jpeg"
	"image/png"
	"log"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/screenshot"
	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/reach"
)

func TestMain(m *testing.M) {
	testkit.SkipWithoutChromium("ExampleTake")
	m.Run()
}

// sampleSite returns a client whose requests go to a small site in memory.
func sampleSite() *bowmark.Client {
	site := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/":
			fmt.Fprint(w, `<!doctype html><body style="margin: 0"><div style="height: 1500px">Tides</div>`)
		case "/long":
			fmt.Fprint(w, `<!doctype html><body style="margin: 0; height: 9000px; background: #00f">`+
				`<img loading=lazy src=/white.png style="position: absolute; top: 7000px; width: 100px; height: 100px">`)
		case "/white.png":
			_ = png.Encode(w, &image.Gray{Pix: []byte{255}, Stride: 1, Rect: image.Rect(0, 0, 1, 1)})
		case "/file":
			w.Header().Set("Content-Disposition", "attachment")
			fmt.Fprint(w, "a,b")
		default:
			http.NotFound(w, r)
		}
	})
	client, err := bowmark.New(bowmark.Config{Reach: reach.Config{Transport: testkit.Transport(site)}})
	if err != nil {
		log.Fatal(err)
	}
	return client
}

func ExampleTake() {
	client := sampleSite()
	defer client.Close()

	shot, err := screenshot.Take(client.Bind(context.Background()), screenshot.Request{URL: "https://example.com/", FullPage: true})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(shot.MIMEType, shot.Width, shot.Height) // shot.Image is ready for os.WriteFile
	// Output: image/png 1280 1500
}

func TestTake(t *testing.T) {
	testkit.Slow(t)
	testkit.NeedChromium(t)
	client := sampleSite()
	defer client.Close()
	take := func(req screenshot.Request, format string) (*screenshot.Result, image.Image) {
		res, err := screenshot.Take(client.Bind(t.Context()), req)
		require.NoError(t, err)
		picture, got, err := image.Decode(bytes.NewReader(res.Image))
		require.NoError(t, err)
		assert.Equal(t, format, got)
		assert.Equal(t, image.Pt(res.Width, res.Height), picture.Bounds().Size())
		return res, picture
	}

	res, picture := take(screenshot.Request{URL: "https://example.com/long", FullPage: true, Width: 320}, "png")
	assert.Equal(t, []int{320, 8000, 9000}, []int{res.Width, res.Height, res.PageHeight})
	assert.True(t, res.Truncated)
	assert.Len(t, res.Warnings, 1)
	assert.Equal(t, color.RGBA{B: 255, A: 255}, color.RGBAModel.Convert(picture.At(319, 7999)))
	assert.Equal(t, color.RGBA{255, 255, 255, 255}, color.RGBAModel.Convert(picture.At(50, 7050)), "a lazy image is loaded")

	res, _ = take(screenshot.Request{URL: "https://example.com/gone", Format: screenshot.JPEG}, "jpeg")
	assert.Equal(t, []int{404, 1280, 800}, []int{*res.Status, res.Width, res.Height})
	require.Len(t, res.Warnings, 1)
	assert.Equal(t, bowmark.CodeNotFound, res.Warnings[0].Code)

	_, err := screenshot.Take(client.Bind(t.Context()), screenshot.Request{URL: "https://example.com/file"})
	assert.Equal(t, bowmark.CodeUnsupported, bowmark.CodeOf(err))
}

func TestWrongRequests(t *testing.T) {
	client := sampleSite()
	defer client.Close()
	const page = "https://example.com/"
	for want, req := range map[string]screenshot.Request{
		"is required": {}, "320 to 3840": {URL: page, Width: 100}, "240 to 4320": {URL: page, Height: 5000},
		"png or jpeg": {URL: page, Format: "gif"}, "jpeg only": {URL: page, Quality: 50}, "absolute URL": {URL: "tides"},
	} {
		_, err := screenshot.Take(client.Bind(t.Context()), req)
		assert.ErrorContains(t, err, want)
	}
}
