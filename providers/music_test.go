package providers_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/dev/sitetest"
	"github.com/bowmark/bowmark/providers"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/rows/track"
)

var (
	deezerStore = providers.Deezer
	deezerSong  = track.Link{URL: "https://www.deezer.com/en/track/2947516331?utm_source=x"}
)

func deezerSays(t track.Track) string {
	return fmt.Sprintf("%s|%s|%s|%d", t.ID, t.Title, t.Artist, t.DurationMs)
}

func TestDeezerConformance(t *testing.T) {
	sitetest.Conform(t, deezerStore.Search, track.Example(""), sitetest.New(sitetest.OK(`{"data":[],"total":0}`)), "")
	sitetest.Conform(t, deezerStore.GetTrack, deezerSong, sitetest.New(sitetest.OK(`{"error":{"code":800}}`)), bowmark.CodeNotFound)
}

func TestDeezerRealSearch(t *testing.T) {
	ctx, site := sitetest.Serve(t, sitetest.Real(t, "deezer/search.json"), sitetest.Real(t, "deezer/search-last-page.json"))
	res, err := deezerStore.Search(ctx, track.Query{Query: "Soliloquy", Limit: 100})
	require.NoError(t, err)
	assert.Empty(t, res.Warnings)
	require.Len(t, res.Tracks, 25, "the second page repeats a track of the first")
	assert.Equal(t, "1495381112|Soliloquy|Dave Brubeck|199000", deezerSays(res.Tracks[0]))
	assert.Nil(t, res.Tracks[0].PlayCount)
	require.Len(t, site.Sent, 2)
	assert.Equal(t, "https://api.deezer.com/search?q=Soliloquy&index=25", site.Sent[1].URL.String())

	res, err = deezerStore.Search(ctx, track.Query{Query: "Joke"})
	require.NoError(t, err)
	require.Len(t, res.Tracks, 1)
	assert.Equal(t, "623719262|The joke|Lou Doillon|200000", deezerSays(res.Tracks[0]))
}

func TestDeezerRealTrack(t *testing.T) {
	ctx, _ := sitetest.Serve(t, sitetest.Real(t, "deezer/track.json"), sitetest.Real(t, "deezer/error-no-data.json"))
	res, err := deezerStore.GetTrack(ctx, deezerSong)
	require.NoError(t, err)
	assert.Equal(t, "2947516331|Die With A Smile|Lady Gaga|250000", deezerSays(res.Track.Track))
	assert.Equal(t, "USUM72409273", *res.Track.ISRC)
	assert.EqualValues(t, "2024-08-16", *res.Track.ReleaseDate)

	_, err = deezerStore.GetTrack(ctx, deezerSong)
	assert.Equal(t, bowmark.CodeNotFound, bowmark.CodeOf(err))
}

func TestDeezerQuotaSentAs200(t *testing.T) {
	ctx, _ := sitetest.Serve(t, sitetest.OK(`{"error":{"type":"Exception","message":"Quota limit exceeded","code":4}}`))
	_, err := deezerStore.Search(ctx, track.Example(""))
	assert.Equal(t, bowmark.CodeRateLimited, bowmark.CodeOf(err))
}

var (
	itunesStore = providers.ITunes
	itunesAlbum = track.Link{URL: "https://music.apple.com/gb/album/inside-outside-intro/1728639278"}
	itunesSong  = track.Link{URL: itunesAlbum.URL + "?i=1728639279"}
)

const itunesNone = `{"resultCount":0,"results":[]}`

func itunesSays(t track.Track) string {
	return fmt.Sprintf("%s|%s|%s|%d", t.ID, t.Title, t.Artist, t.DurationMs)
}

func TestITunesConformance(t *testing.T) {
	sitetest.Conform(t, itunesStore.Search, track.Example(""), sitetest.New(sitetest.OK(itunesNone)), "")
	sitetest.Conform(t, itunesStore.GetTrack, itunesSong, sitetest.New(sitetest.OK(itunesNone)), bowmark.CodeNotFound)
	sitetest.Conform(t, itunesStore.GetAlbum, itunesAlbum, sitetest.New(sitetest.OK(itunesNone)), bowmark.CodeNotFound)
}

