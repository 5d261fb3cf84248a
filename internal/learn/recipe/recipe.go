// Package recipe defines the stored form of a learned site: which requests to
// send, where each of their values comes from, and how to judge and read the
// answers. A recipe is data only, and holds no cookie or secret.
package recipe

import "github.com/bowmark/bowmark/internal/learn/payload"

// Version is the format that this package writes, and the newest that it reads.
const Version = 2

// The ways in which a recipe is run.
const (
	Compiled = "compiled" // by its requests, with no browser
	Observed = "observed" // by its actions, in a browser
)

// Names that every recipe has.
const (
	// The variables of the sign-in part.
	Username = "username"
	Password = "password"
	Code     = "code"

	// The fields of a request that are not inputs.
	ResumeField   = "resume"
	MaxPagesField = "maxPages"
)

// Recipe is one learned task.
type Recipe struct {
	Version int    `yaml:"version"`
	Name    string `yaml:"name"`
	Summary string `yaml:"summary,omitempty"`
	// Site is the origin of the page on which the task began.
	Site string `yaml:"site"`
	// Learned is the day of the newest recording.
	Learned string `yaml:"learned,omitempty"`
	Mode    string `yaml:"mode"`
	// Unexplained names the values that keep the recipe observed.
	Unexplained []string `yaml:"unexplained,omitempty"`
	Writes      bool     `yaml:"writes"`

	Inputs []*Input `yaml:"inputs"`
	// Made holds the values that a page makes up, by variable.
	Made   map[string]*Made `yaml:"made,omitempty"`
	SignIn *SignIn          `yaml:"signIn,omitempty"`
	// Steps are sent in order. The answer to the last is the outcome.
	Steps    []*Step   `yaml:"steps"`
	Result   Result    `yaml:"result"`
	Paging   *Paging   `yaml:"paging,omitempty"`
	ReadBack *ReadBack `yaml:"readBack,omitempty"`
	// Actions are what was done in the browser, where that was recorded.
	Actions []Action `yaml:"actions,omitempty"`
}

// The types of inputs and of the fields of rows, as JSON Schema names them.
const (
	String  = "string"
	Number  = "number"
	Boolean = "boolean"
	Object  = "object"
	Array   = "array"
	File    = "file" // inputs only
)

// Input is a value that the caller gives.
type Input struct {
	Name string `yaml:"name"`
	Type string `yaml:"type"`
	Doc  string `yaml:"doc,omitempty"`
	// Examples has the value of each recording, unless the input is a secret.
	Examples []string `yaml:"examples,omitempty,flow"`
}

// Made is a value that no answer holds. One of its first four fields is set.
type Made struct {
	// Time is "s", "s.ms", "ms", "us", or a layout in Go's notation, in UTC.
	Time string `yaml:"time,omitempty"`
	// Random is "uuid", "fraction", or "hex:N". It is drawn once for each run.
	Random string `yaml:"random,omitempty"`
	// Cookie names a cookie, which is read when the request is sent.
	Cookie string `yaml:"cookie,omitempty"`
	// Kept names a value that the sign-in part took.
	Kept string `yaml:"kept,omitempty"`
	// Offset is added to the time, in seconds.
	Offset int64 `yaml:"offset,omitempty"`
}

// SignIn is how to sign in, with ${username}, ${password} and ${code}.
type SignIn struct {
	// Page is where a person signs in.
	Page  string  `yaml:"page"`
	Steps []*Step `yaml:"steps,omitempty"`
	// Unexplained names the values for want of which there are no steps.
	Unexplained []string `yaml:"unexplained,omitempty"`
}

// Step is one request. Its redirects are followed afresh.
type Step struct {
	Method string `yaml:"method"`
	// Origin is never a template, so that no value can change the host.
	Origin  string            `yaml:"origin"`
	Path    string            `yaml:"path"`
	Query   *payload.Node     `yaml:"query,omitempty"`
	Headers map[string]string `yaml:"headers,omitempty"`
	Body    *payload.Node     `yaml:"body,omitempty"`
	// Untouched completes a Body that is a form.
	Untouched *Untouched `yaml:"untouched,omitempty"`
	// Write marks a request that changes something, and is sent at most once.
	Write bool `yaml:"write,omitempty"`
	// ForCookies marks a request that is sent only for the cookies that it gets.
	ForCookies bool  `yaml:"forCookies,omitempty"`
	Poll       *Poll `yaml:"poll,omitempty"`
	Check      Check `yaml:"check"`
	// Take holds the values that later steps need from the answer, by variable.
	Take   map[string]Source `yaml:"take,omitempty"`
	Choose *Choice           `yaml:"choose,omitempty"`
}

