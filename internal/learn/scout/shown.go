package scout

import (
	"context"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/bowmark/bowmark/internal/learn/compile"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/learn/response"
	"github.com/bowmark/bowmark/internal/recording/har"
)

var controlNumber = regexp.MustCompile(` data-scout="\d+"`)

// shownLog returns a recording in which the page of results comes as its scripts left it. It returns nil unless
// that page was loaded with the word in its query, and no other request carried the word.
func (p *probe) shownLog() *har.Log {
	carrying := slices.DeleteFunc(slices.Clone(p.log.Entries), func(e *har.Entry) bool {
		_, query, _ := strings.Cut(e.Request.URL, "?")
		return len(e.Request.Body()) == 0 && !strings.Contains(strings.ToLower(query), strings.ToLower(url.QueryEscape(p.word)))
	})
	if len(carrying) != 1 || carrying[0].ResourceType != "document" || carrying[0].Request.Method != http.MethodGet ||
		carrying[0].Response.Status != http.StatusOK {
		return nil
	}
	load := carrying[0]
	log := har.New(har.NewEntry(&http.Request{URL: p.page.URL}, nil, &http.Response{StatusCode: p.page.Status, Header: p.page.Header},
		[]byte(controlNumber.ReplaceAllString(p.page.Text, "")), load.Started.Time, time.Millisecond))
	log.Entries[0].ResourceType, log.Entries[0].Request.URL, log.Bowmark = load.ResourceType, load.Request.URL, p.log.Bowmark
	return log
}

// learnShown learns a search whose results a script works out in the page, as on a static site with an index of its words.
// It returns nil for any other search.
func (a *attempt) learnShown(ctx context.Context, recorded []*probe) (*recipe.Recipe, error) {
	var logs []*har.Log
	var pages []*response.Answer
	for _, p := range recorded {
		log := p.shownLog()
		// A page that came with its results needs no script.
		if log == nil || p.cameWithResults() {
			return nil, nil
		}
		logs, pages = append(logs, log), append(pages, p.page)
	}
	r, err := a.learner.Learn(ctx, logs, Hints{Rows: recorded[0].rowSelector(), Shown: true})
	if err != nil {
		return nil, err
	}
	r.Outcome().Check.Nothing = compile.Nothing(a.blank.page, response.NewMask(blankWord), &r.Result, pages)
	return r, nil
}

// cameWithResults reports whether the site sent the lines that hold the word in the page of results itself.
func (p *probe) cameWithResults() bool {
	for _, e := range slices.Backward(p.log.Entries) {
		if e.ResourceType == "document" {
			sent := response.New(nil, e.Response.Status, e.Response.Header(), e.Response.Body()).Lines()
			return 2*count(p.holding(), func(line string) bool {
				return slices.ContainsFunc(sent, func(l response.Line) bool { return l.Text == line })
			}) > len(p.holding())
		}
	}
	return false
}
