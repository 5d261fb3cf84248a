package read

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/document/records"
	"github.com/bowmark/bowmark/internal/fetch/callctx"
	"github.com/bowmark/bowmark/internal/learn/response"
	"github.com/bowmark/bowmark/reach/fault"
	"github.com/bowmark/bowmark/read/internal/paging"
)

// sureShare is how much of a page's content a list must hold to be beyond doubt what the page is about.
const sureShare = 0.5

// pageSizes are the usual numbers of rows on a full page.
var pageSizes = []int{10, 12, 15, 20, 24, 25, 30, 36, 40, 48, 50, 60, 100, 200, 250, 500, 1000}

// lister reads the pages of one list.
type lister struct {
	loader
	req     rowsRequest
	listing *records.Listing
	out     *RowList
	// earlier has the digests of the rows of the pages before this one.
	earlier map[string]bool
	// total is the first count that a page gave, and skipped the texts among the rows that were not read.
	total   response.Total
	skipped []string
}

func runRows(ctx context.Context, call *bowmark.Call, req rowsRequest) (*RowList, error) {
	ctx, cancel := context.WithTimeout(ctx, budget(req.Timeout))
	defer cancel()
	l := &lister{loader: loader{call: call, opts: req.options()}, req: req, out: &RowList{Complete: true}, earlier: map[string]bool{}}
	first, list, err := l.findList(ctx)
	if err != nil {
		return nil, err
	}
	l.out.URL = first.URL
	if len(list.Rows) == 0 {
		return l.noList(first)
	}
	ctx, cancelEarly := callctx.Early(ctx, time.Second)
	defer cancelEarly()
	if err := l.follow(ctx, first, list); err != nil {
		return nil, err
	}
	if len(l.skipped) > 0 {
		l.doubt("%d elements are like the rows or stand among them, and were not read, such as %.80q; set selector if they are rows",
			len(l.skipped), l.skipped[0])
	}
	if l.total.From != "" {
		l.out.Total = &l.total.N
	}
	l.out.Columns = columnsOf(l.listing.Fields, l.out.Rows)
	return l.out, nil
}

func (t *tree) page() records.Page { return records.Page{Root: t.root, Base: t.base} }

func (t *tree) answer() *response.Answer {
	header := http.Header{}
	for name, value := range t.Headers {
		header.Set(name, value)
	}
	return response.Parsed(t.at, t.base, header, t.root)
}

// isAboutOneThing reports whether the page declares itself an article or a product. A list in it is then most often of other ones.
func (t *tree) isAboutOneThing() bool {
	subjects := 0
	for _, e := range orZero(t.Structured).Entities {
		if e.Type == "Product" || e.Type == "BlogPosting" || strings.HasSuffix(e.Type, "Article") {
			subjects++
		}
	}
	if subjects > 0 {
		return subjects == 1
	}
	if slices.Contains(openGraphThings, strings.ToLower(t.find(`meta[property="og:type"]`).AttrOr("content", ""))) {
		return true
	}
	// The cards of a list may each be marked as a product, but none of them holds the page's heading.
	return t.find(`[itemtype$="schema.org/Product"]:has(h1)`).Length() == 1
}

// openGraphThings are the values of og:type for one article or product. A "product.group" is a list.
var openGraphThings = []string{"article", "product", "product.item", "og:product"}

// findList loads the first page and looks for its rows: in a browser too, if the page as it was served has none and has scripts.
func (l *lister) findList(ctx context.Context) (t *tree, list records.List, err error) {
	if t, err = l.loadTree(ctx, l.req.URL); err != nil {
		return nil, list, err
	}
	l.listing, _ = records.Main(t.page(), l.req.Selector)
	if l.listing == nil && l.req.Selector == "" && paging.CountsOne(t.answer()) {
		l.listing, _ = records.Lone(t.page())
	}
	if l.listing != nil && (l.listing.Share >= sureShare || !t.isAboutOneThing()) {
		list = l.listing.Read(t.page())
	}
	if len(list.Rows) > 0 || t.ServedBy == StrategyBrowser || !t.hasScripts() || l.withoutBrowser(ctx) != nil {
		return t, list, nil
	}
	l.opts.Strategy = StrategyBrowser
	rendered, list, err := l.findList(ctx)
	if fault.CodeOf(err) == fault.NoBrowser {
		return t, list, nil
	}
	return rendered, list, err
}

// noList answers for a page in which no rows were found.
func (l *lister) noList(t *tree) (*RowList, error) {
	a := t.answer()
	if message := paging.Nothing(a); message != "" && len(a.Placeholders()) == 0 {
		l.warnOf(t)
		l.call.Warn(fault.Caveat, "there are no rows: the page says %q", message)
		l.out.Pages = 1
		return l.out, nil
	}
	problem := "the page has no main list or table; if a part of it is the list, name its rows with selector"
	if l.req.Selector != "" {
		problem = fmt.Sprintf("no rows match the selector %.80q", l.req.Selector)
	}
	return nil, fault.New(fault.SiteChanged, "%s%s", problem, t.unseen())
}

