package hosted

import (
	"net"
	"net/http"
	"net/url"
	"time"

	"golang.org/x/net/http/httpproxy"
)

// newNetwork returns the transport to the service. As with HTTPS_PROXY, a
// service on loopback is reached without the proxy.
func newNetwork(proxy string) *http.Transport {
	t := &http.Transport{
		DialContext:         (&net.Dialer{Timeout: 15 * time.Second}).DialContext,
		TLSHandshakeTimeout: 15 * time.Second,
		ForceAttemptHTTP2:   true,
		MaxIdleConnsPerHost: 64,
		IdleConnTimeout:     time.Minute,
	}
	if proxy == "direct" {
		return t
	}
	settings := &httpproxy.Config{HTTPProxy: proxy, HTTPSProxy: proxy}
	if proxy == "" {
		settings = httpproxy.FromEnvironment()
	}
	choose := settings.ProxyFunc()
	t.Proxy = func(r *http.Request) (*url.URL, error) { return choose(r.URL) }
	return t
}

type networkKey struct{}

// Network returns the transport that r would have taken if it is a request to
// the service, or else nil. A recorder sends r on by it, since its own way to
// the network has the address guard, from which the service is exempt.
func Network(r *http.Request) http.RoundTripper {
	network, _ := r.Context().Value(networkKey{}).(http.RoundTripper)
	return network
}
