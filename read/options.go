package read

import (
	"cmp"
	"strings"
	"time"

	"github.com/bowmark/bowmark/internal/document/charset"
	"github.com/bowmark/bowmark/internal/document/extract"
	"github.com/bowmark/bowmark/internal/document/page"
	"github.com/bowmark/bowmark/reach/fault"
)

// Format is the form that content takes.
type Format string

// The formats.
const (
	FormatMarkdown  Format = "markdown"  // GitHub-flavoured, with absolute link targets
	FormatText      Format = "text"      // the words alone
	FormatCleanHTML Format = "cleanHtml" // the content's structure, with no scripts, styles or classes
	FormatHTML      Format = "html"      // the whole document as it was served or rendered, in UTF-8
)

// Strategy says when a browser is used.
type Strategy string

// The strategies.
const (
	StrategyAuto    Strategy = "auto"    // for a challenge or an empty shell
	StrategyFetch   Strategy = "fetch"   // never; EscalationReason says if one was needed
	StrategyBrowser Strategy = "browser" // always
)

// Unlimited is the MaxChars that keeps content of any length.
const Unlimited = -1

const (
	defaultMaxChars    = 200_000
	defaultTimeout     = 45 * time.Second
	defaultConcurrency = 16
	maxConcurrency     = 256
)

// Options say how to read. The zero Options give the main content as markdown.
type Options struct {
	// Format is FormatMarkdown by default.
	Format Format `json:"format,omitempty" enum:"markdown,text,cleanHtml,html"`
	// Strategy is StrategyAuto by default.
	Strategy Strategy `json:"strategy,omitempty" enum:"auto,fetch,browser" doc:"auto uses a browser only when it must"`
	// MaxChars cuts longer content: 200,000 characters by default, or Unlimited.
	MaxChars int `json:"maxChars,omitempty" doc:"200000 by default; -1 for no limit"`
	// Timeout is the budget of the whole read, 45 s by default. In [Pages] it
	// is for all the URLs together, and in [Stream] for each.
	Timeout time.Duration `json:"-" wire:"timeoutMs" doc:"for the whole read; 45000 by default"`

	// RequestHeaders go with the request for the page, to the origin of its URL
	// only: after a redirect to another, just Accept headers and User-Agent do.
	RequestHeaders map[string]string `json:"requestHeaders,omitempty" hosted:"serve" doc:"sent to the URL's own origin only"`
	// Actions are done in a browser, in order, before the page is read.
	Actions []Action `json:"actions,omitempty" hosted:"serve" doc:"up to 20, done in a browser before reading"`

	// WholePage keeps menus, sidebars and footers too.
	WholePage bool `json:"wholePage,omitempty" hosted:"no" doc:"keep menus, sidebars and footers too"`
	// Include is CSS selectors for the content, in place of the main content.
	// It is an error if none matches.
	Include []string `json:"include,omitempty" hosted:"no" doc:"CSS selectors of the content"`
	// Exclude is CSS selectors for what to leave out.
	Exclude []string `json:"exclude,omitempty" hosted:"no" doc:"CSS selectors to leave out"`

	// Charset names the document's charset, such as "shift_jis", in place of
	// what its header and markup declare. A byte order mark still counts first.
	Charset string `json:"charset,omitempty" hosted:"no" doc:"for a page that declares none or the wrong one, such as shift_jis"`

	// Headers and Images ask for the Result's fields of those names.
	Headers bool `json:"headers,omitempty" doc:"add the response headers"`
	Images  bool `json:"images,omitempty" doc:"add the list of images"`
	// PageMarkers starts each page of a PDF with the line "<!-- page N -->".
	PageMarkers bool `json:"pageMarkers,omitempty" doc:"start each page of a PDF with <!-- page N -->"`

	// ETag and LastModified are those of an earlier Result for the same URL. If
	// the page is still the same, the Result is Unchanged and has no content.
	ETag         string `json:"etag,omitempty" hosted:"no" doc:"from an earlier result, to get unchanged"`
	LastModified string `json:"lastModified,omitempty" hosted:"no" doc:"from an earlier result, to get unchanged"`

	// Concurrency is how many URLs [Pages] and [Stream] read at once: 16 by
	// default, and never more than 4 of one host.
	Concurrency int `json:"concurrency,omitempty" hosted:"no" doc:"URLs read at once by read.pages; 16 by default"`

	// Connection names a saved login, as [bowmark.WithLogin] does.
	Connection string `json:"connection,omitempty" doc:"the name of a saved login"`
	// Egress is the network that hosted Bowmark reads from. In your own process
	// it gives a warning: the client's proxy decides.
	Egress string `json:"egress,omitempty" enum:"default,static-residential,us-datacenter,direct" doc:"hosted only"`
}

func (o *Options) check() error {
	switch o.Strategy {
	case "", StrategyAuto, StrategyFetch, StrategyBrowser:
	default:
		return fault.Argument("strategy", "%.40q is not a strategy; use auto, fetch or browser", o.Strategy)
	}
	switch o.Egress {
	case "", "default", "static-residential", "us-datacenter", "direct":
	default:
		return fault.Argument("egress", "%.40q is not an egress; use default, static-residential or us-datacenter", o.Egress)
	}
	if o.Charset != "" && !charset.Known(o.Charset) {
		return fault.Argument("charset", "%.40q is not a charset; use a name such as utf-8, windows-1251 or shift_jis", o.Charset)
	}
	if o.MaxChars < Unlimited {
		return fault.Argument("maxChars", "want a number of characters, or -1 for no limit")
	}
	return cmp.Or(checkRange("concurrency", o.Concurrency, maxConcurrency), checkTimeout(o.Timeout),
		o.extraction().Check(), o.checkPreparation())
}

func checkRange(field string, value, most int) error {
	if value < 0 || value > most {
		return fault.Argument(field, "want 0 to %d, got %d", most, value)
	}
	return nil
}

func checkTimeout(d time.Duration) error {
	if d < 0 {
		return fault.Argument("timeoutMs", "cannot be negative; zero means %s", defaultTimeout)
	}
	return nil
}

func budget(d time.Duration) time.Duration { return cmp.Or(d, defaultTimeout) }

// contentType returns the header that was served, with the caller's charset in it.
func (o *Options) contentType(served string) string {
	if o.Charset == "" {
		return served
	}
	media, _, _ := strings.Cut(served, ";")
	return cmp.Or(strings.TrimSpace(media), "application/octet-stream") + `; charset="` + strings.TrimSpace(o.Charset) + `"`
}

func (o *Options) extraction() extract.Options {
	return extract.Options{
		Options: page.Options{
			Format: page.Format(o.Format), WholePage: o.WholePage,
			Include: o.Include, Exclude: o.Exclude, Images: o.Images,
		},
		PageMarkers: o.PageMarkers,
	}
}
