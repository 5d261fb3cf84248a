package pace

import (
	"errors"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// maxRetryAfter keeps an absurd header from closing a host for good.
const maxRetryAfter = 24 * time.Hour

// RetryAfter returns the wait that a Retry-After header asks for, at most a
// day, or zero if there is none. A date is measured from the answer's own Date
// header, so that the server's clock need not agree with ours, or else from now.
func RetryAfter(header http.Header, now time.Time) time.Duration {
	value := strings.TrimSpace(header.Get("Retry-After"))
	if value == "" {
		return 0
	}
	if value[0] >= '0' && value[0] <= '9' {
		seconds, err := strconv.ParseFloat(value, 64)
		if err != nil && !errors.Is(err, strconv.ErrRange) {
			return 0
		}
		return time.Duration(min(seconds, maxRetryAfter.Seconds()) * float64(time.Second))
	}
	when, err := http.ParseTime(value)
	if err != nil {
		return 0
	}
	if sent, err := http.ParseTime(header.Get("Date")); err == nil {
		now = sent
	}
	return min(max(when.Sub(now), 0), maxRetryAfter)
}
