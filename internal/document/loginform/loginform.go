// Package loginform finds the form with which a page asks who the visitor is.
package loginform

import (
	"bytes"
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Form is one step of a sign-in.
type Form struct {
	// Action is where it is posted, or nil if only a script can send it.
	Action *url.URL
	// Values are what it sends as it stands.
	Values url.Values
	// The names of the fields that it asks to have filled. Password is "?" for a
	// field with no name.
	Username, Password, Code string
}

var (
	codeName = regexp.MustCompile(`(?i)^(t?otp|2fa|mfa|code)$|t?otp[-_]|[-_]t?otp|(verif\w*|auth\w*|security|2fa|mfa)[-_]?code|one[-_]?time`)
	anyInput = regexp.MustCompile(`<(?:input|INPUT|Input)`)
)

// Find returns the page's form that has a single password field, or else one that
// asks only for a one-time code or for the user's name, or nil. Forms that set a
// new password are no sign-in.
func Find(body []byte, page *url.URL) *Form {
	if !bytes.HasPrefix(bytes.TrimLeft(body, "\ufeff \t\r\n"), []byte("<")) || !anyInput.Match(body) {
		return nil
	}
	doc, err := html.Parse(bytes.NewReader(body))
	if err != nil {
		return nil
	}
	var next *Form
	for n := range doc.Descendants() {
		if n.DataAtom != atom.Form {
			continue
		}
		f := read(n, page)
		if f != nil && f.Password != "" {
			return f
		}
		next = cmp.Or(next, f)
	}
	return next
}

func read(form *html.Node, page *url.URL) *Form {
	f := &Form{Values: url.Values{}}
	if action, err := page.Parse(attr(form, "action")); err == nil && strings.EqualFold(attr(form, "method"), "post") {
		f.Action = action
	}
	var texts, passwords int
	var named, submitted bool
	for n := range form.Descendants() {
		if (n.DataAtom != atom.Input && n.DataAtom != atom.Button) || has(n, "disabled") {
			continue
		}
		name, use := attr(n, "name"), strings.ToLower(attr(n, "autocomplete"))
		kind := cmp.Or(strings.ToLower(attr(n, "type")), map[atom.Atom]string{atom.Input: "text", atom.Button: "submit"}[n.DataAtom])
		send := false
		switch {
		case kind == "hidden":
			send = true
		case kind == "checkbox" || kind == "radio":
			if has(n, "checked") && name != "" {
				f.Values.Add(name, cmp.Or(attr(n, "value"), "on"))
			}
		case kind == "submit":
			send, submitted = !submitted, true
		case !slices.Contains([]string{"text", "email", "tel", "number", "password"}, kind):
		case use == "new-password":
			return nil
		case use == "one-time-code" || codeName.MatchString(name):
			f.Code = name
		case kind == "password":
			f.Password, passwords = cmp.Or(name, "?"), passwords+1
		default:
			texts++
			if passwords == 0 && !named {
				f.Username, named = name, strings.Contains(use, "username")
			}
			send = true
		}
		if send && name != "" {
			f.Values.Add(name, attr(n, "value"))
		}
	}
	if f.Password == "?" {
		f.Action = nil
	}
	if passwords == 1 || (passwords == 0 && ((f.Code != "" && texts == 0) || (named && texts == 1))) {
		return f
	}
	return nil
}

func attr(n *html.Node, name string) string {
	for _, a := range n.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}

func has(n *html.Node, name string) bool {
	for _, a := range n.Attr {
		if a.Key == name {
			return true
		}
	}
	return false
}
