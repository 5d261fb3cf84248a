package bowmark

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Tool describes a function as the SDKs of language models take it.
type Tool struct {
	// Name is the function's path with "_" for ".", in at most 64 letters, digits, "_" and "-".
	Name        string `json:"name"`
	Description string `json:"description"`
	// InputSchema is the JSON Schema of the one object that [Library.CallTool] takes.
	InputSchema json.RawMessage `json:"inputSchema"`
	// Path and Writes are as in [Info].
	Path   string `json:"-"`
	Writes bool   `json:"-"`
}

// Tools returns the library's functions as tools, in the order of their names.
func (l *Library) Tools() []Tool {
	tools := make([]Tool, 0, len(l.byTool))
	for _, name := range slices.Sorted(maps.Keys(l.byTool)) {
		info := l.byTool[name].Info()
		tool := Tool{Name: name, Description: info.Summary, InputSchema: info.RequestSchema, Path: info.Path, Writes: info.Writes}
		if info.Writes {
			tool.Description += " It changes something, so do not repeat it."
		}
		tools = append(tools, tool)
	}
	return tools
}

// CallTool calls the function that has a tool's name, or a path, with its whole request as one JSON object. The result
// is whole too: where the wire has a bare list, it is the object around that, and any warnings are under "warnings".
func (l *Library) CallTool(ctx context.Context, name string, request json.RawMessage) (json.RawMessage, error) {
	f := l.byTool[name]
	if f == nil {
		var err error
		if f, err = l.Lookup(name); err != nil {
			return nil, err
		}
	}
	ctx, trace := WithTrace(ctx)
	result, err := f.callWhole(ctx, request)
	if err != nil {
		return nil, err
	}
	steps := trace.Steps()
	return withWarnings(result, steps[len(steps)-1].Warnings), nil
}

// withWarnings adds warnings to a result whose type has no place for them.
func withWarnings(result json.RawMessage, warnings []Warning) json.RawMessage {
	if len(warnings) == 0 {
		return result
	}
	var fields map[string]json.RawMessage
	if json.Unmarshal(result, &fields) != nil || fields == nil {
		fields = map[string]json.RawMessage{"result": result}
	} else if fields["warnings"] != nil {
		return result
	}
	fields["warnings"], _ = json.Marshal(warnings) // they are strings
	result, _ = json.Marshal(fields)               // and the rest was JSON already
	return result
}

// maxToolName is the longest name that the common SDKs take.
const maxToolName = 64

// nameTools returns the functions by their tools' names. A name that is too long, or that two would have, ends in a
// digest of the path.
func nameTools(byPath map[string]Function) map[string]Function {
	paths := map[string][]string{}
	for path := range byPath {
		name := strings.ReplaceAll(path, ".", "_")
		paths[name] = append(paths[name], path)
	}
	byTool := make(map[string]Function, len(byPath))
	for name, same := range paths {
		if len(same) == 1 && len(name) <= maxToolName {
			byTool[name] = byPath[same[0]]
			continue
		}
		for _, path := range same {
			byTool[fmt.Sprintf("%.*s_%.4x", maxToolName-9, name, sha256.Sum256([]byte(path)))] = byPath[path]
		}
	}
	return byTool
}
