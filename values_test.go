package bowmark_test

import (
	"cmp"
	"encoding/json"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/dev/testkit"
)

func TestParseAmount(t *testing.T) {
	for text, want := range map[string]string{
		"188.50": "188.5", "007": "7", "-0.00": "0", ".5": "0.5", "1.5e3": "1500", "12E-4": "0.0012", "-3.": "-3",
	} {
		a, err := bowmark.ParseAmount(text)
		require.NoError(t, err)
		assert.Equal(t, want, a.String())
	}
	for _, text := range []string{"", "-", "1,299", "$5", "1.2.3", "1e", "1e999999", "NaN", "1 2"} {
		_, err := bowmark.ParseAmount(text)
		assert.Equal(t, bowmark.CodeBadArgument, bowmark.CodeOf(err), text)
	}
	assert.Equal(t, "0.67", bowmark.NewAmount(2, 0).Div(3, 2).String())
	assert.Equal(t, "188.50", bowmark.NewAmount(1885, 1).Fixed(2))
}

func TestAmountIsExact(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		cents := rapid.Int64Range(-1e12, 1e12)
		x, y := cents.Draw(t, "x"), cents.Draw(t, "y")
		a, b := bowmark.NewAmount(x, 2), bowmark.NewAmount(y*10, 3)
		require.Equal(t, cmp.Compare(x, y), a.Compare(b))
		require.Equal(t, x == y, a == b)
		require.Equal(t, bowmark.NewAmount(x+y, 2), a.Add(b))
		require.Equal(t, bowmark.NewAmount(3*x, 2), a.Mul(3))

		raw, err := json.Marshal(a)
		require.NoError(t, err)
		require.NoError(t, json.Unmarshal(raw, &b))
		require.Equal(t, a, b)
	})
}

func TestDateIsPastOnlyWhenOverEverywhere(t *testing.T) {
	noon := time.Date(2027, 3, 11, 12, 0, 0, 0, time.UTC)
	d := bowmark.Date(" 2027-03-10 ")
	require.NoError(t, d.CheckUpcoming("depart", noon.Add(-time.Second)))
	assert.EqualValues(t, "2027-03-10", d)
	assert.ErrorContains(t, d.CheckUpcoming("depart", noon), "in the past")
	assert.EqualValues(t, "2027-02-28", d.AddDays(-10))
	assert.Equal(t, 10, d.DaysSince("2027-02-28"))
}
