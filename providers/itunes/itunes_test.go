package itunes_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/dev/sitetest"
	"github.com/bowmark/bowmark/providers"
	"github.com/bowmark/bowmark/providers/rows/track"
)

var (
	store = providers.ITunes
	album = track.Link{URL: "https://music.apple.com/gb/album/inside-outside-intro/1728639278"}
	song  = track.Link{URL: album.URL + "?i=1728639279"}
)

const none = `{"resultCount":0,"results":[]}`

func says(t track.Track) string {
	return fmt.Sprintf("%s|%s|%s|%d", t.ID, t.Title, t.Artist, t.DurationMs)
}

func TestConformance(t *testing.T) {
	sitetest.Conform(t, store.Search, track.Example(""), sitetest.New(sitetest.OK(none)), "")
	sitetest.Conform(t, store.GetTrack, song, sitetest.New(sitetest.OK(none)), bowmark.CodeNotFound)
	sitetest.Conform(t, store.GetAlbum, album, sitetest.New(sitetest.OK(none)), bowmark.CodeNotFound)
}

func TestRealSearch(t *testing.T) {
	ctx, _ := sitetest.Serve(t, sitetest.Real(t, "itunes/search-2011.json"))
	res, err := store.Search(ctx, track.Query{Query: "Jose James", Limit: 50})
	require.NoError(t, err)
	require.Len(t, res.Tracks, 50)
	assert.Equal(t, "365353942|Blackmagic|José James|357855", says(res.Tracks[0]))
	assert.Nil(t, res.Tracks[0].PlayCount)
}

func TestRealLookup(t *testing.T) {
	ctx, site := sitetest.Serve(t, sitetest.Real(t, "itunes/lookup-album.json"))
	list, err := store.GetAlbum(ctx, album)
	require.NoError(t, err)
	assert.Len(t, list.Tracks, 6)

	for _, link := range []track.Link{song, {URL: "music.apple.com/gb/song/intro/1728639279"}} {
		res, err := store.GetTrack(ctx, link)
		require.NoError(t, err)
		assert.Equal(t, "country=gb&entity=song&id=1728639279", site.Sent[len(site.Sent)-1].URL.RawQuery)
		assert.Equal(t, "1728639279|INSIDE-OUTSIDE (Intro)|Dreamcatcher|83720", says(res.Track.Track))
		assert.EqualValues(t, "2018-05-10", *res.Track.ReleaseDate)
	}
	_, err = store.GetTrack(ctx, album)
	assert.Equal(t, bowmark.CodeBadArgument, bowmark.CodeOf(err))
}

func TestForbiddenIsTheRateLimit(t *testing.T) {
	ctx, _ := sitetest.Serve(t, sitetest.Reply{Status: 403, Body: none})
	_, err := store.Search(ctx, track.Example(""))
	assert.Equal(t, bowmark.CodeRateLimited, bowmark.CodeOf(err))
}
