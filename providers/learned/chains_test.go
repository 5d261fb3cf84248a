package learned_test

import (
	"encoding/base64"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"strings"
)

func member(text, key string) string {
	var members map[string]string
	_ = json.Unmarshal([]byte(text), &members)
	return members[key]
}

func bodyOf(r *http.Request) string {
	data, _ := io.ReadAll(r.Body)
	return string(data)
}

func wrap(key, value string) string { return toJSON(object{key: value}) }

func unbase(enc *base64.Encoding, text string) string {
	data, _ := enc.DecodeString(text)
	return string(data)
}

// chains are ways to send a text, each with how a server reads it.
var chains = map[string]struct {
	send func(v *visitor, in string)
	read func(r *http.Request) string
}{
	"path": {
		func(v *visitor, in string) { v.do("PUT", "/notes/x"+"/"+in, "") },
		func(r *http.Request) string { return strings.TrimPrefix(r.URL.Path, "/notes/x/") },
	},
	"part of a query value": {
		func(v *visitor, in string) { v.do("POST", "/save?a=1&a=2&flag&id=$ns:"+in, "") },
		func(r *http.Request) string { return strings.TrimPrefix(r.FormValue("id"), "$ns:") },
	},
	"form": {
		func(v *visitor, in string) { v.submit("/save", "empty=&text="+in) },
		func(r *http.Request) string { return r.FormValue("text") },
	},
	"multipart": {
		func(v *visitor, in string) {
			v.do("POST", "/save", "--B\r\nContent-Disposition: form-data; name=\"text\"\r\n\r\n"+in+"\r\n--B--\r\n", "Content-Type",
				"multipart/form-data; boundary=B")
		},
		func(r *http.Request) string { return r.FormValue("text") },
	},
	"JSON in JSON, as plain text": {
		func(v *visitor, in string) {
			v.do("POST", "/save", wrap("$in", wrap("text", in)), "Content-Type", "text/plain")
		},
		func(r *http.Request) string { return member(member(bodyOf(r), "$in"), "text") },
	},
	"JSON in base64 in a form": {
		func(v *visitor, in string) {
			v.submit("/save", "d="+url.QueryEscape(base64.StdEncoding.EncodeToString([]byte(wrap("t", in)))))
		},
		func(r *http.Request) string { return member(unbase(base64.StdEncoding, r.FormValue("d")), "t") },
	},
	"JSON escaped twice in a query": {
		func(v *visitor, in string) {
			v.do("POST", "/save?d="+url.QueryEscape(url.QueryEscape(wrap("t", in))), "")
		},
		func(r *http.Request) string {
			inner, _ := url.PathUnescape(r.FormValue("d"))
			return member(inner, "t")
		},
	},
	"a form in JSON": {
		func(v *visitor, in string) { v.post("/save", object{"params": "n=1&text=" + in}) },
		func(r *http.Request) string {
			form, _ := url.ParseQuery(member(bodyOf(r), "params"))
			return form.Get("text")
		},
	},
	"a link in JSON": {
		func(v *visitor, in string) { v.post("/save", object{"link": "/notes?text=" + in}) },
		func(r *http.Request) string {
			link, _ := url.Parse(member(bodyOf(r), "link"))
			return link.Query().Get("text")
		},
	},
}
