package response

import (
	"regexp"
	"strconv"

	"github.com/bowmark/bowmark/internal/learn/payload"
)

var limitName = regexp.MustCompile(`(?i)^[$_]?(\w*limit|(page|result|batch)?_?size|\w*per_?page|max(imum)?_?(results|items|rows|count|` +
	`records|hits|page_?size)?|count|rows|num|n|top|take|first|length|page_?length|page\[(size|limit)\])$`)

// Limit returns the value of a request that bounds the number of rows in its answer, and that number, or 0.
func Limit(query, body *payload.Node) (payload.Leaf, int) {
	for _, leaf := range append(query.Leaves("query"), body.Leaves("body")...) {
		if n, err := strconv.Atoi(leaf.Text); err == nil && n > 0 && limitName.MatchString(leaf.Key) {
			return leaf, n
		}
	}
	return payload.Leaf{}, 0
}
