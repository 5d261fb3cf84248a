package charset_test

import (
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

func TestWhateverIsDeclared(t *testing.T) {
	t.Parallel()
	for _, tt := range [][2]string{
		{"shift_jis", japanese}, {"euc-jp", japanese}, {"iso-2022-jp", japanese}, {"gbk", chinese},
		{"big5", "今天的天氣很好，我們一起去公園散步。"}, {"euc-kr", "오늘은 비가 와서 집에 있습니다."},
		{"windows-1251", russian}, {"koi8-r", russian}, {"windows-1252", french},
		{"utf-8", russian}, {"utf-16le", japanese}, {"utf-16be", russian},
	} {
		for _, declared := range []string{tt[0], "", "utf-8", "iso-8859-1", "utf-16", "nonsense"} {
			page := `<html><meta charset="` + declared + `"><p>` + tt[1] + "</p>"
			assert.Equal(t, page, string(charset.Decode(encode(t, tt[0], page), "text/html; charset="+declared)), tt[0])
		}
	}
}

func TestDeclarationIsKept(t *testing.T) {
	t.Parallel()
	for name, text := range map[string]string{
		"windows-1250": "Zażółć gęślą jaźń", "iso-8859-7": "Καλημέρα σας, τι κάνετε;", "windows-1255": "שלום לכולם היום",
		"windows-1256": "صباح الخير يا صديقي", "windows-874": "สวัสดีตอนเช้า", "shift_jis": "東京都", "gbk": "北京", "windows-1252": "10 × 2 ½",
	} {
		page := `<meta http-equiv="Content-Type" content="text/html; charset=` + name + `">` + text
		assert.Equal(t, page, string(charset.Decode(encode(t, name, page), "text/html")), name)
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
