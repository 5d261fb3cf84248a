package server

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strconv"

	"github.com/bowmark/bowmark/internal/core/hosted"
	"github.com/bowmark/bowmark/internal/server/schema"
	"github.com/bowmark/bowmark/internal/server/version"
	"github.com/bowmark/bowmark/reach/fault"
)

// Route is one endpoint.
type Route struct {
	// Pattern is as for [http.ServeMux]: "POST /v1/run".
	Pattern string
	// Handler answers. An error that it returns is written as an envelope, with
	// the HTTP status that suits its code.
	Handler func(http.ResponseWriter, *http.Request) error
	// Public routes need no credentials.
	Public bool

	// The rest is for the OpenAPI document, which omits a route with no Name.
	Name, Summary string
	// Query describes the parameters of the URL, by name.
	Query map[string]*schema.Schema
	// Body and Reply are nil where there is no JSON.
	Body, Reply *schema.Schema
}

func (s *Server) routes() []Route {
	return []Route{
		s.libraryRoute(),
		s.runRoute(),
		s.functionRoute(),
		s.openSessionRoute(), s.sessionCallRoute(), s.closeSessionRoute(),
		s.signInRoute(), s.signInPageRoute(),
		s.reportRoute(),
		s.openAPIRoute(),
		s.mcpRoute(),
		s.metricsRoute(),
		healthRoute(),
		{Pattern: "/", Handler: s.notFound, Public: true},
	}
}

// Handle adds routes. Call it before the server takes requests.
func (s *Server) Handle(routes ...Route) {
	for _, route := range routes {
		s.listed = append(s.listed, route)
		s.mux.HandleFunc(route.Pattern, func(w http.ResponseWriter, r *http.Request) {
			s.metrics.requests.WithLabelValues(route.Pattern).Inc()
			var err error
			if !route.Public {
				r, err = s.authenticate(r)
			}
			if err == nil {
				err = route.Handler(w, r)
			}
			if err != nil {
				s.refuse(w, fault.From(err))
			}
		})
	}
}

// ServeHTTP answers a request.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set(hosted.ServerHeader, version.String())
	w.Header().Set("X-Content-Type-Options", "nosniff")
	r.Body = http.MaxBytesReader(w, r.Body, s.cfg.MaxBody)
	w, end := limitWrites(w, r, s.cfg.WriteTime)
	defer end()
	s.mux.ServeHTTP(w, withBase(r))
}

// badMethod is the code of a request with the wrong HTTP method.
const badMethod fault.Code = "method_not_allowed"

func (s *Server) notFound(w http.ResponseWriter, r *http.Request) error {
	for _, method := range []string{http.MethodGet, http.MethodPost} {
		probe := *r
		probe.Method = method
		if _, pattern := s.mux.Handler(&probe); pattern != "/" {
			w.Header().Set("Allow", method)
			return fault.New(badMethod, "%.100s takes %s", r.URL.Path, method)
		}
	}
	return fault.New(fault.NotFound, "there is no endpoint %.100q; begin with GET /v1/library, or see GET /v1/openapi.json", r.URL.Path)
}

// refuse answers a request that did no work.
func (s *Server) refuse(w http.ResponseWriter, e *fault.Error) {
	s.metrics.refusals.WithLabelValues(string(e.Code)).Inc()
	out, status := hosted.Refusal(e), http.StatusInternalServerError
	switch e.Code {
	case fault.BadArgument:
		status = http.StatusBadRequest
	case hosted.NoKey, hosted.BadKey:
		status = http.StatusUnauthorized
		out.Meta = &hosted.Meta{AccountRequired: &hosted.AccountRequired{KeyRejected: e.Code == hosted.BadKey}}
		w.Header().Set("WWW-Authenticate", `Bearer realm="bowmark"`)
	case fault.NotFound, fault.UnknownFunction:
		status = http.StatusNotFound
	case foreignOrigin:
		status = http.StatusForbidden
	case badMethod:
		status = http.StatusMethodNotAllowed
	case hosted.Conflict:
		status = http.StatusConflict
	case hosted.NoStore:
		status = http.StatusServiceUnavailable
	case fault.Closed:
		status = http.StatusGone
	case fault.TooLarge:
		status = http.StatusRequestEntityTooLarge
	case fault.RateLimited:
		status = http.StatusTooManyRequests
		seconds := max(int(e.RetryAfter.Seconds()), 1)
		out.Meta = &hosted.Meta{Concurrency: &hosted.Concurrency{RetryAfterSeconds: float64(seconds)}}
		w.Header().Set("Retry-After", strconv.Itoa(seconds))
	case fault.Unsupported:
		status = http.StatusNotImplemented
	}
	_ = WriteJSON(w, status, out) // an envelope always encodes
}

// ReadJSON decodes a request's body. An empty one leaves into as it is.
func ReadJSON(r *http.Request, into any) error {
	body, err := readBody(r)
	if err != nil {
		return err
	}
	body = bytes.TrimSpace(bytes.TrimPrefix(body, []byte("\uFEFF")))
	if len(body) == 0 {
		return nil
	}
	return DecodeObject(body, into)
}

func readBody(r *http.Request) ([]byte, error) {
	body, err := io.ReadAll(r.Body)
	if e, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return nil, fault.New(fault.TooLarge, "the body is over this server's limit of %d bytes; send less", e.Limit)
	}
	if err != nil {
		return nil, fault.New(fault.BadArgument, "the body was cut off: %w", err)
	}
	return body, nil
}

// DecodeObject is json.Unmarshal, with errors that name no Go type.
func DecodeObject(data []byte, into any) error {
	err := json.Unmarshal(data, into)
	if e, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fault.Argument(cmp.Or(e.Field, "body"), "cannot be a JSON %s", e.Value)
	}
	if err != nil {
		return fault.New(fault.BadArgument, "the body must be a JSON object: %w", err)
	}
	return nil
}

// WriteJSON answers with v.
func WriteJSON(w http.ResponseWriter, status int, v any) error {
	body, err := encode(v)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.WriteHeader(status)
	_, _ = w.Write(body) // the caller has gone, and cannot be told
	return nil
}

func encode(v any) ([]byte, error) {
	var buf bytes.Buffer
	enc := json.NewEncoder(&buf)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(v); err != nil {
		return nil, fault.New(fault.Internal, "the answer cannot be written as JSON: %w", err)
	}
	return buf.Bytes(), nil
}

type health struct {
	OK      bool   `json:"ok"`
	Version string `json:"version"`
}

func healthRoute() Route {
	return Route{
		Pattern: "GET /healthz", Public: true, Name: "health", Summary: "Tell that the server is up.", Reply: schema.For[health](),
		Handler: func(w http.ResponseWriter, _ *http.Request) error {
			return WriteJSON(w, http.StatusOK, health{true, version.String()})
		},
	}
}
