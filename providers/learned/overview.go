package learned

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bowmark/bowmark/internal/learn/recipe"
)

// Overview is what was understood of a task, for a person to check.
type Overview struct {
	Writes bool    `json:"writes"`
	Inputs []Input `json:"inputs"`
	// Outcome is the request whose answer is the result, such as "GET /search?q=${q}".
	Outcome string `json:"outcome"`
	// Result says what is taken from that answer.
	Result string `json:"result"`
	// Rows are the first that the first recording gives. Only a site that was just learned has them.
	Rows []Row `json:"rows,omitempty"`
	// Verification says on what evidence a result is verified.
	Verification string `json:"verification"`
	// Evidence says how [LearnSearch] found the search and why it accepted it. Only a site that it has just returned has that.
	Evidence string `json:"evidence,omitempty"`
	// SignIn says how a call signs in, if it must.
	SignIn string `json:"signIn,omitempty"`
	// Doubts holds [Site.Notes], and what was assumed where the recordings left it open.
	Doubts []string `json:"doubts"`
}

// Input is a value that a call gives.
type Input struct {
	Name string `json:"name"`
	// Type is "string", "number", "boolean", "array" (of strings) or "file".
	Type     string   `json:"type"`
	Examples []string `json:"examples,omitempty"`
	// Options are the values that the site offered when it was learned.
	Options []string `json:"options,omitempty"`
}

// Overview returns what was understood of the task.
func (s *Site) Overview() Overview {
	r := s.recipe
	o := Overview{
		Writes: r.Writes, Inputs: []Input{}, Outcome: r.Outcome().String(), Result: describeResult(r), Rows: slices.Clone(s.firstRows),
		Verification: describeVerification(r), Evidence: s.evidence, Doubts: append([]string{}, slices.Concat(s.notes, s.doubts)...),
	}
	for _, in := range r.Inputs {
		o.Inputs = append(o.Inputs, Input{in.Name, in.Type, slices.Clone(in.Examples), slices.Clone(in.Options)})
	}
	if r.SignIn != nil {
		o.SignIn = "over HTTP, at " + r.SignIn.Page
		if r.SignIn.NeedsBrowser() {
			o.SignIn = "once in a browser, at " + r.SignIn.Page + ", and then over HTTP"
		} else if r.SignIn.Forms {
			o.SignIn = "by the form that " + r.SignIn.Page + " leads to"
		}
	}
	return o
}

func describeResult(r *recipe.Recipe) string {
	switch result := r.Result; result.Kind {
	case recipe.Rows:
		var names []string
		for _, f := range result.Fields {
			names = append(names, f.Name)
		}
		what := "rows"
		if result.Single {
			what = "one row"
		}
		if at := result.JSON + result.CSS; at != "" {
			what += " at " + at
		}
		return what + ", with " + strings.Join(names, ", ")
	case recipe.Content:
		return "the page's content"
	case recipe.Saved:
		return "a file of type " + result.MediaType
	}
	return "nothing"
}

func describeVerification(r *recipe.Recipe) string {
	if !r.Writes {
		return describeReadCheck(r)
	}
	var ways []string
	if back := r.ReadBack; back != nil {
		read := "the page that it leads to"
		if back.Step != nil {
			read = back.Step.String()
		}
		switch {
		case back.Document != "":
			ways = append(ways, read+" must then have the values that were set")
		case len(back.Shows) > 0:
			ways = append(ways, fmt.Sprintf("%s must then show %s", read, strings.Join(back.Shows, " and ")))
		default:
			ways = append(ways, fmt.Sprintf("%s must no longer show %s", read, strings.Join(back.Lacks, " and ")))
		}
	}
	if receipt := r.Receipt; receipt != nil && receipt.New {
		ways = append(ways, "the answer gives the id or the address of what was made")
	} else if receipt != nil && len(receipt.Names) > 0 {
		ways = append(ways, "the answer confirms "+strings.Join(receipt.Names, " and "))
	}
	if len(ways) == 0 {
		return "it cannot be: no answer names what was made, and no recorded read shows it"
	}
	return strings.Join(ways, "; ")
}

func describeReadCheck(r *recipe.Recipe) string {
	text := strings.Join(r.Result.Checks(), "; ")
	if r.Outcome().Check.Nothing != nil {
		text += `; the site's "nothing found" is known`
	}
	return text
}
