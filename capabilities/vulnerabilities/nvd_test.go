package vulnerabilities_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/vulnerabilities"
	"github.com/bowmark/bowmark/internal/dev/sitetest"
	"github.com/bowmark/bowmark/providers/nvd"
	"github.com/bowmark/bowmark/reach/fault"
)

var (
	log4j  = nvd.Request{ID: "CVE-2021-44228"}
	noCVEs = sitetest.OK(`{"totalResults":0,"vulnerabilities":[]}`)
)

func cves(total int, records ...string) sitetest.Reply {
	return sitetest.OK(fmt.Sprintf(`{"totalResults":%d,"vulnerabilities":[{"cve":%s}]}`, total, strings.Join(records, `},{"cve":`)))
}

func TestNVDConformance(t *testing.T) {
	sitetest.Conform(t, nvd.Provider{}.Lookup, log4j, sitetest.New(noCVEs), bowmark.CodeNotFound)
	sitetest.Conform(t, nvd.Provider{}.Search, nvd.SearchRequest{Query: "log4j"}, sitetest.New(noCVEs), "")
}

func TestRealCVE(t *testing.T) {
	ctx, _ := sitetest.Serve(t, sitetest.Real(t, "nvd/cve.json"))
	out := sitetest.Wire(ctx, t, nvd.Provider{}.Functions()[0], `"cve-2021-26855"`)
	assert.Equal(t, `[9.8,"CRITICAL","3.1",["CWE-918"],"active",5,"2021-03-03T00:15:12.103Z",null]`,
		out.Get("cve.[cvssScore,severity,cvssVersion,cwes,exploitation,references.#,published,title]").Raw)
	assert.Equal(t, `["2021-11-03",7.5,"HIGH"]`,
		out.Get(`[knownExploited,scores.#(version=="2.0").score,scores.#(version=="2.0").severity]`).Raw)
	assert.Len(t, out.Get("cve.affected.#.versions|@flatten").Array(), 24)
}

func TestRealCVESearch(t *testing.T) {
	ctx, _ := sitetest.Serve(t, sitetest.Real(t, "nvd/search.json"))
	out := sitetest.Wire(ctx, t, vulnerabilities.Functions()[1], `{"query":"any"}`)
	assert.Equal(t, `[2,"CVE-2021-25992","2022-02-10T10:15:13.973Z"]`, out.Get("[total,results.1.id,results.1.published]").Raw)
}

func TestLookupHasHostedsShape(t *testing.T) {
	out := sitetest.Wire(sitetest.Samples(t, nil), t, vulnerabilities.Functions()[0], `"https://nvd.nist.gov/vuln/detail/CVE-2021-44228"`)
	assert.JSONEq(t, `{"warnings":[],"result":{"id":"CVE-2021-44228","state":"PUBLISHED","title":null,
		"description":"A sample flaw in a logging library.","published":"2021-12-10T10:15:09.143Z","updated":"2025-04-03T01:03:51.193Z",
		"assigner":"security@example.org","cvssScore":10,"severity":"CRITICAL","cvssVector":"CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:C/C:H/I:H/A:H",
		"cvssVersion":"3.1","exploitation":"active","cwes":["CWE-917"],
		"affected":[{"vendor":"apache","product":"log4j","versions":[">= 2.0.1, < 2.15.0","2.0 rc1"]}],
		"references":["https://example.org/advisory"],"url":"https://nvd.nist.gov/vuln/detail/CVE-2021-44228","source":"nvd"}}`, out.Raw)

	ctx, _ := sitetest.Serve(t, noCVEs)
	assert.Equal(t, `[null,1]`, sitetest.Wire(ctx, t, vulnerabilities.Functions()[0], `"CVE-2099-0001"`).Get("[result,warnings.#]").Raw)
}

func TestHostedsTimesMayLackAZone(t *testing.T) {
	var cve vulnerabilities.CVE
	require.NoError(t, json.Unmarshal([]byte(`{"id":"CVE-2021-0001","published":"2021-03-02T23:55:26","updated":null}`), &cve))
	assert.Equal(t, vulnerabilities.CVE{ID: "CVE-2021-0001", Published: new(time.Date(2021, 3, 2, 23, 55, 26, 0, time.UTC))}, cve)
}

