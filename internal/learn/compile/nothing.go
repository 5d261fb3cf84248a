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
func Nothing(a *response.Answer, mask response.Mask, others []*response.Answer) *recipe.Nothing {
	n := &recipe.Nothing{Status: a.Status}
	if a.Status >= http.StatusBadRequest || len(others) > 0 && all(others, func(o *response.Answer) bool { return o.Status != a.Status }) {
		return n
	}
	if a.Kind == recipe.KindJSON {
		if n.Equals = ownValues(a, mask, others); len(n.Equals) == 0 {
			return nil
		}
		return n
	}
	inOthers := func(shape string) bool {
		return slices.ContainsFunc(others, func(o *response.Answer) bool { return o.Says(shape, response.Mask{}) })
	}
	signs := signsOf(a, mask)
	own := slices.DeleteFunc(slices.Clone(signs), inOthers)
	if n.Says = slices.DeleteFunc(slices.Clone(own), func(s string) bool { return !response.MeansNothing(s) && !response.MeansMissing(s) }); len(n.Says) == 0 {
		n.Says = own
	}
	if len(n.Says) == 0 && len(others) > 1 {
		// The site is silent: the page is the usual one, less what comes with every result.
		n.Lacks = slices.DeleteFunc(common(each(others, func(o *response.Answer) []string { return signsOf(o, response.Mask{}) })), func(s string) bool { return a.Says(s, mask) })
		n.Says = slices.DeleteFunc(signs, func(s string) bool { return !strings.Contains(s, "*") })
		if len(n.Lacks) == 0 {
			return nil
		}
	}
	if n.Says, n.Lacks = n.Says[:min(len(n.Says), maxSigns)], n.Lacks[:min(len(n.Lacks), maxSigns)]; len(n.Says) == 0 {
		return nil
	}
	return n
}

var zeroCount = regexp.MustCompile(`^\D*\b0\b\D*$`)

// signsOf returns the shapes of a page's own lines.
func signsOf(a *response.Answer, mask response.Mask) []string {
	var signs []string
	for _, l := range a.Lines() {
		shape := mask.Shape(l.Text)
		if zeroCount.MatchString(l.Text) { // "0 results" differs from the others only in its number
			shape = mask.Echoes(l.Text)
		}
		if !l.Control && !l.Chrome && len(shape) <= 200 && opaqueFree(l.Text) && strings.ContainsFunc(shape, isLetter) && !slices.Contains(signs, shape) {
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
		fixed := len(value) <= 60 && mask.Echoes(value) == strings.ToLower(value) && opaqueFree(value) && !metaKey.MatchString(at.Key)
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
