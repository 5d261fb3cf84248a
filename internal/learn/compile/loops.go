package compile

import (
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/learn/response"
)

// pollLimit bounds a poll loop, whatever the deadline.
const pollLimit = 120

var progressKey = regexp.MustCompile(`(?i)status|state|phase|done|complete|finish|ready|pending|running|progress|percent|loading`)

// pollOf returns how g is repeated until its answer is complete, or nil if it is not.
func pollOf(g *group) *recipe.Poll {
	var earlier []*exchange
	every := time.Second
	for _, x := range g.xs {
		earlier = append(earlier, x.earlier...)
		if len(x.earlier) > 0 {
			every = min(every, x.started.Sub(x.earlier[len(x.earlier)-1].ended))
		}
	}
	poll := &recipe.Poll{Until: map[string]string{}, EveryMs: max(int(every.Milliseconds()), 100), Limit: pollLimit}
	response.Walk(g.first().answer.JSON, func(at response.Place, v any) {
		value := response.Encode(v)
		if at.List != "" || !shortWord.MatchString(value) {
			return
		}
		has := func(x *exchange) bool {
			other, _ := response.First(x.answer.JSON, at.Path)
			return response.Encode(other) == value
		}
		_, isBool := v.(bool)
		flips := len(earlier) > 0 && !slices.ContainsFunc(earlier, has) && (isBool || progressKey.MatchString(at.Key))
		// A job that was done at once in every recording may not be next time.
		finished := len(earlier) == 0 && at.Depth == 1 && doneWord.MatchString(at.Key+"="+value) && g.usesJob()
		if all(g.xs, has) && (flips || finished) {
			poll.Until[at.Path] = value
		}
	})
	byStatus := len(earlier) > 0 && all(earlier, func(x *exchange) bool {
		return x.answer.Status != g.first().answer.Status && x.answer.Status/100 == 2
	})
	if len(poll.Until) == 0 && !byStatus || g.first().mayWrite() {
		return nil
	}
	return poll
}

var doneWord = regexp.MustCompile(`(?i)^((status|state)="(done|completed?|finished|ready)"|(done|completed?|finished|ready)=true)$`)

// usesJob reports whether g asks after something that an earlier request started.
func (g *group) usesJob() bool {
	return slices.ContainsFunc(g.bindings(), func(b *binding) bool { return b.group != nil && !b.isChoice() && b.group.depends })
}

// gathers reports whether an earlier answer of a poll had rows that the last has not.
func (g *group) gathers(result *recipe.Result) bool {
	return slices.ContainsFunc(g.xs, func(x *exchange) bool {
		last, _ := x.answer.Rows(result)
		final := each(last, func(r response.Row) string { return response.Encode(r) })
		return slices.ContainsFunc(x.earlier, func(e *exchange) bool {
			rows, _ := e.answer.Rows(result)
			return len(rows) > 0 && all(rows, func(r response.Row) bool { return !slices.Contains(final, response.Encode(r)) })
		})
	})
}

// pagingTo returns how next asks for the page after x.
func (x *exchange) pagingTo(next *exchange) (*recipe.Paging, bool) {
	changed := next.differences(x)
	if len(changed) != 1 {
		return nil, false
	}
	leaf := changed[0]
	paging := &recipe.Paging{Param: leaf.Path}
	to, err := strconv.Atoi(leaf.Text)
	if err != nil || !isPageName(leaf.Key) {
		keys := sortedKeys(x.offersOf(), func(key offerKey) bool {
			offers := x.offersOf()[key]
			return offers[len(offers)-1].value == leaf.Text && !key.escaped && (key.options == "" || key.source.JSON != "")
		})
		if len(keys) == 0 {
			return nil, false
		}
		key := keys[max(0, slices.IndexFunc(keys, func(key offerKey) bool { return key.options == "" }))]
		paging.Cursor = &key.source
		if key.options != "" { // the last row's own id
			key.source.JSON = key.options[:len(key.options)-len("[*]")] + "[-1]" + key.source.JSON[1:]
		}
		return paging, true
	}
	if nameIn(leaf.Key, "page p pg pageno paged") {
		paging.Start = to - 1
	}
	if before, ok := x.leaf(leaf.Path); ok && before.Text != "" && before.Text != "null" {
		paging.Start, err = strconv.Atoi(before.Text)
		if err != nil {
			return nil, false
		}
	}
	paging.ByRows = to != paging.Start+1
	return paging, to > paging.Start
}

// pagingOf returns how g asks for more: as a recording did, or else by a
// parameter that the request has and the answer's own counts bear out.
func (c *compiler) pagingOf(g *group) *recipe.Paging {
	if g.step.Poll != nil {
		g.step.Poll.Gather = g.gathers(&c.recipe.Result)
	}
	for _, x := range g.xs {
		if len(x.pages) > 0 && x.answer.More().Next == nil {
			paging, ok := x.pagingTo(x.pages[0])
			if !ok {
				continue
			}
			if next, _ := x.pages[0].leaf(paging.Param); paging.ByRows { // rows may be counted from 1
				rows, _ := x.answer.Rows(&c.recipe.Result)
				to, _ := strconv.Atoi(next.Text)
				paging.Start = min(max(to-len(rows), 0), 1)
			}
			return paging
		}
	}
	more := g.first().answer.More()
	for _, s := range g.slots {
		if isHeader(s.leaf) || s.values == nil || !same(s.values) || slices.ContainsFunc(s.pieces, func(p piece) bool { return p.from != nil }) {
			continue
		}
		start, turnsPages := s.values[0], nameIn(s.leaf.Key, "page offset skip") && isPageName(s.leaf.Key)
		if (start == "0" || start == "1") && turnsPages && more != (response.More{}) {
			return &recipe.Paging{Param: s.leaf.Path, Start: int(start[0] - '0'), ByRows: !nameIn(s.leaf.Key, "page")}
		}
		if (s.values[0] == "" || s.values[0] == "null") && isCursorName(s.leaf.Key) {
			isCursor := func(key offerKey) bool { return key.options == "" && nextCursor.MatchString(key.name) }
			for _, key := range sortedKeys(g.first().offersOf(), isCursor) {
				return &recipe.Paging{Param: s.leaf.Path, Cursor: &key.source}
			}
		}
	}
	return nil
}

var nextCursor = regexp.MustCompile(`(?i)^(next|end)_?(page)?_?(cursor|token)$`)
