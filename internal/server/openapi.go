package server

import (
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/core/hosted"
	"github.com/bowmark/bowmark/internal/server/schema"
	"github.com/bowmark/bowmark/internal/server/version"
)

// Object is a part of an OpenAPI document.
type Object = map[string]any

// OpenAPI returns an OpenAPI 3.1 document with one operation for each function,
// and for each route that has a Name.
func OpenAPI(title string, functions []bowmark.Function, routes ...Route) Object {
	routes = slices.Clone(routes)
	for _, fn := range functions {
		info := fn.Info()
		routes = append(routes, Route{
			Pattern: "POST " + functionPrefix + info.Path, Name: info.Path, Summary: info.Summary,
			Body: schema.Request(info), Reply: envelopeOf(schema.Result(info)),
		})
	}
	paths := map[string]Object{}
	for _, route := range routes {
		if route.Name == "" {
			continue
		}
		method, path, _ := strings.Cut(route.Pattern, " ")
		if paths[path] == nil {
			paths[path] = Object{}
		}
		paths[path][strings.ToLower(method)] = operation(route)
	}
	return Object{
		"openapi":  "3.1.0",
		"info":     Object{"title": title, "version": version.String()},
		"security": []Object{{"key": []string{}}},
		"paths":    paths,
		"components": Object{
			"securitySchemes": Object{"key": Object{"type": "http", "scheme": "bearer"}},
			"schemas":         Object{"Run": schema.For[hosted.Run]()},
		},
	}
}

func envelope() *schema.Schema { return &schema.Schema{Ref: "#/components/schemas/Run"} }

// envelopeOf returns the schema of a run envelope that has a known result.
func envelopeOf(result *schema.Schema) *schema.Schema {
	orNull := &schema.Schema{AnyOf: []*schema.Schema{result, {Type: "null"}}}
	return &schema.Schema{AllOf: []*schema.Schema{envelope(), {Type: "object", Properties: map[string]*schema.Schema{"result": orNull}}}}
}

var wildcard = regexp.MustCompile(`\{(\w+)\}`)

func operation(route Route) Object {
	content := func(s *schema.Schema) Object { return Object{"application/json": Object{"schema": s}} }
	answered := Object{"description": "The answer."}
	op := Object{"operationId": route.Name, "summary": route.Summary, "responses": Object{
		"200":     answered,
		"default": Object{"description": "The request was refused, and nothing ran.", "content": content(envelope())},
	}}
	if route.Reply != nil {
		answered["content"] = content(route.Reply)
	}
	if route.Body != nil {
		op["requestBody"] = Object{"required": true, "content": content(route.Body)}
	}
	if route.Public {
		op["security"] = []Object{}
	}
	var parameters []Object
	for _, m := range wildcard.FindAllStringSubmatch(route.Pattern, -1) {
		parameters = append(parameters, Object{"name": m[1], "in": "path", "required": true, "schema": schema.For[string]()})
	}
	for _, name := range slices.Sorted(maps.Keys(route.Query)) {
		parameters = append(parameters, Object{"name": name, "in": "query", "schema": route.Query[name]})
	}
	if parameters != nil {
		op["parameters"] = parameters
	}
	return op
}

func (s *Server) openAPIRoute() Route {
	return Route{
		Pattern: "GET /v1/openapi.json", Name: "openapi", Summary: "Give this document.", Reply: &schema.Schema{Type: "object"},
		Handler: func(w http.ResponseWriter, _ *http.Request) error {
			return WriteJSON(w, http.StatusOK, OpenAPI("bowmark", s.cfg.Library().Functions(), s.listed...))
		},
	}
}
