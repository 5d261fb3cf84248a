package github

import (
	"cmp"
	"context"
	"strconv"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/reach/fault"
)

// ReleasesRequest asks for one page of releases. Only Repo is required.
type ReleasesRequest struct {
	// Repo is "owner/name" or a URL.
	Repo string `json:"repo" doc:"owner/name, or a URL"`
	// Limit is the size of a page: 30 by default, and at most 100. Page counts from 1.
	Limit int `json:"limit,omitempty" doc:"30 by default, at most 100"`
	Page  int `json:"page,omitempty" doc:"from 1"`
	// Token is as in [CommitsRequest].
	Token string `json:"-"`
}

// ReleasesResult is one page of releases, newest first.
type ReleasesResult struct {
	// Repo is "owner/name".
	Repo     string    `json:"repo"`
	Releases []Release `json:"releases"`
	// NextPage is nil on the last page.
	NextPage *int              `json:"nextPage"`
	Warnings []bowmark.Warning `json:"warnings"`
}

// ReleaseRequest asks for one release.
type ReleaseRequest struct {
	// Repo is "owner/name" or a URL.
	Repo string `json:"repo" doc:"owner/name, or a URL"`
	// ID is a release's. Without it, the latest that is no draft or prerelease is meant.
	ID int64 `json:"id,omitempty" doc:"by default the latest release"`
	// Token is as in [CommitsRequest].
	Token string `json:"-"`
}

// ReleaseResult is one release.
type ReleaseResult struct {
	Repo    string  `json:"repo"`
	Release Release `json:"release"`
}

// Release is one release.
type Release struct {
	ID  int64  `json:"id"`
	Tag string `json:"tag"`
	// Name is the tag if the release has none.
	Name       string    `json:"name"`
	Draft      bool      `json:"draft"`
	Prerelease bool      `json:"prerelease"`
	CreatedAt  time.Time `json:"createdAt"`
	// PublishedAt is nil for a draft.
	PublishedAt *time.Time `json:"publishedAt"`
	// Notes are markdown.
	Notes  string  `json:"notes"`
	URL    string  `json:"url"`
	Assets []Asset `json:"assets"`
}

// Asset is a file of a release.
type Asset struct {
	Name      string `json:"name"`
	Bytes     int64  `json:"bytes"`
	Downloads int64  `json:"downloads"`
	URL       string `json:"url"`
}

// Releases returns one page of a repository's releases. Bare tags are not releases.
func (Provider) Releases(ctx context.Context, req ReleasesRequest) (*ReleasesResult, error) {
	return listReleases.Call(ctx, req)
}

// Release returns a repository's latest release, or the one with an ID.
func (Provider) Release(ctx context.Context, req ReleaseRequest) (*ReleaseResult, error) {
	return getRelease.Call(ctx, req)
}

// Check tidies r, and refuses it if it is bad.
func (r *ReleasesRequest) Check(time.Time) (err error) {
	r.Repo, _, err = parseRepo(r.Repo)
	return cmp.Or(err, checkPaging(r.Limit, r.Page))
}

var listReleases = bowmark.Define(bowmark.Def[ReleasesRequest, ReleasesResult]{
	Path:     "providers.github.releases",
	Summary:  "List a GitHub repository's releases.",
	Keywords: []string{"rest api"},
	Unit:     unit,
	Args:     repoArgs,
	Example:  func(bowmark.Date) ReleasesRequest { return ReleasesRequest{Repo: "cli/cli", Limit: 2} },
	Check:    (*ReleasesRequest).Check,
	Run: func(ctx context.Context, call *bowmark.Call, r ReleasesRequest) (*ReleasesResult, error) {
		res, err := get(ctx, call, r.Repo, "/releases?"+paging(call, r.Limit, r.Page).Encode(), r.Token, "")
		if err != nil {
			return nil, err
		}
		var rows []release
		if err := res.JSON(&rows); err != nil || rows == nil {
			return nil, fault.Changed("the answer is not a whole list of releases")
		}
		out := &ReleasesResult{Repo: r.Repo, Releases: make([]Release, len(rows)), NextPage: nextPage(res)}
		for i, row := range rows {
			out.Releases[i], err = row.row()
			if err != nil {
				return nil, err
			}
		}
		return out, nil
	},
})

var getRelease = bowmark.Define(bowmark.Def[ReleaseRequest, ReleaseResult]{
	Path:     "providers.github.release",
	Summary:  "Get one release of a GitHub repository, with its files: the latest by default.",
	Keywords: []string{"assets", "download"},
	Unit:     unit,
	Args:     repoArgs,
	Example:  func(bowmark.Date) ReleaseRequest { return ReleaseRequest{Repo: "cli/cli"} },
	Check: func(r *ReleaseRequest, _ time.Time) (err error) {
		r.Repo, _, err = parseRepo(r.Repo)
		return err
	},
	Run: func(ctx context.Context, call *bowmark.Call, r ReleaseRequest) (*ReleaseResult, error) {
		which := "latest"
		if r.ID != 0 {
			which = strconv.FormatInt(r.ID, 10)
		}
		res, err := get(ctx, call, r.Repo, "/releases/"+which, r.Token, ", or has no such release")
		if err != nil {
			return nil, err
		}
		var one release
		if err := res.JSON(&one); err != nil {
			return nil, err
		}
		row, err := one.row()
		if err != nil {
			return nil, err
		}
		return &ReleaseResult{Repo: r.Repo, Release: row}, nil
	},
})

type release struct {
	ID                int64
	Name, Body        string
	Draft, Prerelease bool
	Tag               string     `json:"tag_name"`
	URL               string     `json:"html_url"`
	CreatedAt         time.Time  `json:"created_at"`
	PublishedAt       *time.Time `json:"published_at"`
	Assets            []struct {
		Name      string
		Bytes     int64  `json:"size"`
		Downloads int64  `json:"download_count"`
		URL       string `json:"browser_download_url"`
	}
}

func (r release) row() (Release, error) {
	if r.URL == "" || (r.Tag == "" && !r.Draft) {
		return Release{}, fault.Changed("a release lacks its tag or its address")
	}
	row := Release{
		ID: r.ID, Tag: r.Tag, Name: cmp.Or(strings.TrimSpace(r.Name), r.Tag), Draft: r.Draft, Prerelease: r.Prerelease,
		CreatedAt: r.CreatedAt, PublishedAt: r.PublishedAt, Notes: r.Body, URL: r.URL,
	}
	for _, a := range r.Assets {
		row.Assets = append(row.Assets, Asset(a))
	}
	return row, nil
}
