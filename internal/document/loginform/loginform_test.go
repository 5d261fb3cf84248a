package loginform_test

import (
	"fmt"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bowmark/bowmark/internal/document/loginform"
)

func TestFind(t *testing.T) {
	page := &url.URL{Scheme: "https", Host: "a.test", Path: "/x/in"}
	for html, want := range map[string]string{
		`<form><input name=q></form><form method=POST action=go><input type=hidden name=t value=1><input name=u><input type=password name=p>` +
			`<input type=checkbox name=r><button name=do value=in></button>` +
			`<button name=no></button></form>`: "https://a.test/x/go u,p, do=in&t=1&u=",
		`<form method=post><input type=email name=e autocomplete=username></form>`:        "https://a.test/x/in e,, e=",
		`<form method=post><input name=otp_token></form>`:                                 "https://a.test/x/in ,,otp_token ",
		`<form><input type=password name=p></form>`:                                       "<nil> ,p, ",
		`<form method=post><input type=password></form>`:                                  "<nil> ,?, ",
		`<form method=post><input type=password name=a><input type=password name=b>`:      "",
		`<form method=post><input type=password name=a autocomplete=new-password></form>`: "",
		`<form method=post><input name=q></form>`:                                         "",
		`{"html":"<form><input type=password name=p></form>"}`:                            "",
	} {
		got := ""
		if f := loginform.Find([]byte(html), page); f != nil {
			got = fmt.Sprintf("%v %s,%s,%s %s", f.Action, f.Username, f.Password, f.Code, f.Values.Encode())
		}
		assert.Equal(t, want, got, html)
	}
}
