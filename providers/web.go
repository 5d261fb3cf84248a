package providers

import (
	"slices"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/ashby"
	"github.com/bowmark/bowmark/providers/bing"
	"github.com/bowmark/bowmark/providers/bingnews"
	"github.com/bowmark/bowmark/providers/brave"
	"github.com/bowmark/bowmark/providers/deezer"
	"github.com/bowmark/bowmark/providers/duckduckgo"
	"github.com/bowmark/bowmark/providers/ecb"
	"github.com/bowmark/bowmark/providers/frankfurter"
	"github.com/bowmark/bowmark/providers/github"
	"github.com/bowmark/bowmark/providers/googlenews"
	"github.com/bowmark/bowmark/providers/greenhouse"
	"github.com/bowmark/bowmark/providers/hackernews"
	"github.com/bowmark/bowmark/providers/itunes"
	"github.com/bowmark/bowmark/providers/lever"
	"github.com/bowmark/bowmark/providers/metnorway"
	"github.com/bowmark/bowmark/providers/openmeteo"
	"github.com/bowmark/bowmark/providers/rdap"
	"github.com/bowmark/bowmark/providers/searxng"
	"github.com/bowmark/bowmark/providers/soundcloud"
	"github.com/bowmark/bowmark/providers/weathergov"
	"github.com/bowmark/bowmark/providers/wikipedia"
)

// The sites of the open web: search, weather, rates, music, jobs, domains and code.
var (
	DuckDuckGo  duckduckgo.Provider
	Brave       brave.Provider
	Bing        bing.Provider
	Wikipedia   wikipedia.Provider
	SearXNG     searxng.Provider
	BingNews    bingnews.Provider
	GoogleNews  googlenews.Provider
	HackerNews  hackernews.Provider
	OpenMeteo   openmeteo.Provider
	METNorway   metnorway.Provider
	WeatherGov  weathergov.Provider
	Frankfurter frankfurter.Provider
	ECB         ecb.Provider
	RDAP        rdap.Provider
	GitHub      github.Provider
	SoundCloud  soundcloud.Provider
	ITunes      itunes.Provider
	Deezer      deezer.Provider
	Greenhouse  greenhouse.Provider
	Lever       lever.Provider
	Ashby       ashby.Provider
)

func web() []bowmark.Function {
	return slices.Concat(
		DuckDuckGo.Functions(),
		Brave.Functions(),
		Bing.Functions(),
		Wikipedia.Functions(),
		SearXNG.Functions(),
		BingNews.Functions(),
		GoogleNews.Functions(),
		HackerNews.Functions(),
		OpenMeteo.Functions(),
		METNorway.Functions(),
		WeatherGov.Functions(),
		Frankfurter.Functions(),
		ECB.Functions(),
		RDAP.Functions(),
		GitHub.Functions(),
		SoundCloud.Functions(),
		ITunes.Functions(),
		Deezer.Functions(),
		Greenhouse.Functions(),
		Lever.Functions(),
		Ashby.Functions(),
	)
}
