package replay

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/learn/response"
	"github.com/bowmark/bowmark/reach/fault"
)

var (
	// errNothing is the cause of a not_found error for which the site said that it found nothing.
	errNothing   = errors.New("the site found nothing for this request")
	errForbidden = errors.New("HTTP 403")
	// errGone is the cause of a site_changed error for a 404 at a fixed path, which may yet be a thing that does not exist.
	errGone = errors.New("HTTP 404")
)

func nothing(message string) error {
	if message != "" {
		return fault.New(fault.NotFound, "%w: %q", errNothing, message)
	}
	return fault.New(fault.NotFound, "%w", errNothing)
}

func changed(s *recipe.Step, what string) error {
	return fault.New(fault.SiteChanged, "%s %s does not answer as it was recorded: %s; learn the site again", s.Method, s.Path, what)
}

func refused(s *recipe.Step, message string) *fault.Error {
	return fault.New(Refused, "the site refused %s %s: %s", s.Method, s.Path, message)
}

// pending reports whether a polled answer is good so far, but not complete.
func (r *run) pending(s *recipe.Step, a *response.Answer) bool {
	if a.Status/100 != 2 || r.isLoginWall(s, a) || len(r.newErrors(s, a)) > 0 {
		return false
	}
	for path, want := range s.Poll.Until {
		if v, _ := response.First(a.JSON, path); response.Encode(v) != want {
			text, _ := response.Scalar(v)
			return a.Kind == recipe.KindJSON && !response.MeansRefused(text)
		}
	}
	return !slices.Contains(s.Check.Status, a.Status)
}

// judge returns nil only for an answer that passes the step's check.
func (r *run) judge(s *recipe.Step, a *response.Answer) error {
	r.out.Last, r.out.LastAnswer = s, a
	if r.isLoginWall(s, a) {
		return r.needsUser(a)
	}
	if r.saysNothing(s, a) {
		if a.Status >= http.StatusBadRequest { // an address that has gone answers the same way, so it is no empty list
			return fault.New(fault.NotFound, "the site has nothing for this request (HTTP %d); check the inputs", a.Status)
		}
		if s.Check.Nothing.Missing {
			return fault.New(fault.NotFound, "the site has no such thing: %q; check the inputs", r.saying(a.Readable(), s.Check.Nothing.Says))
		}
		return nothing(a.Message())
	}
	err := r.mismatch(s, a)
	// A write that was neither accepted as recorded nor plainly refused may have been done.
	if code := fault.CodeOf(err); s.Write && err != nil && (code == fault.SiteChanged && a.Status < 400 || a.Status >= 400 && a.Redirected) {
		return fault.New(fault.OutcomeUnknown, "the write was sent and may have taken effect, but %s", fault.From(err).Message)
	}
	return err
}

func (r *run) mismatch(s *recipe.Step, a *response.Answer) error {
	check := &s.Check
	if !slices.Contains(check.Status, a.Status) {
		return r.wrongStatus(s, a)
	}
	if check.Kind == recipe.KindJSON && a.IsBrokenJSON() && !s.Write {
		return fault.New(fault.Unreachable, "the JSON that %s %s gave is broken, perhaps cut short; try again", s.Method, s.Path)
	}
	if check.Kind != "" && check.Kind != a.Kind && (s.Method != http.MethodPut || a.Kind != recipe.KindNone) {
		return r.explain(s, a, fmt.Sprintf("the answer is %s, not %s", a.Kind, check.Kind))
	}
	if paths := r.newErrors(s, a); len(paths) > 0 {
		v, _ := response.First(a.JSON, paths[0])
		return r.said(s, cmp.Or(a.Message(), response.Clip(response.Encode(v), 200)))
	}
	for _, path := range slices.Sorted(maps.Keys(check.Equals)) {
		v, found := response.First(a.JSON, path)
		if !found {
			return r.explain(s, a, "the answer has no "+path)
		}
		if got := response.Encode(v); got != check.Equals[path] {
			message := strings.TrimSpace(fmt.Sprintf("%s is %s, not %s. %s", path, response.Clip(got, 80), check.Equals[path], a.Message()))
			if s.Write && !response.MeansRefused(message) && got != "false" && a.Message() == "" {
				return changed(s, message)
			}
			return r.said(s, message)
		}
	}
	if v, found := response.First(a.JSON, r.recipe.Result.JSON); found && v == nil && !s.Write && s == r.recipe.Outcome() {
		return nothing("") // how some servers write an empty list, and most a thing that is not there
	}
	for _, path := range check.Has {
		if _, found := response.First(a.JSON, path); !found {
			return r.explain(s, a, "the answer has no "+path)
		}
	}
	if s.Write {
		return r.unaccepted(s, a)
	}
	return nil
}

