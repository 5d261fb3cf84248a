package bowmark_test

import (
	"bytes"
	"database/sql"
	"database/sql/driver"
	"encoding/gob"
	"encoding/json"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/dev/testkit"
)

func TestAmountAtARate(t *testing.T) {
	assert.Equal(t, "1.01", bowmark.NewAmount(1, 0).MulRate(1.005, 2).String(), "the float nearest 1.005 is below it")
	assert.Equal(t, "-1.01", bowmark.NewAmount(-1, 0).MulRate(1.005, 2).String())
	assert.Equal(t, "29698", bowmark.NewAmount(18850, 2).MulRate(157.55, 0).String())
	assert.Equal(t, bowmark.Amount{}, bowmark.NewAmount(-1, 0).MulRate(1e-9, 2))
	assert.Panics(t, func() { bowmark.NewAmount(1, 0).MulRate(math.NaN(), 2) })
}

func TestAmountIsStoredWhole(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		x, y := rapid.Int64Range(-1e15, 1e15).Draw(t, "x"), rapid.Int64Range(-1e15, 1e15).Draw(t, "y")
		a := bowmark.NewAmount(x, 4)
		require.Equal(t, bowmark.NewAmount(x-y, 4), a.Sub(bowmark.NewAmount(y, 4)))

		var stored bytes.Buffer
		var fromGob, fromSQL bowmark.Amount
		require.NoError(t, gob.NewEncoder(&stored).Encode(a))
		require.NoError(t, gob.NewDecoder(&stored).Decode(&fromGob))
		require.Equal(t, a, fromGob)

		value, err := driver.DefaultParameterConverter.ConvertValue(&a)
		require.NoError(t, err)
		require.NoError(t, fromSQL.Scan(value))
		require.Equal(t, a, fromSQL)

		asKey, err := json.Marshal(map[bowmark.Amount]bowmark.Amount{a: a})
		require.NoError(t, err)
		require.Equal(t, `{"`+a.String()+`":`+a.String()+`}`, string(asKey))
	})
}

func TestAmountScan(t *testing.T) {
	for want, src := range map[string]any{"188.5": []byte("188.50"), "12": int64(12), "0.1": 0.1, "1000000000000000000000": 1e21} {
		var a bowmark.Amount
		require.NoError(t, a.Scan(src))
		assert.Equal(t, want, a.String())
	}
	for _, src := range []any{nil, true, "$5", math.NaN()} {
		a := bowmark.NewAmount(7, 0)
		assert.Error(t, a.Scan(src))
		assert.Equal(t, "7", a.String())
	}
	var maybe sql.Null[bowmark.Amount]
	require.NoError(t, maybe.Scan(nil))
	assert.False(t, maybe.Valid)
}
