package compile

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/learn/response"
)

// good returns the exchanges of g that were answered, with a body to learn from.
func (g *group) good() []*exchange {
	return slices.DeleteFunc(slices.Clone(g.xs), func(x *exchange) bool { return !x.succeeded() || x.lacksBody })
}

// checkOf returns what every step's answer is held to.
func (c *compiler) checkOf(g *group) recipe.Check {
	var check recipe.Check
	for _, x := range g.xs {
		status := x.answer.Status
		if status/100 == 3 { // the recording stopped short of where it led
			status = http.StatusOK
		}
		if x.succeeded() && !slices.Contains(check.Status, status) {
			check.Status = append(check.Status, status)
		}
	}
	if g.first().method == http.MethodPut { // it may create, or replace
		check.Status = []int{http.StatusOK, http.StatusCreated, http.StatusNoContent}
	} else if len(check.Status) == 0 {
		check.Status = []int{cmp.Or(g.first().answer.Status, http.StatusOK)}
	}
	good := slices.DeleteFunc(g.good(), func(x *exchange) bool { return x.answer.Status/100 == 3 })
	if len(good) == 0 {
		return check
	}
	if kinds := each(good, func(x *exchange) string { return x.answer.Kind }); same(kinds) && !good[0].script {
		check.Kind = kinds[0]
	}
	for _, x := range good {
		check.LoginForm = check.LoginForm || x.answer.HasLoginForm()
		check.SignInLink = check.SignInLink || x.answer.HasSignInLink()
		check.Usual = append(check.Usual, x.answer.Errors()...)
		if !x.script {
			check.Usual = append(check.Usual, c.shapes(x, x.answer.Alarms(x.trace.mask))...)
		}
	}
	check.Usual = common([][]string{check.Usual})
	if check.Kind == recipe.KindJSON {
		check.Equals = verdicts(good)
	}
	return check
}

// shapes returns lines as a check holds them, leaving out any that could be private.
func (c *compiler) shapes(x *exchange, lines []response.Line) []string {
	var shapes []string
	for _, l := range lines {
		private := c.secrets.Contains(l.Text) || !opaqueFree(l.Text) || strings.Contains(l.Text, "@")
		if c.signIn != nil {
			private = private || slices.ContainsFunc(c.signIn.inputs, func(in *input) bool { return holdsWord(l.Text, in.values[0]) })
		}
		if shape := x.trace.mask.Shape(l.Text); !private && len(shape) <= 200 && strings.ContainsFunc(shape, isLetter) {
			shapes = append(shapes, shape)
		}
	}
	return shapes
}

func isLetter(r rune) bool { return r >= 'a' && r <= 'z' || r > 0xbf }

var (
	verdictKey = regexp.MustCompile(`(?i)^(is_?)?(status|state|ok|success|succeeded|successful|result|outcome|code|rc|ret|errno|` +
		`status_?code|done|complete|completed|finished|ready|saved|accepted|valid|authenticated)$`)
	shortWord = regexp.MustCompile(`^(true|false|-?\d{1,4}|"[\w -]{1,24}")$`)
)

// verdicts returns the values by which JSON answers say that all went well.
func verdicts(xs []*exchange) map[string]string {
	equals := map[string]string{}
	response.Walk(xs[0].answer.JSON, func(at response.Place, v any) {
		value := response.Encode(v)
		// Deeper down, or in what a read is about, a "status" belongs to the thing and not to the call.
		deep := at.Depth > 1 && !envelope.MatchString(at.Path) && (!xs[0].mayWrite() || at.Depth > 3)
		if at.List != "" || deep || !verdictKey.MatchString(at.Key) || !shortWord.MatchString(value) || xs[0].sent(strings.Trim(value, `"`)) &&
			len(value) > 5 {
			return
		}
		if (xs[0].mayWrite() || goodWord.MatchString(value)) && all(xs, func(x *exchange) bool {
			other, _ := response.First(x.answer.JSON, at.Path)
			return response.Encode(other) == value
		}) {
			equals[at.Path] = value
		}
	})
	return equals
}

