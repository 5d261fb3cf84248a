package compile

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/learn/response"
	"github.com/bowmark/bowmark/internal/recording/har"
)

// checkWrite adds what only the answer to a write that was accepted has.
func (c *compiler) checkWrite(g *group) {
	check, good := &g.step.Check, g.good()
	check.Redirects = all(g.xs, func(x *exchange) bool { return x.answer.Redirected })
	if len(good) == 0 {
		return
	}
	if check.Kind == recipe.KindJSON {
		root := "$"
		if _, ok := response.First(good[0].answer.JSON, "$.data.*"); ok && len(keysOf(good, "$.data")) > 0 {
			root = "$.data"
		}
		check.Has = slices.DeleteFunc(keysOf(good, root), har.IsSecretName)
		return
	}
	if good[0].answer.IsXML() && len(c.recipe.Steps) > 0 {
		return // the receipt describes it
	}
	news := func(keep func(response.Line) bool) []string {
		return common(each(good, func(x *exchange) []string {
			lines := slices.DeleteFunc(slices.Clone(x.answer.Lines()), func(l response.Line) bool { return l.Control || !keep(l) })
			return slices.DeleteFunc(c.shapes(x, lines), x.seenBefore)
		}))
	}
	// The surest signs that there are: a word of success, else a notice, else any text that is no echo.
	for _, keep := range []func(response.Line) bool{
		func(l response.Line) bool { return (l.Notice || l.Heading) && saysDone.MatchString(l.Text) },
		func(l response.Line) bool { return l.Notice },
		func(response.Line) bool { return true },
	} {
		check.Says = news(keep)
		if len(check.Says) > 0 {
			break
		}
	}
	if plain := slices.DeleteFunc(slices.Clone(check.Says), func(s string) bool { return strings.Contains(s, "*") }); len(plain) > 0 {
		check.Says = plain
	}
	check.Says = check.Says[:min(len(check.Says), 5)]
}

var saysDone = regexp.MustCompile(
	`(?i)\b(success\w*|saved|created|added|inserted|updated|deleted|removed|sent|submitted|received|confirmed|thanks?)\b`)

// seenBefore reports whether the page from which x was sent has a line of that shape.
func (x *exchange) seenBefore(shape string) bool {
	for _, before := range slices.Backward(x.trace.exchanges[:max(0, slices.Index(x.trace.exchanges, x))]) {
		if before.document {
			return slices.ContainsFunc(before.answer.Lines(), func(l response.Line) bool { return x.trace.mask.Shape(l.Text) == shape })
		}
	}
	return false
}
