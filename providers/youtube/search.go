package youtube

import (
	"cmp"
	"context"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/reach/fault"
)

// SearchRequest is a search.
type SearchRequest struct {
	Query string `json:"query"`
	// Limit is the most videos to return: 20 by default, and at most 100.
	Limit int `json:"limit,omitempty" doc:"20 by default, at most 100"`
}

// Check tidies r, and refuses it if it is bad.
func (r *SearchRequest) Check(time.Time) error {
	if r.Query = strings.TrimSpace(r.Query); r.Query == "" {
		return fault.Argument("query", "is empty; give words to search for")
	}
	return kit.CheckLimit(r.Limit)
}

// SearchResult is the videos that match, the best first.
type SearchResult struct {
	Videos   []Video           `json:"videos"`
	Warnings []bowmark.Warning `json:"warnings"`
}

// Search returns videos, without channels, playlists, adverts and side lists.
func (Provider) Search(ctx context.Context, req SearchRequest) (*SearchResult, error) {
	return search.Call(ctx, req)
}

var search = bowmark.Define(bowmark.Def[SearchRequest, SearchResult]{
	Path:     "providers.youtube.search",
	Summary:  "Search YouTube's videos.",
	Keywords: []string{"videos of", "videos about"},
	Unit:     unit,
	Args:     kit.Args("query", "limit"),
	Example:  func(bowmark.Date) SearchRequest { return SearchRequest{Query: "sourdough bread", Limit: 5} },
	Check:    (*SearchRequest).Check,
	Run: func(ctx context.Context, call *bowmark.Call, r SearchRequest) (*SearchResult, error) {
		next := body{Query: r.Query, Params: "EgIQAfABAQ%3D%3D"} // only videos
		videos, err := kit.Collect(ctx, call, kit.Limit(call, r.Limit, 20, 100), func(v Video) string { return v.ID },
			func(ctx context.Context) ([]Video, bool, error) {
				answer, err := post(ctx, call, "search", "WEB", "2.20260123.01.00", next)
				if err != nil {
					return nil, false, err
				}
				sections := answer.Get("contents.twoColumnSearchResultsRenderer.primaryContents.sectionListRenderer.contents")
				if next.Continuation != "" {
					sections = answer.Get("onResponseReceivedCommands.#.appendContinuationItemsAction.continuationItems|0")
				}
				next = body{Continuation: sections.Get("#.continuationItemRenderer.continuationEndpoint.continuationCommand.token|0").Str}
				rows, err := videosIn(call, sections)
				return rows, next.Continuation != "", err
			})
		if err != nil {
			return nil, err
		}
		return &SearchResult{Videos: videos}, nil
	},
})

func videosIn(call *bowmark.Call, sections gjson.Result) ([]Video, error) {
	var list kit.List[Video]
	saysNone := false
	for _, item := range sections.Get("#.itemSectionRenderer.contents|@flatten").Array() {
		if r := item.Get("videoRenderer"); r.Exists() {
			v := row(r)
			list.Add(v, v.ID != "" && v.Title != "")
		} else if strings.HasSuffix(item.Get("lockupViewModel.contentType").Str, "VIDEO") {
			list.Unread++
		}
		if other := text(item.Get("showingResultsForRenderer.correctedQuery")); other != "" {
			call.Warn(bowmark.CodeCaveat, "the site searched for %.100q instead", other)
		}
		saysNone = saysNone || item.Get("backgroundPromoRenderer").Exists() || item.Get("messageRenderer").Exists()
	}
	if len(list.Rows) == 0 && !saysNone {
		return nil, fault.Changed("no videos, and no word that there are none")
	}
	return list.Rows, list.Finish(call)
}

var (
	// viewsShape does not match a live stream's "1,204 watching".
	viewsShape = regexp.MustCompile(`^([\d,]+|No) views?$`)
	clockShape = regexp.MustCompile(`^(?:(\d+):)?(\d+):(\d\d)$`)
)

func row(r gjson.Result) Video {
	v, owner := newVideo(r), r.Get("ownerText.runs.0")
	v.Channel, v.ChannelID = kit.Optional(owner.Get("text").Str), kit.Optional(owner.Get("navigationEndpoint.browseEndpoint.browseId").Str)
	v.PublishedRelative = kit.Optional(text(r.Get("publishedTimeText")))
	v.Description = kit.Optional(cmp.Or(text(r.Get("detailedMetadataSnippets.0.snippetText")), text(r.Get("descriptionSnippet"))))
	if m := viewsShape.FindStringSubmatch(text(r.Get("viewCountText"))); m != nil {
		views, _ := strconv.ParseInt(strings.ReplaceAll(m[1], ",", ""), 10, 64) // "No" gives zero
		v.Views = &views
	}
	if m := clockShape.FindStringSubmatch(text(r.Get("lengthText"))); m != nil {
		v.DurationSeconds = new(3600*kit.Value(kit.Count(m[1])) + 60*kit.Value(kit.Count(m[2])) + kit.Value(kit.Count(m[3])))
	}
	return v
}
