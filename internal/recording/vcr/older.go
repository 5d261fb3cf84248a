package vcr

import (
	"net/http"
	"slices"
	"strings"

	"github.com/bowmark/bowmark/internal/fetch/callctx"
	"github.com/bowmark/bowmark/internal/recording/har"
)

// firstRelease made the recordings that lack what is listed here. They still replay.
var firstRelease = har.Creator{Name: "bowmark", Version: "1"}

var (
	// laterParts are the parts of requests that providers have come to send, by host.
	laterParts = map[string][]string{"boards-api.greenhouse.io": {"query.pay_transparency"}}
	// laterSites are the providers that have joined a capability's default sites.
	laterSites = []string{"providers.google_hotels."}
	// laterBoards are the providers that job_search.atCompany has come to try for a company's board.
	laterBoards = []string{"providers.workable.", "providers.smartrecruiters.", "providers.workday."}
)

// predates reports whether a difference is only that the recording is older than a part of the request.
func (p *Player) predates(host string, d difference) bool {
	return p.creator == firstRelease && d.recorded == "" && slices.Contains(laterParts[host], d.name)
}

// mayLack reports whether a request with no answer is no fault of the recording. The call fails all the same, so a
// capability names the site in a warning.
func (p *Player) mayLack(req *http.Request) bool {
	return callctx.Of(req.Context()).Optional || p.predatesSite(req, laterSites)
}

// predatesSite reports whether a capability asks one of sites, which it did not when the recording was made.
func (p *Player) predatesSite(req *http.Request, sites []string) bool {
	state := callctx.Of(req.Context())
	return p.creator == firstRelease && state.InFanOut &&
		slices.ContainsFunc(sites, func(prefix string) bool { return strings.HasPrefix(state.Caller.Path, prefix) })
}
