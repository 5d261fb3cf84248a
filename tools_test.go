package bowmark_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
)

type (
	shelfRequest struct {
		Shelf string       `json:"shelf" doc:"its label"`
		Since bowmark.Date `json:"since,omitempty"`
	}
	shelfResult struct {
		Titles []string `json:"titles"`
	}
)

func shelfAt(path string) bowmark.Function {
	return bowmark.Define(bowmark.Def[shelfRequest, shelfResult]{
		Path: path, Summary: "List a shelf's books.", Args: []bowmark.Arg{{Name: "shelf", Field: "shelf"}}, Bare: "titles",
		Run: func(_ context.Context, _ *bowmark.Call, req shelfRequest) (*shelfResult, error) {
			return &shelfResult{[]string{path, req.Shelf, string(req.Since)}}, nil
		},
	})
}

func ExampleLibrary_Tools() {
	lib, err := bowmark.NewLibrary([]bowmark.Function{shelfAt("books.list")})
	if err != nil {
		log.Panic(err)
	}
	for _, tool := range lib.Tools() { // give these to the model
		fmt.Printf("%s: %s\n", tool.Name, tool.Description)
	}
	client, err := bowmark.New(bowmark.Config{})
	if err != nil {
		log.Panic(err)
	}
	defer client.Close()
	ctx := client.Bind(context.Background())

	// The model answers with a name and an object.
	result, err := lib.CallTool(ctx, "books_list", json.RawMessage(`{"shelf": "B2", "since": "2027-01-05"}`))
	if err != nil {
		log.Panic(err)
	}
	fmt.Printf("%s\n", result)
	// Output:
	// books_list: List a shelf's books.
	// {"titles":["books.list","B2","2027-01-05"]}
}

func TestTools(t *testing.T) {
	t.Parallel()
	ctx := newClient(t, bowmark.Config{}, says("")).Bind(t.Context())
	long := "books." + strings.Repeat("very", 20)
	lib, err := bowmark.NewLibrary([]bowmark.Function{
		shelfAt("old_books.list"), shelfAt("old.books_list"), shelfAt(long + "a"), shelfAt(long + "b"),
	})
	require.NoError(t, err)
	require.Len(t, lib.Tools(), 4)
	for _, tool := range lib.Tools() {
		assert.Regexp(t, `^[\w-]{1,64}$`, tool.Name)
		assert.JSONEq(t, `{"type": "object", "required": ["shelf"], "properties": {
			"shelf": {"type": "string", "description": "its label"}, "since": {"type": "string", "format": "date"}}}`, string(tool.InputSchema))

		raw, err := lib.CallTool(ctx, tool.Name, json.RawMessage(`{"shelf": "B2", "after": "2027-01-05"}`))
		require.NoError(t, err)
		var got struct{ Titles, Warnings []string }
		require.NoError(t, json.Unmarshal(raw, &got))
		assert.Equal(t, []string{tool.Path, "B2", ""}, got.Titles)
		require.Len(t, got.Warnings, 1)
		assert.Contains(t, got.Warnings[0], "after")
	}

	_, err = lib.CallTool(ctx, "old_books.list", json.RawMessage(`["B2"]`))
	assert.Equal(t, bowmark.CodeBadArgument, bowmark.CodeOf(err))
	_, err = lib.CallTool(ctx, "new_books", nil)
	assert.Equal(t, bowmark.CodeUnknownFunction, bowmark.CodeOf(err))
}
