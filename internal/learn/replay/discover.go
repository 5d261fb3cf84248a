package replay

import (
	"cmp"
	"context"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bowmark/bowmark/internal/learn/payload"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/learn/response"
)

// maxProbes bounds the ways of paging that one call tries.
const maxProbes = 5

var (
	offsetName = regexp.MustCompile(`(?i)^[$_]?(\w*offset|start(_?(at|index|row))?|skip|from|first_?(result|row)|pos|page\[offset\])$`)
	pageName   = regexp.MustCompile(`(?i)^_?(p|pg|paged?|page_?(no|num|number|index)|current_?page|page\[number\])$`)
	nextPrefix = regexp.MustCompile(`(?i)^next_?`)
)

// discover finds how to ask for the page after a, where no recording did. It trusts a way only if the site's answer bears it out.
func (p *pager) discover(ctx context.Context, a *response.Answer, more response.More) *recipe.Paging {
	params := p.params(a, more)
	for _, param := range params[:min(len(params), maxProbes)] {
		ask := func(kind payload.Kind, value string) ([]response.Row, bool) {
			req, err := p.with(param, kind, value)
			if err != nil {
				return nil, false
			}
			_, rows, err := p.fetch(ctx, req)
			return rows, err == nil
		}
		var paging *recipe.Paging
		switch name := path.Base(param); {
		case offsetName.MatchString(name):
			paging = p.tryOffset(ask)
		case pageName.MatchString(name):
			paging = p.tryPage(ask)
		default:
			cursor := &recipe.Source{JSON: more.Cursor.Path}
			value, _ := a.Value(*cursor)
			if rows, _ := ask(payload.Text, value); len(rows) > 0 && p.placeOf(rows[0]) < 0 {
				paging = &recipe.Paging{Cursor: cursor}
			}
		}
		if paging != nil {
			paging.Param = param
			return paging
		}
	}
	return nil
}

// params lists the positions of values that may turn the page, the likeliest first: those that the request has, those that the answer
// repeats, and those that are usual.
func (p *pager) params(a *response.Answer, more response.More) (params []string) {
	beside := "query"
	if p.limitAt != "" {
		beside = path.Dir(p.limitAt)
	} else if p.step.Body != nil {
		beside = "body"
	}
	add := func(names ...string) {
		for _, name := range names {
			if param := beside + "/" + name; name != "" && !slices.Contains(params, param) {
				params = append(params, param)
			}
		}
	}
	isFirst := func(name, value string) bool {
		return (value == "0" || value == "1") && (offsetName.MatchString(name) || pageName.MatchString(name))
	}
	leaves := append(p.step.Query.Leaves("query"), p.step.Body.Leaves("body")...)
	for _, leaf := range leaves {
		if isFirst(leaf.Key, leaf.Text) {
			params = append(params, leaf.Path)
		}
	}
	if key := more.Cursor.Key; key != "" {
		bare := nextPrefix.ReplaceAllString(key, "")
		add(key, strings.ToLower(bare[:min(len(bare), 1)])+bare[min(len(bare), 1):], "cursor", "after")
	}
	response.Walk(a.JSON, func(at response.Place, v any) {
		if text, _ := response.Scalar(v); at.List == "" && isFirst(at.Key, text) {
			add(at.Key)
		}
	})
	if limit := path.Base(p.limitAt); strings.HasPrefix(limit, "$") {
		add("$skip")
	} else if p.limit == 0 || strings.Contains(strings.ToLower(limit), "page") {
		add("page")
	}
	add("offset", "start", "page", "skip", "from")
	// A value that the request already uses for something else stays as it is.
	return slices.DeleteFunc(params, func(param string) bool {
		return slices.ContainsFunc(leaves, func(l payload.Leaf) bool { return l.Path == param && l.Text != "" && !isFirst(l.Key, l.Text) })
	})
}

type asker func(kind payload.Kind, value string) (rows []response.Row, ok bool)

// tryOffset asks for the rows from the last that was read, which the answer must then start with.
func (p *pager) tryOffset(ask asker) *recipe.Paging {
	last := p.size - 1
	rows, _ := ask(payload.Number, strconv.Itoa(last))
	if len(rows) == 0 {
		return nil
	}
	if at := p.placeOf(rows[0]); at > 0 && (at == last || at == last-1) {
		return &recipe.Paging{ByRows: true, Start: last - at}
	}
	return nil
}

// tryPage asks for page 1, which is the first again or the second, and then for a page that must differ from it.
func (p *pager) tryPage(ask asker) *recipe.Paging {
	rows, ok := ask(payload.Number, "1")
	if !ok {
		return nil
	}
	if len(rows) == 0 || p.placeOf(rows[0]) < 0 {
		if first, _ := ask(payload.Number, "0"); len(first) > 0 && p.placeOf(first[0]) == 0 {
			return &recipe.Paging{}
		}
		return nil
	}
	rows, ok = ask(payload.Number, "2")
	if ok && (len(rows) == 0 || p.placeOf(rows[0]) < 0) {
		return &recipe.Paging{Start: 1}
	}
	return nil
}

// placeOf returns the index of a row among those that were read, or -1. A few of its values may have moved on, as times do.
func (p *pager) placeOf(row response.Row) int {
	best, most := -1, 0
	for i, known := range p.out.Rows {
		equal := 0
		for name, v := range row {
			if response.Encode(v) == response.Encode(known[name]) {
				equal++
			} else if isIdentity.MatchString(name) {
				equal = -len(row)
			}
		}
		if equal > most && 10*equal >= 9*len(row) {
			best, most = i, equal
		}
	}
	return best
}

var isIdentity = regexp.MustCompile(`(?i)^(_?id|uuid|key|url|name|title)$`)

// maxLimit is the most rows that a raised limit asks for.
const maxLimit = 1000

// raiseLimit asks for as many rows at once as the call's pages would hold, and reports whether that settled how many there are.
func (p *pager) raiseLimit(ctx context.Context) bool {
	limit := min(p.limit*cmp.Or(p.req.MaxPages, defaultMaxPages), maxLimit)
	if limit <= p.limit {
		return false
	}
	req, err := p.with(p.limitAt, payload.Number, strconv.Itoa(limit))
	if err != nil {
		return false
	}
	a, rows, err := p.fetch(ctx, req)
	if err != nil || len(rows) < p.size {
		return false
	}
	total := a.Total(&p.recipe.Result, p.mask, len(rows))
	if len(rows) == p.size && total.N != p.size { // the site may allow no more than it was asked for
		return false
	}
	p.out.Rows, p.total, p.limit, p.size, p.got = rows, total, limit, len(rows), len(rows)
	if len(rows) < limit && estimate.MatchString(total.From) {
		p.total = response.Total{}
	}
	p.admit(p.lack(a.More()))
	return true
}