func TestITunesRealSearch(t *testing.T) {
	ctx, _ := sitetest.Serve(t, sitetest.Real(t, "itunes/search-2011.json"))
	res, err := itunesStore.Search(ctx, track.Query{Query: "Jose James", Limit: 50})
	require.NoError(t, err)
	require.Len(t, res.Tracks, 50)
	assert.Equal(t, "365353942|Blackmagic|José James|357855", itunesSays(res.Tracks[0]))
	assert.Nil(t, res.Tracks[0].PlayCount)
}

func TestITunesRealLookup(t *testing.T) {
	ctx, site := sitetest.Serve(t, sitetest.Real(t, "itunes/lookup-album.json"))
	list, err := itunesStore.GetAlbum(ctx, itunesAlbum)
	require.NoError(t, err)
	assert.Len(t, list.Tracks, 6)

	for _, link := range []track.Link{itunesSong, {URL: "music.apple.com/gb/song/intro/1728639279"}} {
		res, err := itunesStore.GetTrack(ctx, link)
		require.NoError(t, err)
		assert.Equal(t, "country=gb&entity=song&id=1728639279", site.Sent[len(site.Sent)-1].URL.RawQuery)
		assert.Equal(t, "1728639279|INSIDE-OUTSIDE (Intro)|Dreamcatcher|83720", itunesSays(res.Track.Track))
		assert.EqualValues(t, "2018-05-10", *res.Track.ReleaseDate)
	}
	_, err = itunesStore.GetTrack(ctx, itunesAlbum)
	assert.Equal(t, bowmark.CodeBadArgument, bowmark.CodeOf(err))
}

func TestITunesForbiddenIsTheRateLimit(t *testing.T) {
	ctx, _ := sitetest.Serve(t, sitetest.Reply{Status: 403, Body: itunesNone})
	_, err := itunesStore.Search(ctx, track.Example(""))
	assert.Equal(t, bowmark.CodeRateLimited, bowmark.CodeOf(err))
}

var (
	soundcloudCloud = providers.SoundCloud
	soundcloudSong  = track.Link{URL: "https://soundcloud.com/martinsolveig/places"}
	soundcloudSet   = track.Link{URL: "https://soundcloud.com/liluzivert/sets/the-perfect-luv-tape-r"}
	soundcloudGone  = sitetest.Reply{Status: 404}
)

func soundcloudHome(key string) sitetest.Reply {
	return sitetest.OK(`<script>window.__sc_hydration = [{"hydratable":"apiClient","data":{"id":"` + key + `"}}];</script>`)
}

func soundcloudSays(t track.Track) string {
	return fmt.Sprintf("%s|%s|%s|%d|%d|%t", t.ID, t.Title, t.Artist, t.DurationMs, *t.PlayCount, t.Restricted)
}

func TestSoundCloudConformance(t *testing.T) {
	sitetest.Conform(t, soundcloudCloud.Search, track.Example(""), sitetest.New(soundcloudHome("k"), sitetest.OK(`{"collection":[]}`)), "")
	sitetest.Conform(t, soundcloudCloud.GetTrack, soundcloudSong, sitetest.New(soundcloudHome("k"), soundcloudGone), bowmark.CodeNotFound)
	sitetest.Conform(t, soundcloudCloud.GetPlaylist, soundcloudSet, sitetest.New(soundcloudHome("k"), soundcloudGone), bowmark.CodeNotFound)
}

func FuzzSoundCloudHomePage(f *testing.F) {
	sitetest.Fuzz(f, soundcloudCloud.Search, track.Example(""), "soundcloud/home.html")
}

func TestSoundCloudRealSearch(t *testing.T) {
	ctx, site := sitetest.Serve(t, soundcloudHome("k"), sitetest.Real(t, "soundcloud/search-tracks-p1.json"),
		sitetest.Real(t, "soundcloud/search-tracks-p2.json"),
		sitetest.Real(t, "soundcloud/search-all-last-page.json"))
	res, err := soundcloudCloud.Search(ctx, track.Query{Query: "lill uzi vert", Limit: 50})
	require.NoError(t, err)
	require.Len(t, res.Tracks, 20, "the last page has only accounts")
	assert.Equal(t, "2234866769|What You Saying|Lil Uzi Vert|131762|5546874|false", soundcloudSays(res.Tracks[0]))
	assert.Equal(t, "2218409519|Chanel Boy|Lil Uzi Vert|157753|1167676|false", soundcloudSays(res.Tracks[10]))
	require.Len(t, site.Sent, 4)
	assert.Equal(t, []string{"10", "k"}, []string{site.Sent[2].Form.Get("offset"), site.Sent[2].Form.Get("client_id")})
}

