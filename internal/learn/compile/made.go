package compile

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bowmark/bowmark/internal/learn/payload"
	"github.com/bowmark/bowmark/internal/learn/recipe"
)

var (
	timeIn   = regexp.MustCompile(`\b\d{10}(\d{3}|\d{6}|\.\d+)?\b|\d{4}-\d\d-\d\d(T\d\d:\d\d:\d\d(\.\d{3})?Z)?`)
	uuidIn   = regexp.MustCompile(`(?i)[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[0-9a-f]{4}-[0-9a-f]{12}`)
	fraction = regexp.MustCompile(`^0\.\d{10,}$`)
)

// cookiesIn returns the cookies of the request that a script copied into values.
func cookiesIn(g *group, leaf payload.Leaf, values []string) []*binding {
	var found []*binding
	for _, cookie := range g.first().cookiesSent() {
		// Unescaping comes first: it does no harm where this value had nothing to unescape.
		for _, filters := range [][]string{{"unescape"}, nil} {
			b := &binding{made: &recipe.Made{Cookie: cookie.Name}, filters: filters}
			for _, x := range g.xs {
				for _, sent := range x.cookiesSent() {
					if value, _ := recipe.Apply(sent.Value, filters...); sent.Name == cookie.Name && len(value) >= 8 {
						b.values = append(b.values, value)
						break
					}
				}
			}
			if len(b.values) < len(values) || same(b.values) && !opaque(b.values[0]) && !isHeader(leaf) {
				continue
			}
			b = placed(b, leaf)
			if b != nil && b.within(values) {
				found = append(found, b)
			}
		}
	}
	return found
}

// madeUp returns the times and the random values among values.
func (c *compiler) madeUp(g *group, leaf payload.Leaf, values []string) []*binding {
	var found []*binding
	for _, texts := range matchesIn(timeIn, values) {
		if made := clock(g, leaf, texts); made != nil {
			found = append(found, &binding{made: made, values: texts})
		}
	}
	random := func(kind string, texts []string) {
		// What an answer held, or may have held, was not made up by the page.
		given := slices.ContainsFunc(c.groups[:g.index], func(o *group) bool {
			return o.first().lacksBody && o.depends ||
				strings.Contains(o.first().answer.Text, texts[0]) && !o.first().sent(texts[0])
		})
		if !same(texts) && !given {
			found = append(found, &binding{made: &recipe.Made{Random: kind}, values: texts})
		}
	}
	for _, texts := range matchesIn(uuidIn, values) {
		random("uuid", texts)
	}
	switch {
	case len(found) > 0:
	case all(values, fraction.MatchString):
		random("fraction", values)
	case isNonceName(leaf.Key) && !nameIn(leaf.Key, "callback jsonp wpnonce") && all(values, opaqueRun.MatchString) && len(values[0]) < 200:
		random("hex:"+strconv.Itoa(len(values[0])), values)
	}
	return found
}

// matchesIn returns the first match in each value, then the second, and so on.
func matchesIn(re *regexp.Regexp, values []string) [][]string {
	matches := each(values, func(v string) []string { return re.FindAllString(v, 8) })
	if !same(each(matches, func(m []string) int { return len(m) })) {
		return nil
	}
	out := make([][]string, len(matches[0]))
	for i := range out {
		out[i] = each(matches, func(m []string) string { return m[i] })
	}
	return out
}

// clock returns how to make texts from the time of their requests, or nil.
func clock(g *group, leaf payload.Leaf, texts []string) *recipe.Made {
	var format string
	var offsets []float64
	for i, text := range texts {
		at, f := readTime(text)
		if f == "" || format != "" && (f[0] != format[0] || f[0] != 's' && f != format) {
			return nil
		}
		format = max(format, f) // a time with a fraction may fall on a whole second
		started := g.xs[i].started
		if f == time.DateOnly {
			started = started.UTC().Truncate(24 * time.Hour)
		}
		offsets = append(offsets, at.Sub(started).Seconds())
	}
	near := func(target, margin float64) bool {
		return all(offsets, func(o float64) bool { return math.Abs(o-target) <= margin })
	}
	minutes, hours := math.Round(offsets[0]/60)*60, math.Round(offsets[0]/3600)*3600
	switch {
	case near(0, 30):
		return &recipe.Made{Time: format}
	case format == time.DateOnly: // another day may as well be a fixed one
		return nil
	case !same(texts) && near(minutes, 10) && !isNonceName(leaf.Key):
		return &recipe.Made{Time: format, Offset: int64(minutes)}
	case near(hours, 3):
		return &recipe.Made{Time: format, Offset: int64(hours)}
	case !same(texts) && near(-1800, 1800): // the time at which the page was loaded
		return &recipe.Made{Time: format}
	}
	return nil
}

func readTime(text string) (time.Time, string) {
	for _, layout := range []string{time.DateOnly, "2006-01-02T15:04:05.000Z", "2006-01-02T15:04:05Z"} {
		if at, err := time.Parse(layout, text); err == nil {
			return at, layout
		}
	}
	whole, _, fractional := strings.Cut(text, ".")
	n, err := strconv.ParseInt(whole, 10, 64)
	switch {
	case err != nil:
		return time.Time{}, ""
	case fractional:
		return time.Unix(n, 0), "s.ms"
	case len(whole) == 13:
		return time.UnixMilli(n), "ms"
	case len(whole) == 16:
		return time.UnixMicro(n), "us"
	}
	return time.Unix(n, 0), "s"
}
