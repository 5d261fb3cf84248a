package googleflights

import (
	"bytes"
	"encoding/base64"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/reach/fault"
)

const (
	rpcPrefix   = ")]}'"
	dataMarker  = "AF_initDataCallback({key: 'ds:1'"
	errorMarker = "travel.frontend.flights.ErrorResponse"
)

// refused is Google's error 13, which it sends with status 200. It strikes at
// random, so it is worth another try.
func refused() error {
	e := fault.New(fault.Blocked, "Google refused the search (its error 13); try again")
	e.Retryable = true
	return e
}

// payloads returns the JSON arrays in an answer: the frames of an RPC, or the
// one that a page embeds.
func payloads(body []byte) ([]string, error) {
	if rest, ok := bytes.CutPrefix(bytes.TrimSpace(body), []byte(rpcPrefix)); ok {
		return frames(string(rest))
	}
	_, script, found := bytes.Cut(body, []byte(dataMarker))
	if !found {
		return nil, fault.Changed("the page has no ds:1 data")
	}
	script, _, _ = bytes.Cut(script, []byte("</script>"))
	if bytes.Contains(script, []byte(errorMarker)) || bytes.Contains(script, []byte("errorHasStatus: true")) {
		return nil, refused()
	}
	data := kit.Page(script).JSONAfter("data:")
	if data == nil {
		return nil, fault.Changed("the page's ds:1 data is not whole JSON")
	}
	return []string{string(data)}, nil
}

// frames reads by line, since the lengths between the lines do not count bytes.
func frames(text string) (all []string, err error) {
	for line := range strings.Lines(text) {
		if !strings.HasPrefix(line, "[") {
			continue
		}
		if !gjson.Valid(line) {
			return nil, fault.Changed("a line of the answer is not whole JSON")
		}
		for _, entry := range gjson.Parse(line).ForEach {
			var e [3]gjson.Result
			spread(entry, e[:])
			switch {
			case e[0].Str != "wrb.fr":
			case e[2].Type != gjson.String:
				return nil, refused()
			case !gjson.Valid(e[2].Str):
				return nil, fault.Changed("a frame of the answer is not whole JSON")
			default:
				all = append(all, e[2].Str)
			}
		}
	}
	if all == nil {
		return nil, fault.Changed("the answer has no frames")
	}
	return all, nil
}

// spread puts the first elements of an array into parts, in one pass and with no
// allocation, and returns how many it put.
func spread(array gjson.Result, parts []gjson.Result) (n int) {
	if array.IsArray() {
		array.ForEach(func(_, element gjson.Result) bool {
			parts[n] = element
			n++
			return n < len(parts)
		})
	}
	return n
}

// each calls f with every element of what is an array.
func each(array gjson.Result, f func(gjson.Result)) {
	if array.IsArray() {
		array.ForEach(func(_, element gjson.Result) bool {
			f(element)
			return true
		})
	}
}

// readPrice reads [[null, price], token]. The price is the one that Google
// shows, rounded up, and only the token names its currency.
func readPrice(pair gjson.Result) (price *bowmark.Amount, currency string) {
	amount, err := bowmark.ParseAmount(pair.Get("0.1").Raw)
	if err != nil || amount.IsZero() {
		return nil, ""
	}
	token := strings.TrimRight(pair.Get("1").Str, "=")
	decoded, err := base64.RawStdEncoding.DecodeString(token)
	if err != nil {
		decoded, _ = base64.RawURLEncoding.DecodeString(token) // if neither, the currency is unknown
	}
	return &amount, string(message(decoded).field(3).field(3))
}
