package charset_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/htmlindex"

	"github.com/bowmark/bowmark/internal/document/charset"
)

const (
	japanese = "今日は雨が降っています。傘を持っていきましょう。"
	chinese  = "今天的天气很好，我们一起去公园散步。"
	russian  = "Сегодня идёт дождь, и мы остаёмся дома."
	french   = "Le café était fermé, déjà “à midi”."
)

func encode(t *testing.T, name, text string) []byte {
	enc, err := htmlindex.Get(name)
	require.NoError(t, err)
	out, err := enc.NewEncoder().Bytes([]byte(text))
	require.NoError(t, err)
	return out
}

func TestDeclarationIsBelieved(t *testing.T) {
	t.Parallel()
	late := "<script>" + strings.Repeat("var a;", 500) + "</script><style>" + strings.Repeat("a{}", 500) + "</style>" +
		strings.Repeat("<link rel=preload href=/font.woff2>\n<!-- a font -->\n", 50)
	for name, text := range map[string]string{
		"windows-1250": "Zażółć gęślą jaźń", "iso-8859-7": "Καλημέρα σας", "windows-1255": "שלום לכולם", "windows-1251": "ЦЕНА ТОВАРА",
		"windows-874": "สวัสดีตอนเช้า", "shift_jis": japanese, "iso-2022-jp": japanese, "gbk": chinese, "windows-1252": french, "utf-8": russian,
	} {
		for _, tt := range []struct{ contentType, start string }{
			{"text/html; charset=" + name, `<meta charset="koi8-r">`},
			{"text/plain; charset=" + name, ""},
			{"text/html", `<meta http-equiv="Content-Type" content="text/html; charset=` + name + `">`},
			{"text/html", late + `<META CHARSET=` + name + `>`},
			{"", `<!doctype html><meta charset="` + name + `">`},
			{"application/rss+xml", `<?xml version="1.0" encoding="` + name + `"?><rss>`},
		} {
			assert.Equal(t, tt.start+text, string(charset.Decode(encode(t, name, tt.start+text), tt.contentType)), name)
		}
	}
}

func TestNothingDeclared(t *testing.T) {
	t.Parallel()
	ascii := strings.Repeat("plain words ", 200)
	for _, tt := range []struct{ contentType, body, want string }{
		{"text/html", "<p>café</p>", "<p>café</p>"},
		{"text/html", "<p>caf\xe9</p>", "<p>café</p>"},
		{"text/html", "<p>" + ascii + "café", "<p>" + ascii + "cafÃ©"},
		{"text/plain", ascii + "café", ascii + "café"},
		{"application/json", `"` + ascii + `café"`, `"` + ascii + `café"`},
		{"text/html", `["` + ascii + `café"]`, `["` + ascii + `café"]`},
		{"text/xml", "<a>" + ascii + "café</a>", "<a>" + ascii + "café</a>"},
	} {
		assert.Equal(t, tt.want, string(charset.Decode([]byte(tt.body), tt.contentType)))
	}
}

func TestMarksAndStrayBytes(t *testing.T) {
	t.Parallel()
	assert.Equal(t, japanese, string(charset.Decode(encode(t, "utf-16le", "\uFEFF"+japanese), "")))
	assert.Equal(t, "é", string(charset.Decode([]byte("\uFEFFé"), "text/html; charset=gbk")))
	assert.Equal(t, russian+"\uFFFD", string(charset.Decode([]byte(russian+"\xff"), "")))
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte("<meta charset=gbk>\xb1\xb1"), "text/html; charset=sjis")
	f.Fuzz(func(t *testing.T, body []byte, contentType string) {
		require.True(t, utf8.Valid(charset.Decode(body, contentType)))
	})
}
