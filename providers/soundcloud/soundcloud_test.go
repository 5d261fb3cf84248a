package soundcloud_test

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
	cloud = providers.SoundCloud
	song  = track.Link{URL: "https://soundcloud.com/martinsolveig/places"}
	set   = track.Link{URL: "https://soundcloud.com/liluzivert/sets/the-perfect-luv-tape-r"}
	gone  = sitetest.Reply{Status: 404}
)

func home(key string) sitetest.Reply {
	return sitetest.OK(`<script>window.__sc_hydration = [{"hydratable":"apiClient","data":{"id":"` + key + `"}}];</script>`)
}

func says(t track.Track) string {
	return fmt.Sprintf("%s|%s|%s|%d|%d|%t", t.ID, t.Title, t.Artist, t.DurationMs, *t.PlayCount, t.Restricted)
}

func TestConformance(t *testing.T) {
	sitetest.Conform(t, cloud.Search, track.Example(""), sitetest.New(home("k"), sitetest.OK(`{"collection":[]}`)), "")
	sitetest.Conform(t, cloud.GetTrack, song, sitetest.New(home("k"), gone), bowmark.CodeNotFound)
	sitetest.Conform(t, cloud.GetPlaylist, set, sitetest.New(home("k"), gone), bowmark.CodeNotFound)
}

func FuzzHomePage(f *testing.F) {
	sitetest.Fuzz(f, cloud.Search, track.Example(""), "soundcloud/home.html")
}

func TestRealSearch(t *testing.T) {
	ctx, site := sitetest.Serve(t, home("k"), sitetest.Real(t, "soundcloud/search-tracks-p1.json"),
		sitetest.Real(t, "soundcloud/search-tracks-p2.json"),
		sitetest.Real(t, "soundcloud/search-all-last-page.json"))
	res, err := cloud.Search(ctx, track.Query{Query: "lill uzi vert", Limit: 50})
	require.NoError(t, err)
	require.Len(t, res.Tracks, 20, "the last page has only accounts")
	assert.Equal(t, "2234866769|What You Saying|Lil Uzi Vert|131762|5546874|false", says(res.Tracks[0]))
	assert.Equal(t, "2218409519|Chanel Boy|Lil Uzi Vert|157753|1167676|false", says(res.Tracks[10]))
	require.Len(t, site.Sent, 4)
	assert.Equal(t, []string{"10", "k"}, []string{site.Sent[2].Form.Get("offset"), site.Sent[2].Form.Get("client_id")})
}

func TestRealTracks(t *testing.T) {
	for file, want := range map[string]string{
		"resolve-track": "1356023209|Open Minds, Ep 21: Dr. Beth Harris and Dr. Steven Zucker of Smarthistory|" +
			"Creative Commons|1500317|16803|false|||14",
		"resolve-track-snip":    "292479564|Places (feat. Ina Wroldsen)|martinsolveig|202789|636733|true|Dance|EMI|12665",
		"resolve-track-blocked": "621612588|One Touch|Jess Glynne|197904|43373|true|Pop|Atlantic Records UK|870",
	} {
		ctx, _ := sitetest.Serve(t, home("k"), sitetest.Real(t, "soundcloud/"+file+".json"))
		res, err := cloud.GetTrack(ctx, song)
		require.NoError(t, err)
		d := res.Track
		assert.Equal(t, want, fmt.Sprintf("%s|%s|%s|%d", says(d.Track), kit.Value(d.Genre), kit.Value(d.LabelName), *d.LikeCount))
	}
}

func TestRealPlaylist(t *testing.T) {
	list := sitetest.Real(t, "soundcloud/playlist.json")
	ctx, site := sitetest.Serve(t, home("k"), list, sitetest.Real(t, "soundcloud/tracks-by-ids.json"), list)
	res, err := cloud.GetPlaylist(ctx, set)
	require.NoError(t, err)
	assert.Contains(t, res.Title, "THE PERFECT LUV TAPE")
	assert.Equal(t, "276234004,276234137,276234413,276234639,276234770", site.Sent[2].Form.Get("ids"))
	require.Len(t, res.Tracks, 10)
	assert.Equal(t, "276234004", res.Tracks[5].ID)
	assert.Equal(t, "276234639|Ronda (Winners) [Produced By Metro Boomin + CuBeatz]|Lil Uzi Vert|216366|26665809|false", says(res.Tracks[8]))

	_, err = cloud.GetTrack(ctx, set)
	assert.Equal(t, bowmark.CodeBadArgument, bowmark.CodeOf(err))
}

func TestRealHomePageLeadsToScripts(t *testing.T) {
	key := strings.Repeat("a1", 16)
	for _, script := range []string{`x={client_id:"` + key + `"}`, `get("?client_id=` + key + `&a=1")`} {
		ctx, site := sitetest.Serve(t, sitetest.Real(t, "soundcloud/home-2021.html"), sitetest.OK("var a"), sitetest.OK(script),
			sitetest.OK(`{"collection":[]}`))
		_, err := cloud.Search(ctx, track.Example(""))
		require.NoError(t, err)
		assert.Equal(t, "/assets/48-80640ddc.js", site.Sent[1].URL.Path)
		assert.Equal(t, key, site.Sent[3].Form.Get("client_id"))
	}
}

func TestKeyIsKeptAndRenewedOnce(t *testing.T) {
	none, refused := sitetest.OK(`{"collection":[]}`), sitetest.Reply{Status: 401}
	ctx, site := sitetest.Serve(t, home("old"), none, refused, home("new"), none, refused, home("bad"), refused)
	for range 2 {
		_, err := cloud.Search(ctx, track.Example(""))
		require.NoError(t, err)
	}
	assert.Equal(t, "new", site.Sent[4].Form.Get("client_id"))
	_, err := cloud.Search(ctx, track.Example(""))
	assert.Equal(t, bowmark.CodeBlocked, bowmark.CodeOf(err))
	assert.Len(t, site.Sent, 8)
}

func TestShortLink(t *testing.T) {
	ctx := sitetest.Samples(t, map[string]sitetest.Reply{
		"on.soundcloud.com":            {Status: 302, Header: http.Header{"Location": {song.URL + "?si=1"}}},
		"soundcloud.com/martinsolveig": sitetest.OK("<html>A track</html>"),
	})
	res, err := cloud.GetTrack(ctx, track.Link{URL: "https://on.soundcloud.com/abc"})
	require.NoError(t, err)
	assert.Equal(t, song.URL, res.Track.URL)
}
