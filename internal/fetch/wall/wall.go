// Package wall tells bot walls and empty JavaScript shells from real pages.
//
// Status and headers are shortcuts: every verdict that a body can give is also
// reached from the body alone, as it was sent or as a browser's DOM. A vendor's
// marker counts only in the markup and scripts of a page with little text, so
// neither an article about walls nor a page that merely loads a vendor's sensor
// is taken for one.
package wall

import (
	"bytes"
	"net/http"
	"net/url"
	"strings"
)

// Kind says what it takes to pass a wall.
type Kind string

// The kinds of wall.
const (
	None      Kind = ""
	Challenge Kind = "challenge" // may clear by itself in a browser
	Denial    Kind = "denial"    // a browser would get the same
	Puzzle    Kind = "puzzle"    // needs a person
)

// Verdict is what [Detect] found. The zero Verdict means no wall.
type Verdict struct {
	Kind Kind
	// Vendor is a lower-case name such as "cloudflare", or "bespoke" for a
	// site's own page.
	Vendor string
}

const (
	statusLinkedIn = 999
	hugePage       = 1 << 20
	hugePageHead   = 256 << 10
)

// Detect judges one answer. The status may be zero, and the header and the
// final URL nil, where they are not known.
func Detect(status int, header http.Header, final *url.URL, body []byte) Verdict {
	if v := declared(status, header, final); v.Kind != None {
		return v
	}
	if status == http.StatusNotFound || status == http.StatusGone {
		return Verdict{}
	}
	if isHTML(header, body) {
		// A huge success is read to its end only if it begins like a wall.
		if status == http.StatusOK && len(body) > hugePage {
			if v, _ := judge(status, body[:hugePageHead]); v.Kind == None {
				return v
			}
		}
		if v, long := judge(status, body); v.Kind != None || long {
			return v
		}
	} else if v := dataDomeJSON(status, body); v.Kind != None {
		return v
	}
	return implied(status, header)
}

func judge(status int, body []byte) (v Verdict, long bool) {
	p := scan(body)
	defer p.free()
	return p.verdict(status), p.long
}

// declared returns the verdict of an answer that says outright what it is.
func declared(status int, h http.Header, final *url.URL) Verdict {
	says := func(name, value string) bool { return strings.EqualFold(h.Get(name), value) }
	switch {
	case says("Cf-Mitigated", "challenge"):
		return Verdict{Challenge, "cloudflare"}
	case says("X-Amzn-Waf-Action", "challenge"):
		return Verdict{Challenge, "awswaf"}
	case says("X-Amzn-Waf-Action", "captcha"):
		return Verdict{Puzzle, "awswaf"}
	case says("X-Vercel-Mitigated", "challenge"):
		return Verdict{Challenge, "vercel"}
	case status == statusLinkedIn:
		return Verdict{Denial, "linkedin"}
	case final == nil:
		return Verdict{}
	}
	switch host := final.Hostname(); {
	case host == "consent.youtube.com" || strings.HasPrefix(host, "consent.google."):
		return Verdict{Denial, "google"}
	case strings.HasPrefix(host, "www.google.") && strings.HasPrefix(final.Path, "/sorry/"):
		return Verdict{Puzzle, "google"}
	}
	return Verdict{}
}

// implied returns the verdict of a refusal whose body said nothing. These
// headers come on ordinary answers too, or do not tell the kind.
func implied(status int, h http.Header) Verdict {
	switch {
	case !refusal(status):
		return Verdict{}
	case h.Get("X-Kpsdk-Ct") != "" || h.Get("X-Kpsdk-R") != "":
		return Verdict{Challenge, "kasada"}
	case h.Get("X-Dd-B") != "":
		return Verdict{Challenge, "datadome"}
	case status == http.StatusForbidden && h.Get("Server") == "AkamaiGHost":
		return Verdict{Denial, "akamai"}
	}
	return Verdict{}
}

func refusal(status int) bool {
	return status == http.StatusUnauthorized || status == http.StatusForbidden || status == http.StatusTooManyRequests
}

// dataDomeJSON knows the block that DataDome sends to a request for JSON.
func dataDomeJSON(status int, body []byte) Verdict {
	switch {
	case len(body) > 4<<10 || status != 0 && !refusal(status),
		!bytes.HasPrefix(body, []byte(`{"url"`)) || !has(body, "captcha-delivery.com"):
		return Verdict{}
	case has(body, "t=bv"):
		return Verdict{Denial, "datadome"}
	case has(body, "/interstitial"):
		return Verdict{Challenge, "datadome"}
	}
	return Verdict{Puzzle, "datadome"}
}

// Shell reports whether body is an HTML page that shows next to nothing until
// its scripts have run.
func Shell(header http.Header, body []byte) bool {
	if !isHTML(header, body) {
		return false
	}
	p := scan(body)
	defer p.free()
	return p.shell()
}

// isHTML trusts a declared type, except the two that servers put on anything.
func isHTML(header http.Header, body []byte) bool {
	kind, _, _ := strings.Cut(header.Get("Content-Type"), ";")
	kind = strings.ToLower(strings.TrimSpace(kind))
	start := bytes.TrimLeft(body, "\ufeff \t\r\n")
	if len(start) == 0 || start[0] == '{' || start[0] == '[' {
		return false
	}
	if kind == "text/html" || kind == "application/xhtml+xml" {
		return true
	}
	if kind == "text/plain" {
		return hasPrefixFold(start, "<!doctype html") || hasPrefixFold(start, "<html")
	}
	return (kind == "" || kind == "application/octet-stream") && start[0] == '<' &&
		!hasPrefixFold(start, "<?xml") && !hasPrefixFold(start, "<svg")
}

// ClearanceCookie reports whether a cookie of this name records that a wall was
// passed, rather than who the visitor is to the site.
func ClearanceCookie(name string) bool {
	switch name {
	case "cf_clearance", "__cf_bm", "_cfuvid", "datadome", "aws-waf-token", "_vcrcs", "reese84", "___utmvc",
		"_abck", "ak_bmsc", "bm_sz", "bm_sv", "bm_mi", "bm_s", "bm_so", "bm_sc", "sec_cpt", "sbsd",
		"_px", "_px2", "_px3", "_pxhd", "_pxvid", "_pxde", "pxcts", "GOOGLE_ABUSE_EXEMPTION":
		return true
	}
	for _, prefix := range [...]string{"incap_ses_", "visid_incap_", "nlbi_", "KP_UIDz", "techaro.lol-anubis"} {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return false
}
