package music_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/music"
	"github.com/bowmark/bowmark/internal/dev/sitetest"
)

func TestOneRowForEachRecording(t *testing.T) {
	res, err := music.Search(sitetest.Samples(t, nil), music.Request{Query: "clair de lune", Limit: 2})
	require.NoError(t, err)
	require.Len(t, res.Tracks, 2)
	both := res.Tracks[0]
	assert.Equal(t, "soundcloud", both.Source)
	assert.Equal(t, []string{"https://music.apple.com/us/album/clair-de-lune/500?i=501"}, both.AlsoAt)
	assert.Equal(t, new("Evening Pieces"), both.Album)
	assert.Equal(t, "deezer", res.Tracks[1].Source, "a live version is another recording")
}

func TestAnyOneSiteFailing(t *testing.T) {
	all := map[string]sitetest.Reply{}
	for site, host := range map[string]string{"soundcloud": "soundcloud.com", "itunes": "itunes.apple.com", "deezer": "api.deezer.com"} {
		res, err := music.Search(sitetest.Samples(t, map[string]sitetest.Reply{host: sitetest.Down()}), music.Request{Query: "clair de lune"})
		require.NoError(t, err)
		assert.NotEmpty(t, res.Tracks)
		assert.Equal(t, []string{site + " unreachable"}, sitetest.Codes(res.Warnings))
		all[host] = sitetest.Down()
	}
	_, err := music.Search(sitetest.Samples(t, all), music.Request{Query: "clair de lune"})
	assert.Equal(t, bowmark.CodeAllFailed, bowmark.CodeOf(err))
}

func TestGetTrackGoesToTheLinksSite(t *testing.T) {
	ctx := sitetest.Samples(t, nil)
	for site, address := range map[string]string{
		"soundcloud": "m.soundcloud.com/martinsolveig/places?in=x", "itunes": "https://music.apple.com/us/song/1728639279",
		"deezer": "https://deezer.com/track/2947516331",
	} {
		res, err := music.GetTrack(ctx, music.TrackRequest{URL: address})
		require.NoError(t, err)
		assert.Equal(t, site, res.Track.Source)
	}
	_, err := music.GetTrack(ctx, music.TrackRequest{URL: "https://notsoundcloud.com/a/b"})
	assert.Equal(t, bowmark.CodeBadArgument, bowmark.CodeOf(err))
}

func TestWire(t *testing.T) {
	ctx := sitetest.Samples(t, nil)
	out := sitetest.Wire(ctx, t, music.Functions()[0], `"clair de lune"`, `5`, `{"timeoutMs":5000}`)
	assert.Equal(t, `[[910000,52000,null],[214000,301400,342000],[]]`, out.Get("[tracks.#.playCount,tracks.#.durationMs,warnings]").Raw)

	out = sitetest.Wire(ctx, t, music.Functions()[1], `{"source":"soundcloud","id":"3","url":"https://soundcloud.com/martinsolveig/places"}`)
	assert.Equal(t, `["3000000003",0,null,"2026-11-20"]`, out.Get("track.[id,likeCount,description,releaseDate]").Raw)
	assert.Equal(t, "soundcloud does not report: artworkUrl, description, publisherArtist", out.Get("warnings.0").Str)
}
