package googleflights

import (
	"bytes"
	"context"
	"net/http"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// listen loads a page in a browser, clicks a control of its results if click is
// set, and returns the frames of the page's own call of an RPC.
func listen(ctx context.Context, call *bowmark.Call, page, click, rpc string) (all []string, err error) {
	answerConsent(call)
	_, err = call.Visit().Render(ctx, reach.Page{
		URL: page, Click: click, Capture: calls(rpc),
		Judge: func(res *reach.Response) error {
			err := judge(res)
			switch {
			case err != nil || res.Status >= http.StatusBadRequest:
			case !bytes.Contains(res.Body, []byte("<script")):
				err = fault.Changed("the page has no script to call %s", rpc)
			case click != "" && bytes.Contains(res.Body, []byte(dataMarker)):
				_, err = parseShopping(res.Body) // a page without results has no controls to wait for
			}
			return err
		},
		OnAnswer: func(res *reach.Response) (done bool, err error) {
			if res.Status >= http.StatusBadRequest {
				return true, fault.New(fault.Blocked, "the page's own call of %s was answered HTTP %d; try again later", rpc, res.Status)
			}
			all, err = payloads(res.Body)
			return true, err
		},
	})
	return all, err
}