func (r *run) wrongStatus(s *recipe.Step, a *response.Answer) error {
	message := strings.TrimSuffix(fmt.Sprintf("HTTP %d, %s", a.Status, a.Message()), ", ")
	switch a.Status {
	case http.StatusNotFound, http.StatusGone:
		// Where nothing in the path varies, it is the path that has gone.
		if len(recipe.Variables(s.Path)) > 0 {
			return nothingAt(a)
		}
		e := fault.From(changed(s, fmt.Sprintf("%s, not %d", message, s.Check.Status[0])))
		e.Err = errGone
		return e
	case http.StatusBadRequest, http.StatusConflict, http.StatusUnprocessableEntity, http.StatusRequestEntityTooLarge,
		http.StatusPreconditionFailed:
		e := refused(s, message+"; check the inputs")
		e.Fixable = true
		return e
	case 419: // what one widely used framework sends for a stale token
		return refused(s, message)
	}
	return changed(s, fmt.Sprintf("%s, not %d", message, s.Check.Status[0]))
}

func nothingAt(a *response.Answer) error {
	message := strings.TrimSuffix(fmt.Sprintf("HTTP %d, %s", a.Status, a.Message()), ", ")
	return fault.New(fault.NotFound, "the site has nothing at %s (%s); check the inputs", a.URL.Path, message)
}

// saying returns the lines of a page that have one of the shapes.
func (r *run) saying(a *response.Answer, shapes []string) string {
	var texts []string
	for _, l := range a.Lines() {
		if slices.Contains(shapes, r.mask.Shape(l.Text)) {
			texts = append(texts, l.Text)
		}
	}
	return response.Clip(strings.Join(texts, " "), 240)
}

// said classes a failure that the site put in words.
func (r *run) said(s *recipe.Step, message string) error {
	message = response.Clip(message, 240)
	switch {
	case response.MeansSignIn(message):
		return r.needsUser(nil)
	case s.Write:
	case response.MeansNothing(message) && !response.MeansRefused(message):
		return nothing(message)
	case response.MeansMissing(message):
		return fault.New(fault.NotFound, "the site says %q; check the inputs", message)
	}
	return refused(s, message)
}

// explain says why an answer lacks something: in the site's own words if it has any.
func (r *run) explain(s *recipe.Step, a *response.Answer, what string) error {
	if alarms := r.newAlarms(s, a); len(alarms) > 0 {
		return r.said(s, alarms[0].Text)
	}
	message := a.Message()
	fails := response.MeansRefused(message) || response.MeansSignIn(message) || response.MeansMissing(message) ||
		response.MeansNothing(message)
	if a.Kind == recipe.KindJSON && fails {
		return r.said(s, message)
	}
	return changed(s, what)
}

func (r *run) newErrors(s *recipe.Step, a *response.Answer) []string {
	return slices.DeleteFunc(a.Errors(), func(path string) bool { return slices.Contains(s.Check.Usual, path) })
}

func (r *run) newAlarms(s *recipe.Step, a *response.Answer) []response.Line {
	return slices.DeleteFunc(a.Alarms(r.mask), func(l response.Line) bool { return r.isUsual(s, l) })
}

func (r *run) isUsual(s *recipe.Step, l response.Line) bool {
	return slices.Contains(s.Check.Usual, r.mask.Shape(l.Text)) || slices.Contains(s.Check.Usual, response.Mask{}.Shape(l.Text))
}

// saysNothing reports whether a is the answer that the site was seen to give when it finds nothing.
func (r *run) saysNothing(s *recipe.Step, a *response.Answer) bool {
	n := s.Check.Nothing
	if n == nil || n.Status != a.Status {
		return false
	}
	page, result := a, &r.recipe.Result
	if n.Missing {
		page = a.Readable()
	} else if result.HTMLIn != "" && len(n.Equals) == 0 {
		page = a.Markup(result)
	}
	if slices.ContainsFunc(n.Lacks, func(shape string) bool { return page.Says(shape, r.mask) }) || n.Empty != "" && !page.IsEmpty(n.Empty) {
		return false
	}
	for path, want := range n.Equals {
		if v, found := response.First(a.JSON, path); !found || response.Encode(v) != want {
			return false
		}
	}
	if slices.ContainsFunc(n.Says, func(shape string) bool { return !page.Says(shape, r.mask) }) {
		return false
	}
	if a.Status >= http.StatusBadRequest || n.Missing {
		return true
	}
	if s == r.recipe.Outcome() && result.Layout != "" && result.IsList() && !n.WithRows && len(a.List(result).Rows) > 0 {
		return false
	}
	// A page that failed may say the same, beside its error.
	return !slices.ContainsFunc(r.newAlarms(s, page), func(l response.Line) bool {
		return !slices.Contains(n.Says, r.mask.Shape(l.Text)) && !response.MeansMissing(l.Text) && !response.MeansNothing(l.Text)
	})
}

// missingLandmark returns a landmark that the page lacks, unless it has most.
func missingLandmark(s *recipe.Step, a *response.Answer) string {
	missing := slices.DeleteFunc(slices.Clone(s.Check.Landmarks), func(selector string) bool { return a.Doc().Find(selector).Length() > 0 })
	if len(missing) == 0 || 2*len(missing) < len(s.Check.Landmarks) {
		return ""
	}
	return missing[0]
}
