package replay

import (
	"cmp"
	"context"
	"net/http"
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

// morePages adds the rows after the first page, a. Whatever stops it before
// the end is a warning.
func (r *run) morePages(ctx context.Context, s *recipe.Step, a *response.Answer) {
	size := len(r.out.Rows)
	var seen map[string]bool
	for read, got := 1, size; ; read++ {
		more := a.More()
		req, ok := r.nextPage(s, a, more, read, got < size)
		if !ok {
			r.warnOfMore(more, read)
			return
		}
		if read >= cmp.Or(r.req.MaxPages, defaultMaxPages) {
			r.call.Warn(fault.Incomplete, "stopped after %d pages, and the site may have more; raise %s", read, recipe.MaxPagesField)
			return
		}
		var rows []response.Row
		var err error
		if a, err = r.send(ctx, s, req); err == nil {
			if err = r.judge(s, a); err == nil {
				rows, err = r.rows(s, a)
			}
		}
		pastEnd := a != nil && (fault.CodeOf(err) == fault.NotFound || a.Status == http.StatusNotFound)
		if err != nil && !pastEnd {
			r.call.Warn(fault.Incomplete, "page %d failed, so rows may be missing: %s", read+1, fault.From(err).Message)
			return
		}
		if seen == nil {
			seen = map[string]bool{response.Encode(r.out.Rows): true}
		}
		key := response.Encode(rows)
		if len(rows) == 0 || seen[key] { // a site may answer a page past the end with its last
			r.warnOfMore(response.More{Total: more.Total, Yes: more.Yes && len(rows) > 0}, read)
			return
		}
		seen[key], got, r.out.Rows = true, len(rows), append(r.out.Rows, rows...)
	}
}

func (r *run) warnOfMore(more response.More, read int) {
	if !more.No && (more.Yes || more.Next != nil || more.Total > len(r.out.Rows) || more.Pages > read) {
		r.call.Warn(fault.Incomplete, "the site says that it has more than these %d rows; record the task going on to the next page, and learn it again", len(r.out.Rows))
	}
}

// nextPage returns the request for the page after a, unless there is none or it is not known how to ask.
func (r *run) nextPage(s *recipe.Step, a *response.Answer, more response.More, read int, short bool) (reach.Request, bool) {
	paging := r.recipe.Paging
	if next := more.Next; next != nil && next.Scheme+"://"+next.Host == s.Origin && (paging == nil || s.Method == http.MethodGet) {
		req, err := r.request(s, nil)
		req.Method, req.URL, req.Body = http.MethodGet, next.String(), nil
		req.Header.Del("Content-Type")
		return req, err == nil
	}
	rows := len(r.out.Rows)
	// A count that equals the first page's may be only that page's own.
	allRead := more.Pages > 0 && read >= more.Pages || read > 1 && (short || more.Total == rows)
	if paging == nil || more.No || allRead && !more.Yes {
		return reach.Request{}, false
	}
	value := strconv.Itoa(paging.Start + read)
	if paging.ByRows {
		value = strconv.Itoa(paging.Start + rows)
	}
	if paging.Cursor != nil {
		if value, _ = a.Value(*paging.Cursor); value == "" {
			return reach.Request{}, false
		}
	}
	req, err := r.request(s, func(query, body *payload.Node) {
		root, at, _ := strings.Cut(paging.Param, "/")
		kind := payload.Number
		if paging.Cursor != nil {
			kind = payload.Text
		}
		set(map[string]*payload.Node{"query": query, "body": body}[root], strings.Split(at, "/"), kind, value)
	})
	return req, err == nil
}

// set gives the leaf at a path of names a value, adding it if the first page had none.
func set(n *payload.Node, path []string, kind payload.Kind, value string) {
	for n != nil && len(n.Kids) == 1 && n.Kind != payload.Object && n.Kind != payload.Form && n.Kind != payload.Semicolons && n.Kind != payload.Multipart {
		if n.Kind == payload.Array && len(path) > 1 {
			path = path[1:]
		}
		n = n.Kids[0]
	}
	switch {
	case n == nil:
	case len(path) == 0:
		if n.Text, n.Kids = value, nil; n.Kind != payload.Text && n.Kind != payload.Number {
			n.Kind = kind
		}
	case n.Get(path[0]) == nil && len(path) == 1:
		n.Kids = append(n.Kids, &payload.Node{Kind: kind, Name: path[0], Text: value})
	default:
		set(n.Get(path[0]), path[1:], kind, value)
	}
}
