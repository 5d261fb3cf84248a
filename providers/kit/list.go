package kit

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/fetch/callctx"
	"github.com/bowmark/bowmark/reach/fault"
)

// CheckLimit refuses a negative value of a request's field "limit".
func CheckLimit(limit int) error {
	if limit < 0 {
		return fault.Argument("limit", "cannot be negative; leave it out for the default")
	}
	return nil
}

// Limit returns how many rows to give: usual if limit is zero, and no more than
// most, with a warning if more were asked for.
func Limit(call *bowmark.Call, limit, usual, most int) int {
	if limit > most {
		call.Warn(bowmark.CodeNotApplied, "limit was lowered from %d to its maximum, %d", limit, most)
	}
	return min(cmp.Or(max(limit, 0), usual), most)
}

// Collect calls next for one page after another, until it has limit rows of different
// keys, the site has no more, or a page brings nothing new. If a later page fails or
// the deadline is near, the rows so far are returned with a warning.
func Collect[Row any](
	ctx context.Context, call *bowmark.Call, limit int, key func(Row) string,
	next func(context.Context) (rows []Row, more bool, err error),
) ([]Row, error) {
	var all []Row
	seen := map[string]bool{}
	later, cancel := callctx.Early(ctx, time.Second)
	defer cancel()
	for pageCtx := ctx; ; pageCtx = later {
		rows, more, err := next(pageCtx)
		if err != nil && (len(all) == 0 || errors.Is(ctx.Err(), context.Canceled)) {
			return nil, err
		} else if err != nil {
			call.Warn(bowmark.CodeIncomplete, "only the first %d rows were read, since the next page failed: %s", len(all), fault.From(err).Message)
			return all, nil
		}
		before := len(all)
		for _, row := range rows {
			if k := key(row); !seen[k] && len(all) < limit {
				seen[k], all = true, append(all, row)
			}
		}
		if !more || len(all) == before || len(all) == limit {
			return all, nil
		}
	}
}

// List gathers the rows of an answer and counts those that could not be read, so
// that a change of the site does not pass for fewer rows, or for none.
type List[Row any] struct {
	Rows []Row
	// Unread counts the rows that lacked what a row must have.
	Unread int
}

// Add keeps row if it is whole, and otherwise counts it.
func (l *List[Row]) Add(row Row, whole bool) {
	if whole {
		l.Rows = append(l.Rows, row)
	} else {
		l.Unread++
	}
}

// Err returns a site_changed error if there were rows and none could be read.
func (l List[Row]) Err() error {
	if l.Unread > 0 && len(l.Rows) == 0 {
		return fault.Changed("none of %d rows has the fields that a row must have", l.Unread)
	}
	return nil
}

// Finish returns [List.Err], or else warns of the rows that could not be read.
func (l List[Row]) Finish(call *bowmark.Call) error {
	err := l.Err()
	if err == nil && l.Unread > 0 {
		call.Warn(bowmark.CodeIncomplete, "%d of its rows could not be read and are left out", l.Unread)
	}
	return err
}
