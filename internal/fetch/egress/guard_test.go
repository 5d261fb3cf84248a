package egress

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark/reach/fault"
)

func TestCheckURL(t *testing.T) {
	t.Parallel()
	const refused = `localhost LOCALHOST. a.localhost 127.0.0.1 127.0.0.1. 127.1 2130706433 0x7f.1 0177.0.0.1 0X7F000001 １２７。０。０。１
		0 0x 10.0.0.1 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 224.0.0.1 255.255.255.255 1.2.3.4.5 1.2.3.999
		[::] [::1] [::ffff:127.0.0.1] [::7f00:1] [fe80::1%25eth0] [fd00::1] [ff02::1] [64:ff9b::a00:1] [2002:7f00:1::] [2001::1]`
	const allowed = `a.test localhost.test 127.0.0.1.test cafe.de 8.8.8.8 0x8.8.8.8 [2606:4700::1] [64:ff9b::808:808] bücher.test`
	guarded, open := New(Config{}), New(Config{AllowPrivate: true})
	for host := range strings.FieldsSeq(refused) {
		u := &url.URL{Scheme: "http", Host: strings.Replace(host, "%25", "%", 1) + ":81"}
		err := guarded.CheckURL(u)
		assert.Equal(t, fault.ForbiddenAddress, fault.CodeOf(err), host)
		assert.ErrorContains(t, err, "AllowPrivate")
		assert.NoError(t, open.CheckURL(u), host)
	}
	for host := range strings.FieldsSeq(allowed) {
		assert.NoError(t, guarded.CheckURL(&url.URL{Scheme: "https", Host: host}), host)
	}
	assert.Equal(t, fault.ForbiddenAddress, fault.CodeOf(open.CheckURL(&url.URL{Scheme: "file", Path: "/a"})))
	assert.Equal(t, fault.BadArgument, fault.CodeOf(open.CheckURL(&url.URL{Scheme: "http"})))
}

func resolveTo(addrs ...string) func(context.Context, string) ([]netip.Addr, error) {
	return func(context.Context, string) (out []netip.Addr, _ error) {
		for _, a := range addrs {
			out = append(out, netip.MustParseAddr(a))
		}
		return out, nil
	}
}

func TestPrivateNameIsNeverDialled(t *testing.T) {
	t.Parallel()
	for _, proxy := range []*url.URL{nil, {Scheme: "http", Host: "proxy.test"}} {
		e := New(Config{
			Proxy:   func(*url.URL) (*url.URL, error) { return proxy, nil },
			Resolve: resolveTo("10.0.0.1", "::ffff:127.0.0.1"),
			Dial: func(_ context.Context, _, addr string) (net.Conn, error) {
				t.Errorf("dialled %s", addr)
				return nil, errors.ErrUnsupported
			},
		})
		for name, rt := range transports(e) {
			for _, address := range []string{"http://a.test", "https://a.test"} {
				_, err := get(t, rt, address)
				assert.Equal(t, fault.ForbiddenAddress, fault.CodeOf(err), name)
			}
		}
		_, err := e.Tunnel(t.Context(), "a.test:443")
		assert.Equal(t, fault.ForbiddenAddress, fault.CodeOf(err))
	}
}

func TestOnlyJudgedAddressesAreDialled(t *testing.T) {
	t.Parallel()
	dialled := make(chan string, 3)
	e := New(Config{
		Resolve: resolveTo("127.0.0.1", "2606:4700::1", "8.8.8.8"),
		Dial: func(ctx context.Context, _, addr string) (net.Conn, error) {
			dialled <- addr
			if addr[0] == '[' { // a black hole, which must not hold up the next address
				<-ctx.Done()
				return nil, ctx.Err()
			}
			conn, _ := net.Pipe()
			return conn, nil
		},
	})
	conn, err := e.Tunnel(t.Context(), "a.test:443")
	require.NoError(t, err)
	conn.Close()
	assert.ElementsMatch(t, []string{"[2606:4700::1]:443", "8.8.8.8:443"}, []string{<-dialled, <-dialled})
	assert.Empty(t, dialled)
}
