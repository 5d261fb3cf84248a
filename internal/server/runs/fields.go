package runs

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/server/schema"
	"github.com/bowmark/bowmark/reach/fault"
)

func (f Fields) object() json.RawMessage {
	raw, _ := json.Marshal(f) // its values came from JSON
	return raw
}

// lacking returns those of names that f has no value for.
func (f Fields) lacking(names []string) []string {
	return slices.DeleteFunc(append([]string{}, names...), func(name string) bool { return f[name] != nil && string(f[name]) != "null" })
}

// named gathers positional arguments into one request.
func named(info bowmark.Info, args []json.RawMessage) Fields {
	request, params := Fields{}, schema.Params(info)
	for i, arg := range args[:min(len(args), len(params))] {
		var object Fields
		isObject, field := json.Unmarshal(arg, &object) == nil, info.Args[i].Field
		if field != "" && (!isObject || (params[i].Schema != nil && params[i].Schema.Type == "object")) {
			request[field] = arg
		} else {
			maps.Copy(request, object)
		}
	}
	return request
}

// ask turns an error that the caller can answer into a question.
func (o *outcome) ask(info bowmark.Info, st *state) {
	q := &Question{Fields: []string{}}
	if schema.Request(info).Properties[o.err.Field] != nil {
		q.Fields = []string{o.err.Field}
	}
	switch o.err.Code {
	case fault.NeedsUser:
		o.question = q
	case fault.InputRequired:
		// A function that can go on where it stopped says so in its result.
		if options := gjson.GetBytes(o.envelope.Result, "choice.options"); options.IsArray() {
			q.Options = json.RawMessage(options.Raw)
			o.err = fault.New(fault.InputRequired, "the site offers %d options; resume the run with %s set to one's value or label",
				len(options.Array()), o.err.Field)
		}
		if token := gjson.GetBytes(o.envelope.Result, resumeField); token.Str != "" {
			o.continuation = Fields{resumeField: json.RawMessage(token.Raw)}
		}
		o.question = q
	case fault.BadArgument:
		// A wrong answer, or a model's wrong guess, need not cost the run.
		if (st.Asked == nil && st.Task == "") || o.err.Field == resumeField {
			return
		}
		q.Schema, _ = json.Marshal(schema.Request(info))
		if st.Asked != nil {
			q.Options = st.Asked.Options
		}
		o.question = q
	}
}

// resumeField is where a result gives the token that goes on with a call, and
// where the request takes it.
const resumeField = "resume"

// checkAnswer refuses an answer that would spoil a run which can still be mended.
func checkAnswer(info bowmark.Info, q *Question, input Fields) error {
	known := schema.Request(info).Properties
	for _, name := range slices.Sorted(maps.Keys(input)) {
		if len(known) > 0 && known[name] == nil {
			return fault.Argument("input", "%s has no field %.80q; it has %s", info.Path, name, strings.Join(slices.Sorted(maps.Keys(known)), ", "))
		}
	}
	if lacking := input.lacking(q.Fields); len(lacking) > 0 {
		return fault.Argument("input", "the run also needs %s", strings.Join(lacking, ", "))
	}
	return nil
}
