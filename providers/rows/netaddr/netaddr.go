// Package netaddr holds the query that sites about IP addresses share.
package netaddr

import (
	"net/netip"
	"strings"
	"time"

	"github.com/bowmark/bowmark/internal/fetch/egress"
	"github.com/bowmark/bowmark/reach/fault"
)

// Query names an address.
type Query struct {
	// IP is an IPv4 or IPv6 address. A port after it is ignored.
	IP string `json:"ip" doc:"an IPv4 or IPv6 address"`
}

// Check writes the address in its usual form, and refuses anything else: a site asked about nothing tells of the caller's own.
func (q *Query) Check(time.Time) error {
	text := strings.TrimSpace(q.IP)
	addr, err := netip.ParseAddr(strings.Trim(text, "[]"))
	if withPort, noPort := netip.ParseAddrPort(text); noPort == nil {
		addr, err = withPort.Addr(), nil
	}
	if err != nil {
		return fault.Argument("ip", `want one address such as "8.8.8.8" or "2001:4860:4860::8888", and no host name or range; got %.80q`, q.IP)
	}
	q.IP = addr.WithZone("").Unmap().String()
	return nil
}

// Addr returns the address of a query that has passed [Query.Check].
func (q Query) Addr() netip.Addr {
	addr, _ := netip.ParseAddr(q.IP)
	return addr
}

// Bogon reports whether the address is private, reserved or otherwise not on the public internet.
func (q Query) Bogon() bool { return !egress.Public(q.Addr()) }
