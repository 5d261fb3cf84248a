package compile

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/bowmark/bowmark/internal/learn/payload"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/learn/response"
)

// group is one request of the task, as each recording has it.
type group struct {
	index int
	xs    []*exchange
	// slots explains each value of the first recording's request.
	slots []*slot
	// carries reports that the request holds an input. depends reports that, or
	// that it holds something from the answer to one that depends.
	carries, depends bool
	// isOutcome marks the request whose answer is the result, and filtered one whose answer the page filters by itself.
	isOutcome, filtered bool
	// files holds the templates of the values that belong to a file input.
	files map[string]string
	// documents holds the source of each document that the request sends back, by the leaf that stands for it.
	documents map[*payload.Node]*binding
	// stale says why such a document cannot be made anew.
	stale string
	// form is the one that the request submits, once that has been sought, and left its untouched part.
	form       *postedForm
	formSought bool
	left       untouched
	// labelled caches the options of the answer that an input names, and chosen holds those in use.
	labelled []*binding
	chosen   map[*recipe.Choice]*binding
	step     *recipe.Step // nil unless the group is part of the recipe
}

func (g *group) first() *exchange { return g.xs[0] }

func (g *group) String() string { return g.first().method + " " + g.first().url.Path }

// values returns the text at a position in each recording, if each has it.
func (g *group) values(path string) ([]string, bool) {
	values := make([]string, len(g.xs))
	for i, x := range g.xs {
		leaf, ok := x.leaf(path)
		if !ok {
			return nil, false
		}
		values[i] = leaf.Text
	}
	return values, true
}

// align finds the requests that every recording has.
func (c *compiler) align() {
	c.setMasks()
	base := c.traces[0]
	partners := each(c.traces[1:], func(t *trace) map[*exchange]*exchange { return pair(base, t) })
	c.groups = nil
	for _, x := range base.exchanges {
		g := &group{
			index: len(c.groups), xs: []*exchange{x}, files: map[string]string{},
			documents: map[*payload.Node]*binding{}, chosen: map[*recipe.Choice]*binding{},
		}
		for _, p := range partners {
			g.xs = append(g.xs, p[x])
		}
		if !slices.Contains(g.xs, nil) {
			c.groups = append(c.groups, g)
		}
	}
}

// pair matches the exchanges of a to those of b, the most alike first.
func pair(a, b *trace) map[*exchange]*exchange {
	type match struct {
		x, y         *exchange
		score, apart int
	}
	var matches []match
	shapesA, shapesB := shapesOf(a), shapesOf(b)
	for i, x := range a.exchanges {
		for j, y := range b.exchanges {
			if score, ok := shapesA[i].likeness(shapesB[j]); ok {
				apart := shapesA[i].later - shapesB[j].later
				matches = append(matches, match{x, y, score, max(apart, -apart)})
			}
		}
	}
	slices.SortStableFunc(matches, func(m, n match) int { return cmp.Or(n.score-m.score, m.apart-n.apart) })
	partner, taken := map[*exchange]*exchange{}, map[*exchange]bool{}
	for _, m := range matches {
		if partner[m.x] == nil && !taken[m.y] {
			partner[m.x], taken[m.y] = m.y, true
		}
	}
	return partner
}

// shape is a request with its inputs masked.
type shape struct {
	family   string
	document bool
	segments []string
	values   map[string]string
	// later counts the requests after it to the same path.
	later int
}

// itemIndex is left out of shapes, since lists differ in length.
var itemIndex = regexp.MustCompile(`#\d+`)

var operationName = regexp.MustCompile(`^\s*(?:query|mutation)\s+(\w+)`)

func shapesOf(t *trace) []shape {
	shapes := make([]shape, len(t.exchanges))
	seen := map[string]int{}
	for i, x := range slices.Backward(t.exchanges) {
		path, _ := url.PathUnescape(x.leaves[0].Text)
		s := shape{
			family:   fmt.Sprint(x.method, x.url.Host, x.document, x.script),
			document: x.document,
			segments: strings.Split(t.mask.Echoes(path), "/"),
			values:   map[string]string{},
		}
		for _, leaf := range x.leaves[1:] {
			if isHeader(leaf) {
				continue
			}
			s.values[itemIndex.ReplaceAllString(leaf.Path, "")] = t.mask.Echoes(response.Clip(leaf.Text, 2000))
			s.family += operationOf(leaf)
		}
		s.later = seen[s.family+path]
		seen[s.family+path]++
		shapes[i] = s
	}
	return shapes
}

// operationOf tells apart the requests of an API that has one URL for everything.
func operationOf(leaf payload.Leaf) string {
	if leaf.Key == "operationName" || leaf.Key == "sha256Hash" || leaf.Path == "body/method" {
		return " " + leaf.Text
	}
	if m := operationName.FindStringSubmatch(leaf.Text); m != nil && leaf.Key == "query" {
		return " " + m[1]
	}
	return ""
}

func (s shape) likeness(o shape) (score int, ok bool) {
	if s.family != o.family || len(s.segments) != len(o.segments) {
		return 0, false
	}
	differing := 0
	for i, segment := range s.segments {
		if segment != o.segments[i] {
			differing++
		}
	}
	shared := 0
	for path, value := range s.values {
		if other, ok := o.values[path]; ok {
			shared++
			if other == value {
				score++
			}
		}
	}
	unshared := len(s.values) + len(o.values) - 2*shared
	if differing > max(1, len(s.segments)-2) && !s.document || unshared > 2*shared+1 {
		return 0, false
	}
	return score - 3*unshared - 1000*differing, true
}