// Untouched adds the fields that a step does not name, as the form's page has them.
type Untouched struct {
	// Form is a template that gives the fields, as a [Source] with Form does.
	Form string `yaml:"form"`
	// Except names fields that are not sent.
	Except []string `yaml:"except,omitempty,flow"`
}

// Poll repeats a step until its answer is complete.
type Poll struct {
	// Until holds the JSON of values, by path, that mark the last answer. If it
	// is empty, the check's status does.
	Until   map[string]string `yaml:"until,omitempty"`
	EveryMs int               `yaml:"everyMs"`
	Limit   int               `yaml:"limit"`
	// Gather keeps the rows of every answer, for results that come in increments.
	Gather bool `yaml:"gather,omitempty"`
}

// Source locates a value in an answer. At most one of its first five fields is set.
type Source struct {
	// JSON is an RFC 9535 path.
	JSON string `yaml:"json,omitempty"`
	// CSS selects an element, whose Attr is the value, or else its text.
	CSS string `yaml:"css,omitempty"`
	// Field is the name of a form's control, in the form that CSS selects.
	Field  string `yaml:"field,omitempty"`
	Header string `yaml:"header,omitempty"`
	// URL takes the address that the answer came from.
	URL  bool   `yaml:"url,omitempty"`
	Attr string `yaml:"attr,omitempty"`
	// Form takes all that the form which CSS selects would send, as a query.
	Form bool `yaml:"form,omitempty"`
	// Pattern narrows the value, or else the whole body, to its first group.
	Pattern string `yaml:"pattern,omitempty"`
}

// Choice picks one of an answer's options.
type Choice struct {
	// Name is the request field by which the caller says which.
	Name string `yaml:"name"`
	// Options is a JSON path or a CSS selector. The sources below are relative to it.
	Options string            `yaml:"options"`
	Label   Source            `yaml:"label,omitempty"`
	Take    map[string]Source `yaml:"take"`
	// Match is a template. The one option whose label equals it is taken unasked.
	Match string `yaml:"match,omitempty"`
	// First takes the first option unasked, as every recording did.
	First bool `yaml:"first,omitempty"`
}

// The kinds of answer.
const (
	KindJSON = "json"
	KindHTML = "html"
	KindText = "text"
	KindFile = "file"
	KindNone = "none"
)

// ReadBack confirms a write.
type ReadBack struct {
	// Step is the read. If it is nil, the page that the write led to is loaded anew.
	Step *Step `yaml:"step,omitempty"`
	// Shows holds templates that the answer must hold, outside forms and notices.
	Shows []string `yaml:"shows,flow"`
}

// Action is one thing done in a browser.
type Action struct {
	// Do is "open", "fill", "type", "select", "upload", "click", "press" or "wait".
	Do string `yaml:"do" json:"do"`
	// Target is a CSS selector.
	Target string `yaml:"target,omitempty" json:"target,omitempty"`
	// Value is a URL, a text or a key. In a recipe it is a template.
	Value string `yaml:"value,omitempty" json:"value,omitempty"`

	// Name is the input that Value is, and Secret whether it went into a
	// password field. Only recordings have them.
	Name   string `yaml:"-" json:"name,omitempty"`
	Secret bool   `yaml:"-" json:"secret,omitempty"`
}

// Notes is what our own recorder adds to a HAR.
type Notes struct {
	Actions []Action          `json:"actions,omitempty"`
	Inputs  map[string]string `json:"inputs,omitempty"`
}

// Outcome returns the last step.
func (r *Recipe) Outcome() *Step { return r.Steps[len(r.Steps)-1] }

// Choices lists the choices that a run may need.
func (r *Recipe) Choices() []*Choice {
	var all []*Choice
	for _, s := range r.Steps {
		if s.Choose != nil {
			all = append(all, s.Choose)
		}
	}
	return all
}

// Templates lists the texts of s in which variables are replaced.
func (s *Step) Templates() []string {
	all := []string{s.Path}
	for _, value := range s.Headers {
		all = append(all, value)
	}
	for _, leaf := range append(s.Query.Leaves(""), s.Body.Leaves("")...) {
		all = append(all, leaf.Text)
	}
	if s.Choose != nil {
		all = append(all, s.Choose.Match)
	}
	if s.Untouched != nil {
		all = append(all, s.Untouched.Form)
	}
	return all
}
