package server

import (
	"io"
	"net/http"
	"strings"

	"github.com/bowmark/bowmark/internal/server/catalog"
	"github.com/bowmark/bowmark/internal/server/schema"
)

func (s *Server) libraryRoute() Route {
	return Route{
		Pattern: "GET /v1/library", Name: "library",
		Summary: "Describe the functions that match queries in plain words: as Markdown, or as JSON if Accept asks for it.",
		Query:   map[string]*schema.Schema{"query": schema.For[[]string]()}, Reply: schema.For[catalog.Answer](),
		Handler: func(w http.ResponseWriter, r *http.Request) error {
			answer := s.Catalog().Query(s.caller(r.Context()), r.URL.Query()["query"]...)
			w.Header().Set("Vary", "Accept")
			if strings.Contains(r.Header.Get("Accept"), "application/json") {
				return WriteJSON(w, http.StatusOK, answer)
			}
			w.Header().Set("Content-Type", "text/markdown; charset=utf-8")
			_, _ = io.WriteString(w, answer.Library.Library) // the caller has gone
			return nil
		},
	}
}
