package googleflights

import (
	"bytes"
	"context"
	"net/http"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// listen loads a page in a browser, clicks on click if that is set, and returns
// the frames of the page's own call of an RPC.
func listen(ctx context.Context, call *bowmark.Call, page, click, rpc string) (all []string, err error) {
	answerConsent(call)
	_, err = call.Visit().Render(ctx, reach.Page{
		URL: page, Click: click, Capture: calls(rpc),
		Judge: func(res *reach.Response) error {
			if err := judge(res); err != nil || res.Status >= http.StatusBadRequest || bytes.Contains(res.Body, []byte("<script")) {
				return err
			}
			return fault.Changed("the page has no script to call %s", rpc)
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
