package runner

import (
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/bowmark/bowmark"
)

// withSignInAdvice puts the whole error of a login wall, with its link, into each page of a result that met one. read.page
// returns a wall as its result, and the official typed clients hand back nothing else.
func withSignInAdvice(result json.RawMessage, steps []bowmark.Step) json.RawMessage {
	for _, s := range steps {
		if s.Err == nil {
			continue
		}
		need, ok := errors.AsType[*bowmark.Need](s.Err)
		if !ok {
			continue
		}
		whole := gjson.ParseBytes(result)
		for i, page := range whole.Array() { // an object is a list of one
			atSite := func(origin string) bool { return strings.HasPrefix(page.Get("url").Str+"/", origin+"/") }
			met := !whole.IsArray() || (page.Get("needsLogin").Bool() && slices.ContainsFunc(need.Origins, atSite))
			if !met || page.Get("error").Type != gjson.String {
				continue
			}
			path := "error"
			if whole.IsArray() {
				path = strconv.Itoa(i) + ".error"
			}
			if changed, err := sjson.SetBytes(result, path, s.Err.Message); err == nil {
				result = changed
			}
		}
	}
	return result
}
