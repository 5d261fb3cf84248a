package ipaddress_test

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/ipaddress"
	"github.com/bowmark/bowmark/internal/dev/sitetest"
	"github.com/bowmark/bowmark/providers/ipinfo"
	"github.com/bowmark/bowmark/providers/rdap"
)

type replies = map[string]sitetest.Reply

var (
	lookup = ipaddress.Functions()[0]
	dns    = ipaddress.Request{IP: "8.8.8.8"}
)

func TestConformance(t *testing.T) {
	sitetest.Conform(t, ipinfo.Provider{}.Lookup, dns, nil, "")
	sitetest.Conform(t, rdap.Provider{}.LookupIP, dns, nil, "")
	sitetest.Conform(t, rdap.Provider{}.LookupASN, rdap.ASRequest{ASN: "15169"}, nil, "")
}

func TestRealAnswers(t *testing.T) {
	byIP, byASN := rdap.Provider{}.Functions()[1], rdap.Provider{}.Functions()[2]
	for _, c := range []struct {
		file, host      string
		fn              bowmark.Function
		arg, path, want string
	}{
		{"ipinfo/lookup.json", "ipinfo.io", lookup, "128.116.0.1", "result.[asn,asnNumber,isp,latitude,longitude,hostname]",
			`["AS22697",22697,"Roblox",37.5395,-122.2998,null]`},
		{"ipinfo/bogon.json", "ipinfo.io", lookup, "2001:0db8:0000:0042:0000:8a2e:0370:7334", "result.[bogon,asn]", `[true,null]`},
		{"rdap-ip/ip-arin.json", "rdap.arin.net", byIP, "13.64.0.1", "[name,start,end,cidrs.#,holder,country]",
			`["MSFT","13.64.0.0","13.107.255.255",3,"Microsoft Corporation",null]`},
		{"rdap-ip/ip-ripe.json", "rdap.db.ripe.net", byIP, "130.59.31.80", "[name,type,country,cidrs,holder]",
			`["SWITCH-LAN","LEGACY","CH",[],"SWITCH-LAN"]`},
		{"rdap-ip/autnum.json", "rdap.arin.net", byASN, "as13335", "[handle,name,holder,registeredAt]",
			`["AS13335","CLOUDFLARENET","Cloudflare, Inc.","2010-07-14T`},
	} {
		ctx := sitetest.Samples(t, replies{c.host: sitetest.Real(t, c.file)})
		assert.Contains(t, sitetest.Wire(ctx, t, c.fn, strconv.Quote(c.arg)).Get(c.path).Raw, c.want, c.file)
	}
}

func TestLookupHasHostedsShape(t *testing.T) {
	assert.JSONEq(t, `{"warnings":[],"result":{"ip":"8.8.8.8","bogon":false,"asn":"AS15169","asnNumber":15169,"isp":"Sample Network LLC",
		"hostname":"dns.example","city":"Mountain View","region":"California","countryCode":"US","latitude":37.4056,"longitude":-122.0775,
		"timezone":"America/Los_Angeles","source":"ipinfo"}}`, sitetest.Wire(sitetest.Samples(t, nil), t, lookup, `" [::ffff:8.8.8.8]:53"`).Raw)

	ctx, _ := sitetest.Serve(t, sitetest.OK(`{"ip":"8.8.8.8","org":"ASUS Cloud","loc":"","anycast":true}`))
	assert.Equal(t, `[null,"ASUS Cloud",null,1]`,
		sitetest.Wire(ctx, t, lookup, `"8.8.8.8"`).Get("[result.asn,result.isp,result.latitude,warnings.#]").Raw)
}

func TestOnlyPublicAddressesAreSent(t *testing.T) {
	ctx, site := sitetest.Serve(t, sitetest.Down())
	for _, ip := range []string{"10.0.0.1", "127.0.0.1", "100.64.0.1", "224.0.0.1", "fe80::1%eth0", "::ffff:192.168.0.1"} {
		res, err := ipaddress.Lookup(ctx, ipaddress.Request{IP: ip})
		require.NoError(t, err, ip)
		assert.True(t, res.Result.Bogon, ip)
		_, err = rdap.Provider{}.LookupIP(ctx, ipaddress.Request{IP: ip})
		assert.Equal(t, bowmark.CodeNotFound, bowmark.CodeOf(err), ip)
	}
	for _, ip := range []string{"", " ", "me", "example.com", "8.8.8.0/24", "8.8.8", "AS15169"} {
		_, err := ipaddress.Lookup(ctx, ipaddress.Request{IP: ip})
		assert.Equal(t, bowmark.CodeBadArgument, bowmark.CodeOf(err), ip)
	}
	assert.Empty(t, site.Sent)
}

func TestRegistryStandsIn(t *testing.T) {
	res, err := ipaddress.Lookup(sitetest.Samples(t, replies{"ipinfo.io": {Status: 429}}), dns)
	require.NoError(t, err)
	assert.Equal(t, ipaddress.Address{IP: "8.8.8.8", ISP: new("Sample Network LLC"), Source: "rdap"}, res.Result)
	assert.Equal(t, []string{"ipinfo rate_limited", "incomplete"}, sitetest.Codes(res.Warnings))
}

func TestRegistrysRecord(t *testing.T) {
	block, err := rdap.Provider{}.LookupIP(sitetest.Samples(t, nil), dns)
	require.NoError(t, err)
	assert.Equal(t, []any{"abuse@example.com", []string{"8.8.8.0/24"}}, []any{*block.AbuseEmail, block.CIDRs})

	ctx := sitetest.Samples(t, replies{"rdap.arin.net": {Status: 404}})
	for _, asn := range []string{"AS13312", "64512"} { // the registry lacks one, and IANA's list the other
		_, err = rdap.Provider{}.LookupASN(ctx, rdap.ASRequest{ASN: asn})
		assert.ErrorContains(t, err, "not_found: no registry has allocated")
	}
}
