package jar

import (
	"errors"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// The limits that browsers set.
const (
	maxPair      = 4096 // bytes of name and value
	maxAttribute = 1024
	maxLifetime  = 400 * 24 * 60 * 60 // seconds
)

// Parse returns the cookies that an answer's header sets (RFC 6265, 5.2). Unlike
// net/http, it takes any name and value, and every form of date that browsers take.
func Parse(h http.Header) []*http.Cookie {
	var cookies []*http.Cookie
	for _, line := range h.Values("Set-Cookie") {
		pair, attributes, _ := strings.Cut(line, ";")
		c := parsePair(pair)
		if c == nil || len(c.Name)+len(c.Value) > maxPair {
			continue
		}
		for attribute := range strings.SplitSeq(attributes, ";") {
			name, value, _ := strings.Cut(attribute, "=")
			if len(value) <= maxAttribute {
				setAttribute(c, strings.ToLower(trim(name)), trim(value))
			}
		}
		cookies = append(cookies, c)
	}
	return cookies
}

// ParseSent returns the cookies of a request's header.
func ParseSent(h http.Header) []*http.Cookie {
	var cookies []*http.Cookie
	for pair := range strings.SplitSeq(strings.Join(h.Values("Cookie"), ";"), ";") {
		if c := parsePair(pair); c != nil {
			cookies = append(cookies, c)
		}
	}
	return cookies
}

// Send adds cookies to a request's header, each as it was set.
func Send(h http.Header, cookies []*http.Cookie) {
	if len(cookies) == 0 {
		return
	}
	pairs := append(make([]string, 0, len(cookies)+1), h.Values("Cookie")...)
	for _, c := range cookies {
		pair := c.Value
		if c.Quoted {
			pair = `"` + pair + `"`
		}
		if c.Name != "" {
			pair = c.Name + "=" + pair
		}
		pairs = append(pairs, pair)
	}
	h.Set("Cookie", strings.Join(pairs, "; "))
}

func trim(s string) string { return strings.Trim(s, " \t") }

// parsePair takes text with no "=" for a value with no name, as browsers do.
func parsePair(pair string) *http.Cookie {
	name, value, named := strings.Cut(pair, "=")
	if !named {
		name, value = "", name
	}
	c := &http.Cookie{Name: trim(name), Value: trim(value)}
	if c.Name == "" && c.Value == "" {
		return nil
	}
	unquote(c)
	return c
}

func unquote(c *http.Cookie) {
	if n := len(c.Value); !c.Quoted && n >= 2 && c.Value[0] == '"' && c.Value[n-1] == '"' {
		c.Value, c.Quoted = c.Value[1:n-1], true
	}
}

var sameSites = map[string]http.SameSite{"strict": http.SameSiteStrictMode, "lax": http.SameSiteLaxMode, "none": http.SameSiteNoneMode}

func setAttribute(c *http.Cookie, name, value string) {
	switch name {
	case "expires":
		if date, ok := parseDate(value); ok {
			c.Expires = date
		}
	case "max-age":
		seconds, err := strconv.ParseInt(value, 10, 32) // out of range gives the nearest that is in it
		if err == nil || errors.Is(err, strconv.ErrRange) {
			c.MaxAge = int(seconds)
			if seconds == 0 {
				c.MaxAge = -1
			}
		}
	case "domain":
		if value != "" {
			c.Domain = value
		}
	case "path":
		c.Path = value
	case "secure":
		c.Secure = true
	case "httponly":
		c.HttpOnly = true
	case "partitioned":
		c.Partitioned = true
	case "samesite":
		c.SameSite = sameSites[strings.ToLower(value)]
	}
}

var (
	dateToken   = regexp.MustCompile(`[^\t\x20-\x2f\x3b-\x40\x5b-\x60\x7b-\x7e]+`)
	clockToken  = regexp.MustCompile(`^(\d\d?):(\d\d?):(\d\d?)(?:\D|$)`)
	numberToken = regexp.MustCompile(`^\d+`)
)

// parseDate finds a time, a day, a month and a year in any order (RFC 6265, 5.1.1).
func parseDate(text string) (time.Time, bool) {
	var clock []string
	var month time.Month
	day, year := -1, -1
	number := func(digits string) int {
		n, _ := strconv.Atoi(digits) // at most four of them
		return n
	}
	for _, token := range dateToken.FindAllString(text, -1) {
		digits := numberToken.FindString(token)
		switch {
		case clock == nil && clockToken.MatchString(token):
			clock = clockToken.FindStringSubmatch(token)
		case day < 0 && (len(digits) == 1 || len(digits) == 2):
			day = number(digits)
		case year < 0 && len(digits) >= 2 && len(digits) <= 4:
			year = number(digits)
		case month == 0 && len(token) >= 3:
			if named, err := time.Parse("Jan", token[:3]); err == nil {
				month = named.Month()
			}
		}
	}
	if year >= 70 && year <= 99 {
		year += 1900
	} else if year >= 0 && year < 70 {
		year += 2000
	}
	if clock == nil || month == 0 || year < 1601 {
		return time.Time{}, false
	}
	hour, minute, second := number(clock[1]), number(clock[2]), number(clock[3])
	date := time.Date(year, month, day, hour, minute, second, 0, time.UTC)
	return date, date.Day() == day && hour < 24 && minute < 60 && second < 60
}
