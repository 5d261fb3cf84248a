package domain_test

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/domain"
	"github.com/bowmark/bowmark/internal/dev/sitetest"
)

func TestAvailability(t *testing.T) {
	for _, c := range []struct {
		name    string
		instead map[string]sitetest.Reply
		want    string
	}{
		{"www.example.com", nil, `["example.com",false,"Sample Registrar","2027-08-13T04:00:00Z",null,"rdap",0]`},
		{"unclaimed-example.com", nil, `["unclaimed-example.com",true,null,null,null,"rdap",1]`},
		{"example.io", nil, `["example.io",null,null,null,null,"rdap",1]`},
		{"example.com", map[string]sitetest.Reply{"rdap.": sitetest.OK("<html>")}, `["example.com",null,null,null,null,"rdap",1]`},
		{"example.com", map[string]sitetest.Reply{"data.iana.org": {Status: 404}}, `["example.com",null,null,null,null,"rdap",1]`},
	} {
		out := sitetest.Wire(sitetest.Samples(t, c.instead), t, domain.Functions()[0], strconv.Quote(c.name))
		assert.Equal(t, c.want, out.Get("[name,available,registrar,expiresAt,price,source,warnings.#]").Raw)
	}
}

func TestRefusalIsNeverAvailable(t *testing.T) {
	for status, code := range map[int]bowmark.Code{429: bowmark.CodeRateLimited, 403: bowmark.CodeBlocked, 503: bowmark.CodeUnreachable} {
		_, err := domain.CheckAvailability(sitetest.Samples(t, map[string]sitetest.Reply{"rdap.": {Status: status}}),
			domain.Request{Name: "example.com"})
		assert.Equal(t, code, bowmark.CodeOf(err))
	}
}
