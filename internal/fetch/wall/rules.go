package wall

import "net/http"

// Text limits, in characters.
const (
	maxWallText    = 2500 // consent pages, the wordiest walls, reach 1,700
	maxBespokeText = 1200
	maxSensorText  = 400 // for markers that ordinary pages carry too
	maxShellText   = 200
	maxLoadingText = 60
)

// verdict tries the vendors, and then the wording of a site's own page.
func (p *page) verdict(status int) Verdict {
	if p.long {
		return Verdict{}
	}
	for _, v := range vendors {
		if kind := v.judge(p, status); kind != None {
			return Verdict{kind, v.name}
		}
	}
	return Verdict{}
}

var vendors = []struct {
	name  string
	judge func(p *page, status int) Kind
}{
	{"cloudflare", cloudflare},
	{"datadome", dataDome},
	{"perimeterx", perimeterX},
	{"akamai", akamai},
	{"imperva", imperva},
	{"awswaf", awsWAF},
	{"kasada", kasada},
	{"anubis", anubis},
	{"amazon", amazon},
	{"google", google},
	{"vercel", vercel},
	{"reddit", reddit},
	{"bespoke", bespoke},
}

func when(found bool, kind Kind) Kind {
	if found {
		return kind
	}
	return None
}

func cloudflare(p *page, status int) Kind {
	switch {
	case p.marked("_cf_chl_opt", "cf-browser-verification"), p.marked("/cdn-cgi/challenge-platform/h/") && p.marked("/orchestrate/"):
		return Challenge
	case !p.marked("cf-error-details", "cf.errors.css"):
		return None
	}
	// The same template reports a failing origin and a rate limit, which are not walls.
	failing := status >= http.StatusInternalServerError || status == http.StatusTooManyRequests ||
		p.says("error code 5", "being rate limited") || p.titled("| 50", "| 52", "| 53", "dns error", "tunnel error")
	return when(!failing, Denial)
}

func dataDome(p *page, _ int) Kind {
	switch {
	case !p.marked("captcha-delivery.com"):
		return None
	case p.marked("'t':'bv'", `"t":"bv"`, "t=bv"):
		return Denial
	case p.marked("'rt':'c'", `"rt":"c"`, "captcha-delivery.com/captcha", "captcha-delivery.com/c.js"):
		return Puzzle
	}
	return when(p.marked("var dd=", "var dd =", "'rt':'i'", "captcha-delivery.com/interstitial", "captcha-delivery.com/i.js"), Challenge)
}

func perimeterX(p *page, _ int) Kind {
	sensor := p.marked("_pxAppId")
	return when(p.ids("px-captcha") && (sensor || p.chars <= maxSensorText) && !p.mount || p.ids("px-captcha-modal", "px-captcha-wrapper") ||
		(sensor || p.marked("px-captcha")) && p.titled("has been denied", "robot or human") ||
		sensor && p.chars <= maxSensorText && p.marked("captcha.px-cdn.net", "/captcha/captcha.js") && !p.mount, Puzzle)
}

func akamai(p *page, _ int) Kind {
	if p.ids("sec-if-cpt-container", "sec-cpt-if") || p.marked("/_sec/verify", "/_sec/cp_challenge/") ||
		p.chars <= maxLoadingText && p.marked("bm-verify") {
		return Challenge
	}
	return when(p.titled("access denied") && p.says("edgesuite", "reference #", "reference&#32;&#35;"), Denial)
}

func imperva(p *page, _ int) Kind {
	switch {
	case p.marked("_Incapsula_Resource?CWUDNSAI"):
		return Denial
	case p.marked("_Incapsula_Resource?SWUDNSAI"), p.ids("interstitial-inprogress"), p.titled("pardon our interruption"):
		return Challenge
	case p.bare() && p.marked("incap_ses_"): // the form of 2017: a script that looks for these cookies
		return Challenge
	}
	// The sensor is on ordinary pages too, but not as all that there is.
	return when(p.marked("_Incapsula_Resource") && (p.says("incapsula incident id") || p.bare()), Challenge)
}

