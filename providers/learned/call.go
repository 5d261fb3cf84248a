package learned

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"mime"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/learn/payload"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/learn/replay"
	"github.com/bowmark/bowmark/internal/learn/response"
	"github.com/bowmark/bowmark/reach/fault"
)

// Request holds a call's inputs by name: each a string, a number, a boolean, a list of strings or an [Upload].
// It may also hold a choice, "maxPages", or the "resume" token of a run that waits.
type Request map[string]any

// UnmarshalJSON keeps numbers exact.
func (r *Request) UnmarshalJSON(data []byte) error {
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.UseNumber()
	return dec.Decode((*map[string]any)(r))
}

// Upload is a file that is an input.
type Upload struct {
	Name string `json:"name"`
	// Type is the media type. If it is empty, the name's extension decides.
	Type string `json:"type,omitempty"`
	Data []byte `json:"data"`
}

// Status says how a call ended. A failure is an error, and has no status.
type Status string

// The statuses.
const (
	Succeeded     Status = "succeeded"      // the answer passed its check
	InputRequired Status = "input_required" // the run waits for a choice
)

// Via says how an answer was got.
type Via string

// The ways.
const (
	ViaHTTP     Via = "http"
	ViaRendered Via = "rendered"
)

// Row is one row of a result. Its numbers are [json.Number].
type Row = map[string]any

// Result is a site's answer. It has rows, content or a file, as the recipe says.
type Result struct {
	Status Status `json:"status"`
	// Verified reports that a read passed its check, or that a write was read back or
	// the site named what it made.
	Verified bool `json:"verified"`
	Via      Via  `json:"via"`

	// ID and URL are the id and the address of what a write made, where the site gives them.
	ID  string `json:"id,omitempty"`
	URL string `json:"url,omitempty"`

	// Rows is empty, and not nil, if the site said that it found nothing.
	Rows []Row `json:"rows,omitzero"`
	// Content is the page's main content, as markdown.
	Content string `json:"content,omitempty"`
	// Fields holds the values that a page about one thing labels, by the names of their labels.
	Fields Row       `json:"fields,omitempty"`
	File   *Download `json:"file,omitempty"`

	// Choice and Resume are set when the status is InputRequired.
	Choice *Choice `json:"choice,omitempty"`
	Resume string  `json:"resume,omitempty"`

	Warnings []bowmark.Warning `json:"warnings"`
}

// Download is a file that was saved. It is the caller's, to move or remove.
type Download struct {
	// ID stands for the file before callers who may not name paths: see [Site.Download].
	ID   string `json:"id,omitempty"`
	Path string `json:"path"`
	Name string `json:"name"`
	Type string `json:"type"`
	Size int64  `json:"size"`
}

// Choice is what a run waits for.
type Choice struct {
	// Name is the field of the request that answers it.
	Name    string         `json:"name"`
	Options []ChoiceOption `json:"options"`
}

// ChoiceOption is one thing that can be chosen, by its value or its label.
type ChoiceOption struct {
	Value string `json:"value"`
	Label string `json:"label"`
}

// Choose returns the request that resumes the run with an option. It works once,
// within a day, in any process that has the same site and folder.
func (r *Result) Choose(option string) Request {
	req := Request{recipe.ResumeField: r.Resume}
	if r.Choice != nil {
		req[r.Choice.Name] = option
	}
	return req
}

// DecodeRows decodes the rows into a pointer to a slice of structs, as [json.Unmarshal] does.
func (r *Result) DecodeRows(into any) error {
	if err := json.Unmarshal([]byte(response.Encode(r.Rows)), into); err != nil {
		return fault.New(fault.SiteChanged, "the rows do not fit their type: %w", err)
	}
	return nil
}

func (r *Result) failure() error {
	if r.Choice == nil {
		return nil
	}
	return replay.ChoiceError(r.Choice.Name, len(r.Choice.Options))
}

func newResult(out *replay.Outcome) *Result {
	res := &Result{Status: Succeeded, Verified: out.Verified, Via: ViaHTTP, Rows: out.Rows, Content: out.Content, File: newDownload(out.File)}
	res.ID, res.URL, res.Fields = out.ID, out.URL, out.Fields
	if out.Rendered {
		res.Via = ViaRendered
	}
	if out.Choice != nil {
		res.Status, res.Resume, res.Choice = InputRequired, out.Resume, &Choice{Name: out.Choice.Name}
		for _, o := range out.Choice.Options {
			res.Choice.Options = append(res.Choice.Options, ChoiceOption{o.Value, o.Label})
		}
	}
	return res
}

// decode checks a request against the recipe.
func (s *Site) decode(req Request) (replay.Request, error) {
	out := replay.Request{Values: map[string]string{}, Dir: s.workDir()}
	types := map[string]string{recipe.ResumeField: recipe.String, recipe.MaxPagesField: recipe.Number}
	var names []string
	for _, in := range s.recipe.Inputs {
		types[in.Name], names = in.Type, append(names, in.Name)
	}
	for _, c := range s.recipe.Choices() {
		types[c.Name], names = recipe.String, append(names, c.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(req)) {
		if types[name] == "" {
			return out, fault.Argument(name, "is not an input of %s, which takes %s", s.Name(), cmp.Or(strings.Join(names, ", "), "none"))
		}
		if err := decodeValue(out.Values, name, types[name], req[name]); err != nil {
			return out, err
		}
	}
	out.Resume = out.Values[recipe.ResumeField]
	if text, ok := out.Values[recipe.MaxPagesField]; ok {
		out.MaxPages, _ = strconv.Atoi(text)
		if out.MaxPages < 1 {
			return out, fault.Argument(recipe.MaxPagesField, "want a whole number from 1")
		}
	}
	for _, in := range s.recipe.Inputs {
		if _, ok := out.Values[in.Name]; !ok && out.Resume == "" {
			return out, fault.Argument(in.Name, "is needed: a %s", in.Type)
		}
	}
	return out, nil
}

func decodeValue(values map[string]string, name, kind string, v any) error {
	if text, ok := v.(string); ok && kind == recipe.String {
		values[name] = text
		return nil
	}
	data, err := json.Marshal(v)
	var text string
	var file Upload
	switch {
	case err != nil:
		return fault.Argument(name, "%w", err)
	case string(data) == "null":
		return nil
	case kind == recipe.File:
		if json.Unmarshal(data, &file) != nil || file.Name == "" || !bytes.Contains(data, []byte(`"data":`)) {
			return fault.Argument(name, `want a file, as {"name": "a.csv", "data": BASE64}`)
		}
		values[name], values[name+".name"] = string(file.Data), file.Name
		values[name+".type"] = cmp.Or(file.Type, mime.TypeByExtension(path.Ext(file.Name)), "application/octet-stream")
		return nil
	case kind == recipe.Array:
		items, ok := payload.ListItems(string(data))
		if !ok {
			return fault.Argument(name, `want a list such as ["a", "b"], got %.40s`, data)
		}
		values[name] = payload.ListText(items)
		return nil
	case json.Unmarshal(data, &text) != nil:
		text = string(data)
	}
	if data[0] == '{' || data[0] == '[' || kind == recipe.Number && !payload.IsNumber(text) ||
		kind == recipe.Boolean && text != "true" && text != "false" {
		return fault.Argument(name, "want a %s, got %.40s", kind, data)
	}
	values[name] = text
	return nil
}
