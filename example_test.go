package bowmark_test

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/reach"
)

func ExampleDefine() {
	type (
		order struct {
			Cups int `json:"cups"`
		}
		recipe struct {
			Grams    int               `json:"grams"`
			Warnings []bowmark.Warning `json:"warnings"`
		}
	)
	brew := bowmark.Define(bowmark.Def[order, recipe]{
		Path:    "tea.brew",
		Summary: "Say how much tea a pot needs.",
		Run: func(_ context.Context, call *bowmark.Call, o order) (*recipe, error) {
			if o.Cups > 6 {
				call.Warn(bowmark.CodeCaveat, "that takes two pots")
			}
			return &recipe{Grams: 3 * o.Cups}, nil
		},
	})
	client, err := bowmark.New(bowmark.Config{})
	if err != nil {
		panic(err)
	}
	defer client.Close()
	ctx := client.Bind(context.Background())

	typed, err := brew.Call(ctx, order{Cups: 2})
	fmt.Println(typed.Grams, err)

	library, _ := bowmark.NewLibrary([]bowmark.Function{brew})
	raw, err := library.Call(ctx, "tea.brew", json.RawMessage(`{"cups": 8}`))
	fmt.Println(string(raw), err)
	// Output:
	// 6 <nil>
	// {"grams":24,"warnings":["that takes two pots"]} <nil>
}

func ExampleClient_Derive() {
	backend, err := bowmark.New(bowmark.Config{Reach: reach.Config{AllowPrivate: true}})
	if err != nil {
		panic(err)
	}
	defer backend.Close()
	tenant, err := backend.Derive(bowmark.Tenant{ID: "acme", PublicOnly: true})
	if err != nil {
		panic(err)
	}
	_, err = tenant.Reach().NewVisit().Do(context.Background(), reach.Request{URL: "http://localhost/admin"})
	fmt.Println(bowmark.CodeOf(err))
	// Output: forbidden_address
}