func TestSoundCloudRealTracks(t *testing.T) {
	for file, want := range map[string]string{
		"resolve-track": "1356023209|Open Minds, Ep 21: Dr. Beth Harris and Dr. Steven Zucker of Smarthistory|" +
			"Creative Commons|1500317|16803|false|||14",
		"resolve-track-snip":    "292479564|Places (feat. Ina Wroldsen)|martinsolveig|202789|636733|true|Dance|EMI|12665",
		"resolve-track-blocked": "621612588|One Touch|Jess Glynne|197904|43373|true|Pop|Atlantic Records UK|870",
	} {
		ctx, _ := sitetest.Serve(t, soundcloudHome("k"), sitetest.Real(t, "soundcloud/"+file+".json"))
		res, err := soundcloudCloud.GetTrack(ctx, soundcloudSong)
		require.NoError(t, err)
		d := res.Track
		assert.Equal(t, want, fmt.Sprintf("%s|%s|%s|%d", soundcloudSays(d.Track), kit.Value(d.Genre), kit.Value(d.LabelName), *d.LikeCount))
	}
}

func TestSoundCloudRealPlaylist(t *testing.T) {
	list := sitetest.Real(t, "soundcloud/playlist.json")
	ctx, site := sitetest.Serve(t, soundcloudHome("k"), list, sitetest.Real(t, "soundcloud/tracks-by-ids.json"), list)
	res, err := soundcloudCloud.GetPlaylist(ctx, soundcloudSet)
	require.NoError(t, err)
	assert.Contains(t, res.Title, "THE PERFECT LUV TAPE")
	assert.Equal(t, "276234004,276234137,276234413,276234639,276234770", site.Sent[2].Form.Get("ids"))
	require.Len(t, res.Tracks, 10)
	assert.Equal(t, "276234004", res.Tracks[5].ID)
	assert.Equal(t, "276234639|Ronda (Winners) [Produced By Metro Boomin + CuBeatz]|Lil Uzi Vert|216366|26665809|false",
		soundcloudSays(res.Tracks[8]))

	_, err = soundcloudCloud.GetTrack(ctx, soundcloudSet)
	assert.Equal(t, bowmark.CodeBadArgument, bowmark.CodeOf(err))
}

func TestSoundCloudRealHomePageLeadsToScripts(t *testing.T) {
	key := strings.Repeat("a1", 16)
	for _, script := range []string{`x={client_id:"` + key + `"}`, `get("?client_id=` + key + `&a=1")`} {
		ctx, site := sitetest.Serve(t, sitetest.Real(t, "soundcloud/home-2021.html"), sitetest.OK("var a"), sitetest.OK(script),
			sitetest.OK(`{"collection":[]}`))
		_, err := soundcloudCloud.Search(ctx, track.Example(""))
		require.NoError(t, err)
		assert.Equal(t, "/assets/48-80640ddc.js", site.Sent[1].URL.Path)
		assert.Equal(t, key, site.Sent[3].Form.Get("client_id"))
	}
}

func TestSoundCloudKeyIsKeptAndRenewedOnce(t *testing.T) {
	none, refused := sitetest.OK(`{"collection":[]}`), sitetest.Reply{Status: 401}
	ctx, site := sitetest.Serve(t, soundcloudHome("old"), none, refused, soundcloudHome("new"), none, refused, soundcloudHome("bad"), refused)
	for range 2 {
		_, err := soundcloudCloud.Search(ctx, track.Example(""))
		require.NoError(t, err)
	}
	assert.Equal(t, "new", site.Sent[4].Form.Get("client_id"))
	_, err := soundcloudCloud.Search(ctx, track.Example(""))
	assert.Equal(t, bowmark.CodeBlocked, bowmark.CodeOf(err))
	assert.Len(t, site.Sent, 8)
}

func TestSoundCloudShortLink(t *testing.T) {
	ctx := sitetest.Samples(t, map[string]sitetest.Reply{
		"on.soundcloud.com":            {Status: 302, Header: http.Header{"Location": {soundcloudSong.URL + "?si=1"}}},
		"soundcloud.com/martinsolveig": sitetest.OK("<html>A track</html>"),
	})
	res, err := soundcloudCloud.GetTrack(ctx, track.Link{URL: "https://on.soundcloud.com/abc"})
	require.NoError(t, err)
	assert.Equal(t, soundcloudSong.URL, res.Track.URL)
}
