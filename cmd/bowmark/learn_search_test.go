package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// newMembersLibrary starts a site with a search for those who have signed in, and saves a login for it.
func newMembersLibrary(t *testing.T) string {
	titles := []string{"Marsh birds", "Marsh plants", "River birds", "River boats", "Cliff plants", "Cliff walks", "Owl calls"}
	srv := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, err := r.Cookie("member"); r.PostFormValue("password") == "plum & otter" {
			http.SetCookie(w, &http.Cookie{Name: "member", Value: "yes"})
		} else if err != nil {
			_, _ = io.WriteString(w, `<!DOCTYPE html><form method=post><input name=user><input type=password name=password></form>`)
			return
		}
		rows := ""
		for i, title := range titles {
			if strings.Contains(title, r.FormValue("q")) {
				rows += fmt.Sprintf("<tr><td>%s<td>%d", title, i)
			}
		}
		_, _ = io.WriteString(w, `<!DOCTYPE html><form><input name=q></form><table><tr><th>Title<th>Shelf`+rows+"</table>")
	}))
	t.Cleanup(srv.Close)
	command(t, "plum & otter", "login", srv.URL, "--username", "ada", "--password-stdin", "--allow-private").exits(t, 0)
	return srv.URL
}

func TestLearnASearchFromItsAddress(t *testing.T) {
	freshHome(t)
	url := newMembersLibrary(t)
	kept := local(t, "learn", "--auto", url, "--name", "books", "--rename", "title=book", "--json").exits(t, 0)
	assert.Contains(t, kept.Get("understood.evidence").Str, "the form GET / (q)")
	assert.Equal(t, "Owl calls", local(t, "call", "learned.books", `{"q":"Owl"}`).exits(t, 0).Get("rows.0.book").Str)

	for _, wrong := range [][]string{{"a.har"}, {"--write"}, {"--input", "word=owl"}} {
		local(t, append([]string{"learn", "--auto", url, "--name", "books"}, wrong...)...).exits(t, exitUsage)
	}
}

func TestAnAgentLearnsASearch(t *testing.T) {
	freshHome(t)
	url, agent := newMembersLibrary(t), stdioAgent(t)
	got := agent.use(t, "learn_search", fields{"url": url, "name": "books"})
	assert.Equal(t, "my__127_0_0_1__books", got.Get("tool").Str, got.Raw)
	assert.Equal(t, "Owl calls", agent.use(t, "my__127_0_0_1__books", fields{"q": "Owl"}).Get("result.rows.0.title").Str)
}
