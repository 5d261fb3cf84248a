package job

import (
	"context"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/reach/fault"
)

// Result is one job, with its description.
type Result struct {
	Job     Job     `json:"job"`
	Company *string `json:"company"`
}

// Page is a part of a board that comes in pages.
type Page struct {
	Jobs kit.List[Job]
	// Total counts the jobs of all the pages. Only the first page's is used, since a later one's may be zero.
	Total int
}

// Collect reads a board's pages of size jobs, until a short one, one that repeats
// another, or limit jobs. It warns if the board counts more than were read.
func Collect(
	ctx context.Context, call *bowmark.Call, limit, size int, get func(ctx context.Context, offset int) (Page, error),
) (jobs []Job, total int, err error) {
	offset := 0
	jobs, err = kit.Collect(ctx, call, limit, func(j Job) string { return j.URL }, func(ctx context.Context) ([]Job, bool, error) {
		page, err := get(ctx, offset)
		if err != nil {
			return nil, false, err
		}
		if offset == 0 {
			total = page.Total
		}
		n := len(page.Jobs.Rows) + page.Jobs.Unread
		offset += n
		return page.Jobs.Rows, n >= size && offset < total, page.Jobs.Finish(call)
	})
	switch {
	case err != nil:
		return nil, 0, err
	case len(jobs) == 0 && total > 0:
		return nil, 0, fault.Changed("the board counts %d jobs and sent none", total)
	case len(jobs) < total:
		call.Warn(bowmark.CodeIncomplete, "only %d of %d jobs were read", len(jobs), total)
	}
	return jobs, max(total, len(jobs)), nil
}
