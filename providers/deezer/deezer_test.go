package deezer_test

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
	store = providers.Deezer
	song  = track.Link{URL: "https://www.deezer.com/en/track/2947516331?utm_source=x"}
)

func says(t track.Track) string {
	return fmt.Sprintf("%s|%s|%s|%d", t.ID, t.Title, t.Artist, t.DurationMs)
}

func TestConformance(t *testing.T) {
	sitetest.Conform(t, store.Search, track.Example(""), sitetest.New(sitetest.OK(`{"data":[],"total":0}`)), "")
	sitetest.Conform(t, store.GetTrack, song, sitetest.New(sitetest.OK(`{"error":{"code":800}}`)), bowmark.CodeNotFound)
}

func TestRealSearch(t *testing.T) {
	ctx, site := sitetest.Serve(t, sitetest.Real(t, "deezer/search.json"), sitetest.Real(t, "deezer/search-last-page.json"))
	res, err := store.Search(ctx, track.Query{Query: "Soliloquy", Limit: 100})
	require.NoError(t, err)
	assert.Empty(t, res.Warnings)
	require.Len(t, res.Tracks, 25, "the second page repeats a track of the first")
	assert.Equal(t, "1495381112|Soliloquy|Dave Brubeck|199000", says(res.Tracks[0]))
	assert.Nil(t, res.Tracks[0].PlayCount)
	require.Len(t, site.Sent, 2)
	assert.Equal(t, "https://api.deezer.com/search?q=Soliloquy&index=25", site.Sent[1].URL.String())

	res, err = store.Search(ctx, track.Query{Query: "Joke"})
	require.NoError(t, err)
	require.Len(t, res.Tracks, 1)
	assert.Equal(t, "623719262|The joke|Lou Doillon|200000", says(res.Tracks[0]))
}

func TestRealTrack(t *testing.T) {
	ctx, _ := sitetest.Serve(t, sitetest.Real(t, "deezer/track.json"), sitetest.Real(t, "deezer/error-no-data.json"))
	res, err := store.GetTrack(ctx, song)
	require.NoError(t, err)
	assert.Equal(t, "2947516331|Die With A Smile|Lady Gaga|250000", says(res.Track.Track))
	assert.Equal(t, "USUM72409273", *res.Track.ISRC)
	assert.EqualValues(t, "2024-08-16", *res.Track.ReleaseDate)

	_, err = store.GetTrack(ctx, song)
	assert.Equal(t, bowmark.CodeNotFound, bowmark.CodeOf(err))
}

func TestQuotaSentAs200(t *testing.T) {
	ctx, _ := sitetest.Serve(t, sitetest.OK(`{"error":{"type":"Exception","message":"Quota limit exceeded","code":4}}`))
	_, err := store.Search(ctx, track.Example(""))
	assert.Equal(t, bowmark.CodeRateLimited, bowmark.CodeOf(err))
}
