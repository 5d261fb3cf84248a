package vcr

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"math"
	"mime"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark/internal/recording/har"
)

// parts is a request as named values, so that the order of query keys and of
// JSON keys does not matter. Headers are not among them.
type parts map[string]string

func split(method string, u *url.URL, contentType string, body []byte) parts {
	p := parts{"method": method, "host": u.Scheme + "://" + u.Host}
	for i, segment := range strings.Split(strings.TrimPrefix(u.Path, "/"), "/") {
		p["path part "+strconv.Itoa(i+1)] = segment
	}
	p.addForm("query", u.RawQuery)
	kind, params, _ := mime.ParseMediaType(contentType) // the body is then compared whole
	switch {
	case len(body) == 0:
	case gjson.ValidBytes(body):
		p.addJSON("body", gjson.ParseBytes(body))
	case kind == "application/x-www-form-urlencoded":
		p.addForm("body", string(body))
	case params["boundary"] != "": // which is new each time
		p["body"] = string(bytes.ReplaceAll(body, []byte(params["boundary"]), nil))
	default:
		p["body"] = string(body)
	}
	return p
}

func (p parts) addForm(place, text string) {
	values, err := url.ParseQuery(text)
	if err != nil {
		p[place] = text
		return
	}
	for name, list := range values {
		p[place+"."+name] = strings.Join(list, "\x00")
	}
}

func (p parts) addJSON(place string, v gjson.Result) {
	if v.Type != gjson.JSON {
		p[place] = cmp.Or(v.String(), v.Raw)
		return
	}
	v.ForEach(func(key, value gjson.Result) bool {
		p.addJSON(place+"."+key.String(), value)
		return true
	})
}

type difference struct{ name, recorded, asked string }

// differences lists where asked departs from p, which was recorded at a time.
// A scrubbed value fits any other, and so does one that is made anew each time.
func (p parts) differences(asked parts, at time.Time) []difference {
	var diff []difference
	for name, was := range p {
		is, present := asked[name]
		if !present || (is != was && withoutPorts(is) != withoutPorts(was) && !har.HasPlaceholder(was) && !madeAnew(name, was, at)) {
			diff = append(diff, difference{name, was, is})
		}
	}
	for name := range maps.Keys(asked) {
		if _, ok := p[name]; !ok {
			diff = append(diff, difference{name, "", asked[name]})
		}
	}
	return diff
}

var nonceName = regexp.MustCompile(`(?i)\.(_|cb|rand|rnd|random|nonce|(request|trace|correlation)[_-]?id)$`)

// madeAnew reports whether a recorded value is a nonce, or the time of its own
// request, give or take an hour, in seconds or milliseconds.
func madeAnew(name, value string, at time.Time) bool {
	n, err := strconv.ParseFloat(value, 64)
	now := float64(at.Unix())
	return nonceName.MatchString(name) || (err == nil && min(math.Abs(n-now), math.Abs(n/1000-now)) <= 3700)
}

// weight ranks near misses: another host is far, another path less so.
func weight(diff []difference) (w int) {
	for _, d := range diff {
		w++
		switch {
		case d.name == "host":
			w += 10000
		case d.name == "method" || strings.HasPrefix(d.name, "path"):
			w += 100
		}
	}
	return w
}

func describe(diff []difference) string {
	slices.SortFunc(diff, func(a, b difference) int { return strings.Compare(a.name, b.name) })
	var lines []string
	for _, d := range diff[:min(len(diff), 5)] {
		if har.IsSecretName(d.name[strings.LastIndex(d.name, ".")+1:]) {
			d.asked = "(a secret)"
		}
		lines = append(lines, fmt.Sprintf("%s (recorded %.60q, asked %.60q)", d.name, d.recorded, d.asked))
	}
	return strings.Join(lines, ", ")
}
