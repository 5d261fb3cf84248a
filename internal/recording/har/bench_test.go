package har

import (
	"encoding/json"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// BenchmarkSave scrubs and writes 4 MB of JSON and HTML answers as a .har.gz, beside decoding the same JSON.
func BenchmarkSave(b *testing.B) {
	var rows, page strings.Builder
	for i := range 12000 {
		fmt.Fprintf(&rows, `{"id":%d,"title":"A pot of tea, number %d","url":"https://shop.test/items/%d?from=search&page=2",`+
			`"description":"Green leaves from the \"high\" gardens"},`, 100000+i, i, i)
		fmt.Fprintf(&page, `<li class="result-row"><a href="/items/%d?from=search&amp;page=2">A pot of tea, number %d</a>`+
			`<span class="description">Green leaves from the high gardens</span></li>`, i, i)
	}
	bodies := []string{`{"token":"t0k3n-0123456789","rows":[` + rows.String() + `{}]}`, page.String()}
	size := int64(len(bodies[0]) + len(bodies[1]))
	b.Run("save", func(b *testing.B) {
		b.SetBytes(size)
		path := filepath.Join(b.TempDir(), "big.har.gz")
		for b.Loop() {
			log := New()
			for _, body := range bodies {
				req, err := http.NewRequest(http.MethodGet, "https://shop.test/search", nil)
				require.NoError(b, err)
				res := &http.Response{StatusCode: http.StatusOK, Header: http.Header{"Set-Cookie": {"sid=abcdef0123456789"}}}
				log.Entries = append(log.Entries, NewEntry(req, nil, res, []byte(body), time.Now(), 0))
			}
			log.Scrub()
			require.NoError(b, log.WriteFile(path))
		}
	})
	b.Run("decode", func(b *testing.B) {
		b.SetBytes(int64(len(bodies[0])))
		for b.Loop() {
			var v any
			require.NoError(b, json.Unmarshal([]byte(bodies[0]), &v))
		}
	})
}
