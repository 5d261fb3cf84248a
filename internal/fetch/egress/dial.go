package egress

import (
	"cmp"
	"context"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"
)

// headStart is how long one address has before the next is tried too (RFC 8305).
const headStart = 250 * time.Millisecond

// connect opens a connection to addr, through proxy unless that is nil.
func (e *Egress) connect(ctx context.Context, proxy *url.URL, addr string) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	if proxy != nil {
		return e.through(ctx, proxy, addr)
	}
	host, port, err := net.SplitHostPort(addr)
	if err != nil {
		return nil, err
	}
	addrs, err := e.resolve(ctx, host)
	if err != nil {
		return nil, &net.OpError{Op: "dial", Net: "tcp", Err: err}
	}
	if !e.cfg.AllowPrivate {
		addrs = slices.DeleteFunc(slices.Clone(addrs), notPublic)
		if len(addrs) == 0 {
			return nil, forbidden(host, "resolves to")
		}
	}
	return e.race(ctx, alternate(addrs), port)
}

// resolve returns at least one address, or an error.
func (e *Egress) resolve(ctx context.Context, host string) ([]netip.Addr, error) {
	if addr, err := netip.ParseAddr(host); err == nil {
		return []netip.Addr{addr}, nil
	}
	if addr, _ := literal(strings.ToLower(host)); addr.IsValid() {
		return []netip.Addr{addr}, nil
	}
	addrs, err := e.cfg.Resolve(ctx, host)
	if err == nil && len(addrs) == 0 {
		err = &net.DNSError{Err: "no such host", Name: host, IsNotFound: true}
	}
	return addrs, err
}

// alternate mixes the two families, so that a broken one costs one head start.
func alternate(addrs []netip.Addr) []netip.Addr {
	var same, other, mixed []netip.Addr
	for _, addr := range addrs {
		addr = addr.Unmap()
		if addr.Is4() == addrs[0].Unmap().Is4() {
			same = append(same, addr)
		} else {
			other = append(other, addr)
		}
	}
	for ; len(same) > 0; same, other = other, same[1:] {
		mixed = append(mixed, same[0])
	}
	return append(mixed, other...)
}

// race dials the addresses in turn, overlapping slow ones, and returns the
// first connection, or else the first error.
func (e *Egress) race(ctx context.Context, addrs []netip.Addr, port string) (net.Conn, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	type attempt struct {
		conn net.Conn
		err  error
	}
	done, over := make(chan attempt), make(chan struct{})
	defer close(over)
	dial := func(addr netip.Addr) {
		conn, err := e.cfg.Dial(ctx, "tcp", net.JoinHostPort(addr.String(), port))
		select {
		case done <- attempt{conn, err}:
		case <-over:
			if err == nil {
				conn.Close()
			}
		}
	}
	var first error
	for running := 0; running > 0 || len(addrs) > 0; {
		var next <-chan time.Time
		if len(addrs) > 0 {
			go dial(addrs[0])
			addrs, next = addrs[1:], time.After(headStart)
			running++
		}
		select {
		case <-next:
		case a := <-done:
			if a.err == nil {
				return a.conn, nil
			}
			first = cmp.Or(first, a.err)
			running--
		}
	}
	return nil, first
}
