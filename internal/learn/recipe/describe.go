package recipe

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/bowmark/bowmark/internal/learn/payload"
)

// schema is as much of JSON Schema as recipes need.
type schema struct {
	Type        string             `json:"type,omitempty"`
	Description string             `json:"description,omitempty"`
	Enum        []string           `json:"enum,omitempty"`
	Examples    []any              `json:"examples,omitempty"`
	Properties  map[string]*schema `json:"properties,omitempty"`
	Required    []string           `json:"required,omitempty"`
	Items       *schema            `json:"items,omitempty"`
}

func (s *schema) raw() json.RawMessage {
	data, _ := json.Marshal(s) // it holds only strings and valid numbers
	return data
}

func text(doc string) *schema { return &schema{Type: String, Description: doc} }

// Example returns the inputs of recording i, or nil if any is not known.
func (r *Recipe) Example(i int) map[string]any {
	example := map[string]any{}
	for _, in := range r.Inputs {
		if i >= len(in.Examples) || in.Type == File {
			return nil
		}
		example[in.Name] = in.Typed(in.Examples[i])
	}
	return example
}

// Typed returns the text of a value as a request holds it.
func (in *Input) Typed(value string) any {
	if in.Type == Number && payload.IsNumber(value) {
		return json.Number(value)
	}
	if items, ok := payload.ListItems(value); ok && in.Type == Array {
		return append([]string{}, items...)
	}
	if in.Type == Boolean {
		return value == "true"
	}
	return value
}

// Description returns the input's Doc, with the values that it may have.
func (in *Input) Description() string {
	if len(in.Options) == 0 {
		return in.Doc
	}
	quoted := make([]string, len(in.Options))
	for i, option := range in.Options {
		quoted[i] = strconv.Quote(option)
	}
	return strings.TrimSpace(in.Doc + " The site offered " + strings.Join(quoted, ", ") + ".")
}

// RequestSchema returns the JSON Schema of a call's request.
func (r *Recipe) RequestSchema() json.RawMessage {
	s := &schema{Type: Object, Properties: map[string]*schema{}}
	choices := r.Choices()
	for _, in := range r.Inputs {
		p := &schema{Type: in.Type, Description: in.Description()}
		if in.Type == Array {
			p.Items = text("")
		}
		for _, example := range in.Examples {
			p.Examples = append(p.Examples, in.Typed(example))
		}
		if in.Type == File {
			p = &schema{Type: Object, Description: "A file to send.", Required: []string{"name", "data"}, Properties: map[string]*schema{
				"name": text("Its name."), "type": text("Its media type."), "data": text("Its content, in base64."),
			}}
		}
		s.Properties[in.Name] = p
		if len(choices) == 0 { // a call that resumes gives no inputs
			s.Required = append(s.Required, in.Name)
		}
	}
	for _, c := range choices {
		s.Properties[c.Name] = text("The value or label of an option. Leave it out to be given the options.")
		if c.Match != "" {
			s.Properties[c.Name] = text("The value of an option. It is needed only where several have the label that was given.")
		}
		s.Properties[ResumeField] = text("The token of an input_required result. Give it with the choice, in place of the inputs.")
	}
	if r.Result.Kind == Rows && !r.Result.Single && !r.Outcome().Write {
		s.Properties[MaxPagesField] = &schema{Type: "integer", Description: "The most pages to read: 20 by default."}
	}
	return s.raw()
}

// ResultSchema returns the JSON Schema of a call's result.
func (r *Recipe) ResultSchema() json.RawMessage {
	s := &schema{Type: Object, Required: []string{"status", "verified", "via", "warnings"}, Properties: map[string]*schema{
		"status": {Type: String, Enum: []string{"succeeded", "input_required"}},
		"verified": {Type: Boolean,
			Description: "For a read, that its check passed; for a write, that it was read back or that the site named what it made."},
		"via":      {Type: String, Enum: []string{"http", "rendered"}},
		"warnings": {Type: Array, Items: text("")},
	}}
	if r.Receipt != nil && r.Receipt.ID != nil {
		s.Properties["id"] = text("The site's id of what was made.")
	}
	if r.Receipt != nil && r.Receipt.URL != nil {
		s.Properties["url"] = text("The address of what was made.")
	}
	switch r.Result.Kind {
	case Rows:
		s.Properties["rows"] = &schema{Type: Array, Items: objectSchema(r.Result.Shown())}
	case Content:
		s.Properties["content"] = text("The page's main content, as markdown.")
		s.Properties["fields"] = objectSchema(r.Result.Shown())
	case Saved:
		if r.Result.Layout != "" {
			s.Properties["rows"] = &schema{Type: Array, Items: objectSchema(r.Result.Shown())}
		}
		s.Properties["file"] = &schema{Type: Object, Properties: map[string]*schema{
			"id":   text("What a server's get_file and /v1/files/ID know it by."),
			"path": text("Where it was saved."), "name": text(""), "type": text("Its media type."), "size": {Type: "integer"},
		}}
	}
	if len(r.Choices()) > 0 {
		option := &schema{Type: Object, Properties: map[string]*schema{"value": text(""), "label": text("")}}
		s.Properties["choice"] = &schema{Type: Object, Properties: map[string]*schema{
			"name": text("The request field to set."), "options": {Type: Array, Items: option},
		}}
		s.Properties[ResumeField] = text("The token with which to go on.")
	}
	return s.raw()
}

