package server

import (
	"context"
	"net/http"

	"github.com/bowmark/bowmark/internal/server/reports"
	"github.com/bowmark/bowmark/internal/server/schema"
	"github.com/bowmark/bowmark/reach/fault"
)

type reportRequest struct {
	Report string `json:"report" doc:"what was wanted and what happened, in a sentence or two, with no personal details"`
	RunID  string `json:"runId,omitempty" doc:"the runId of the run that it concerns"`
}

type reportReply struct {
	OK       bool   `json:"ok"`
	ReportID string `json:"reportId"`
}

func (s *Server) report(ctx context.Context, req reportRequest) (reportReply, error) {
	if s.cfg.Home == "" {
		return reportReply{}, fault.New(fault.Unsupported, "this server has no folder to keep reports in; its operator can set BOWMARK_HOME")
	}
	run, _ := s.recent.Peek(s.own(ctx, req.RunID))
	id, err := reports.In(s.cfg.Home).Add(reports.Report{Text: req.Report, RunID: req.RunID, Run: run})
	return reportReply{err == nil, id}, err
}

func (s *Server) reportRoute() Route {
	return Route{
		Pattern: "POST /v1/report", Name: "report", Summary: "Store a note of something that the library lacked or got wrong.",
		Body: schema.For[reportRequest](), Reply: schema.For[reportReply](),
		Handler: func(w http.ResponseWriter, r *http.Request) error {
			var body reportRequest
			if err := ReadJSON(r, &body); err != nil {
				return err
			}
			reply, err := s.report(r.Context(), body)
			if err != nil {
				return err
			}
			return WriteJSON(w, http.StatusOK, reply)
		},
	}
}
