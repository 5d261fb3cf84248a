package deep

import "reflect"

// Rewrite returns a copy of *v in which every string and byte slice reachable
// through exported fields, the keys of maps too, has been through change.
func Rewrite[T any](v *T, change func(string) string) *T {
	out := Copy(v)
	rewrite(reflect.ValueOf(out), change)
	return out
}

func rewrite(v reflect.Value, change func(string) string) {
	rewritten := func(v reflect.Value) reflect.Value {
		out := reflect.New(v.Type()).Elem()
		out.Set(v)
		rewrite(out, change)
		return out
	}
	switch v.Kind() {
	case reflect.String:
		v.SetString(change(v.String()))
	case reflect.Struct:
		for i := range v.NumField() {
			if f := v.Type().Field(i); f.IsExported() || (f.Anonymous && f.Type.Kind() == reflect.Struct) {
				rewrite(v.Field(i), change)
			}
		}
	case reflect.Pointer:
		if !v.IsNil() {
			rewrite(v.Elem(), change)
		}
	case reflect.Interface:
		if !v.IsNil() && v.NumMethod() == 0 {
			v.Set(rewritten(v.Elem()))
		}
	case reflect.Slice, reflect.Array:
		if v.Kind() == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8 && v.Len() > 0 {
			v.SetBytes([]byte(change(string(v.Bytes()))))
			return
		}
		for i := range v.Len() {
			rewrite(v.Index(i), change)
		}
	case reflect.Map:
		for _, key := range v.MapKeys() {
			value := rewritten(v.MapIndex(key))
			v.SetMapIndex(key, reflect.Value{})
			v.SetMapIndex(rewritten(key), value)
		}
	}
}
