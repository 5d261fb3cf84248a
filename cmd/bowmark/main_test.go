package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark/internal/server/sandbox"
	"github.com/bowmark/bowmark/reach/fault"
)

func TestMain(m *testing.M) {
	sandbox.Main()
	if os.Getenv(asProgram) != "" {
		if err := unattended(os.Args[1], os.Args[2]); err != nil {
			panic(err)
		}
		return
	}
	// No test may touch the state or the service of whoever runs it.
	home, err := os.MkdirTemp("", "bowmark-home")
	if err := errors.Join(err, os.Setenv("BOWMARK_HOME", home), os.Unsetenv("BOWMARK_API_KEY"),
		os.Setenv("BOWMARK_API_URL", "http://service.invalid")); err != nil {
		panic(err)
	}
	defer os.RemoveAll(home)
	m.Run()
}

type outcome struct {
	code           int
	stdout, stderr string
}

// command runs a command line in this process.
func command(t *testing.T, stdin string, args ...string) outcome {
	t.Helper()
	var stdout, stderr bytes.Buffer
	a := &app{stdin: strings.NewReader(stdin), stdout: &stdout, stderr: &stderr}
	code := a.execute(t.Context(), append([]string{}, args...))
	return outcome{code, stdout.String(), stderr.String()}
}

const sfoJFK = `{"from":"SFO","to":"JFK","depart":"2027-03-10","sites":["kiwi"]}`

func TestCommands(t *testing.T) {
	t.Parallel()
	for _, tt := range []struct {
		line, stdin    string
		code           int
		stdout, stderr string
	}{
		{"", "", 0, "Available Commands", ""},
		{"version", "", 0, "bowmark ", ""},
		{"completion bash", "", 0, "__start_bowmark", ""},
		{"__complete call fl", "", 0, "flights.search\t", ""},
		{"library", "", 0, "providers.kiwi.search", ""},
		{"library cheap airfares", "", 0, "## flights.search", ""},
		{"library zzz --json", "", 0, `Nothing matches \"zzz\"`, ""},
		{"flights sfo jfk 2027-03-10 --samples --limit 1", "", 0, " USD ", "cheapest 1 of"},
		{"flights SFO JFK 2027-03-10 --samples --json", "", 0, `"flights": [`, "made-up"},
		{"flights SFO JFK soon --samples --json", "", exitFailed, `"fixable": true`, "depart"},
		{"call flights.search " + sfoJFK + " --samples", "", 0, `"site": "kiwi"`, ""},
		{"call flights.search - --samples", "\uFEFF" + sfoJFK + "\r\n", 0, `"site": "kiwi"`, ""},
		{"call flights.serach --samples", "", exitFailed, "", "flights.search"},
		{"run - --samples", "return 6 * 7", 0, `"result": 42`, ""},
		{"run - --samples", "\xff\xfer\x00e\x00t\x00u\x00r\x00n\x00 \x007\x00", 0, `"result": 7`, ""},
		{"run - --samples", "await bowmark.no.such().catch(() => {})", 0, `"status": "partial"`, "warning: Calls: 1"},
		{"run - --samples --json", "\nthrow new Error('no')", exitFailed, `"line": 2`, "Error: no (line 2)"},
		{"run - --samples --max-time 50ms", "for (;;) {}", exitFailed, `"code": "timeout"`, "50ms"},
		{"doctor kiwi --samples", "", 0, "kiwi     ok       http", ""},
		{"run missing.js", "", exitFailed, "", "missing.js"},
		{"flights SFO JFK 2027-03-10 --replay missing.har", "", exitFailed, "", "missing.har"},
		{"library --hosted", "", exitFailed, "", "BOWMARK_API_KEY"},

		{"fligths", "", exitUsage, "", "flights"},
		{"flights SFO", "", exitUsage, "", "Usage: bowmark flights FROM TO DATE"},
		{"library --nope", "", exitUsage, "", "--nope"},
		{"library --replay a --record b", "", exitUsage, "", "record"},
		{"library --record no/such/a.har", "", exitUsage, "", "no folder"},
		{"call flights.search {from:SFO}", "", exitUsage, "", "argument 1 is not JSON"},
		{"run -", " ", exitUsage, "", "empty"},
		{"run - --max-calls 0", "return 1", exitUsage, "", "above zero"},
		{"doctor nobody", "", exitUsage, "", "kiwi"},
		{"serve --addr 8080", "", exitUsage, "", "HOST:PORT"},
	} {
		t.Run(tt.line, func(t *testing.T) {
			got := command(t, tt.stdin, strings.Fields(tt.line)...)
			assert.Equal(t, tt.code, got.code, got.stderr)
			assert.Contains(t, got.stdout, tt.stdout)
			assert.Contains(t, got.stderr, tt.stderr)
			if tt.stdout == "" {
				assert.Empty(t, got.stdout)
			} else if strings.Contains(tt.line, "--json") {
				assert.True(t, gjson.Valid(got.stdout), "it is one JSON value")
			}
		})
	}
}

