package read

import (
	"context"
	"net/url"
	"regexp"
	"time"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/document/dom"
	"github.com/bowmark/bowmark/internal/document/extract"
	"github.com/bowmark/bowmark/internal/document/records"
	"github.com/bowmark/bowmark/reach/fault"
)

// LoadOptions say how a page is loaded for its data. Each is as in [Options].
type LoadOptions struct {
	Strategy       Strategy          `json:"strategy,omitempty" enum:"auto,fetch,browser" doc:"auto uses a browser only when it must"`
	Timeout        time.Duration     `json:"-" wire:"timeoutMs" doc:"for the whole call; 45000 by default"`
	RequestHeaders map[string]string `json:"requestHeaders,omitempty" hosted:"serve" doc:"sent to the URL's own origin only"`
	Actions        []Action          `json:"actions,omitempty" hosted:"serve" doc:"up to 20, done in a browser before reading"`
	Charset        string            `json:"charset,omitempty" doc:"for a page that declares none or the wrong one, such as shift_jis"`
	Connection     string            `json:"connection,omitempty" doc:"the name of a saved login"`
}

// options returns those that give the whole document.
func (o *LoadOptions) options() Options {
	return Options{
		Format: FormatHTML, MaxChars: Unlimited, Headers: true,
		Strategy: o.Strategy, Timeout: o.Timeout, RequestHeaders: o.RequestHeaders, Actions: o.Actions, Charset: o.Charset,
	}
}

func (o *LoadOptions) check(url string) error {
	if err := checkURL(url); err != nil {
		return err
	}
	opts := o.options()
	return opts.check()
}

// maxTreeNodes bounds the elements and texts of a page that data is taken from. Finding its rows cannot be interrupted.
const maxTreeNodes = 1_000_000

// tree is a page with its markup parsed.
type tree struct {
	*Result
	root *html.Node
	// at is the page's address, and base what its links are relative to.
	at, base *url.URL
}

// loadTree reads url, which must be an HTML page.
func (l *loader) loadTree(ctx context.Context, url string) (*tree, error) {
	r, err := l.read(ctx, url)
	if err != nil {
		return nil, err
	}
	return parseTree(ctx, r)
}

func parseTree(ctx context.Context, r *Result) (*tree, error) {
	if r.Kind != string(extract.HTML) && r.Kind != "" { // hosted Bowmark names no kind
		return nil, fault.New(fault.Unsupported, "the document is %s, not HTML; read it with read.page", r.Kind)
	}
	limit := min(dom.MaxNodes(len(r.Content)), maxTreeNodes)
	doc, err := dom.ParseStart(ctx, []byte(r.Content), limit, true)
	if err != nil {
		return nil, fault.From(err)
	}
	if doc.Cut {
		return nil, fault.New(fault.TooLarge, "the page has more than %d elements and texts", limit)
	}
	records.MarkCents(doc.Root)
	t := &tree{Result: r, root: doc.Root}
	if t.at, err = url.Parse(r.URL); err != nil {
		return nil, fault.From(err)
	}
	if t.base, err = t.at.Parse(t.find("base[href]").AttrOr("href", "")); err != nil {
		t.base = t.at
	}
	return t, nil
}

func (t *tree) find(selector string) *goquery.Selection {
	return goquery.NewDocumentFromNode(t.root).Find(selector)
}

// passOn gives the call the warnings of loading the page.
func (t *tree) passOn(call *bowmark.Call) {
	for _, w := range t.Warnings {
		call.Warn(w.Code, "%s", w.Message)
	}
}

var script = regexp.MustCompile(`(?i)<script\b[^>]*\bsrc\b|<script(\s+type=.?(module|text/javascript).?)?\s*>`)

func (t *tree) hasScripts() bool { return script.MatchString(t.Content) }

// unseen returns an ending for the message of something not found, if the page's scripts might have added it.
func (t *tree) unseen() string {
	if t.ServedBy == StrategyBrowser || !t.hasScripts() {
		return ""
	}
	return " (the page was read without a browser, so its scripts did not run)"
}
