package egress

import (
	"context"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/idna"

	"github.com/bowmark/bowmark/reach/fault"
)

const (
	vetTimeout = 2 * time.Second // behind a proxy there may be no resolver to answer
	vetFor     = time.Minute
)

var (
	globalV6  = netip.MustParsePrefix("2000::/3")
	nat64     = netip.MustParsePrefix("64:ff9b::/96")
	sixToFour = netip.MustParsePrefix("2002::/16")

	// special is what IANA sets aside, beyond what netip knows by name.
	special = []netip.Prefix{
		netip.MustParsePrefix("0.0.0.0/8"),
		netip.MustParsePrefix("100.64.0.0/10"),    // carrier-grade NAT
		netip.MustParsePrefix("168.63.129.16/32"), // not IANA's: Azure's host agent
		netip.MustParsePrefix("192.0.0.0/24"),     // protocol assignments
		netip.MustParsePrefix("192.0.2.0/24"),     // documentation
		netip.MustParsePrefix("192.88.99.0/24"),   // 6to4 relays
		netip.MustParsePrefix("198.18.0.0/15"),    // benchmarking
		netip.MustParsePrefix("198.51.100.0/24"),  // documentation
		netip.MustParsePrefix("203.0.113.0/24"),   // documentation
		netip.MustParsePrefix("240.0.0.0/4"),      // reserved
		netip.MustParsePrefix("2001::/23"),        // protocol assignments, with Teredo
		netip.MustParsePrefix("2001:db8::/32"),    // documentation
		netip.MustParsePrefix("3fff::/20"),        // documentation
	}
)

// Public reports whether addr is on the public internet. An IPv6 address that
// carries an IPv4 one (mapped, NAT64, 6to4) is judged by that.
func Public(addr netip.Addr) bool {
	addr = addr.WithZone("").Unmap()
	switch b := addr.As16(); {
	case nat64.Contains(addr):
		addr = netip.AddrFrom4([4]byte(b[12:]))
	case sixToFour.Contains(addr):
		addr = netip.AddrFrom4([4]byte(b[2:6]))
	}
	return addr.IsGlobalUnicast() && !addr.IsPrivate() && (addr.Is4() || globalV6.Contains(addr)) &&
		!slices.ContainsFunc(special, func(p netip.Prefix) bool { return p.Contains(addr) })
}

// CheckURL refuses what can be refused without resolving a name: schemes other
// than http and https and, unless AllowPrivate is set, localhost names and
// addresses that are not public, however they are spelled.
func (e *Egress) CheckURL(u *url.URL) error {
	if u.Scheme != "http" && u.Scheme != "https" {
		return fault.New(fault.ForbiddenAddress, "the scheme %q is refused, with or without AllowPrivate; use an http or https URL", u.Scheme)
	}
	host := hostName(u.Hostname())
	if host == "" {
		return fault.Argument("url", "it has no host; write it as https://example.com/path")
	}
	if e.cfg.AllowPrivate {
		return nil
	}
	if addr, numeric := literal(host); numeric && !Public(addr) || localName(host) {
		return forbidden(u.Hostname(), "is")
	}
	return nil
}

// vet refuses a name that is about to go to a proxy if it is private as seen from here.
func (e *Egress) vet(ctx context.Context, host string) error {
	if e.cfg.AllowPrivate {
		return nil
	}
	if when, ok := e.vetted.Get(host); ok && time.Since(when) < vetFor {
		return nil
	}
	lookup, cancel := context.WithTimeout(ctx, vetTimeout)
	defer cancel()
	addrs, _ := e.resolve(lookup, hostName(host)) // the proxy may know names that we do not
	if err := ctx.Err(); err != nil {
		return err
	}
	// The proxy may pick any of them, so all must be public.
	if slices.ContainsFunc(addrs, notPublic) {
		return forbidden(host, "resolves to")
	}
	e.vetted.Add(host, time.Now())
	return nil
}

func notPublic(addr netip.Addr) bool { return !Public(addr) }

// forbidden leaves out what a name resolved to: the message may be shown to
// whoever supplied the URL.
func forbidden(host, verb string) error {
	e := fault.New(fault.ForbiddenAddress,
		"the host %s a loopback, private or otherwise non-public address; set AllowPrivate if it is meant to be reached", verb)
	e.Site = host
	return e
}

// hostName folds a host as a resolver or a browser would, full-width digits and all.
func hostName(host string) string {
	if strings.ContainsFunc(host, func(r rune) bool { return r > 0x7f }) {
		if ascii, _ := idna.Lookup.ToASCII(host); ascii != "" {
			host = ascii
		}
	}
	return strings.ToLower(strings.TrimRight(host, "."))
}

func localName(host string) bool {
	switch host {
	case "localhost", "localhost.localdomain", "ip6-localhost", "ip6-loopback":
		return true
	}
	return strings.HasSuffix(host, ".localhost")
}

// literal reads an address in the forms that inet_aton and browsers take: one
// to four numbers, each decimal, octal or hexadecimal. A host that is numeric
// but malformed gives the zero address, which is not public.
func literal(host string) (addr netip.Addr, numeric bool) {
	if strings.Contains(host, ":") {
		addr, _ = netip.ParseAddr(host)
		return addr, true
	}
	last := host[strings.LastIndexByte(host, '.')+1:]
	if digits, hex := strings.CutPrefix(last, "0x"); last == "" ||
		hex && strings.Trim(digits, "0123456789abcdef") != "" || !hex && strings.Trim(digits, "0123456789") != "" {
		return addr, false
	}
	parts := strings.Split(host, ".")
	if len(parts) > 4 {
		return addr, true
	}
	var ip uint64
	for i, part := range parts {
		bits := 8
		if i == len(parts)-1 {
			bits = 32 - 8*i
		}
		n, err := strconv.ParseUint(part, 0, bits)
		if err != nil {
			return addr, true
		}
		ip = ip<<bits | n
	}
	return netip.AddrFrom4([4]byte{byte(ip >> 24), byte(ip >> 16), byte(ip >> 8), byte(ip)}), true
}