func TestExitCodes(t *testing.T) {
	t.Parallel()
	a := &app{stdout: io.Discard, stderr: io.Discard}
	for code, want := range map[fault.Code]int{fault.Blocked: 1, fault.InputRequired: 2, fault.NeedsUser: 3, fault.OutcomeUnknown: 4} {
		assert.Equal(t, want, a.finish(a.root(), printedError{fault.New(code, "")}))
	}
}

func TestProgressOnATerminal(t *testing.T) {
	t.Parallel()
	var stderr bytes.Buffer
	a := &app{stdout: io.Discard, stderr: &stderr, terminal: true}
	require.Zero(t, a.execute(t.Context(), []string{"call", "flights.search", sfoJFK, "--samples"}))
	assert.Regexp(t, `kiwi: \d+ rows in`, stderr.String())
}

// background runs a command that goes on until the test ends, when it must exit cleanly.
func background(t *testing.T, args ...string) (stdin io.WriteCloser, stdout io.ReadCloser) {
	t.Helper()
	inR, inW := io.Pipe()
	outR, outW, err := os.Pipe() // buffered, so that a last answer need not be read
	require.NoError(t, err)
	ctx, stop := context.WithCancel(context.WithoutCancel(t.Context()))
	exited := make(chan int)
	go func() {
		code := (&app{stdin: inR, stdout: outW, stderr: t.Output()}).execute(ctx, args)
		outW.Close()
		exited <- code
	}()
	t.Cleanup(func() {
		stop()
		assert.Zero(t, <-exited)
		outR.Close()
	})
	return inW, io.NopCloser(outR)
}

func TestServeAndHosted(t *testing.T) {
	_, stdout := background(t, "serve", "--addr", "127.0.0.1:0", "--samples")
	lines := bufio.NewScanner(stdout)
	require.True(t, lines.Scan())
	t.Setenv("BOWMARK_API_URL", lines.Text())
	require.True(t, lines.Scan())
	key := strings.TrimPrefix(lines.Text(), "key: ")

	t.Setenv("BOWMARK_API_KEY", "bmk_wrong")
	assert.Equal(t, exitFailed, command(t, "return 1", "run", "-", "--hosted").code, "a bad key is not a sign-in")

	t.Setenv("BOWMARK_API_KEY", key)
	assert.Contains(t, command(t, "", "library", "flights", "--hosted").stdout, "## flights.search")
	assert.Contains(t, command(t, "", "call", "no.such", "--hosted").stderr, "unknown_function")

	const script = `return (await bowmark.flights.search(` + sfoJFK + `)).flights[0].site`
	har := filepath.Join(t.TempDir(), "run.har")
	recorded := command(t, script, "run", "-", "--hosted", "--record", har)
	assert.Equal(t, "kiwi", gjson.Get(recorded.stdout, "result").Str, recorded.stderr)
	saved, err := os.ReadFile(har)
	require.NoError(t, err)
	assert.NotContains(t, string(saved), key)

	t.Setenv("BOWMARK_API_KEY", "")
	replayed := command(t, script, "run", "-", "--hosted", "--replay", har)
	assert.Equal(t, "kiwi", gjson.Get(replayed.stdout, "result").Str, replayed.stderr)
}

func TestMCPAndReports(t *testing.T) {
	t.Setenv("BOWMARK_HOME", t.TempDir())
	stdin, stdout := background(t, "mcp", "--samples")
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(),
		&mcp.IOTransport{Reader: stdout, Writer: stdin}, nil)
	require.NoError(t, err)
	defer session.Close()
	call := func(tool, key, value string) string {
		res, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: map[string]string{key: value}})
		require.NoError(t, err)
		return res.Content[0].(*mcp.TextContent).Text
	}
	assert.Contains(t, call("run", "script", "return 6 * 7"), `"result":42`)
	for _, miss := range []string{"no ferries", "no \x1b[2Jtrains", "no \x1b[2Jtrains"} {
		call("report", "report", miss)
	}
	assert.Regexp(t, `COUNT.*\n2 .*no \[2Jtrains\n1 .*no ferries\n`, command(t, "", "reports").stdout)
}

func TestDigitsWhereAStringIsWanted(t *testing.T) {
	freshHome(t)
	facts := command(t, "", "call", "corporate_facts.lookup", "320193", "--samples").exits(t, 0)
	assert.Equal(t, "AAPL", facts.Get("result.company.ticker").Str)
}
