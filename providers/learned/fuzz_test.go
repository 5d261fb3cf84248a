package learned_test

import (
	"bytes"
	"context"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/learned"
	"github.com/bowmark/bowmark/providers/providertest"
)

const chainedRecipe = `version: 1
name: chained
site: https://shop.example.com
mode: compiled
writes: false
inputs: [{name: kind, type: string}]
made: {now: {time: ms}, id: {random: "hex:8"}}
steps:
  - method: GET
    origin: https://shop.example.com
    path: /${kind|lower}
    check: {status: [200], kind: html, landmarks: [table], nothing: {status: 200, says: [No teas]}}
    take:
      token: {css: meta, attr: content, pattern: (\w+)}
    choose: {name: shelf, options: td a, first: true, take: {link: {attr: href}}}
  - method: POST
    origin: https://shop.example.com
    path: /search
    query: {$form: {page: "1", from: "${link}"}}
    headers: {X-Token: "${token}"}
    body: {$json: {id: "${id}", at: {$number: "${now}"}}}
    check: {status: [200], kind: html, says: [Teas]}
paging: {param: query/page, start: 1}
result:
  kind: rows
  css: tr
  fields: [{name: name, type: string, at: td > a}, {name: link, at: td > a, attr: href}]
`

const teaTable = `<html><head><meta name=token content=abc></head><body><h1>Teas</h1>` +
	`<table><tr><td><a href=/1>Sencha</a><tr><td><a href=/2>Uva</a></table></body></html>`

// A recipe may be edited by hand or come from a registry, so one that parses must run without a panic on any answer.
func FuzzRecipe(f *testing.F) {
	stored, err := os.ReadFile("testdata/v1.yaml")
	require.NoError(f, err)
	learned.MustParse([]byte(chainedRecipe))
	f.Add(stored, `{"teas":[{"name":"Uva","price":13}]}`)
	f.Add([]byte(chainedRecipe), teaTable)
	f.Fuzz(func(t *testing.T, recipe []byte, answer string) {
		site, err := learned.Parse(recipe)
		if err != nil {
			require.Contains(t, []bowmark.Code{bowmark.CodeBadArgument, bowmark.CodeUnsupported}, bowmark.CodeOf(err))
			return
		}
		require.NotEmpty(t, site.Skill())
		require.NotEmpty(t, site.ResultSchema())
		mediaType := "text/html"
		if bytes.Contains(recipe, []byte("kind: json")) {
			mediaType = "application/json"
		}
		ctx, cancel := context.WithTimeout(providertest.Bind(t, providertest.Answer(200, mediaType, answer), nil), time.Second)
		defer cancel()
		_, err = site.In(t.TempDir()).Call(ctx, learned.Request{"kind": "Oolong", "maxPages": 2})
		require.NotEqual(t, bowmark.CodeInternal, bowmark.CodeOf(err), err)
	})
}
