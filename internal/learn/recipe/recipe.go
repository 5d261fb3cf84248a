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
	// Credentials is the name and the password with a colon between them, as Basic authentication has them.
	Credentials = "credentials"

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
	Receipt  *Receipt  `yaml:"receipt,omitempty"`
	// Actions are what was done in the browser, where that was recorded.
	Actions []Action `yaml:"actions,omitempty"`
	Stated  Stated   `yaml:"stated,omitempty"`
}

// Stated holds what was said when the recipe was learned, for when it is learned again. No call reads it.
type Stated struct {
	Outcome     string   `yaml:"outcome,omitempty"`
	Rows        string   `yaml:"rows,omitempty"`
	DropHeaders []string `yaml:"dropHeaders,omitempty,flow"`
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
	// Options lists the values that the site offered when it was learned. Each call asks the site anew.
	Options []string `yaml:"options,omitempty,flow"`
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
	// Answer locates a kept value in the answer to signing in, for when a browser does that.
	Answer *Source `yaml:"answer,omitempty,flow"`
	// Offset is added to the time, in seconds.
	Offset int64 `yaml:"offset,omitempty"`
}

// SignIn is how to sign in, with ${username}, ${password} and ${code}.
type SignIn struct {
	// Page is where a person signs in.
	Page  string  `yaml:"page"`
	Steps []*Step `yaml:"steps,omitempty"`
	// Unexplained names the values for want of which there are no steps, and a browser signs in.
	Unexplained []string `yaml:"unexplained,omitempty"`
	// Forms reports that no sign-in was recorded. The form that Page has or leads to is filled in: over HTTP if it is plain.
	Forms bool `yaml:"forms,omitempty"`
}

// NeedsBrowser reports whether only a browser can sign in.
func (s *SignIn) NeedsBrowser() bool {
	return len(s.Steps) == 0 && (!s.Forms || len(s.Unexplained) > 0)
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
	Choose Choices           `yaml:"choose,omitempty"`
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
	// Document takes the answer's JSON whole.
	Document bool `yaml:"document,omitempty"`
	// In has the other fields apply to a document inside the answer.
	In Embedded `yaml:"in,omitempty,flow"`
	// Key takes the key of an option that is a member of an object.
	Key bool `yaml:"key,omitempty"`
	// Pattern narrows the value, or else the whole body, to its first group.
	Pattern string `yaml:"pattern,omitempty"`
}

// Embedded locates JSON in a page, or HTML in JSON. One of its fields is set.
type Embedded struct {
	// Script is the id of a script element that is all JSON.
	Script string `yaml:"script,omitempty"`
	// After is the name, with its "=", ":" or "(", that comes before the JSON in a script.
	After string `yaml:"after,omitempty"`
	// Attr is the name of an attribute.
	Attr string `yaml:"attr,omitempty"`
	// Markup is the other way round: the path of HTML in a JSON answer.
	Markup string `yaml:"markup,omitempty"`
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
	Shows []string `yaml:"shows,omitempty,flow"`
	// Lacks holds templates that it must no longer hold.
	Lacks []string `yaml:"lacks,omitempty,flow"`
	// Document names the variable of a document that the write edits, and which the read gives anew.
	// It must have the values that the edit sets.
	Document string `yaml:"document,omitempty"`
	// Guessed reports that no recording showed a write in this read. If it does not show one,
	// the write is then unverified and no more.
	Guessed bool `yaml:"guessed,omitempty"`
}

// Receipt says how the answer to the last write names what was made.
type Receipt struct {
	ID  *Source `yaml:"id,omitempty,flow"`
	URL *Source `yaml:"url,omitempty,flow"`
	// New reports that the id or the address was one that the site had not shown before, so that it is evidence.
	New bool `yaml:"new,omitempty"`
	// Names holds templates that an answer which says that it succeeded also repeats.
	Names []string `yaml:"names,omitempty,flow"`
	// XML holds the paths, and any values after "=", that an XML answer has if it accepts the write.
	XML []string `yaml:"xml,omitempty"`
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

// Templates lists the texts of s in which variables are replaced.
func (s *Step) Templates() []string {
	all := []string{s.Path}
	for _, value := range s.Headers {
		all = append(all, value)
	}
	for _, leaf := range append(s.Query.Leaves(""), s.Body.Leaves("")...) {
		all = append(all, leaf.Text)
	}
	for _, c := range s.Choose {
		all = append(all, c.Match)
	}
	if s.Untouched != nil {
		all = append(all, s.Untouched.Form)
	}
	return all
}
