// Package forms lists the forms of a web page and their fields. It only reads: nothing is filled in or submitted.
package forms

import (
	"cmp"
	"context"
	"regexp"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
	"github.com/bowmark/bowmark/read"
)

// Request names a page.
type Request struct {
	URL string `json:"url" doc:"an http or https URL"`
	// Strategy is read.StrategyAuto by default, which uses a browser if the page as it is served has no field.
	Strategy read.Strategy `json:"strategy,omitempty" enum:"auto,fetch,browser" doc:"auto uses a browser if a fetch finds no field"`
	// Open is a control to click first, in a browser: a CSS selector, or else the whole of its visible text.
	Open string `json:"open,omitempty" doc:"a selector or the visible text of one control to click first"`
	// Timeout is the budget of the whole call, 30 s by default.
	Timeout time.Duration `json:"-" wire:"timeoutMs" doc:"30000 by default"`
	// Egress is as in [read.Options].
	Egress string `json:"egress,omitempty" enum:"default,static-residential,us-datacenter,direct" doc:"hosted only"`
}

// Result is the forms of a page.
type Result struct {
	// URL is where the page came from, after redirects.
	URL        string  `json:"url"`
	Title      *string `json:"title"`
	Forms      []Form  `json:"forms"`
	FieldCount int     `json:"fieldCount"`
	// EscalationReason says why fields may be missing: a browser was needed, and was not had.
	EscalationReason *string `json:"escalationReason"`
	// OpenedWith is the request's Open, once that has been clicked.
	OpenedWith *string `json:"openedWith"`
	// MultiStep reports that a form goes on in steps which may have more fields. StepLabel is what the page calls this one.
	MultiStep bool    `json:"multiStep"`
	StepLabel *string `json:"stepLabel"`
	// Wall is the bot wall that was met, cleared or not.
	Wall *reach.Wall `json:"wall"`
	// NeedsLogin reports that the site asked for a sign-in. Any forms are then those of its sign-in page.
	NeedsLogin bool              `json:"needsLogin"`
	Warnings   []bowmark.Warning `json:"warnings"`
	// ReadFailure is nil whenever the page was read.
	ReadFailure *ReadFailure `json:"readFailure"`
}

// ReadFailure says why a page was not read.
type ReadFailure struct {
	// HTTPStatus is nil if no answer came.
	HTTPStatus *int         `json:"httpStatus"`
	Detail     string       `json:"detail"`
	Code       bowmark.Code `json:"code,omitempty"`
}

// Form is a form, or the fields of a page that are in none.
type Form struct {
	// Action is the absolute address that it is sent to, or nil if only a script can send it.
	Action *string `json:"action"`
	Method string  `json:"method" doc:"GET or POST"`
	Fields []Field `json:"fields"`
	// FrameURL is set for a form in a frame.
	FrameURL *string `json:"frameUrl,omitempty"`
	// HiddenValues are the hidden inputs of a GET form.
	HiddenValues map[string]string `json:"hiddenValues,omitempty"`
}

// Field is something to fill in. Radio buttons or checkboxes of one name are one Field, with an option each.
type Field struct {
	Name  *string `json:"name"`
	Label *string `json:"label"`
	// Type is that of an input, "textarea", "choice" for a select, or an ARIA role such as "combobox".
	Type     string `json:"type" doc:"an input type, textarea, choice for a select, or an ARIA role"`
	Required bool   `json:"required"`
	// Value is what the markup fills in or chooses. A password's is never given.
	Value   string   `json:"value,omitempty"`
	Options []Option `json:"options,omitempty"`
}

// Option is one of a field's choices.
type Option struct {
	Value string `json:"value"`
	Label string `json:"label"`
}

// GetFields lists the forms of a page and of its frames. If the page was not read, the error says why, and the Result is still there to
// inspect.
func GetFields(ctx context.Context, req Request) (*Result, error) { return getFields.Call(ctx, req) }

// Functions returns the capability's functions, for a library.
func Functions() []bowmark.Function { return []bowmark.Function{getFields} }

var getFields = bowmark.Define(bowmark.Def[Request, Result]{
	Path:    "web_form_fields.getFields",
	Summary: "List the forms of a page, with each field's name, label, type and options. It fills in and submits nothing.",
	Keywords: []string{
		"form fields", "fields of a form", "input fields", "required fields", "form inputs", "forms on a page", "forms on {example.com}",
		"list forms", "inspect a form", "form asks", "dropdown options",
	},
	Unit:    bowmark.Unit{Title: "Web forms", Summary: "The fields that a page's forms ask for.", Hosted: true},
	Args:    []bowmark.Arg{{Name: "url", Field: "url"}, {Name: "options"}},
	Failure: (*Result).err,
	Example: func(bowmark.Date) Request { return Request{URL: "https://example.com/order"} },
	Check: func(r *Request, _ time.Time) error {
		if r.Open = strings.TrimSpace(r.Open); r.Open != "" && r.Strategy == read.StrategyFetch {
			return fault.Argument("open", "needs a browser, which the fetch strategy never uses; use auto")
		}
		if r.Timeout < 0 {
			return fault.Argument("timeoutMs", "cannot be negative; zero means %s", defaultTimeout)
		}
		return nil
	},
	Run: run,
})

func (r *Result) err() error {
	if r.ReadFailure == nil {
		return nil
	}
	return fault.New(cmp.Or(r.ReadFailure.Code, fault.Unknown), "%s", r.ReadFailure.Detail)
}

// selectorLike matches what is more likely a selector than the words on a control.
var selectorLike = regexp.MustCompile(`^([a-z][a-z0-9-]*)?([#.][A-Za-z_-]|\[[\w-]+|:[a-z-]+\()|^[a-z]+ ?[>+~] ?\S|^[a-z]+ [#.\[]\w|` +
	`^([a-z]+ )?(a|button|summary)$|^text=`)

// actions returns the click that Open asks for, if any.
func (r *Request) actions() []read.Action {
	switch {
	case r.Open == "":
		return nil
	case selectorLike.MatchString(r.Open):
		return []read.Action{{Click: r.Open}}
	}
	return []read.Action{{Click: "text=" + r.Open}}
}
