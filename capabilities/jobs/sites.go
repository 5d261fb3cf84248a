package jobs

import (
	"context"

	"github.com/bowmark/bowmark/providers/ashby"
	"github.com/bowmark/bowmark/providers/greenhouse"
	"github.com/bowmark/bowmark/providers/kit/fanout"
	"github.com/bowmark/bowmark/providers/lever"
	"github.com/bowmark/bowmark/providers/rows/job"
	"github.com/bowmark/bowmark/providers/smartrecruiters"
	"github.com/bowmark/bowmark/providers/workable"
	"github.com/bowmark/bowmark/providers/workday"
)

const siteNames = "Greenhouse, Lever, Ashby, Workable, SmartRecruiters or Workday"

// boardRequest asks for one board. A site that comes in pages reads no more of them than wanted needs.
type boardRequest struct {
	board  job.Query
	wanted Request
}

var sites = []fanout.Site[boardRequest, job.Board]{
	{Name: "greenhouse", Ask: whole(greenhouse.Provider{}.ListJobs)},
	{Name: "lever", Ask: whole(lever.Provider{}.ListJobs)},
	{Name: "ashby", Ask: whole(ashby.Provider{}.ListJobs)},
	{Name: "workable", Ask: whole(workable.Provider{}.ListJobs)},
	{Name: "smartrecruiters", Ask: func(ctx context.Context, r boardRequest) (*job.Board, error) {
		// Its own search does not cover departments, so it is not used.
		return smartrecruiters.Provider{}.ListJobs(ctx, smartrecruiters.Request{Board: r.board.Board, Limit: r.limit()})
	}},
	{Name: "workday", Ask: func(ctx context.Context, r boardRequest) (*job.Board, error) {
		return workday.Provider{}.ListJobs(ctx, workday.Request{Board: r.board.Board, Query: r.wanted.Query, Limit: r.limit()})
	}},
}

func whole(list func(context.Context, job.Query) (*job.Board, error)) func(context.Context, boardRequest) (*job.Board, error) {
	return func(ctx context.Context, r boardRequest) (*job.Board, error) { return list(ctx, r.board) }
}

// limit is how many jobs need be read, or zero for all: with a filter, any of them may match.
func (r boardRequest) limit() int {
	if r.wanted.Query != "" || r.wanted.Location != "" {
		return 0
	}
	return r.wanted.MaxJobs
}