var (
	envelope = regexp.MustCompile(`(?i)^\$\.(meta|status|header|responseHeader|response)\.\w+$`)
	goodWord = regexp.MustCompile(`(?i)^"?(true|0|1|200|ok|success|succeeded|successful|done|complete|completed|finished|ready)"?$`)
)

// checkOutcome adds what tells the outcome from a refusal that looks much like it.
func (c *compiler) checkOutcome(g *group, writes bool) {
	if writes {
		c.checkWrite(g)
		return
	}
	check, result := &g.step.Check, &c.recipe.Result
	var full, empty []*exchange
	for _, x := range g.xs {
		rows, listed := x.answer.Rows(result)
		if x.succeeded() && (result.Kind != recipe.Rows || len(rows) > 0) {
			full = append(full, x)
		} else if !listed && (x.succeeded() || x.answer.Status == http.StatusNotFound) && !x.lacksBody {
			empty = append(empty, x)
		}
	}
	if len(full) == 0 {
		return
	}
	for _, x := range empty {
		check.Nothing = Nothing(x.answer, x.trace.mask, result, each(full, func(o *exchange) *response.Answer { return o.answer }))
	}
	switch {
	case result.Single && !result.AnyColumns:
		check.Has = keysOf(full, result.JSON)
	case result.Kind == recipe.Content:
		check.Landmarks = g.landmarks(full, 2, true)
	case result.CSS != "" && result.HTMLIn == "":
		check.Landmarks = g.landmarks(full, 1, false)
	}
	for _, x := range full {
		page := x.answer.Markup(result)
		calm := slices.DeleteFunc(slices.Clone(page.Lines()), func(l response.Line) bool { return !response.MeansNothing(l.Text) })
		if page != x.answer {
			calm = append(calm, page.Alarms(x.trace.mask)...)
		}
		waiting := each(page.Placeholders(), func(p response.Placeholder) string { return p.Name })
		check.Usual = common([][]string{slices.Concat(check.Usual, c.shapes(x, calm), waiting)})
	}
}

// keysOf returns the paths of the keys that the object at path has in every answer.
func keysOf(xs []*exchange, path string) []string {
	keys := common(each(xs, func(x *exchange) []string {
		var paths []string
		object, _ := response.First(x.answer.JSON, path)
		response.Walk(object, func(at response.Place, v any) {
			if at.Depth == 1 && at.List == "" && v != nil && x.trace.mask.Echoes(at.Key) == strings.ToLower(at.Key) {
				paths = append(paths, path+at.Path[1:])
			}
		})
		return paths
	}))
	return keys[:min(len(keys), 12)]
}

// landmarks returns up to limit selectors of elements around what varies on
// each page: the innermost, or else the outermost.
func (g *group) landmarks(xs []*exchange, limit int, inner bool) []string {
	found := common(each(xs, func(x *exchange) []string {
		weights := g.weights(x, x.answer, func(o *exchange) *response.Answer { return o.answer })
		var selectors []string
		for n := x.answer.Doc().Nodes[0]; n != nil; n = heaviestChild(n, weights) {
			if id := response.Attr(n, "id"); stableName(id) && x.trace.mask.Echoes(id) == strings.ToLower(id) {
				selectors = append(selectors, n.Data+"#"+id)
			} else if firstClass(n) != "" || n.Data == "main" || n.Data == "article" {
				selectors = append(selectors, simpleSelector(n))
			}
		}
		return slices.DeleteFunc(selectors, func(s string) bool { return strings.HasPrefix(s, "html") || strings.HasPrefix(s, "body") })
	}))
	if inner {
		slices.Reverse(found)
	} else if len(found) < 3 { // so close to the rows, it may be gone when they are
		return nil
	}
	return found[:min(len(found), limit)]
}

func heaviestChild(n *html.Node, weights map[*html.Node]float64) (best *html.Node) {
	for kid := range n.ChildNodes() {
		if kid.Type == html.ElementNode && weights[kid] > weights[best] {
			best = kid
		}
	}
	return best
}
