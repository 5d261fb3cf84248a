package learned_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/learned"
	"github.com/bowmark/bowmark/providers/providertest"
	"github.com/bowmark/bowmark/reach"
)

// oolongShop stands in for the site.
var oolongShop = providertest.Answer(200, "application/json", `{"teas":[{"name":"Tieguanyin","price":19}]}`)

func ExampleLearn() {
	client, err := bowmark.New(bowmark.Config{Reach: reach.Config{Transport: oolongShop}})
	if err != nil {
		log.Fatal(err)
	}
	ctx := client.Bind(context.Background())

	// Two searches of a shop, as a browser exports them.
	var recordings []*learned.Recording
	for _, file := range []string{"testdata/green.har", "testdata/black.har"} {
		r, err := learned.ReadRecording(file)
		if err != nil {
			log.Fatal(err)
		}
		recordings = append(recordings, r)
	}
	site, err := learned.Learn(ctx, learned.Options{Name: "teas", Offline: true}, recordings...)
	if err != nil {
		log.Fatal(err)
	}

	res, err := site.Call(ctx, learned.Request{"kind": "oolong"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(res.Status, res.Via, res.Rows)
	// Output: succeeded http [map[name:Tieguanyin price:19]]
}

// testdata/v1.yaml has the first format of recipes, and must open in every later release.
func TestStoredRecipeOpens(t *testing.T) {
	text, err := os.ReadFile("testdata/v1.yaml")
	require.NoError(t, err)
	site, err := learned.Parse(text)
	require.NoError(t, err)
	res, err := site.Call(providertest.Bind(t, oolongShop, nil), learned.Request{"kind": "oolong"})
	require.NoError(t, err)
	assert.Equal(t, []string{"Tieguanyin"}, column(t, res, "name"))
}
