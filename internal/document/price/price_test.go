package price

import (
	"encoding/json"
	"math/big"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark/internal/dev/testkit"
)

func TestParse(t *testing.T) {
	t.Parallel()
	tests := []struct {
		text string
		hint Hint
		want Price
	}{
		{"1.234,56 €", Hint{}, Price{"1234.56", "EUR", false}},
		{"From $1,299.00", Hint{}, Price{"1299.00", "USD", true}},
		{"$20", Hint{Currency: "cad"}, Price{"20", "CAD", false}},
		{"£20", Hint{Currency: "USD"}, Price{"20", "GBP", true}},
		{"20", Hint{Currency: "zł"}, Price{"20", "PLN", false}},
		{"$20 AUD", Hint{}, Price{"20", "AUD", false}},
		{"NZD $20", Hint{}, Price{"20", "NZD", false}},
		{"1\u00a0299,- kr", Hint{}, Price{"1299", "", false}},
		{"CHF 1’250.50", Hint{}, Price{"1250.50", "CHF", false}},
		{"Rs.1,23,456", Hint{}, Price{"123456", "INR", true}},
		{"税込１，９８０円", Hint{}, Price{"1980", "JPY", false}},
		{"42,000원~", Hint{}, Price{"42000", "KRW", false}},
		{"2.449", Hint{}, Price{"2449", "", false}},
		{"2.449", Hint{Decimal: '.'}, Price{"2.449", "", false}},
		{"2.449", Hint{Currency: "TND"}, Price{"2.449", "TND", false}},
		{"0,125 €", Hint{}, Price{"0.125", "EUR", false}},
		{"1 249€95", Hint{}, Price{"1249.95", "EUR", false}},
		{"35€ 29€", Hint{}, Price{"35", "EUR", false}},
		{"$.50", Hint{}, Price{"0.50", "USD", true}},
		{",79 €", Hint{}, Price{"0.79", "EUR", false}},
		{"nur €,79", Hint{}, Price{"0.79", "EUR", false}},
		{"£.79", Hint{}, Price{"0.79", "GBP", true}},
		{"red,79 €", Hint{}, Price{"79", "EUR", false}},
		{"270,00 Kn", Hint{}, Price{"270.00", "HRK", false}},
		{"€12.50, 20 left", Hint{}, Price{"12.50", "EUR", false}},
		{"20% off a pack of 2 €15", Hint{}, Price{"15", "EUR", false}},
		{"-€5", Hint{}, Price{"-5", "EUR", false}},
		{"- €5", Hint{}, Price{"5", "EUR", false}},
		{"Free!", Hint{}, Price{"0", "", false}},
		{"Call for price", Hint{Currency: "USD"}, Price{}},
		{"10.03.2027 at 12:30", Hint{}, Price{}},
		{"", Hint{}, Price{}},
	}
	for _, tt := range tests {
		got, ok := Parse(tt.text, tt.hint)
		assert.Equal(t, tt.want, got, tt.text)
		assert.Equal(t, tt.want.Amount != "", ok, tt.text)
	}
}

func TestCurrency(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{"usd": "USD", "try": "TRY", "€": "EUR", "R": "ZAR", "kr": "", "abc": "", "": ""} {
		assert.Equal(t, want, Currency(text), text)
	}
}

func TestCorpus(t *testing.T) {
	t.Parallel()
	rows := strings.Split(strings.TrimSpace(string(testkit.Corpus(t, "prices/prices.tsv"))), "\n")[1:]
	right := 0
	for _, row := range rows {
		cols := strings.Split(row, "\t")
		var in [4]string // the text, and hints of currency, decimal and group
		for i := range in {
			require.NoError(t, json.Unmarshal([]byte(cols[2+i]), &in[i]))
		}
		mark := func(s string) rune { return []rune(s + "\x00")[0] }
		got, _ := Parse(in[0], Hint{in[1], mark(in[2]), mark(in[3])})
		if exact(got.Amount) == exact(cols[6]) {
			right++
		} else {
			t.Logf("%q (%q): got %q, want %q", in[0], in[1:], got.Amount, cols[6])
		}
	}
	t.Logf("%d of %d amounts right", right, len(rows))
	assert.GreaterOrEqual(t, right, 778, "the figure in docs/performance.md")
}

func exact(amount string) string {
	if r, ok := new(big.Rat).SetString(amount); ok {
		return r.String()
	}
	return amount
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"1.234,56 €", "-$.5", "1 249€ 95", "12. 50, 20", "CAD $1'000"} {
		f.Add(seed, "kr")
	}
	f.Fuzz(func(t *testing.T, text, currency string) {
		got, ok := Parse(text, Hint{Currency: currency})
		if !ok {
			assert.Zero(t, got)
			return
		}
		require.Regexp(t, `^-?(0|[1-9]\d*)(\.\d+)?$`, got.Amount)
		require.Regexp(t, `^([A-Z]{3})?$`, got.Currency)
		again, _ := Parse(got.Amount, Hint{Decimal: '.'})
		assert.Equal(t, got.Amount, again.Amount)
	})
}
