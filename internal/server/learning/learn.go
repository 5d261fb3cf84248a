package learning

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/bowmark/bowmark/internal/learn/recipedir"
	"github.com/bowmark/bowmark/providers/learned"
	"github.com/bowmark/bowmark/reach/fault"
)

const learnDescription = `Learn a function from two or more HAR recordings of one task, made with different inputs. ` +
	`Give the content of each file, never a path. The answer names the new tool, and says what was understood: ` +
	`check its outcome, rows and doubts, and call again with corrections if they are wrong. ` +
	`A read is tried on the site; a write never is.`

type learnRequest struct {
	Name       string         `json:"name" doc:"the task's name, such as wiki_search"`
	Recordings []harRecording `json:"recordings" doc:"two or more"`
	Summary    string         `json:"summary,omitempty" doc:"what the task does, in a sentence by which get_library will find it"`
	Writes     *bool          `json:"writes,omitempty" doc:"whether the task changes something; leave it out unless you are sure"`
	Offline    bool           `json:"offline,omitempty" doc:"do not try a read on the site"`

	Outcome     string            `json:"outcome,omitempty" doc:"part of the URL of the request whose answer is the result"`
	Rows        string            `json:"rows,omitempty" doc:"where the rows are in that answer: a CSS selector, or a JSON path"`
	Rename      map[string]string `json:"rename,omitempty" doc:"new names of the result's fields, by the learned ones"`
	Drop        []string          `json:"drop,omitempty" doc:"fields to leave out of the result"`
	DropHeaders []string          `json:"dropHeaders,omitempty" doc:"recorded headers that are not to be sent"`
}

type harRecording struct {
	HAR    string            `json:"har" doc:"the text of a HAR file, exported with content"`
	Inputs map[string]string `json:"inputs,omitempty" doc:"what was typed, by name; a list as JSON, and a checkbox as true or false"`
}

type learnedTool struct {
	*recipedir.Kept
	Tool string `json:"tool"`
}

func (b *browsing) learnFromHAR(ctx context.Context, _ *mcp.CallToolRequest, in learnRequest) (*learnedTool, error) {
	var recordings []*learned.Recording
	for i, given := range in.Recordings {
		r, err := learned.ParseRecording([]byte(given.HAR))
		if err != nil {
			return nil, fault.Argument("recordings", "recording %d: %s", i+1, fault.From(err).Message)
		}
		r.Inputs = given.Inputs
		recordings = append(recordings, r)
	}
	opts := learned.Options{Name: in.Name, Summary: in.Summary, Writes: in.Writes, Offline: in.Offline, Outcome: in.Outcome, Rows: in.Rows}
	opts.Edits = &learned.Edits{Rename: in.Rename, Drop: in.Drop, DropHeaders: in.DropHeaders}
	site, err := learned.Learn(b.client.Bind(ctx), opts, recordings...)
	if err != nil {
		return nil, err
	}
	return b.keep(ctx, site)
}

// keep stores a site, unless its name is that of a task on another host.
func (b *browsing) keep(ctx context.Context, site *learned.Site) (*learnedTool, error) {
	if err := b.recipes.CheckTask(site.Name(), site.Host()); err != nil {
		return nil, err
	}
	kept, err := b.recipes.Keep(ctx, site)
	if err != nil {
		return nil, err
	}
	return &learnedTool{kept, toolName(kept.Site, site.Name())}, nil
}

const searchDescription = `Learn a site's search from its address alone, as a function with the input q that gives rows. ` +
	`Try this before browse_open when the task is a search. It finds the search, tries it with the site's own words, ` +
	`and keeps it only if other words give rows that bear on them and nonsense gives none. It submits nothing else, ` +
	`and uses the site's saved login. The answer names the new tool; an error names the step that failed.`

type searchRequest struct {
	URL     string   `json:"url" doc:"a page that has the search"`
	Name    string   `json:"name" doc:"the function's name, such as wiki_search"`
	Summary string   `json:"summary,omitempty" doc:"what is searched, in a sentence by which get_library will find it"`
	Words   []string `json:"words,omitempty" doc:"words that the site is known to have, if the step \"words\" failed"`
	Rows    string   `json:"rows,omitempty" doc:"where the rows are, if they were not found: a CSS selector, or a JSON path"`
}

func (b *browsing) learnSearch(ctx context.Context, _ *mcp.CallToolRequest, in searchRequest) (*learnedTool, error) {
	opts := learned.SearchOptions{Name: in.Name, Summary: in.Summary, Words: in.Words, Rows: in.Rows}
	site, err := learned.LearnSearch(b.attend(b.client.Bind(ctx)), in.URL, opts)
	if err != nil {
		return nil, err
	}
	return b.keep(ctx, site)
}