func awsWAF(p *page, _ int) Kind {
	switch {
	case !p.marked("gokuProps") && (!p.marked("AwsWafIntegration") || !p.ids("challenge-container")):
		return None
	case p.marked("CaptchaScript.renderCaptcha") || p.ids("captcha-container"):
		return Puzzle
	}
	return Challenge
}

func kasada(p *page, _ int) Kind {
	return when(p.chars <= maxLoadingText && p.marked("KPSDK") && p.marked("/ips.js"), Challenge)
}

func anubis(p *page, _ int) Kind {
	switch {
	case !p.ids("anubis_challenge") && !p.marked("/.within.website/x/cmd/anubis/"):
		return None
	case p.marked("/img/reject.") && !p.marked("/img/pensive."):
		return Denial
	}
	return Challenge
}

func amazon(p *page, _ int) Kind {
	switch {
	case p.marked("/errors/validateCaptcha", "/errors_page/validateCaptcha"):
		// The form with only a button is a puzzle too: it waits for a person's click.
		return Puzzle
	case p.titled("sorry! something went wrong") && p.marked("ref=cs_503"):
		return Denial
	}
	return None
}

func google(p *page, _ int) Kind {
	switch {
	case p.ids("captcha-form") && (p.titled("http://", "https://") || p.says("unusual traffic")):
		return Puzzle
	case p.marked(`action="https://consent.youtube.com/`, `action="https://consent.google.`):
		return Denial
	}
	return when(p.chars <= maxSensorText && p.marked("/httpservice/retry/enablejs"), Challenge)
}

func vercel(p *page, _ int) Kind {
	return when(p.titled("vercel security checkpoint"), Challenge)
}

func reddit(p *page, _ int) Kind {
	if p.chars <= maxBespokeText && p.says("been blocked by network security") {
		return Denial
	}
	return when(p.titled("please wait for verification"), Challenge)
}

// bespoke wants both a sign in the markup and words that address the visitor,
// since a login or contact form may hold a captcha and a short page may speak of one.
func bespoke(p *page, status int) Kind {
	if p.chars > maxBespokeText {
		return None
	}
	asks := p.says("are a human", "are human", "you're human", "you a human", "you human", "not a robot", "not a bot", "you a robot",
		"made by a human", "robot or human", "human verification", "unusual traffic", "automated queries", "automated requests",
		"solve the challenge", "following challenge", "solve the captcha", "complete the captcha", "complete the security check")
	checking := []string{"checking your browser", "verifying your browser", "verifying your request",
		"checking if the site connection is secure"}
	captcha := p.marked("captcha", "Captcha", "turnstile", "altcha") || p.ids("challenge-form")
	switch {
	case p.fields > 1:
		return None
	case captcha && (asks || p.titled("captcha") && p.chars <= maxSensorText && p.form || refusal(status) && p.widget()):
		return Puzzle
	case p.scripts && (p.titled(checking...) || p.chars <= maxSensorText && p.says(checking...)):
		return Challenge
	}
	return None
}

func (p *page) widget() bool {
	return p.chars <= maxSensorText && p.marked(`class="g-recaptcha`, `class="h-captcha`, `class="cf-turnstile`)
}

// bare reports a page with nothing to show and nowhere to show it.
func (p *page) bare() bool { return p.chars == 0 && len(p.title) == 0 && !p.slot && !p.media }

func (p *page) shell() bool {
	switch {
	case p.long || !p.scripts || p.content > maxShellText:
		return false
	case p.mount:
		return true
	case p.content == 0 && (p.notice || !p.media && !p.form && (p.slot || p.chars == 0)):
		return true
	}
	return p.content <= maxLoadingText && p.says("loading", "please wait") && !p.says("downloading", "uploading") ||
		p.content > 0 && p.says("enable javascript", "requires javascript", "javascript is required") && !p.notice
}
