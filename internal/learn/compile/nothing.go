package compile

import (
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/learn/response"
)

// maxSigns is the most texts that describe an answer.
const maxSigns = 3

// Nothing describes an answer that found nothing, by how it differs from others
// that did. It returns nil if nothing sets it apart.
func Nothing(a *response.Answer, mask response.Mask, result *recipe.Result, others []*response.Answer) *recipe.Nothing {
	n := &recipe.Nothing{Status: a.Status}
	if a.Status >= http.StatusBadRequest || len(others) > 0 && all(others, func(o *response.Answer) bool { return o.Status != a.Status }) {
		return n
	}
	if a.Kind == recipe.KindJSON && result.HTMLIn == "" {
		n.Equals = ownValues(a, mask, others)
		if len(n.Equals) == 0 {
			return nil
		}
		return n
	}
	a, others = a.Markup(result), each(others, func(o *response.Answer) *response.Answer { return o.Markup(result) })
	inOthers := func(shape string) bool {
		return slices.ContainsFunc(others, func(o *response.Answer) bool { return o.Says(shape, response.Mask{}) })
	}
	signs := signsOf(a, mask, nil)
	own := slices.DeleteFunc(slices.Clone(signs), inOthers)
	// The surest signs that there are: words that are known, else a notice or a count of none, else any line of its own.
	notices := signsOf(a, mask, func(l response.Line) bool { return l.Notice || zeroCount.MatchString(l.Text) })
	for _, sure := range []func(string) bool{
		func(s string) bool { return response.MeansNothing(s) || response.MeansMissing(s) },
		func(s string) bool { return slices.Contains(notices, s) },
		func(string) bool { return true },
	} {
		if len(n.Says) == 0 {
			n.Says = slices.DeleteFunc(slices.Clone(own), func(s string) bool { return !sure(s) })
		}
	}
	if len(n.Says) == 0 && len(others) > 1 {
		// The site is silent: the page is the usual one, less what comes with every result.
		usual := common(each(others, func(o *response.Answer) []string { return signsOf(o, response.Mask{}, nil) }))
		n.Lacks = slices.DeleteFunc(usual, func(s string) bool { return a.Says(s, mask) })
		n.Says = slices.DeleteFunc(signs, func(s string) bool { return !strings.Contains(s, "*") })
		if len(n.Lacks) == 0 {
			return nil
		}
	}
	if len(n.Says) == 0 {
		return nil
	}
	n.Says, n.Lacks = n.Says[:min(len(n.Says), maxSigns)], n.Lacks[:min(len(n.Lacks), maxSigns)]
	return n
}

// Missing describes an error that a site gives for an input that names nothing, by the lines in which it repeats that input. It returns
// nil if there are none, since the error may then have any cause.
func Missing(a *response.Answer, mask response.Mask, input string) *recipe.Nothing {
	page := a.Readable()
	isError := a.Kind == recipe.KindJSON || len(page.Alarms(mask)) > 0
	isMessage := func(l response.Line) bool { return isError && strings.Contains(strings.ToLower(l.Text), input) }
	// A few words with the input are a title or a trail, which a page has whatever went wrong.
	says := slices.DeleteFunc(signsOf(page, mask, isMessage), func(s string) bool { return strings.Count(s, " ") < 2 })
	if len(says) == 0 {
		return nil
	}
	slices.SortStableFunc(says, func(a, b string) int { return len(b) - len(a) })
	return &recipe.Nothing{Status: a.Status, Says: says[:min(len(says), maxSigns)], Missing: true}
}

var zeroCount = regexp.MustCompile(`^\D*\b0\b\D*$`)

// signsOf returns the shapes of a page's own lines, or of those that keep accepts.
func signsOf(a *response.Answer, mask response.Mask, keep func(response.Line) bool) []string {
	var signs []string
	for _, l := range a.Lines() {
		if keep != nil && !keep(l) {
			continue
		}
		shape := mask.Shape(l.Text)
		if zeroCount.MatchString(l.Text) { // "0 results" differs from the others only in its number
			shape = mask.Echoes(l.Text)
		}
		telling := !l.Control && !l.Chrome && len(shape) <= 200 && opaqueFree(l.Text) && strings.ContainsFunc(shape, isLetter)
		if telling && !slices.Contains(signs, shape) {
			signs = append(signs, shape)
		}
	}
	return signs
}

// ownValues returns the values of a JSON answer that none of the others has, by path.
func ownValues(a *response.Answer, mask response.Mask, others []*response.Answer) map[string]string {
	own := map[string]string{}
	response.Walk(a.JSON, func(at response.Place, v any) {
		value := response.Encode(v)
		fixed := len(value) <= 60 && mask.Echoes(value) == strings.ToLower(value) && opaqueFree(value) && !response.IsAboutAnswer(at.Key)
		if _, isMap := v.(map[string]any); at.List != "" || !fixed && value != "0" || isMap && value != "{}" {
			return
		}
		if all(others, func(o *response.Answer) bool {
			other, found := response.First(o.JSON, at.Path)
			return !found || response.Encode(other) != value
		}) {
			own[at.Path] = value
		}
	})
	return own
}
