package capabilities_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities"
	"github.com/bowmark/bowmark/internal/dev/testkit"
	"github.com/bowmark/bowmark/providers"
	"github.com/bowmark/bowmark/reach/fixture"
)

// The result types that hosted Bowmark declares. A field is a string unless it is marked # (number), ! (boolean),
// @ (time) or * (strings), or is followed by the fields of an {object} or of the objects in a [list].
const (
	fare     = "id price# currency tripType airlines* stops# depart arrive durationMinutes# url"
	seller   = "provider fareType price# currency deepLink"
	hotel    = "id name price# currency seller sellerCount# stars# score# reviewCount# propertyType neighborhood city distance url"
	car      = "id price# dayPrice# currency agency seller carName carClass passengers# bags# doors# transmission unlimitedMileage! url"
	offer    = "title price# url"
	product  = "url title brand sku mpn price# currency availability rating# description images* specs[group name value]"
	listing  = "store title price# wasPrice# url inStock! condition"
	song     = "title artist url durationMs# playCount#"
	details  = song + " artworkUrl description genre likeCount# releaseDate@ publisherArtist labelName"
	hit      = "source rank# title url snippet published@"
	end      = "{airportCode cityName gate terminal scheduledTime@ estimatedTime@ actualTime@}"
	page     = "url requestedUrl status# ok! title content format chars# truncated! wall{vendor cleared!}"
	point    = "date returnDate price# currency"
	fact     = "{key concept label unit value# periodStart periodEnd fiscalYear# fiscalPeriod form filed}"
	street   = "formatted street city state zip latitude# longitude# source"
	progress = "{id status}"
	cve      = "id state title description published@ updated@ assigner cvssScore# severity cvssVector cvssVersion exploitation cwes* " +
		"affected[vendor product versions*] references* url source"
)

