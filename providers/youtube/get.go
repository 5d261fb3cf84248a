package youtube

import (
	"cmp"
	"context"
	"regexp"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// Request names one video.
type Request struct {
	// URL is any link to it, or its id of eleven characters.
	URL string `json:"url" doc:"a link to a video on YouTube, or its id"`
}

// Check refuses a request that names no video, as a channel's or a playlist's link does not.
func (r *Request) Check(time.Time) error {
	if r.id() == "" {
		return fault.Argument("url", `want a video's link such as "https://youtu.be/jNQXAC9IVRw", or its id; got %.80q`, r.URL)
	}
	return nil
}

var (
	idShape   = regexp.MustCompile(`^[\w-]{11}$`)
	pathShape = regexp.MustCompile(`^/(?:shorts|embed|live|v)/`)
)

func (r Request) id() string {
	id := strings.TrimSpace(r.URL)
	switch u := kit.WebURL(id); {
	case kit.OnHost(u, "youtu.be"):
		id = strings.Trim(u.Path, "/")
	case kit.OnHost(u, "youtube.com"), kit.OnHost(u, "youtube-nocookie.com"):
		id = cmp.Or(u.Query().Get("v"), strings.TrimSuffix(pathShape.ReplaceAllString(u.Path, ""), "/"))
	}
	if id == "videoseries" { // an embedded playlist
		return ""
	}
	return idShape.FindString(id)
}

// Result is one video.
type Result struct {
	Video    Details           `json:"video"`
	Warnings []bowmark.Warning `json:"warnings"`
}

// Details is a video with all that the site says of it.
type Details struct {
	Video
	Keywords []string `json:"keywords"`
	// Captions lists the languages that it has captions in. The first need not be the spoken one.
	Captions []Caption `json:"captions"`
}

// Caption is one track of captions.
type Caption struct {
	Language string `json:"language"`
	// Automatic marks one that was made by speech recognition.
	Automatic bool `json:"automatic"`
}

// Get returns a video's details. One that cannot be played, as behind an age limit,
// comes with a warning if the site describes it. The site's check for bots is a blocked error.
func (Provider) Get(ctx context.Context, req Request) (*Result, error) { return get.Call(ctx, req) }

var saysBot = regexp.MustCompile(`(?i)\bbot\b`)

var get = bowmark.Define(bowmark.Def[Request, Result]{
	Path:     "providers.youtube.get",
	Summary:  "Get a YouTube video's details from its link.",
	Keywords: []string{"video views", "video length", "video description", "who uploaded"},
	Unit:     unit,
	Args:     []bowmark.Arg{{Name: "url", Field: "url"}},
	Example:  func(bowmark.Date) Request { return Request{URL: "https://youtu.be/jNQXAC9IVRw"} },
	Check:    (*Request).Check,
	Run: func(ctx context.Context, call *bowmark.Call, r Request) (*Result, error) {
		answer, err := post(ctx, call, "player", "ANDROID", "20.10.38", body{VideoID: r.id()})
		if err != nil {
			return nil, err
		}
		about, status := answer.Get("videoDetails"), answer.Get("playabilityStatus.status").Str
		reason := cmp.Or(text(answer.Get("playabilityStatus.reason")), status)
		d := Details{Video: newVideo(about)}
		switch described := d.ID == r.id() && d.Title != ""; {
		case status != "OK" && saysBot.MatchString(reason):
			return nil, fault.New(fault.Blocked, "the site answered with %w, as is usual for cloud addresses; try from another address (Proxy)",
				&reach.Wall{Vendor: "bespoke", Kind: reach.Denial})
		case described && status != "OK":
			call.Warn(bowmark.CodeCaveat, "it cannot be played here, so its captions are unknown: %.200s", reason)
		case described:
		case status == "" || status == "OK" || d.ID != "": // an app that it no longer serves is given another video
			return nil, fault.Changed("no details of the video %s", r.id())
		case status == "ERROR":
			return nil, fault.New(fault.NotFound, "there is no video %s: %.200s", r.id(), reason)
		default:
			return nil, fault.New(fault.Unsupported, "the site does not show the video %s to everyone: %.200s", r.id(), reason)
		}
		d.Channel, d.ChannelID = kit.Optional(about.Get("author").Str), kit.Optional(about.Get("channelId").Str)
		d.Description = kit.Optional(about.Get("shortDescription").Str)
		if seconds := about.Get("lengthSeconds").Int(); seconds > 0 {
			d.DurationSeconds = new(int(seconds))
		}
		if views := about.Get("viewCount"); views.String() != "" {
			d.Views = new(views.Int())
		}
		for _, keyword := range about.Get("keywords").Array() {
			d.Keywords = append(d.Keywords, keyword.Str)
		}
		for _, track := range answer.Get("captions.playerCaptionsTracklistRenderer.captionTracks").Array() {
			d.Captions = append(d.Captions, Caption{track.Get("languageCode").Str, track.Get("kind").Str == "asr"})
		}
		return &Result{Video: d}, nil
	},
})
