package replay

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/bowmark/bowmark/internal/learn/payload"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/learn/response"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// defaultMaxPages is the most pages that a call reads unless it says.
const defaultMaxPages = 20

// pager reads the pages of one list.
type pager struct {
	*run
	step *recipe.Step
	// paging is how to ask for a later page, or nil if that is not known.
	paging *recipe.Paging
	// limit is the most rows that the request asks for, or 0, and limitAt the position of that value.
	limit   int
	limitAt string
	total   response.Total
	// size is the number of rows on the first page, and got on the last of the read pages.
	size, got, read int
	// linked reports that an earlier page led to the next by a link, so that a page with none is the last.
	linked bool
}

func (r *run) newPager(s *recipe.Step, a *response.Answer) *pager {
	n := len(r.out.Rows)
	p := &pager{run: r, step: s, paging: r.recipe.Paging, size: n, got: n, read: 1, total: a.Total(&r.recipe.Result, r.mask, n)}
	leaf, limit := response.Limit(s.Query, s.Body)
	if limit >= n { // with more rows than that, it limits something else
		p.limit, p.limitAt = limit, leaf.Path
	}
	return p
}

// morePages adds the rows after the first page, a. Whatever stops it before the end is a doubt.
func (r *run) morePages(ctx context.Context, s *recipe.Step, a *response.Answer) {
	p := r.newPager(s, a)
	r.checkFirstPage(p.total)
	seen := map[string]bool{}
	for ; ; p.read++ {
		more := p.more(a)
		lack := p.lack(more)
		req, ok := p.next(a, more)
		if p.read >= cmp.Or(r.req.MaxPages, defaultMaxPages) {
			if lack != "" || ok && p.total.From == "" && p.limit <= p.got {
				r.doubt("stopped after %d pages, and the site may have more; raise %s", p.read, recipe.MaxPagesField)
			}
			return
		}
		if !ok && lack != "" && p.read == 1 && p.paging == nil && r.recipe.Version > 1 {
			p.paging = p.discover(ctx, a, more)
			if p.paging == nil && p.raiseLimit(ctx) {
				return
			}
			req, ok = p.next(a, more)
		}
		if !ok {
			p.admit(lack)
			return
		}
		next, rows, err := p.fetch(ctx, req)
		if err != nil {
			r.doubt("page %d failed, so rows may be missing: %s", p.read+1, fault.From(err).Message)
			return
		}
		if p.read == 1 {
			seen[response.Digest(r.out.Rows)] = true
		}
		key := response.Digest(rows)
		if len(rows) == 0 || seen[key] { // a site may answer a page past the end with its last
			if len(rows) > 0 && p.read == 1 || len(rows) > 0 && more.Yes {
				p.admit(lack)
			} else if !estimate.MatchString(p.total.From) {
				p.admit(p.shortOfTotal())
			}
			return
		}
		seen[key], p.got, r.out.Rows = true, len(rows), append(r.out.Rows, rows...)
		a, p.linked = next, more.Next != nil
	}
}

// more returns the signs of paging in a, without a "next" that leads to another thing: to an address that lacks the inputs in a's path.
func (p *pager) more(a *response.Answer) response.More {
	more := a.More()
	holdsInput := func(text string) bool { return p.mask.Echoes(text) != strings.ToLower(text) }
	if next := more.Next; next != nil && holdsInput(a.URL.Path) && !holdsInput(next.Path) && next.RawQuery == "" {
		more.Next = nil
	}
	return more
}

// fetch returns the rows of a later page, and none for a page past the end.
func (p *pager) fetch(ctx context.Context, req reach.Request) (a *response.Answer, rows []response.Row, err error) {
	if a, err = p.send(ctx, p.step, req); err != nil {
		return nil, nil, err
	}
	if err = p.judge(p.step, a); err == nil {
		rows, err = p.rows(p.step, a)
	}
	if fault.CodeOf(err) == fault.NotFound || a.Status == http.StatusNotFound {
		return a, nil, nil
	}
	return a, rows, err
}

// next returns the request for the page after a, unless there is none or it is not known how to ask.
func (p *pager) next(a *response.Answer, more response.More) (reach.Request, bool) {
	s, paging := p.step, p.paging
	if next := more.Next; next != nil && next.Scheme+"://"+next.Host == s.Origin && (paging == nil || s.Method == http.MethodGet) {
		req, err := p.request(s, nil)
		req.Method, req.URL, req.Body = http.MethodGet, next.String(), nil
		req.Header.Del("Content-Type")
		return req, err == nil
	}
	rows := len(p.out.Rows)
	// A count that equals the first page's may be only that page's own.
	counted := p.total.N == rows && (p.read > 1 || rows < p.limit)
	allRead := more.Pages > 0 && p.read >= more.Pages || counted || p.read > 1 && p.got < p.size
	if paging == nil || more.No || allRead && !more.Yes {
		return reach.Request{}, false
	}
	value := strconv.Itoa(paging.Start + p.read)
	if paging.ByRows {
		value = strconv.Itoa(paging.Start + rows)
	}
	kind := payload.Number
	if paging.Cursor != nil {
		value, _ = a.Value(*paging.Cursor)
		kind = payload.Text
	}
	req, err := p.with(paging.Param, kind, value)
	return req, err == nil && value != ""
}

// with returns the step's request with another value at a position.
func (p *pager) with(param string, kind payload.Kind, value string) (reach.Request, error) {
	return p.request(p.step, func(query, body *payload.Node) {
		root, at, _ := strings.Cut(param, "/")
		set(map[string]*payload.Node{"query": query, "body": body}[root], strings.Split(at, "/"), kind, value)
	})
}

// set gives the leaf at a path of names a value, adding it if the first page had none.
func set(n *payload.Node, path []string, kind payload.Kind, value string) {
	named := []payload.Kind{payload.Object, payload.Form, payload.Semicolons, payload.Multipart}
	for n != nil && len(n.Kids) == 1 && !slices.Contains(named, n.Kind) {
		if n.Kind == payload.Array && len(path) > 1 {
			path = path[1:]
		}
		n = n.Kids[0]
	}
	switch {
	case n == nil:
	case len(path) == 0:
		n.Text, n.Kids = value, nil
		if n.Kind != payload.Text && n.Kind != payload.Number {
			n.Kind = kind
		}
	case n.Get(path[0]) == nil && len(path) == 1:
		n.Kids = append(n.Kids, &payload.Node{Kind: kind, Name: path[0], Text: value})
	default:
		set(n.Get(path[0]), path[1:], kind, value)
	}
}