var hostedResults = map[string]string{
	"read.page":                 "{" + page + "}",
	"read.pages":                "[" + page + "]",
	"read.urls":                 "{url ok! urls[url source depth# lastmod@] sitemaps* pagesCrawled# truncated!}",
	"flights.search":            "{flights[" + fare + " date site sites* sponsored! siteName siteNames* onThisSite!]}",
	"flights.getBookingOptions": "{options[" + seller + "]}",
	"flights.getFlightStatus": "{date flightNumber flights[flightNumber airlineCode flightStatus canceled! landed! departure" + end +
		" arrival" + end + " equipment{tailNumber displayName}]}",
	"hotels.search":            "{hotels[source nightPrice# " + hotel + "]}",
	"cars.search":              "{cars[source " + car + "]}",
	"pcparts.search":           "{offers[store " + offer + "]}",
	"pcparts.getProduct":       "{product{store " + product + "}}",
	"retail.search":            "{results[" + listing + " marketplace!]}",
	"products.search":          "{results[" + listing + " rating# ratingCount# currency] market}",
	"products.getAvailability": "{url requestedUrl status# ok! title price{amount# currency} availability source}",
	"music.search":             "{tracks[source id " + song + "]}",
	"music.getTrack":           "{track{source id " + details + "}}",
	"search.web":               "{query engine results[" + hit + "]}",
	"search.news":              "{query engine results[" + hit + " publisher imageUrl]}",
	"weather.forecast": "{location resolvedName latitude# longitude# timezone " +
		"days[date tempMaxC# tempMinC# precipitationMm# weatherCode# summary windSpeedMaxKt# windGustsMaxKt# windDirectionDeg#]}",
	"domain.checkAvailability":         "{name available! registrar registeredAt@ expiresAt@ source}",
	"currency_exchange.getRate":        "{rate#}",
	"git_commit_history.commitHistory": "{repo commits[sha shortSha authorName authorEmail date@ message url]}",
	"git_release_notes.releaseNotes":   "{repo releases[tag name draft! prerelease! createdAt@ publishedAt@ notes url]}",
	"job_search.atCompany": "{company ats boardToken boardUrl detectedBy total# pagesChecked* alsoFound[ats boardToken boardUrl total#] " +
		"jobs[id title location department remote! employmentType url postedAt@ salary salaryMin# salaryMax# salaryCurrency source]}",
	"uk_postcode_geocoding.geocode": "{result{postcode latitude# longitude# eastings# northings# country region district county ward " +
		"constituency quality# terminated source}}",
	"corporate_facts.lookup": "{result{company{name ticker cik} facts{revenue{latest" + fact + " latestAnnual" + fact +
		"}} filingsUrl source}}",
	"corporate_facts.findCompany": "{companies[name ticker cik]}",
	"address_validation.validate": "{input valid! ambiguous! address{" + street + "} candidates[" + street + "]}",
	"crypto_exchange.getRate":     "{coin{id name symbol} quote rate# change24hPct# asOf@}",

	"cve_lookup.lookup":       "{result{" + cve + "}}",
	"cve_lookup.search":       "{results[" + cve + "] total#}",
	"ip_asn_lookup.lookup":    "{result{ip bogon! asn asnNumber# isp hostname city region countryCode latitude# longitude# timezone source}}",
	"browser_agent.start":     "{id status watchUrl backend model}",
	"browser_agent.status":    "{id status question{kind question} result steps[at@ kind text] cursor task closed!}",
	"browser_agent.send":      progress,
	"browser_agent.stop":      progress,
	"browser_agent.list":      "{sessions[id status task createdAt@ closedAt@ holdsSlot!]}",
	"browser_agent.watchLink": "{id watchUrl}",

	// Without base64, which a made-up text is not.
	"screenshot.take": "{url finalUrl status# format mimeType width# height# pageHeight# truncated! bytes#}",
	"web_form_fields.getFields": "{url title forms[action method frameUrl fields[name label type required! value options[value label]]] " +
		"fieldCount# escalationReason openedWith multiStep! stepLabel wall{vendor cleared!} needsLogin!}",

	"providers.kayak.search": "[" + fare + "]",
	"providers.kayak.getBookingOptions": "[" + seller +
		" providerCode cabin carryOn carryOnIncluded! checkedBagFee# seatsRemaining#]",
	"providers.kayak.searchHotels":               "[totalPrice# " + hotel + "]",
	"providers.kayak.searchCars":                 "[" + car + "]",
	"providers.google_flights.search":            "[" + fare + "]",
	"providers.google_flights.getBookingOptions": "[" + seller + "]",
	"providers.google_flights.getPriceGraph": "{from to tripType stayNights# rangeStart rangeEnd points[" + point + "] cheapest{" + point +
		"} url checkedAt@}",
	"providers.newegg.search":          "[" + offer + "]",
	"providers.bhphoto.search":         "[" + offer + "]",
	"providers.microcenter.search":     "[" + offer + "]",
	"providers.newegg.getProduct":      "{" + product + "}",
	"providers.bhphoto.getProduct":     "{" + product + "}",
	"providers.microcenter.getProduct": "{" + product + "}",
	"providers.soundcloud.search":      "[id# " + song + "]",
	"providers.soundcloud.getTrack":    "{id# " + details + "}",
	"providers.soundcloud.getPlaylist": "{title trackCount# tracks[id# " + song + "]}",
	"providers.walmart.search":         "[itemId name brand url image price# wasPrice# inStock! rating# reviewCount# sponsored!]",
	"providers.walmart.getProduct":     "{itemId name brand url price# rating# reviewCount# images* description}",
}