// objectSchema requires no field: a few recordings cannot show that one is never absent.
func objectSchema(fields []*Field) *schema {
	s := &schema{Type: Object, Properties: map[string]*schema{}}
	for _, f := range fields {
		p := &schema{Type: f.Type}
		switch {
		case f.Type == Object:
			p = objectSchema(f.Fields)
		case f.Type == Array && f.Fields != nil:
			p.Items = objectSchema(f.Fields)
		}
		s.Properties[f.Name] = p
	}
	return s
}

// Skill returns a SKILL.md, which tells an agent when and how to call the recipe.
func (r *Recipe) Skill() string {
	var b strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&b, format+"\n", args...) }
	example := r.Example(0)
	if example == nil {
		example = map[string]any{}
		for _, in := range r.Inputs {
			example[in.Name] = "..."
		}
	}
	args, _ := json.Marshal(example) // it holds only strings and valid numbers

	line("---\nname: %s\ndescription: %q\n---\n\n# %s\n\n%s\n", Slug(r.Name, "-"), visible(r.Summary), r.Name, prose(r.Summary))
	line("    bowmark call learned.%s '%s'\n", r.Name, strings.ReplaceAll(visible(string(args)), "'", `\u0027`))
	line("## Inputs\n")
	for _, in := range r.Inputs {
		line("%s", strings.TrimSpace(fmt.Sprintf("- %s (%s) %s", codeSpan(in.Name), in.Type, prose(in.Description()))))
	}
	for _, c := range r.Choices() {
		line("- %s (optional): one of the site's options. If the status is `input_required`, call again with %[1]s and `resume`.",
			codeSpan(c.Name))
	}
	line("\n## Result\n")
	switch r.Result.Kind {
	case Rows:
		names := make([]string, len(r.Result.Shown()))
		for i, f := range r.Result.Shown() {
			names[i] = codeSpan(f.Name)
		}
		line("`rows`, with %s. No rows means that the site found nothing.", strings.Join(names, ", "))
	case Content:
		line("`content`: the page's main content, as markdown.")
	case Saved:
		line("`file`: a download of type %s, saved at `file.path`.", prose(r.Result.MediaType))
	}
	line("`status` is `succeeded` only if the answer passed the check that was learned. Read `warnings` too.\n\n## Take care\n")
	if r.Writes {
		line("- This changes something on the site. After `outcome_unknown` or `partly_done`, look there before calling again.")
		line("- `verified` is true only if the change was read back, or the site named what it made (`id`, `url`).")
	}
	if r.SignIn != nil {
		line("- It needs a sign-in at %s, and gives `needs_user` without one.", prose(r.SignIn.Page))
		if r.SignIn.NeedsBrowser() {
			line("- A browser does that sign-in, because of %s.", prose(strings.Join(r.SignIn.Unexplained, "; ")))
		}
	}
	if r.Mode == Observed {
		line("- It needs a browser, because of %s.", prose(strings.Join(r.Unexplained, "; ")))
	}
	line("- `site_changed` means that the site no longer answers as recorded: learn it again.")
	return b.String()
}

// String returns the step's method, path and query, of which it gives the first fields and those that vary.
func (s *Step) String() string {
	var fields []string
	for _, leaf := range s.Query.Leaves("") {
		if len(fields) < 2 || len(Variables(leaf.Text)) > 0 {
			fields = append(fields, leaf.Key+"="+leaf.Text)
		}
	}
	return strings.TrimSuffix(s.Method+" "+s.Path+"?"+strings.Join(fields, "&"), "?")
}
