package vulnerabilities_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/vulnerabilities"
	"github.com/bowmark/bowmark/internal/dev/sitetest"
	"github.com/bowmark/bowmark/providers/osv"
)

var lodash = osv.Package{Ecosystem: "npm", Name: "lodash", Version: "4.17.20"}

func TestOSVConformance(t *testing.T) {
	sitetest.Conform(t, osv.Provider{}.Query, lodash, sitetest.New(sitetest.OK(`{}`)), "")
	sitetest.Conform(t, osv.Provider{}.QueryBatch, osv.BatchRequest{Packages: []osv.Package{lodash, {PURL: "pkg:npm/ms@2.1.3"}}}, nil, "")
}

func TestRealPackage(t *testing.T) {
	ctx, _ := sitetest.Serve(t, sitetest.Real(t, "osv/query.json"))
	out := sitetest.Wire(ctx, t, vulnerabilities.Functions()[2], `{"ecosystem":"rubygems","name":"nokogiri","version":"1.18.2"}`)
	assert.Equal(t, `[15,"GHSA-353f-x4gh-cqq8",["1.18.9"]]`, out.Get("vulnerabilities.[#,0.id,0.fixedIn]").Raw)
	assert.Len(t, out.Get("vulnerabilities.#(cvssVector==~null)#").Array(), 4)
	assert.Len(t, out.Get("vulnerabilities.#(aliases.#==0)#").Array(), 7)
}

func TestRealBatch(t *testing.T) {
	ctx, _ := sitetest.Serve(t, sitetest.Real(t, "osv/batch.json"))
	const commit = `{"commit":"4579d5538f06c5ef615a15bc67ebb9ac0523a973"}`
	out := sitetest.Wire(ctx, t, osv.Provider{}.Functions()[1], "["+commit+","+commit+","+commit+"]")
	assert.Equal(t, `[[],["CVE-2023-39137","CVE-2023-39139"],[]]`, out.Get("results.#.ids").Raw)
}

func TestOneRowForEachFlawOverAllPages(t *testing.T) {
	ctx, site := sitetest.Serve(t,
		sitetest.OK(`{"vulns":[{"id":"A","aliases":["X"]},{"id":"B","aliases":["Y"],"summary":"b"},{"id":"D"}],"next_page_token":"two"}`),
		sitetest.OK(`{"next_page_token":"three"}`), sitetest.OK(`{"vulns":[{"id":"C","aliases":["X","Y"]}]}`))
	out := sitetest.Wire(ctx, t, vulnerabilities.Functions()[2], `{"ecosystem":"golang","name":"example.com/m","version":"v1.2.3"}`)
	assert.Equal(t, `[["A",["X","C","Y","B"],"b"],["D",[],null]]`, out.Get("vulnerabilities.#.[id,aliases,summary]").Raw)
	assert.JSONEq(t, `{"package":{"ecosystem":"Go","name":"example.com/m"},"version":"1.2.3","page_token":"three"}`, site.Bodies[2])
}

func TestFixIsThePackagesOwn(t *testing.T) {
	for _, p := range []osv.Package{lodash, {PURL: "pkg:npm/lodash@4.17.20"}} {
		res, err := vulnerabilities.ForPackage(sitetest.Samples(t, nil), p)
		require.NoError(t, err)
		assert.Equal(t, []string{"4.17.21"}, res.Vulnerabilities[0].FixedIn)
		assert.Equal(t, new("MEDIUM"), res.Vulnerabilities[0].Severity)
	}
}

func TestNoneKnownIsNotSafe(t *testing.T) {
	ctx, site := sitetest.Serve(t, sitetest.OK(`{}`), sitetest.Reply{Status: 400, Body: `{"code":3,"message":"Invalid ecosystem."}`})
	for _, p := range []osv.Package{
		{}, {Name: "lodash"}, {Ecosystem: "npm", Name: "lodash@4"}, {Ecosystem: "npm", Name: "lodash", Version: "^4.17.0"},
		{Ecosystem: "maven", Name: "log4j-core"}, {Commit: "4579d55"}, {PURL: "npm/lodash"},
	} {
		_, err := vulnerabilities.ForPackage(ctx, p)
		assert.Equal(t, bowmark.CodeBadArgument, bowmark.CodeOf(err), p)
	}
	res, err := vulnerabilities.ForPackage(ctx, osv.Package{Ecosystem: "debian:12", Name: "curl", Version: "7.88.1-10~deb12u1"})
	require.NoError(t, err)
	assert.Equal(t, []string{"osv caveat"}, sitetest.Codes(res.Warnings))
	assert.Contains(t, site.Bodies[0], `"Debian:12"`)

	_, err = vulnerabilities.ForPackage(ctx, osv.Package{Ecosystem: "brew", Name: "@scope/tea"})
	assert.ErrorContains(t, err, "bad_argument: package: the site refused it: Invalid ecosystem.")
}

func FuzzOSV(f *testing.F) { sitetest.Fuzz(f, vulnerabilities.ForPackage, lodash, "osv/query.json") }
