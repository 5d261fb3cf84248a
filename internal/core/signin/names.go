package signin

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/bowmark/bowmark/internal/core/totp"
	"github.com/bowmark/bowmark/internal/fetch/custody"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

const (
	maxName = 60
	joiner  = "+"
)

var notInName = regexp.MustCompile(`[^\w.:@-]`)

// CheckName refuses what cannot name a login.
func CheckName(name string) error {
	if name == "" || len(name) > maxName || notInName.MatchString(name) {
		return fault.Argument("name", `want 1 to %d letters, digits and ".:_-@", such as "wiki" or "shop.example.com"`, maxName)
	}
	return nil
}

// NameFor returns the name that a site's login has unless it is given another.
func NameFor(origin string) string {
	host := notInName.ReplaceAllString(origin[strings.LastIndex(origin, "/")+1:], "_")
	return host[max(0, len(host)-maxName):]
}

// Join names the login made of three secrets that were saved apart. The last two
// may be empty.
func Join(password, username, totp string) string {
	if username == password {
		username = ""
	}
	if totp == password {
		totp = ""
	}
	return strings.TrimRight(strings.Join([]string{password, username, totp}, joiner), joiner)
}

// ParseOrigin returns the origin of a URL. A bare host is taken as HTTPS.
func ParseOrigin(site string) (string, error) {
	site = strings.TrimSpace(site)
	if !strings.Contains(site, "://") {
		site = "https://" + site
	}
	u, err := url.Parse(site)
	if err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Hostname() == "" || u.User != nil || strings.Contains(u.Host, "*") {
		return "", fault.Argument("origins", `want a site such as "https://wiki.example.com", with no wildcard or credentials`)
	}
	return custody.Origin(u), nil
}

// Tidy checks a login, and returns it with its origins in their one form.
func Tidy(l reach.Login) (reach.Login, error) {
	if err := CheckName(l.Name); err != nil {
		return l, err
	}
	if len(l.Origins) == 0 {
		return l, fault.Argument("origins", `list the sites that may be sent this login, such as "https://wiki.example.com"`)
	}
	var origins []string
	for _, site := range l.Origins {
		origin, err := ParseOrigin(site)
		if err != nil {
			return l, err
		}
		if !slices.Contains(origins, origin) {
			origins = append(origins, origin)
		}
	}
	l.Origins = origins
	if _, err := totp.Parse(l.TOTP); l.TOTP != "" && err != nil {
		return l, fault.Argument("totp", "%w", err)
	}
	return l, nil
}
