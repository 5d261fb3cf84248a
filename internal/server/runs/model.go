package runs

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/browseragent/chat"
	"github.com/bowmark/bowmark/internal/server/schema"
	"github.com/bowmark/bowmark/reach/fault"
)

const routingPrompt = `Call the one tool that does the user's task. They are listed best match first.
Fill in only what the task states or plainly implies, and leave out the rest, even if it is required: the user will be asked.
Never make up a URL or a host; copy one from the task exactly, or leave it out.
If no tool can do the task, call none and say why in one sentence. Today is %s.`

// askModel has the model choose a candidate and fill in its request.
func (s *Service) askModel(ctx context.Context, st *state, candidates []bowmark.Function) (choice, error) {
	req := chat.Request{Messages: []chat.Message{
		{Role: chat.System, Content: fmt.Sprintf(routingPrompt, s.cfg.Client.Now().Format("Monday, "+time.DateOnly))},
		{Role: chat.User, Content: st.Task},
	}}
	offered := map[string]bowmark.Function{}
	for i, fn := range candidates {
		info := fn.Info()
		name := fmt.Sprintf("%.60s", strings.ReplaceAll(info.Path, ".", "_")) // a tool's name has no dots
		if offered[name] != nil {
			name += fmt.Sprint("_", i)
		}
		parameters, _ := json.Marshal(schema.Request(info)) // without it, the caller is asked
		offered[name], req.Tools = fn, append(req.Tools, chat.Tool{Name: name, Description: info.Summary, Parameters: parameters})
	}
	// A model that hangs must leave the function its time.
	ctx, cancel := context.WithTimeout(ctx, s.cfg.Timeout/2)
	defer cancel()
	reply, err := s.cfg.Model.Chat(ctx, req)
	if err != nil {
		return choice{}, err
	}
	if len(reply.Calls) == 0 {
		return choice{}, fault.New(NoCapability, "the model found that none of the matching functions does the task; %s", teachAdvice)
	}
	call := reply.Calls[0]
	c := choice{fn: offered[call.Name]}
	if c.fn == nil || json.Unmarshal([]byte(call.Arguments), &c.request) != nil || c.request == nil {
		return choice{}, fault.New(fault.Unsupported, "it did not call one of the functions that it was offered with an object")
	}
	c.dropInventions(st.Task)
	return c, nil
}

// dropInventions removes the fields that the function lacks, and those that hold
// an address which the task does not spell out.
func (c *choice) dropInventions(task string) {
	known, given := schema.Request(c.fn.Info()).Properties, wordsOf(task)
	for _, name := range slices.Sorted(maps.Keys(c.request)) {
		var value any
		_ = json.Unmarshal(c.request[name], &value) // it was part of a JSON object
		switch {
		case known[name] == nil:
			delete(c.request, name)
		case invented(name, value, given):
			delete(c.request, name)
			c.warn("the model's %s was left out: it has an address that is not in the task", name)
		default:
			// What is sent is what was checked, even if the text repeated a key.
			if _, isObject := value.(map[string]any); isObject || c.request[name][0] == '[' {
				c.request[name], _ = json.Marshal(value)
			}
		}
	}
}

var (
	linkShape = regexp.MustCompile(`(?i)\bhttps?://\S+`)
	// addressShape is a word that could be taken for a URL or a host.
	addressShape = regexp.MustCompile(`(?i)//|\\\\|^(https?|ftp|file|data|javascript):|^localhost\b|[\pL\pN][.。]\pL{2,}|` +
		`\d+(\.\d+){3}|^\[?[0-9a-f]*::[0-9a-f:]*\]?|^[\w.-]*\pL[\w.-]*:\d+(/|$)`)
	addressField = regexp.MustCompile(`(^|_)(url|uri|link|href|host|domain|website|endpoint)s?$|[a-z](Url|URL|Uri|Link|Host|Domain)s?$`)
)

// invented reports whether value holds an address that is not among given.
func invented(field string, value any, given []string) bool {
	switch v := value.(type) {
	case string:
		if addressField.MatchString(field) {
			return !slices.Contains(given, v)
		}
		return slices.ContainsFunc(strings.Fields(v), func(word string) bool {
			return addressShape.MatchString(word) && !slices.Contains(given, word)
		})
	case []any:
		return slices.ContainsFunc(v, func(item any) bool { return invented(field, item, given) })
	case map[string]any:
		for key, item := range v {
			if invented("", key, given) || invented(key, item, given) {
				return true
			}
		}
	}
	return false
}

// wordsOf returns a task's words, with and without the punctuation around them.
func wordsOf(task string) []string {
	words := strings.Fields(task)
	for _, word := range words {
		words = append(words, bare(word))
	}
	return append(words, linksIn(task)...)
}

func linksIn(task string) []string {
	links := linkShape.FindAllString(task, -1)
	for i, link := range links {
		links[i] = bare(link)
	}
	return links
}

// bare strips a sentence's punctuation from a word, but not a bracket that closes one of its own.
func bare(word string) string {
	const marks = `.,;:!?"'<>“”‘’` + "`"
	word = strings.Trim(strings.TrimLeft(word, "("), marks)
	for strings.HasSuffix(word, ")") && strings.Count(word, ")") > strings.Count(word, "(") {
		word = strings.TrimRight(strings.TrimSuffix(word, ")"), marks)
	}
	return word
}
