package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark/internal/dev/testkit"
)

// snippet returns the first block of code under a heading of the README.
func snippet(t *testing.T, heading string) string {
	t.Helper()
	readme, err := os.ReadFile(filepath.Join(testkit.Root(t), "README.md"))
	require.NoError(t, err)
	block := regexp.MustCompile("(?s)## " + heading + "\r?\n.*?```\\w+\r?\n(.*?)```").FindSubmatch(readme)
	require.NotNil(t, block, "the README has no code under %q", heading)
	return string(block[1])
}

const readmeTest = `package app

import (
	"fmt"
	"log"
	"testing"

	"github.com/bowmark/bowmark/capabilities/flights"
	"github.com/bowmark/bowmark/reach/fixture"
)

func TestTypedCall(t *testing.T) {
	ctx := fixture.Samples(t)
	%s
}

func TestRecordedAnswers(t *testing.T) {
	req := flights.Request{From: "SFO", To: "JFK", Depart: "2027-03-10"}
	%s
	fmt.Println(err, res.Warnings[0])
}
`

func TestReadmesGoCode(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	dir := usersModule(t, "app_test.go", fmt.Sprintf(readmeTest, snippet(t, "A typed call"), snippet(t, "A test on recorded answers")))
	require.NoError(t, os.CopyFS(filepath.Join(dir, "testdata"), os.DirFS(filepath.Join(testkit.Root(t), "examples", "fares", "testdata"))))
	test := exec.CommandContext(t.Context(), "go", "test", "-vet=off")
	test.Dir, test.Env = dir, append(os.Environ(), "GOWORK=off", "GOPROXY=off", "BOWMARK_RECORD=")
	out, err := test.CombinedOutput()
	require.NoError(t, err, "%s", out)
	assert.Contains(t, string(out), "168 USD 6:00 AM [American Airlines] [kayak google_flights]\n")
	assert.Contains(t, string(out), "<nil> kiwi: dropped (blocked)")
}

func TestReadmesLesson(t *testing.T) {
	teas := map[string]string{"green": `{"name":"Sencha","price":14}`, "black": `{"name":"Assam","price":9}`,
		"oolong": `{"name":"Tieguanyin","price":19}`}
	shop := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"teas":[%s]}`, teas[r.FormValue("kind")])
	}))
	defer shop.Close()
	lesson, dir := snippet(t, "Learning a site"), freshHome(t)
	for _, name := range []string{"green.har", "black.har"} {
		har, err := os.ReadFile(filepath.Join(testkit.Root(t), "providers", "learned", "testdata", name))
		require.NoError(t, err)
		require.NoError(t,
			os.WriteFile(filepath.Join(dir, name), []byte(strings.ReplaceAll(string(har), "https://shop.example.com", shop.URL)), 0o600))
	}
	t.Chdir(dir)

	var printed strings.Builder
	for line := range strings.Lines(lesson) {
		line, _, _ = strings.Cut(line, "#")
		words := regexp.MustCompile(`'[^']*'|\S+`).FindAllString(line, -1)
		for i, word := range words {
			words[i] = strings.Trim(word, "'")
		}
		require.Equal(t, "bowmark", words[0])
		printed.WriteString(local(t, words[1:]...).exits(t, 0).Raw)
	}
	assert.Contains(t, printed.String(), "Tieguanyin")
	assert.DirExists(t, "teas")
}

func TestReadmesMCPSetUp(t *testing.T) {
	freshHome(t)
	server := gjson.Get(snippet(t, "For agents"), "mcpServers.bowmark")
	require.Equal(t, "bowmark", server.Get("command").Str)
	var args []string
	for _, arg := range server.Get("args").Array() {
		args = append(args, arg.Str)
	}
	stdin, stdout := background(t, args...)
	a := connectAgent(t, &mcp.IOTransport{Reader: stdout, Writer: stdin})
	assert.Contains(t, a.toolNames(t), "get_library")
	assert.EqualValues(t, 42, a.use(t, "run", fields{"script": "return 6 * 7"}).Get("result").Int())
}