// sampleOf returns JSON of a declared type, and its values, no two of which are alike.
func sampleOf(declared string) (sample string, values []string) {
	sample = regexp.MustCompile(`\w+[#!@*\[{]?`).ReplaceAllStringFunc(declared, func(field string) string {
		name := strings.TrimRight(field, "#!@*[{")
		n := 101 + len(values)
		value := fmt.Sprintf(`"text%d"`, n)
		switch mark := field[len(name):]; mark {
		case "[", "{":
			return fmt.Sprintf("%q:%s", name, mark)
		case "!":
			return fmt.Sprintf("%q:true", name)
		case "#":
			value = fmt.Sprint(n)
		case "@":
			value = fmt.Sprintf(`"2%d-03-10T12:00:00Z"`, n)
		}
		values = append(values, value)
		if strings.HasSuffix(field, "*") {
			value = "<" + value + ">"
		}
		return fmt.Sprintf("%q:%s", name, value)
	})
	return strings.NewReplacer(" ", ",", "<", "[", ">", "]", "[", "[{", "]", "}]").Replace(sample), values
}

// A hosted client reads what hosted Bowmark declares, and sends it nothing else. A function that fails here because it
// was sent belongs in hostedResults, or in serveOnly of internal/core/hosted.
func TestHostedBowmarksFunctions(t *testing.T) {
	t.Parallel()
	for _, fn := range slices.Concat(capabilities.All(), providers.All()) {
		t.Run(fn.Info().Path, func(t *testing.T) {
			declared, has := hostedResults[fn.Info().Path]
			sample, values := sampleOf(declared)
			result, script, err := callHostedBowmark(t, fn, sample)
			if !has {
				assert.NotContains(t, script, `["`+strings.ReplaceAll(fn.Info().Path, ".", `"]["`)+`"]`)
				return
			}
			require.NoError(t, err, sample)
			for _, value := range values {
				assert.Contains(t, string(result), value, sample)
			}
		})
	}
}

func TestWalmartIsAskedInHostedBowmarksShape(t *testing.T) {
	t.Parallel()
	lib, err := bowmark.NewLibrary(providers.All())
	require.NoError(t, err)
	for path, want := range map[string]string{"search": `[{\"query\":\"portable charger\"}]`, "getProduct": `[{\"itemId\":\"562225800\"}]`} {
		fn, err := lib.Lookup("providers.walmart." + path)
		require.NoError(t, err)
		_, script, err := callHostedBowmark(t, fn, `{}`)
		assert.Contains(t, script, want)
		assert.Equal(t, bowmark.CodeBadResponse, bowmark.CodeOf(err), "an unknown shape is not an empty result")
	}
}

// callHostedBowmark calls fn through a stand-in that answers with result, and returns the scripts that it was sent.
// A function may send several at once, as a sweep does.
func callHostedBowmark(t *testing.T, fn bowmark.Function, result string) (_ json.RawMessage, scripts string, _ error) {
	t.Helper()
	var mu sync.Mutex
	cfg := fixture.SampleConfig()
	sites, service := cfg.Reach.Transport, testkit.Transport(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodPost {
			http.NotFound(w, r)
			return
		}
		body, _ := io.ReadAll(r.Body)
		mu.Lock()
		scripts += gjson.GetBytes(body, "script").Str + "\n"
		mu.Unlock()
		fmt.Fprintf(w, `{"ok": true, "status": "ok", "result": %s}`, result)
	}))
	cfg.Hosted = &bowmark.Hosted{URL: "https://service.test", Key: "key"}
	cfg.Reach.Transport = testkit.RoundTripFunc(func(r *http.Request) (*http.Response, error) {
		if r.URL.Host == "service.test" {
			return service.RoundTrip(r)
		}
		return sites.RoundTrip(r)
	})
	client, err := bowmark.New(cfg)
	require.NoError(t, err)
	defer client.Close()
	args := fn.ExampleArgs(bowmark.DateOf(client.Now()))
	if args == nil {
		args = []json.RawMessage{json.RawMessage(`{"id": "a", "message": "b"}`)}
	}
	got, err := fn.CallJSON(client.Bind(t.Context()), args...)
	return got, scripts, err
}
