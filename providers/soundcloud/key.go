package soundcloud

import (
	"context"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

const api = "https://api-v2.soundcloud.com/"

// get asks the API with the web player's public key, and decodes the answer into
// v. The key changes from time to time: a refusal makes it look for a new one, once.
func get(ctx context.Context, call *bowmark.Call, address string, v any) error {
	for renewed := false; ; renewed = true {
		key := call.Kept("client_id")
		if key == "" {
			var err error
			key, err = findKey(ctx, call)
			if bowmark.CodeOf(err) == bowmark.CodeNotFound {
				return fault.Changed("a page with the player's client_id is gone") // which says nothing of a track
			} else if err != nil {
				return err
			}
			call.Keep("client_id", key, 24*time.Hour)
		}
		res, err := call.Do(ctx,
			reach.Request{URL: address + "&client_id=" + url.QueryEscape(key), Header: http.Header{"Accept": {"application/json"}}})
		if err == nil {
			return res.JSON(v)
		}
		if res == nil || (res.Status != http.StatusUnauthorized && res.Status != http.StatusForbidden) || renewed {
			return err
		}
		call.Keep("client_id", "", 0)
	}
}

var keyInScript = regexp.MustCompile(`\bclient_id\s*[:=]\s*"?([0-9A-Za-z]{32})\b`)

// findKey reads the key from the home page's data, or else from its scripts.
func findKey(ctx context.Context, call *bowmark.Call) (string, error) {
	home, err := call.Do(ctx, reach.Request{URL: "https://soundcloud.com/"})
	if err != nil {
		return "", err
	}
	page := kit.Page(home.Text())
	data := page.JSONAfter("__sc_hydration")
	if key := gjson.GetBytes(data, `#(hydratable=="apiClient").data.id`).Str; key != "" {
		return key, nil
	}
	for _, src := range slices.Backward(page.Attrs("script", "src")) {
		if !strings.HasPrefix(src, "https://a-v2.sndcdn.com/assets/") {
			continue
		}
		script, err := call.Do(ctx, reach.Request{URL: src})
		if err != nil && bowmark.CodeOf(err) != bowmark.CodeNotFound {
			return "", err
		} else if err != nil {
			continue
		}
		if m := keyInScript.FindSubmatch(script.Body); m != nil {
			return string(m[1]), nil
		}
	}
	return "", fault.Changed("the player's client_id is in neither the home page nor its scripts")
}
