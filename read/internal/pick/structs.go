package pick

import (
	"encoding"
	"errors"
	"fmt"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/reach/fault"
)

// ForStruct returns the plan in the tags of a struct type.
func ForStruct(t reflect.Type) (Plan, error) {
	plan, err := planOf(t, nil)
	if err != nil {
		return nil, fault.New(fault.BadArgument, "%s cannot be filled: %w", t, err)
	}
	return plan, nil
}

// planOf is ForStruct for a type that is within others.
func planOf(t reflect.Type, within []reflect.Type) (plan Plan, _ error) {
	if t.Kind() != reflect.Struct {
		return nil, errors.New("it is not a struct; for a list, give a struct a slice field")
	}
	if slices.Contains(within, t) {
		return nil, fmt.Errorf("%s holds itself", t)
	}
	for _, sf := range reflect.VisibleFields(t) {
		selector, tagged := sf.Tag.Lookup("css")
		if !tagged || selector == "-" || isWithinTagged(t, sf.Index) {
			continue
		}
		f := field{name: sf.Name, index: sf.Index}
		if err := f.describe(sf, selector, append(within, t)); err != nil {
			return nil, fmt.Errorf("%s: %w", sf.Name, err)
		}
		plan = append(plan, f)
	}
	if plan == nil {
		return nil, fmt.Errorf("no field of %s has a tag such as `css:\"h1\"`", t)
	}
	return plan, nil
}

// isWithinTagged reports whether the field at index is promoted from an embedded struct that has a selector of its own.
func isWithinTagged(t reflect.Type, index []int) bool {
	for depth := 1; depth < len(index); depth++ {
		if _, tagged := t.FieldByIndex(index[:depth]).Tag.Lookup("css"); tagged {
			return true
		}
	}
	return false
}

func (f *field) describe(sf reflect.StructField, selector string, within []reflect.Type) (err error) {
	owner := within[len(within)-1]
	for depth := 1; depth < len(sf.Index); depth++ {
		if owner.FieldByIndex(sf.Index[:depth]).Type.Kind() == reflect.Pointer {
			return errors.New("it is in an embedded pointer; embed the struct itself")
		}
	}
	if !sf.IsExported() {
		return errors.New("it is not exported")
	}
	if text, ok := sf.Tag.Lookup("optional"); ok {
		if f.optional, err = strconv.ParseBool(text); err != nil {
			return errors.New(`want optional:"true"`)
		}
	}
	t := sf.Type
	if t.Kind() == reflect.Slice && !unmarshalsText(t) {
		t, f.list = t.Elem(), true
	}
	if t.Kind() == reflect.Pointer {
		t, f.optional = t.Elem(), f.optional || !f.list
	}
	switch f.convert = converterOf(t, sf.Tag.Get("layout")); {
	case f.convert != nil:
	case t.Kind() == reflect.Bool && !f.list:
		f.presence = true
	case t.Kind() == reflect.Struct:
		if f.fields, err = planOf(t, within); err != nil {
			return err
		}
	default:
		return fmt.Errorf("a page has no value of type %s", sf.Type)
	}
	return f.locate(selector)
}

func unmarshalsText(t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
}

// converterOf returns what makes a value that converts to t, or nil.
func converterOf(t reflect.Type, layout string) converter {
	switch zero := reflect.Zero(t); {
	case t == reflect.TypeFor[bowmark.Amount]():
		return typed(toAmount)
	case t == reflect.TypeFor[bowmark.Date]():
		return toDate(layout)
	case t == reflect.TypeFor[time.Time]():
		return typed(toTime(layout))
	case t == reflect.TypeFor[url.URL]():
		return then(toURL, func(u *url.URL) (url.URL, error) { return *u, nil })
	case t == reflect.TypeFor[time.Duration]():
		return nil // its number would be taken for nanoseconds
	case unmarshalsText(t):
		return then(toText, func(text string) (any, error) {
			v := reflect.New(t)
			if err := v.Interface().(encoding.TextUnmarshaler).UnmarshalText([]byte(text)); err != nil {
				return nil, fmt.Errorf("is no %s: %w", t, err)
			}
			return v.Elem().Interface(), nil
		})
	case t.Kind() == reflect.String:
		return typed(toText)
	case zero.CanInt():
		return then(toNumber(0), func(n bowmark.Amount) (int64, error) { return whole(strconv.ParseInt(n.String(), 10, t.Bits())) })
	case zero.CanUint():
		return then(toNumber(0), func(n bowmark.Amount) (uint64, error) { return whole(strconv.ParseUint(n.String(), 10, t.Bits())) })
	case zero.CanFloat():
		return then(toNumber('.'), func(n bowmark.Amount) (float64, error) { return strconv.ParseFloat(n.String(), t.Bits()) })
	}
	return nil
}

func whole[T any](n T, err error) (T, error) {
	if err != nil {
		return n, errors.New("is not a whole number that the field can hold")
	}
	return n, nil
}

// Fill puts the values that p has read into the struct that it was made for.
func (p Plan) Fill(to reflect.Value, values map[string]any) {
	for i := range p {
		f, at := &p[i], to.FieldByIndex(p[i].index)
		if !f.list {
			f.set(at, values[f.name])
			continue
		}
		items, _ := values[f.name].([]any)
		at.Set(reflect.MakeSlice(at.Type(), len(items), len(items)))
		for j, item := range items {
			f.set(at.Index(j), item)
		}
	}
}

func (f *field) set(to reflect.Value, v any) {
	if v == nil {
		return
	}
	if to.Kind() == reflect.Pointer {
		to.Set(reflect.New(to.Type().Elem()))
		to = to.Elem()
	}
	if values, ok := v.(map[string]any); ok && f.fields != nil {
		f.fields.Fill(to, values)
		return
	}
	to.Set(reflect.ValueOf(v).Convert(to.Type()))
}
