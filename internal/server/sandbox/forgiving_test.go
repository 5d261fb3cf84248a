package sandbox

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The results of collation and of dates are those of Node 20.
func TestScriptsDoWhatWasMeantOrSaySo(t *testing.T) {
	t.Parallel()
	p := newPool(t, Limits{})
	const body = "{\n  const r = await bowmark.a.b()\n  return r.path\n}"
	const path, date = `["a","b"]`, `const d = new Date("2027-03-10T03:00:00Z"); return `
	for _, tt := range []struct{ script, want, note string }{
		{"(async () => " + body + ")()", path, ""},
		{"await (async function () " + body + ")();", path, ""},
		{"async () => " + body, path, ""},
		{"async (bowmark) => " + body, path, ""},
		{"return async () => " + body, path, ""},
		{"async function main() " + body + "\nmain()", path, ""},
		{"async function main() " + body + "\nmain().catch(log); // go", path, ""},
		{"const n = 1\nasync function main() " + body, path, ""},
		{"// Finds it.\nasync function find() " + body, path, ""},
		{"const run = async () => " + body + ";", path, ""},
		{"export default async function () " + body, path, ""},
		{"```js\nreturn 1\n```\n", `1`, ""},
		{"const URL = 2, a = await 3; URL * a", `6`, ""},
		{"async function unused() " + body + "\nlog(1)", `null`, "returned nothing"},
		{"let n = 0\nasync function main() { n++ }\nawait main()\nn", `1`, ""},
		{"const r = bowmark.a.b(); return r.path", `null`, "returned nothing"},
		{"const out = []; [1].forEach(async () => out.push(await bowmark.site.hang())); return out", `[]`, "forEach does not wait"},
		{"return `${Promise.resolve(1)}`", `"[object Promise]"`, "await a call"},

		{"return {a: [1, 2].map(async (n) => ({n, p: bowmark.a.b().then((r) => r.path[0])})), e: {}}",
			`{"a":[{"n":1,"p":"a"},{"n":2,"p":"a"}],"e":{}}`, ""},
		{"return [Promise.resolve(new Date(0)), new Set([1]), new Map([['k', Promise.resolve(2)]]), new RangeError('no')]",
			`["1970-01-01T00:00:00.000Z",[1],{"k":2},{"name":"RangeError","message":"no"}]`, ""},

		{`return ["Zebra", "apple", "Éclair", "eagle", "Apple"].sort((a, b) => a.localeCompare(b))`,
			`["apple","Apple","eagle","Éclair","Zebra"]`, ""},
		{`return ["a10", "a9", "a0", "a1"].sort(new Intl.Collator("en", {numeric: true}).compare)`, `["a0","a1","a9","a10"]`, ""},
		{`return ["de", "sv"].map((l) => "ä".localeCompare("z", l))`, `[-1,1]`, ""},
		{`return ["base", "accent", "case"].map((sensitivity) => ["A", "á"].map((s) => "a".localeCompare(s, "en", {sensitivity})))`,
			`[[0,0],[0,-1],[-1,0]]`, ""},
		{`return ["2027-03-10", "2027-03-09T23", "10", "9"].sort(Intl.Collator().compare)`, `["10","2027-03-09T23","2027-03-10","9"]`, ""},

		{date + `[d.toLocaleDateString("en-CA"), new Intl.DateTimeFormat("sv-SE", {timeZone: "America/Denver"}).format(d)]`,
			`["2027-03-10","2027-03-09"]`, ""},
		{date + `[d.toLocaleDateString(), d.toLocaleDateString("en-us"), Intl.DateTimeFormat() instanceof Intl.DateTimeFormat]`,
			`["3/10/2027","3/10/2027",true]`, ""},
		{date + `d.toLocaleDateString("en-GB")`, `"3/10/2027"`, "en-GB was formatted as en-US"},
		{`return new Intl.NumberFormat(["de-DE"]).format(1234.5)`, `"1,234.5"`, "de-DE was formatted as en-US"},
	} {
		out := p.Run(t.Context(), tt.script, echo)
		if assert.Nil(t, out.Err, tt.script) {
			assert.JSONEq(t, tt.want, string(out.Value), tt.script)
			assert.Contains(t, strings.Join(out.Notes, "\n"), tt.note, tt.script)
			assert.Equal(t, tt.note == "", out.Notes == nil, "%s: %v", tt.script, out.Notes)
		}
	}
}

func TestErrorsOfWhatWasMeant(t *testing.T) {
	t.Parallel()
	p := newPool(t, Limits{})
	for script, want := range map[string]string{
		"async function main() {\n  await bowmark.site.fail()\n}\nmain()": "give an airport code (line 2)",
		"return {a: bowmark.site.fail()}":                                 "give an airport code (line 1)",
		"return bowmark.a.b({q: bowmark.a.c()})":                          "an argument of bowmark.a.b is a promise",
		"1\nreturn new Intl.RelativeTimeFormat('en')":                     "Intl.RelativeTimeFormat is not available in scripts",
	} {
		out := p.Run(t.Context(), script, echo)
		require.NotNil(t, out.Err, script)
		assert.Contains(t, out.Err.Message, want)
	}
}
