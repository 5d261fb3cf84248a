package recipe

import (
	"crypto/md5"  //nolint:gosec // some sign-in pages send such a digest
	"crypto/sha1" //nolint:gosec // as for md5
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"html"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/bowmark/bowmark/internal/learn/payload"
	"github.com/bowmark/bowmark/reach/fault"
)

// A template is text with references such as ${q} or ${q|trim|lower}. "$$" is a dollar sign.
var reference = regexp.MustCompile(`\$\$|\$\{([^{}]*)\}`)

var ambiguousDollar = regexp.MustCompile(`\$+(\{|$)|\$\$+`)

// Quote returns the template that expands to text.
func Quote(text string) string {
	return ambiguousDollar.ReplaceAllStringFunc(text, func(m string) string { return strings.ReplaceAll(m, "$", "$$") })
}

// Ref returns a reference to a variable.
func Ref(name string, filters ...string) string {
	return "${" + strings.Join(append([]string{name}, filters...), "|") + "}"
}

// Variables lists the variables to which the templates refer.
func Variables(templates ...string) []string {
	var names []string
	for _, template := range templates {
		for _, m := range reference.FindAllStringSubmatch(template, -1) {
			if name, _, _ := strings.Cut(m[1], "|"); m[0] != "$$" && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// Expand replaces the references of a template. A value that a filter refuses
// is a bad_argument error that names its variable.
func Expand(template string, lookup func(name string) (string, error)) (text string, err error) {
	if !strings.Contains(template, "$") {
		return template, nil
	}
	text = reference.ReplaceAllStringFunc(template, func(m string) string {
		if m == "$$" || err != nil {
			return "$"
		}
		parts := strings.Split(m[2:len(m)-1], "|")
		var value string
		if value, err = lookup(parts[0]); err != nil {
			return ""
		}
		if value, err = Apply(value, parts[1:]...); err != nil {
			err = fault.Argument(parts[0], "%w", err)
		}
		return value
	})
	return text, err
}

var errUnknownFilter = errors.New("there is no such filter")

// Apply passes a value through filters.
func Apply(value string, filters ...string) (string, error) {
	for _, filter := range filters {
		name, arg, _ := strings.Cut(filter, ":")
		if changed, ok := change(value, name, arg); ok {
			value = changed
			continue
		}
		var err error
		if value, err = confine(value, name, arg); err != nil {
			return "", err
		}
	}
	return value, nil
}

// change applies the filters that do what pages do to a value.
func change(value, filter, arg string) (string, bool) {
	switch filter {
	case "trim":
		return strings.TrimSpace(value), true
	case "lower":
		return strings.ToLower(value), true
	case "upper":
		return strings.ToUpper(value), true
	case "slug":
		return Slug(value, arg), true
	case "spaces":
		return strings.ReplaceAll(value, " ", arg), true
	case "crlf":
		return strings.ReplaceAll(strings.ReplaceAll(value, "\r\n", "\n"), "\n", "\r\n"), true
	case "base64":
		return base64.StdEncoding.EncodeToString([]byte(value)), true
	case "base64url":
		return base64.RawURLEncoding.EncodeToString([]byte(value)), true
	case "escape":
		return strings.ReplaceAll(url.QueryEscape(value), "+", "%20"), true
	case "xml":
		return html.EscapeString(value), true
	case "hex":
		return hex.EncodeToString([]byte(value)), true
	case "md5":
		return fmt.Sprintf("%x", md5.Sum([]byte(value))), true //nolint:gosec // the site's choice
	case "sha1":
		return fmt.Sprintf("%x", sha1.Sum([]byte(value))), true //nolint:gosec // the site's choice
	case "sha256":
		return fmt.Sprintf("%x", sha256.Sum256([]byte(value))), true
	case "unquote":
		return strings.Trim(value, `"`), true
	case "unescape":
		if plain, err := url.PathUnescape(value); err == nil {
			return plain, true
		}
		return value, true
	}
	return "", false
}

var word = regexp.MustCompile(`^[\pL\pN_.-]+$`)

// confine applies the filters that keep a value in its place, or can refuse it.
func confine(value, filter, arg string) (string, error) {
	switch filter {
	case "segment", "path", "name":
		return confineToPath(value, filter)
	case "inside":
		if strings.ContainsAny(value, arg+`\`) {
			return "", fmt.Errorf("cannot hold %s or a backslash, since the site puts it between such quotes", arg)
		}
	case "word":
		if !word.MatchString(value) {
			return "", errors.New("want one word or number, since the site puts it inside a longer expression")
		}
	case "number":
		if !payload.IsNumber(value) {
			return "", errors.New("want a number")
		}
	case "list", "join":
		return formatList(value, filter, arg)
	case "bool":
		yes, no, _ := strings.Cut(arg, "/")
		if value != "true" && value != "false" {
			return "", errors.New("want true or false")
		}
		return map[string]string{"true": yes, "false": no}[value], nil
	case "date":
		return formatDate(value, arg)
	default:
		return "", fmt.Errorf("%q: %w", filter, errUnknownFilter)
	}
	return value, nil
}

func confineToPath(value, filter string) (string, error) {
	if strings.Contains(value, `\`) || filter != "path" && strings.Contains(value, "/") {
		// Servers differ on whether an escaped slash parts a path, so none is sent.
		return "", errors.New("cannot hold a slash, since it is one part of a path")
	}
	parts := strings.Split(value, "/")
	for i, part := range parts {
		if part == "." || part == ".." || value == "" {
			return "", errors.New(`cannot be empty, "." or "..", since it is part of a path`)
		}
		parts[i] = url.PathEscape(part)
	}
	if filter == "name" {
		return value, nil
	}
	return strings.Join(parts, "/"), nil
}

func formatList(value, filter, separator string) (string, error) {
	items, ok := payload.ListItems(value)
	switch {
	case !ok:
		return "", errors.New(`want a list such as ["a", "b"]`)
	case filter == "list":
		return payload.ListText(items), nil
	case slices.ContainsFunc(items, func(item string) bool { return strings.Contains(item, separator) }):
		return "", fmt.Errorf("no item can hold %q, since the site puts that between them", separator)
	}
	return strings.Join(items, separator), nil
}

func formatDate(value, layout string) (string, error) {
	day, err := time.Parse(time.DateOnly, value)
	switch {
	case err != nil:
		return "", errors.New(`want a date such as "2027-03-10"`)
	case layout == "s":
		return strconv.FormatInt(day.Unix(), 10), nil
	case layout == "ms":
		return strconv.FormatInt(day.UnixMilli(), 10), nil
	}
	return day.Format(layout), nil
}

// Slug returns the words of text in lower case and without accents, joined by sep.
func Slug(text, sep string) string {
	bare := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(text))
	return strings.Join(strings.FieldsFunc(bare, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), sep)
}
