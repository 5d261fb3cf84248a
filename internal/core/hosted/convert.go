package hosted

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

	"github.com/bowmark/bowmark/internal/core/argcodec"
	"github.com/bowmark/bowmark/reach/fault"
)

// IgnoredFields names the fields set in req that only `bowmark serve` honours. A
// field that cannot travel at all is an error.
func IgnoredFields(req reflect.Value) (keys []string, err error) {
	for _, field := range argcodec.Fields(req.Type()) {
		v, err := req.FieldByIndexErr(field.Index)
		switch {
		case err != nil || v.IsZero() || (v.Kind() == reflect.Slice && v.Len() == 0):
		case field.Key == "":
			e := fault.New(fault.Unsupported, "%s cannot be sent to a hosted service; leave it out, or use an in-process client", field.Name)
			e.Field = field.Name
			return nil, e
		case field.Tag.Get("hosted") == "no":
			keys = append(keys, field.Key)
		}
	}
	return keys, nil
}

// NeedsServe reports whether req sets a field tagged hosted:"serve", such as the caller's own headers or clicks. Hosted Bowmark would
// ignore it and answer for another page, so only `bowmark serve` is sent such a request, and only once.
func NeedsServe(req reflect.Value) bool {
	for _, field := range argcodec.Fields(req.Type()) {
		if v, err := req.FieldByIndexErr(field.Index); err == nil && field.Tag.Get("hosted") == "serve" && v.Len() > 0 {
			return true
		}
	}
	return false
}

// Takes reports whether the service can honour req.
func (c *Client) Takes(ctx context.Context, req reflect.Value) bool {
	return !NeedsServe(req) || c.ours(ctx)
}

// NewInvocation returns the call of path with one Go value for each position.
func NewInvocation(path string, args []any) (Invocation, error) {
	in := Invocation{Path: path, Args: make([]json.RawMessage, len(args))}
	for i, arg := range args {
		var err error
		in.Args[i], err = json.Marshal(arg)
		if err != nil {
			return in, fault.Argument(fmt.Sprintf("argument %d", i+1), "cannot be written as JSON: %w", err)
		}
	}
	return in, nil
}

// Shape is what a function's definition says of its result.
type Shape struct {
	Path string
	// Bare reports that one field stands on the wire for the whole result.
	Bare bool
	// Rows is the index of the result's list of rows, or nil.
	Rows []int
	// MayFail reports that a result may hold a failure in place of its rows.
	MayFail bool
}

// DecodeResult reads a result. One that lacks its rows is not an empty one.
func DecodeResult[Req, Res any](codec *argcodec.Codec[Req, Res], raw json.RawMessage, shape Shape) (*Res, error) {
	res, err := codec.DecodeResult(raw)
	if err != nil {
		return nil, fault.New(BadResponse, "the service's result for %s has an unknown shape: %w", shape.Path, err)
	}
	var given map[string]json.RawMessage
	isObject := json.Unmarshal(raw, &given) == nil
	fields := argcodec.Fields(reflect.TypeFor[Res]())
	lacking := !shape.Bare && isObject && len(given) == 0 && len(fields) > 0
	if shape.Rows != nil && !shape.MayFail && reflect.ValueOf(res).Elem().FieldByIndex(shape.Rows).IsNil() {
		// Our results have lists that hosted Bowmark's lack, so the rows count as
		// missing only if no other field came either, or the result is the rows.
		lacking = !slices.ContainsFunc(fields, func(field argcodec.Field) bool {
			return field.Key != "warnings" && field.Key != "" && given[field.Key] != nil && string(given[field.Key]) != "null"
		})
	}
	if lacking {
		return nil, fault.New(BadResponse, "the service's result for %s lacks its data: %.100s", shape.Path, raw)
	}
	return res, nil
}
