package embedded

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func outline(objects []*Object) string {
	var parts []string
	for _, o := range objects {
		var fields []string
		for _, f := range o.Fields {
			fields = append(fields, f.Key+"="+f.Value)
		}
		parts = append(parts, o.Key+"{"+strings.TrimSpace(strings.Join(fields, " ")+" "+outline(o.Inner))+"}")
	}
	return strings.Join(parts, " ")
}

var scripts = map[string]string{
	`{"a":1.5,"b":null,"c":[true,"x",{"d":-2}]}`:                  "{a=1.5 c=true c=x c{d=-2}}",
	`push({ name: 'Tom\'s', /* a: 1, */ ok: !0, // b: 2` + "\n})": "{name=Tom's ok=true}",
	`x = {a: price, b: 1 + 2, c: f("x"), d: y ? 1 : 2, e: 3}`:     "{e=3}",
	`function f() { return {a: "\u00e9\x41\ud83d\ude00\/"} }`:     "{{a=éA😀/}}",
	`s = JSON.parse("{\"a\":{\"b\":\"c\"}}")`:                     "{a{b=c}}",
	"r = /['\\/]/;\nx = {a: 1}":                                   "{a=1}",
	`}]{"a":1,"b":"cut \`:                                         "{a=1}",
}

func TestObjects(t *testing.T) {
	for script, want := range scripts {
		assert.Equal(t, want, outline(Objects(script)), script)
	}
	deep := strings.Repeat("[", 10_000) + strings.Repeat("]", 10_000)
	assert.Equal(t, "{b=1}", outline(Objects(`{"a":`+deep+`,"b":1}`)))
}

func FuzzObjects(f *testing.F) {
	for script := range scripts {
		f.Add(script)
	}
	f.Fuzz(func(t *testing.T, script string) {
		for _, o := range Objects(script) {
			for _, field := range o.Fields {
				assert.NotEmpty(t, field.Key)
				assert.NotEmpty(t, field.Value)
			}
		}
	})
}