func TestRecordsOfOtherKinds(t *testing.T) {
	for fields, want := range map[string]string{
		`"vulnStatus":"Rejected"`: `["REJECTED",null,null,null,[]]`,
		`"metrics":{"cvssMetricV2":[{"type":"Primary","cvssData":{"baseScore":5},"baseSeverity":"MEDIUM"}]}`: `["PUBLISHED",5,"MEDIUM",null,[]]`,
		`"metrics":{"cvssMetricV2":[{"type":"Primary","cvssData":{"baseScore":5}}],` +
			`"cvssMetricV40":[{"type":"Secondary","cvssData":{"baseScore":8.7,"baseSeverity":"HIGH"}}],` +
			`"ssvcV203":[{"ssvcData":{"options":[{"automatable":"no"},{"exploitation":"poc"}]}}]}`: `["PUBLISHED",8.7,"HIGH","poc",[]]`,
		`"configurations":[{"nodes":[{"cpeMatch":[{"vulnerable":true,"criteria":"cpe:2.3:a:acme:net\\:\\:dns:*:*:*"}]}]}]`://
		`["PUBLISHED",null,null,null,[{"vendor":"acme","product":"net::dns","versions":["*"]}]]`,
		`"affected":[{"affectedData":[{"vendor":"Acme","product":"Gate","versions":[{"version":"0","lessThan":"2","status":"affected"},` +
			`{"version":"3","lessThanOrEqual":"4","status":"affected"},{"version":"5","status":"unaffected"}]}]}]`: //
		`["PUBLISHED",null,null,null,[{"vendor":"Acme","product":"Gate","versions":["< 2",">= 3, <= 4"]}]]`,
	} {
		ctx, _ := sitetest.Serve(t, cves(1, `{"id":"CVE-2027-0001",`+fields+`}`))
		out := sitetest.Wire(ctx, t, vulnerabilities.Functions()[0], `"CVE-2027-0001"`)
		assert.JSONEq(t, want, out.Get("result.[state,cvssScore,severity,exploitation,affected]").Raw)
	}
}

func TestSearchReadsTheLastPage(t *testing.T) {
	ctx, site := sitetest.Serve(t, cves(7, `{"id":"1"}`, `{"id":"2"}`), cves(7, `{"id":"6"}`, `{"id":"7"}`))
	out := sitetest.Wire(ctx, t, vulnerabilities.Functions()[1], `{"query":"c++  & more","limit":2}`)
	assert.Equal(t, `[7,["7","6"]]`, out.Get("[total,results.#.id]").Raw)
	assert.Equal(t, "keywordSearch=c%2B%2B%20%26%20more&resultsPerPage=2&startIndex=5", site.Sent[1].URL.RawQuery)

	ctx, _ = sitetest.Serve(t, cves(7, `{"id":"1"}`), sitetest.Down())
	_, err := vulnerabilities.Search(ctx, nvd.SearchRequest{Query: "tea", Limit: 1})
	assert.Equal(t, bowmark.CodeUnreachable, bowmark.CodeOf(err), "the oldest are no stand-in for the newest")

	res, err := vulnerabilities.Search(sitetest.Samples(t, nil), nvd.SearchRequest{Query: "cve-2021-44228"})
	require.NoError(t, err)
	assert.Equal(t, log4j.ID, res.Results[0].ID)
}

func TestNVDRefusals(t *testing.T) {
	ctx, site := sitetest.Serve(t, sitetest.Reply{Status: 403})
	for _, id := range []string{"", "log4shell", "CVE-2021-1", "CVE-2021-0001 CVE-2021-0002"} {
		_, err := vulnerabilities.Lookup(ctx, nvd.Request{ID: id})
		assert.Equal(t, bowmark.CodeBadArgument, bowmark.CodeOf(err), id)
	}
	_, err := vulnerabilities.Lookup(ctx, nvd.Request{ID: log4j.ID, Key: "secret"})
	assert.Equal(t, bowmark.CodeRateLimited, bowmark.CodeOf(err))
	assert.Equal(t, 30*time.Second, fault.From(err).RetryAfter)
	require.Len(t, site.Sent, 1)
	assert.Equal(t, "secret", site.Sent[0].Header.Get("apiKey"))

	for _, reply := range []sitetest.Reply{{Status: 404}, cves(1, `{"id":"CVE-2000-0001"}`)} {
		ctx, _ = sitetest.Serve(t, reply)
		_, err = vulnerabilities.Lookup(ctx, log4j)
		assert.Equal(t, bowmark.CodeSiteChanged, bowmark.CodeOf(err), "neither says that the id is unknown")
	}
}

func FuzzNVD(f *testing.F) { sitetest.Fuzz(f, vulnerabilities.Lookup, log4j, "nvd/cve.json") }
