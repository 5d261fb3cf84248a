package read

import (
	"context"
	"encoding/json"
	"reflect"
	"slices"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/reach/fault"
	"github.com/bowmark/bowmark/read/internal/pick"
)

// Into fills a struct from a page, by the CSS selectors in its tags. Nil options mean the defaults.
//
//	type Shop struct {
//		Name string `css:"h1"`
//		Teas []struct {
//			Name  string          `css:"h2"`
//			Link  url.URL         `css:"h2 a@href"`
//			Price bowmark.Amount  `css:".price"`
//			Was   *bowmark.Amount `css:"del"`
//		} `css:"li.tea"`
//	}
//
// A selector looks within the element of the struct around it. It may end in @ and the name of an attribute, and start with > for that
// element's children; "." is the element itself. A slice takes every match, and any other field the first.
//
// A field is a string, a number, a [bowmark.Amount], a [bowmark.Date], a [time.Time], a [net/url.URL], an [encoding.TextUnmarshaler], a
// struct, or a pointer to or a slice of one of these. A bool says whether its selector matches. The tag layout:"02/01/2006" gives the
// layout of a date.
//
// A field is required unless it is a pointer or has the tag optional:"true". If a required field matches nothing, or a text is not of its
// field's type, the error is site_changed and its Field is the field's path.
//
// A field of T of type []bowmark.Warning gets the warnings of loading the page. If T has none, a page that is known to be incomplete is an
// error.
func Into[T any](ctx context.Context, url string, opts *LoadOptions) (*T, error) {
	plan, err := pick.ForStruct(reflect.TypeFor[T]())
	if err != nil {
		return nil, err
	}
	load := orZero(opts)
	whole := load.options()
	whole.Connection, whole.Headers = load.Connection, false
	ctx, cancel := context.WithTimeout(ctx, budget(load.Timeout))
	defer cancel()
	page, err := Page(ctx, url, &whole)
	if err != nil {
		return nil, err
	}
	values, err := pickFrom(ctx, page, plan)
	if err != nil {
		return nil, err
	}
	out := new(T)
	to := reflect.ValueOf(out).Elem()
	plan.Fill(to, values)
	for i := range to.NumField() {
		if field := to.Field(i); field.Type() == reflect.TypeOf(page.Warnings) && field.CanSet() {
			field.Set(reflect.ValueOf(page.Warnings))
			return out, nil
		}
	}
	if i := slices.IndexFunc(page.Warnings, isIncomplete); i >= 0 {
		return nil, fault.New(fault.SiteChanged, "the page is not all there: %s (to take it as it is, give %T a []bowmark.Warning field)",
			page.Warnings[i].Message, *out)
	}
	return out, nil
}

func pickFrom(ctx context.Context, page *Result, plan pick.Plan) (map[string]any, error) {
	t, err := parseTree(ctx, page)
	if err != nil {
		return nil, err
	}
	values, err := plan.Read(t.root, t.base, ctx.Err)
	if e := fault.From(err); e != nil && e.Code == fault.SiteChanged {
		e.Message += t.unseen()
		return nil, e
	}
	return values, err
}

type intoRequest struct {
	URL    string                     `json:"url" doc:"an http or https URL"`
	Fields map[string]json.RawMessage `json:"fields" doc:"by name: 'h1', 'a@href', or {css, type?, list?, optional?, layout?, fields?}"`
	LoadOptions
}

type picked struct {
	URL      string            `json:"url"`
	Data     Row               `json:"data" doc:"by the names of fields"`
	Warnings []bowmark.Warning `json:"warnings"`
}

var intoFunc = bowmark.Define(bowmark.Def[intoRequest, picked]{
	Path: "read.into",
	Summary: "Extract values from a page by a map of CSS selectors. A type is string, integer, number, amount, date, time, url or boolean. " +
		"A required field that matches nothing is an error.",
	Keywords: intoKeywords,
	Unit:     unit,
	Args:     []bowmark.Arg{{Name: "url", Field: "url"}, {Name: "fields", Field: "fields"}, {Name: "options"}},
	Example: func(bowmark.Date) intoRequest {
		return intoRequest{URL: exampleURL + "teas", Fields: map[string]json.RawMessage{
			"title": json.RawMessage(`"h1"`),
			"teas":  json.RawMessage(`{"css":"li.tea","list":true,"fields":{"url":"a@href","price":{"css":".price","type":"amount"}}}`),
		}}
	},
	Check: func(req *intoRequest, _ time.Time) error {
		if _, err := pick.ForMap(req.Fields); err != nil {
			return err
		}
		return req.check(req.URL)
	},
	Run: runInto,
})

func runInto(ctx context.Context, call *bowmark.Call, req intoRequest) (*picked, error) {
	ctx, cancel := context.WithTimeout(ctx, budget(req.Timeout))
	defer cancel()
	plan, _ := pick.ForMap(req.Fields) // it has been checked
	l := loader{call: call, opts: req.options()}
	page, err := l.read(ctx, req.URL)
	if err != nil {
		return nil, err
	}
	values, err := pickFrom(ctx, page, plan)
	if err != nil {
		return nil, err
	}
	return &picked{URL: page.URL, Data: values, Warnings: page.Warnings}, nil
}
