package learned

import (
	"context"
	"reflect"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/core/argcodec"
	"github.com/bowmark/bowmark/reach/fault"
)

// Source returns a read as one site of a capability's fan-out. ask turns the
// capability's query into the site's request, and answer turns the site's result
// into the capability's. The site's warnings are added to that one's own.
func Source[Query, Answer any](s *Site, ask func(Query) Request, answer func(Query, *Result) (*Answer, error)) bowmark.Source[Query,
	Answer] {
	return bowmark.Source[Query, Answer]{Name: s.Name(), Ask: func(ctx context.Context, q Query) (*Answer, error) {
		if s.Writes() {
			return nil, fault.New(fault.Unsupported, "learned.%s changes something on its site, so it cannot be a source", s.Name())
		}
		res, err := s.Call(ctx, ask(q))
		if err != nil {
			return nil, err
		}
		out, err := answer(q, res)
		if err != nil || out == nil {
			return nil, err
		}
		addWarnings(reflect.ValueOf(out).Elem(), res.Warnings)
		return out, nil
	}}
}

func addWarnings(result reflect.Value, warnings []bowmark.Warning) {
	if result.Kind() != reflect.Struct {
		return
	}
	for _, field := range argcodec.Fields(result.Type()) {
		if v, err := result.FieldByIndexErr(field.Index); err == nil && field.Type == reflect.TypeOf(warnings) {
			v.Set(reflect.AppendSlice(v, reflect.ValueOf(warnings)))
			return
		}
	}
}
