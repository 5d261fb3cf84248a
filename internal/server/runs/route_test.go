package runs

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark/capabilities/browseragent/chat"
	"github.com/bowmark/bowmark/internal/core/health"
	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/reach/fault"
)

func localShop(t *testing.T) *shop { return newShop(t, filepath.Join(t.TempDir(), "store.db")) }

func echo(r *Run) string { return gjson.GetBytes(r.Result, "echo").Str }

func TestATaskAsksForWhatItLacks(t *testing.T) {
	t.Parallel()
	s := localShop(t).serve(t, Config{})
	id := s.start(Request{Task: "what is the price of tea?", Input: fields(`{"grams": 50}`)})
	run := s.await(id, InputRequired)
	assert.Equal(t, "tea.price", run.Function)
	assert.Equal(t, []string{"tea"}, run.Question.Fields)
	assert.Equal(t, []string{"tea.quote"}, run.Question.Others)

	for input, says := range map[string]string{`{}`: "also needs tea", `{"tee": "uva"}`: "it has grams, tea"} {
		_, err := s.Resume(t.Context(), id, fields(input))
		require.ErrorContains(t, err, says)
	}
	assert.Equal(t, fault.BadArgument, s.resume(id, `{"tea": "coffee"}`, InputRequired).Code, "a wrong answer is asked again")
	assert.Equal(t, "50 uva", echo(s.resume(id, `{"tea": "uva"}`, Succeeded)))

	assert.Equal(t, "https://a.test/x_(y)", echo(s.await(s.start(Request{Task: "read this (https://a.test/x_(y))."}), Succeeded)))
}

func TestATaskThatWritesWaitsForConsent(t *testing.T) {
	t.Parallel()
	shop := localShop(t)
	s := shop.serve(t, Config{})
	id := s.start(Request{Task: "place an order", Input: fields(`{"steps": ["POST /200"]}`)})
	assert.Empty(t, s.await(id, InputRequired).Question.Fields)
	assert.Empty(t, shop.requests())
	s.resume(id, `{}`, Succeeded)
	assert.Equal(t, []string{"POST /200"}, shop.requests())
}

func TestOnlyHealthyFunctionsGetTasks(t *testing.T) {
	t.Parallel()
	s := localShop(t).serve(t, Config{})
	run := s.await(s.start(Request{Task: "bake a cake"}), Failed)
	assert.Equal(t, NoCapability, run.Code)
	assert.Contains(t, run.Error, "bowmark learn")

	assert.Equal(t, NoCapability, s.await(s.start(Request{Task: "sell my tea"}), Failed).Code, "a near miss does not run")

	task := Request{Task: "price of tea", Input: fields(`{"tea": "sawdust"}`)}
	assert.Equal(t, "tea.price", s.await(s.start(task), Failed).Function)
	assert.Equal(t, "tea.quote", s.await(s.start(task), Failed).Function)
	run = s.await(s.start(task), Failed)
	assert.Equal(t, NoCapability, run.Code)
	assert.Contains(t, run.Error, "tea.price is failing")

	long := time.Now().Add(-2 * probation)
	s.ledger.tracker.Replay(health.Call{Path: "page.read", Start: long, End: long, Err: fault.Changed("once")})
	s.await(s.start(Request{Task: "read https://a.test"}), Succeeded)
}

func TestAModelChoosesButWritesNoURL(t *testing.T) {
	t.Parallel()
	answers := make(chan string, 1)
	model, err := chat.New(chat.Config{BaseURL: "https://model.test", Model: "m",
		Transport: testkit.Transport(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			assert.NotContains(t, gjson.GetBytes(body, "tools.#.function.name").Raw, "shop_order", "only matches are offered")
			_, _ = io.WriteString(w, <-answers)
		}))})
	require.NoError(t, err)
	calls := func(name, arguments string) string {
		return fmt.Sprintf(`{"choices": [{"message": {"tool_calls": [{"function": {"name": %q, "arguments": %q}}]}}]}`, name, arguments)
	}
	s := localShop(t).serve(t, Config{Model: model})
	for _, tc := range []struct {
		task, answer   string
		status         Status
		function, echo string
		warns          bool
	}{
		{"price of 5 g of uva tea", calls("tea_quote", `{"tea": "uva", "grams": 5, "url": "https://b.test"}`), Succeeded, "tea.quote",
			"5 uva", false},
		{"read https://a.test or https://b.test.", calls("page_read", `{"url": "https://b.test"}`), Succeeded, "page.read", "https://b.test",
			false},
		{"read https://a.test", calls("page_read", `{"url": "https://a.test.b.test"}`), Succeeded, "page.read", "https://a.test", true},
		{"read the news page", calls("page_read", `{"url": "https://b.test"}`), InputRequired, "page.read", "", true},
		{"price of tea", calls("shop_order", `{}`), InputRequired, "tea.price", "", true},
		{"price of tea", calls("tea_quote", `{"tea": `), InputRequired, "tea.price", "", true},
		{"price of tea", `<html>`, InputRequired, "tea.price", "", true},
		{"price of a car", `{"choices": [{"message": {"content": "No."}}]}`, Failed, "", "", false},
	} {
		answers <- tc.answer
		run := s.await(s.start(Request{Task: tc.task}), tc.status)
		assert.Equal(t, []any{tc.function, tc.echo, tc.warns}, []any{run.Function, echo(run), len(run.Warnings) > 0}, tc.answer)
		assert.Equal(t, tc.status == Failed, run.Code == NoCapability)
	}
}

func TestInventedAddresses(t *testing.T) {
	t.Parallel()
	given := wordsOf("compare shop.test and <https://a.test/x>, for Node.js")
	for value, want := range map[string]bool{
		`{"store": "shop.test", "urls": ["https://a.test/x"], "query": "Node.js books"}`: false,
		`{"depart": "2027-03-10", "at": "10:30", "city": "St. Louis", "size": "2.5"}`:    false,
		`{"store": "other.test"}`:               true,
		`{"urls": ["https://a.test/x/../y"]}`:   true,
		`{"url": "intranet"}`:                   true,
		`{"productUrl": "/cart"}`:               true,
		`{"query": "see //b/c"}`:                true,
		`{"deep": [{"page": "192.0.2.1"}]}`:     true,
		`{"page": "localhost"}`:                 true,
		`{"page": "intranet:8080"}`:             true,
		`{"headers": {"https://b.test": true}}`: true,
	} {
		var v any
		require.NoError(t, json.Unmarshal([]byte(value), &v))
		assert.Equal(t, want, invented("", v, given), value)
	}
}
