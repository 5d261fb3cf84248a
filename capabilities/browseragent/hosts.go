package browseragent

import (
	"cmp"
	"net"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"

	"github.com/bowmark/bowmark/reach/fault"
)

// host is an allowed host. With no port, it is allowed on all.
type host struct{ name, port string }

type hostList []host

var hostShape = regexp.MustCompile(`^([a-z0-9_-]+\.)*[a-z0-9_-]+$`)

func parseHost(entry string) (h host, ok bool) {
	if entry == "*" {
		return host{name: "*"}, true
	}
	u, err := url.Parse("//" + entry)
	if err != nil || u.Host != entry {
		return host{}, false
	}
	name, err := idna.ToASCII(strings.ToLower(u.Hostname()))
	return host{name, u.Port()}, err == nil && (hostShape.MatchString(name) || net.ParseIP(name) != nil)
}

func parseHosts(field string, entries []string) (list hostList, err error) {
	for _, entry := range entries {
		h, ok := parseHost(entry)
		if !ok {
			return nil, fault.Argument(field,
				`want hosts such as "example.com" (which covers its subdomains) or "localhost:8080", or "*"; got %.100q`, entry)
		}
		list = append(list, h)
	}
	return list, nil
}

var (
	namedURL    = regexp.MustCompile(`(?i)\bhttps?://([\w.-]*\w(?::\d+)?)\S*`)
	namedDomain = regexp.MustCompile(`(?i)(?:^|[\s("'])((?:[a-z0-9-]+\.)+[a-z]+\b(?::\d+)?)(\S*)`)
)

// hostsNamed returns the hosts that a task names, as URLs or as public domains.
// The domain of an e-mail address is not among them.
func hostsNamed(task string) (list hostList) {
	add := func(entry string, bare bool) {
		h, ok := parseHost(entry)
		if rest, www := strings.CutPrefix(h.name, "www."); www && strings.Contains(rest, ".") {
			h.name = rest
		}
		suffix, public := publicsuffix.PublicSuffix(h.name)
		public = (public || strings.Contains(suffix, ".")) && net.ParseIP(h.name) == nil
		if ok && (public || !bare) && (!public || suffix != h.name) && !slices.Contains(list, h) {
			list = append(list, h)
		}
	}
	for _, m := range namedURL.FindAllStringSubmatch(task, -1) {
		add(m[1], false)
	}
	for _, m := range namedDomain.FindAllStringSubmatch(task, -1) {
		if strings.HasPrefix(m[2], "/") || !strings.Contains(m[2], "@") {
			add(m[1], true)
		}
	}
	return list
}

func (l hostList) allows(u *url.URL) bool {
	name := strings.TrimSuffix(strings.ToLower(u.Hostname()), ".")
	port := cmp.Or(u.Port(), map[string]string{"http": "80", "https": "443"}[u.Scheme])
	return slices.ContainsFunc(l, func(h host) bool {
		return (h.name == "*" || h.name == name || strings.HasSuffix(name, "."+h.name)) && (h.port == "" || h.port == port)
	})
}

func (l hostList) names() []string {
	names := make([]string, len(l))
	for i, h := range l {
		names[i] = h.name
		if h.port != "" {
			names[i] = net.JoinHostPort(h.name, h.port)
		}
	}
	return names
}
