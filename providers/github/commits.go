package github

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/reach/fault"
)

// CommitsRequest asks for one page of commits. Only Repo is required.
type CommitsRequest struct {
	// Repo is "owner/name" or a URL, which may name a branch with /tree/.
	Repo string `json:"repo" doc:"owner/name, or a URL"`
	// Ref is a branch, tag or commit: the default branch by default.
	Ref string `json:"ref,omitempty" doc:"branch, tag or commit"`
	// Since and Until are RFC 3339 times, or dates, which are whole days in UTC.
	Since string `json:"since,omitempty" doc:"a date or an RFC 3339 time"`
	Until string `json:"until,omitempty" doc:"a date, inclusive, or an RFC 3339 time"`
	// Path keeps to commits that touch a file or folder, and Author to those of
	// one login or e-mail address.
	Path   string `json:"path,omitempty" hosted:"no"`
	Author string `json:"author,omitempty" hosted:"no"`
	// Limit is the size of a page: 30 by default, and at most 100. Page counts from 1.
	Limit int `json:"limit,omitempty" doc:"30 by default, at most 100"`
	Page  int `json:"page,omitempty" doc:"from 1"`
	// Token raises the hourly limit and opens private repositories. It is sent to
	// GitHub only, and so not by a hosted client.
	Token string `json:"-"`
}

// CommitsResult is one page of commits, newest first.
type CommitsResult struct {
	// Repo is "owner/name".
	Repo    string   `json:"repo"`
	Commits []Commit `json:"commits"`
	// NextPage is nil on the last page.
	NextPage *int              `json:"nextPage"`
	Warnings []bowmark.Warning `json:"warnings"`
}

// Commit is one commit.
type Commit struct {
	SHA         string `json:"sha"`
	ShortSHA    string `json:"shortSha"`
	AuthorName  string `json:"authorName"`
	AuthorEmail string `json:"authorEmail"`
	// AuthorLogin is nil if GitHub knows no account of the author's.
	AuthorLogin *string `json:"authorLogin"`
	// Date is the author's, not the committer's.
	Date    time.Time `json:"date"`
	Message string    `json:"message"`
	URL     string    `json:"url"`
}

// Commits returns one page of a repository's commits.
func (Provider) Commits(ctx context.Context, req CommitsRequest) (*CommitsResult, error) {
	return listCommits.Call(ctx, req)
}

var listCommits = bowmark.Define(bowmark.Def[CommitsRequest, CommitsResult]{
	Path:     "providers.github.commits",
	Summary:  "List a GitHub repository's commits.",
	Keywords: []string{"rest api"},
	Unit:     unit,
	Args:     repoArgs,
	Example:  func(bowmark.Date) CommitsRequest { return CommitsRequest{Repo: "cli/cli", Limit: 2} },
	Check:    (*CommitsRequest).Check,
	Run:      runCommits,
})

// Check tidies r, and refuses it if it is bad.
func (r *CommitsRequest) Check(time.Time) error {
	repo, ref, err := parseRepo(r.Repo)
	r.Repo, r.Ref = repo, cmp.Or(strings.TrimSpace(r.Ref), ref)
	err = cmp.Or(err, checkTime("since", &r.Since, "T00:00:00Z"), checkTime("until", &r.Until, "T23:59:59Z"), checkPaging(r.Limit, r.Page))
	if err == nil && r.Until != "" && r.Until < r.Since {
		return fault.Argument("until", "is before since")
	}
	return err
}

// checkTime makes value a time in UTC, giving a date the time of day in clock.
func checkTime(field string, value *string, clock string) error {
	text := strings.TrimSpace(*value)
	if text == "" {
		*value = ""
		return nil
	} else if len(text) == len(time.DateOnly) {
		text += clock
	}
	at := kit.Time(text)
	if at == nil {
		return fault.Argument(field, `want a date such as "2027-03-10" or an RFC 3339 time, got %.40q`, *value)
	}
	*value = at.Format(time.RFC3339)
	return nil
}

func runCommits(ctx context.Context, call *bowmark.Call, r CommitsRequest) (*CommitsResult, error) {
	params := paging(call, r.Limit, r.Page)
	for key, value := range map[string]string{"sha": r.Ref, "since": r.Since, "until": r.Until, "path": r.Path, "author": r.Author} {
		if value != "" {
			params.Set(key, value)
		}
	}
	var missing string
	if r.Ref != "" {
		missing = fmt.Sprintf(", or has no ref %.80q", r.Ref)
	}
	res, err := get(ctx, call, r.Repo, "/commits?"+params.Encode(), r.Token, missing)
	if res != nil && res.Status == http.StatusConflict && bytes.Contains(res.Body, []byte("is empty")) {
		return &CommitsResult{Repo: r.Repo}, nil
	} else if err != nil {
		return nil, err
	}
	var rows []struct {
		SHA    string
		URL    string `json:"html_url"`
		Author struct{ Login *string }
		Commit struct {
			Message string
			Author  struct{ Name, Email, Date string }
		}
	}
	if err := res.JSON(&rows); err != nil || rows == nil {
		return nil, fault.Changed("the answer is not a whole list of commits")
	}
	out := &CommitsResult{Repo: r.Repo, NextPage: nextPage(res)}
	for _, row := range rows {
		if len(row.SHA) < 7 || row.URL == "" {
			return nil, fault.Changed("a commit lacks its hash or its address")
		}
		by := row.Commit.Author
		out.Commits = append(out.Commits, Commit{
			SHA: row.SHA, ShortSHA: row.SHA[:7], AuthorName: by.Name, AuthorEmail: by.Email, AuthorLogin: row.Author.Login,
			Date: kit.Value(kit.Time(by.Date)), Message: row.Commit.Message, URL: row.URL,
		})
	}
	return out, nil
}
