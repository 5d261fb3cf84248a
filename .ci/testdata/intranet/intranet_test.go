// Package intranet uses the package that `bowmark gen` wrote for a learned site.
package intranet

import (
	"testing"

	"github.com/bowmark/bowmark/providers/providertest"

	"example.com/user/intranet/teas"
)

func TestGeneratedPackage(t *testing.T) {
	site := providertest.Answer(200, "application/json", `{"teas":[{"name":"Tieguanyin","price":19}]}`)
	res, err := teas.Call(providertest.Bind(t, site, nil), teas.Request{Kind: "oolong"})
	if err != nil || len(res.Rows) != 1 || res.Rows[0].Name != "Tieguanyin" {
		t.Errorf("got %+v, %v", res, err)
	}
}
