package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark/internal/dev/testkit"
)

// awkwardRecipe has names that Go cannot take as they are.
const awkwardRecipe = `version: 2
name: func
summary: "Two\nlines */"
site: https://shop.example
mode: compiled
writes: true
inputs: [{name: a-b, type: number}, {name: a_b, type: string, doc: "One\ntwo"}, {name: _, type: file}, {name: gift, type: boolean},
  {name: re, type: array, options: [sult, "+", "-", "Très haut", "a\n\"b"]}]
receipt: {id: {json: $.id}, url: {header: Location}}
steps: [{method: POST, origin: https://shop.example, path: /, write: true, check: {status: [200]}}]
result:
  kind: rows
  json: $.rows
  fields:
    - {name: "a,\"b\n", type: string}
    - {name: 名前, type: string}
    - {name: 2x, type: boolean}
    - {name: "@", type: array}
    - {name: id}
    - {name: ID, type: object}
    - {name: legs, type: array, fields: [{name: to, type: object, fields: [{name: code, type: string}]}]}
    - {name: legs_to, type: object, fields: [{name: code, type: number}]}
`

const detailRecipe = `version: 2
name: book
site: %[1]s
mode: compiled
steps: [{method: GET, origin: %[1]s, path: /, check: {status: [200], kind: html}}]
result: {kind: content, facts: main, fields: [{name: pages, type: number}, {name: binding, type: string}]}
`

const usersProgram = `package main

import (
	"context"
	"fmt"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/flights"
	"github.com/bowmark/bowmark/providers/rows/flight"
	"github.com/bowmark/bowmark/reach"

	"example.com/app/book"
	"example.com/app/export"
	"example.com/app/hours"
	"example.com/app/search"
	"example.com/app/sitefunc"
)

var _ = sitefunc.Request{Gift: true, Re: []string{sitefunc.ReTrèsHaut, sitefunc.Result{}.ID}}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func main() {
	client := must(bowmark.New(bowmark.Config{Reach: reach.Config{AllowPrivate: true, NoBrowser: true, Proxy: "direct"}}))
	defer client.Close()
	ctx := client.Bind(context.Background())

	found := must(search.Call(ctx, search.Request{Q: "cliff"}))
	fmt.Println(found.Verified, found.Rows[1].Title, found.Rows[1].Price, found.Rows[1].Shelf.Floor)
	sheet := must(export.Call(ctx, export.Request{Q: "cliff"}))
	fmt.Println(sheet.File.Name, sheet.Rows[1].Title, sheet.Rows[1].Price)
	fmt.Println(must(book.Call(ctx, book.Request{})).Fields.Pages)
	waits, err := hours.Call(ctx, hours.Request{Q: "harbour"})
	fmt.Println(bowmark.CodeOf(err), must(hours.Resume(ctx, waits, waits.Choice.Options[1].Value)).Rows[0].Opens)

	source := search.Source(
		func(q flight.Query) search.Request { return search.Request{Q: q.To} },
		func(q flight.Query, res *search.Result) (*flight.Result, error) {
			out := &flight.Result{}
			for _, row := range res.Rows {
				price := must(bowmark.ParseAmount(row.Price.String()))
				out.Flights = append(out.Flights,
					flight.Itinerary{ID: row.Title, Price: &price, Currency: "USD", Legs: []flight.Leg{{From: q.From, To: q.To}}})
			}
			return out, nil
		})
	res := must(flights.Search(ctx, flights.Request{
		From: "SFO", To: "QUI", Depart: bowmark.DateOf(client.Now().AddDate(0, 1, 0)),
		Sites: []string{"search"}, Sources: []flights.Source{source},
	}))
	fmt.Println(len(res.Flights), res.Flights[0].Site, res.Flights[0].Price)
}
`

// usersModule returns the folder of a module that requires this checkout, and has one source file.
func usersModule(t *testing.T, file, source string) string {
	t.Helper()
	const module = "github.com/bowmark/bowmark"
	root, dir := testkit.Root(t), t.TempDir()
	mod, err := os.ReadFile(filepath.Join(root, "go.mod"))
	require.NoError(t, err)
	sum, err := os.ReadFile(filepath.Join(root, "go.sum"))
	require.NoError(t, err)
	for name, text := range map[string]string{
		"go.mod": strings.Replace(string(mod), module, "example.com/app", 1) + "\nrequire " + module + " v0.0.0\nreplace " + module + " => " +
			filepath.ToSlash(root) + "\n",
		"go.sum": string(sum),
		file:     source,
	} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	return dir
}

func TestGeneratedPackagesRunInAnotherModule(t *testing.T) {
	testkit.Slow(t)
	home, shop, dir := freshHome(t), newBookshop(t, ""), usersModule(t, "main.go", usersProgram)
	shop.learn(t, "search", "export", "hours")
	page := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><main><h1>Under the Cliff</h1><dl><dt>Pages<dd>320<dt>Binding<dd>Cloth</dl></main>`)
	}))
	defer page.Close()
	for name, text := range map[string]string{"func": awkwardRecipe, "book": fmt.Sprintf(detailRecipe, page.URL)} {
		require.NoError(t, os.Mkdir(filepath.Join(home, "learned", name), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(home, "learned", name, "recipe.yaml"), []byte(text), 0o600))
	}
	t.Chdir(dir)
	for _, name := range []string{"search", "learned.search", "export", "hours", "func", "book"} {
		local(t, "gen", name).exits(t, 0)
	}
	local(t, "gen", "hours", "--out", "search").exits(t, exitFailed)
	local(t, "gen", "hours", "--package", "go").exits(t, exitFailed)
	local(t, "gen", "nothing").exits(t, exitFailed)

	program := filepath.Join(dir, "app.exe")
	build := exec.CommandContext(t.Context(), "go", "build", "-o", program, ".")
	build.Env = append(os.Environ(), "GOWORK=off", "GOPROXY=off")
	out, err := build.CombinedOutput()
	require.NoError(t, err, "%s", out)
	run := exec.CommandContext(t.Context(), program)
	run.Env = []string{"HOME=" + home, "LocalAppData=" + home, "SystemRoot=" + os.Getenv("SystemRoot")} // where its downloads go
	out, err = run.CombinedOutput()
	require.NoError(t, err, "%s", out)
	assert.Equal(t, "true Under the Cliff 15.5 2\nbooks.csv Under the Cliff 15.5\n320\ninput_required 9\n1 search 16.5\n", string(out))
}
