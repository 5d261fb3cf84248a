package server

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/core/hosted"
	"github.com/bowmark/bowmark/internal/fetch/callctx"
	"github.com/bowmark/bowmark/internal/handoff"
	"github.com/bowmark/bowmark/internal/server/schema"
	"github.com/bowmark/bowmark/reach/fault"
)

// Attend returns a context whose calls take a site's only login, and ask for a
// person, with a link, at a wall. Runs and calls of the server have one already.
func (s *Server) Attend(ctx context.Context) context.Context {
	attendant := s.wallsOf(ctx).Attendant()
	if !s.cfg.NoHandoff {
		attendant.Link = func(need error) string {
			if n, ok := errors.AsType[*bowmark.Need](need); ok {
				if link, err := s.Link(ctx, handoff.Request{Need: *n}); err == nil {
					return link.URL
				}
			}
			return ""
		}
	}
	return callctx.Attend(ctx, attendant)
}

type baseKey struct{}

// withBase notes in r the URL under which its sender reaches this server.
func withBase(r *http.Request) *http.Request {
	scheme := "http"
	if r.TLS != nil || r.Header.Get("X-Forwarded-Proto") == "https" {
		scheme = "https"
	}
	whole, _, _ := strings.Cut(r.RequestURI, "?")
	prefix, stripped := strings.CutSuffix(whole, r.URL.EscapedPath())
	if !stripped || !strings.HasPrefix(prefix, "/") {
		prefix = ""
	}
	return r.WithContext(context.WithValue(r.Context(), baseKey{}, scheme+"://"+r.Host+prefix))
}

// Link returns a link at which a person meets req.
func (s *Server) Link(ctx context.Context, req handoff.Request) (*hosted.Handoff, error) {
	base, _ := ctx.Value(baseKey{}).(string)
	return s.handoffs.Open(s.caller(ctx), req, cmp.Or(strings.TrimRight(s.cfg.PublicURL, "/"), base))
}

// HandOver adds to a run that needs a person the link for its first need.
// Where there can be none, the error's own advice stands.
func (s *Server) HandOver(ctx context.Context, out *hosted.Run) {
	if out.Status == hosted.NeedsUser && out.Error != nil && s.wrote(out) {
		out.Error = new(*out.Error + ". This run had already written something (see its trace); leave that out when you send it again")
	}
	i := slices.IndexFunc(out.Needs, func(n hosted.Need) bool { return n.URL != "" })
	if i < 0 || s.cfg.NoHandoff {
		return
	}
	if link, err := s.Link(ctx, handoff.For(out.Needs[i])); err == nil {
		out.Meta = &hosted.Meta{Handoff: link}
	}
}

func (s *Server) signInPageRoute() Route {
	return Route{Pattern: handoff.Path + "{link}", Public: true, Handler: func(w http.ResponseWriter, r *http.Request) error {
		s.handoffs.ServeHTTP(w, r)
		return nil
	}}
}

type (
	waitRequest struct {
		Ref    string `json:"ref" doc:"the ref of meta.handoff, or of request_secret's answer"`
		WaitMs *int   `json:"waitMs,omitempty" doc:"how long to wait: 45000 by default, and 50000 at most"`
	}
	waitReply struct {
		State handoff.State `json:"state" enum:"done,pending,cancelled,expired,unknown"`
		// Status is the same, since hosted Bowmark's name for it over HTTP is not known.
		Status handoff.State `json:"status"`
	}
)

func (s *Server) waitForSignIn(ctx context.Context, in waitRequest) waitReply {
	ms := min(*cmp.Or(in.WaitMs, new(45_000)), 50_000)
	ctx, cancel := context.WithTimeout(ctx, time.Duration(max(ms, 0))*time.Millisecond)
	defer cancel()
	state := s.handoffs.Wait(ctx, s.caller(ctx), in.Ref)
	return waitReply{state, state}
}

func (s *Server) signInRoute() Route {
	return Route{
		Pattern: "GET /v1/sign-ins/{ref}", Name: "waitForSignIn", Summary: "Wait until a person has finished at a handoff's link.",
		Query: map[string]*schema.Schema{"waitMs": schema.For[int]()}, Reply: schema.For[waitReply](),
		Handler: func(w http.ResponseWriter, r *http.Request) error {
			in := waitRequest{Ref: r.PathValue("ref")}
			if text := r.URL.Query().Get("waitMs"); text != "" {
				ms, err := strconv.Atoi(text)
				if err != nil || ms < 0 {
					return fault.Argument("waitMs", "want a whole number of milliseconds")
				}
				in.WaitMs = &ms
			}
			return WriteJSON(w, http.StatusOK, s.waitForSignIn(r.Context(), in))
		},
	}
}

// Client returns the server's own client.
func (s *Server) Client() *bowmark.Client { return s.cfg.Client }

// Waiting returns the need after which run may simply be made again, or nil.
func (s *Server) Waiting(run *hosted.Run) *bowmark.Need {
	i := slices.IndexFunc(run.Needs, func(n hosted.Need) bool { return n.URL != "" })
	if i < 0 || s.wrote(run) {
		return nil
	}
	return new(handoff.For(run.Needs[i]).Need)
}

// wrote reports whether making run again could repeat a write.
func (s *Server) wrote(run *hosted.Run) bool {
	unknown := func(f hosted.Failure) bool { return f.Code == fault.OutcomeUnknown }
	return (run.Incomplete != nil && slices.ContainsFunc(run.Incomplete.Failures, unknown)) ||
		slices.ContainsFunc(run.Trace, func(step hosted.Step) bool {
			fn, err := s.cfg.Library().Lookup(step.Path)
			return err == nil && fn.Info().Writes && (step.Error == nil || step.Error.Code != fault.NeedsUser)
		})
}