// follow adds list, which is that of t, and the rows of the pages after it. Whatever stops it before their end is a doubt.
func (l *lister) follow(ctx context.Context, t *tree, list records.List) error {
	visited := map[string]bool{}
	for {
		visited[t.URL], visited[t.RequestedURL] = true, true
		signs := paging.Read(t.answer(), list.Elements, len(list.Rows))
		switch added := l.add(t, list); {
		case len(list.Rows) == 0 && !list.Present && paging.Nothing(t.answer()) == "":
			l.doubt("page %d has no list like the first page's, so rows may be missing", l.out.Pages+1)
			return nil
		case len(list.Rows) > 0 && added == 0:
			l.doubt("page %d only repeats earlier rows, so the pager may not work by its links", l.out.Pages+1)
			return nil
		case added == 0:
			signs = paging.Signs{}
		}
		l.total, l.out.Next = cmp.Or(l.total, signs.Total), nil
		if signs.Next == nil || visited[signs.Next.String()] {
			l.checkEnd(signs)
			return nil
		}
		next := signs.Next.String()
		l.out.Next = &next
		if !sameOrigin(next, t.URL) {
			l.doubt("the next page is on another site, and was not read")
			return nil
		}
		if l.out.Pages >= max(l.req.MaxPages, 1) {
			l.doubt("the list goes on after page %d; raise maxPages, or go on from next", l.out.Pages)
			return nil
		}
		if l.opts.Actions = nil; t.ServedBy == StrategyBrowser {
			l.opts.Strategy = StrategyBrowser
		}
		var err error
		if t, err = l.loadTree(ctx, next); fault.CodeOf(err) == fault.Canceled {
			return err
		} else if err != nil {
			l.doubt("page %d failed, so rows are missing: %s", l.out.Pages+1, fault.From(err).Message)
			return nil
		}
		list = l.listing.Read(t.page())
	}
}

// add takes the rows of a page, without those that an earlier page had, and returns how many these are.
func (l *lister) add(t *tree, list records.List) (added int) {
	var digests []string
	for _, row := range list.Rows {
		if digest := response.Digest([]records.Row{row}); !l.earlier[digest] {
			l.out.Rows, digests = append(l.out.Rows, row), append(digests, digest)
		}
	}
	for _, digest := range digests {
		l.earlier[digest] = true
	}
	if len(digests) == 0 {
		return 0
	}
	if repeated := len(list.Rows) - len(digests); repeated > 0 {
		l.call.Warn(fault.Caveat, "%d rows of page %d are the same as earlier ones, and were left out", repeated, l.out.Pages+1)
	}
	if l.out.Pages == 0 {
		l.warnOf(t)
		l.checkIsMain(t)
	} else if i := slices.IndexFunc(t.Warnings, isIncomplete); i >= 0 {
		l.doubt("page %d: %s", l.out.Pages+1, t.Warnings[i].Message)
	}
	l.out.Pages, l.skipped = l.out.Pages+1, append(l.skipped, list.Skipped...)
	return len(digests)
}

func isIncomplete(w bowmark.Warning) bool { return w.Code == fault.Incomplete }

func (l *lister) warnOf(t *tree) {
	t.passOn(l.call)
	l.out.Complete = l.out.Complete && !slices.ContainsFunc(t.Warnings, isIncomplete)
}

// checkIsMain warns of a list that may only stand beside what the page is about.
func (l *lister) checkIsMain(t *tree) {
	if message := paging.Nothing(t.answer()); message != "" {
		l.call.Warn(fault.Caveat, "the page says %q, so the rows may be suggestions in place of what was asked for", message)
	}
	if l.req.Selector == "" && (l.listing.Share < sureShare || t.isAboutOneThing()) {
		l.call.Warn(fault.Caveat, "the rows hold %.0f%% of the page's content, and the page may be about something else; "+
			"check them, and name the right ones with selector", 100*l.listing.Share)
	}
}

// checkEnd doubts a last page that shows signs of more.
func (l *lister) checkEnd(signs paging.Signs) {
	switch rows := len(l.out.Rows); {
	case l.total.N > rows:
		l.doubt("the site counts %d rows (%s), and %d were read", l.total.N, l.total.From, rows)
	case l.total.N == rows:
	case signs.Next != nil:
		l.doubt("the pager leads back to a page that was read, so rows may be missing")
	case signs.More != "":
		l.doubt("%s, and no link leads to more rows; click or scroll for them with actions", signs.More)
	case l.out.Pages == 1 && slices.Contains(pageSizes, rows):
		l.doubt("the page has exactly %d rows, as a full page would, and nothing says that they are all", rows)
	}
}

func (l *lister) doubt(format string, args ...any) {
	l.out.Complete = false
	l.call.Warn(fault.Incomplete, format, args...)
}
