package wall

import (
	"bufio"
	"bytes"
	"io/fs"
	"net/http"
	"os"
	"path"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark/internal/dev/testkit"
)

var corpusWalls = map[string]Verdict{
	"walls/wall-akamai-behavioural.html":     {Challenge, "akamai"},
	"walls/wall-akamai-denied.html":          {Denial, "akamai"},
	"walls/wall-akamai-interstitial.html":    {Challenge, "akamai"},
	"walls/wall-amazon-captcha.html":         {Puzzle, "amazon"},
	"walls/wall-amazon-continue.html":        {Puzzle, "amazon"},
	"walls/wall-anubis.html":                 {Challenge, "anubis"},
	"walls/wall-awswaf-challenge.html":       {Challenge, "awswaf"},
	"walls/wall-cloudflare-block.html":       {Denial, "cloudflare"},
	"walls/wall-cloudflare-challenge.html":   {Challenge, "cloudflare"},
	"walls/wall-datadome-devicecheck.html":   {Challenge, "datadome"},
	"walls/wall-google-consent-youtube.html": {Denial, "google"},
	"walls/wall-google-enablejs.html":        {Challenge, "google"},
	"walls/wall-google-sorry-youtube.html":   {Puzzle, "google"},
	"walls/wall-google-sorry.html":           {Puzzle, "google"},
	"walls/wall-imperva.html":                {Challenge, "imperva"},
	"walls/wall-kasada.html":                 {Challenge, "kasada"},
	"walls/wall-linkedin-999.html":           {Denial, "linkedin"},
	"walls/wall-perimeterx-walmart.html":     {Puzzle, "perimeterx"},
	"walls/wall-perimeterx-zillow.html":      {Puzzle, "perimeterx"},
	"bing/challenge.html":                    {Puzzle, "bespoke"},
	"duckduckgo/html-anomaly.html":           {Puzzle, "bespoke"},
	"google_flights/consent_wall.html":       {Denial, "google"},
	"searxng/public-instance-challenge.html": {Challenge, "bespoke"},
	"walmart/blocked.html":                   {Puzzle, "perimeterx"},
}

func TestCorpus(t *testing.T) {
	t.Parallel()
	corpus := os.DirFS(testkit.Shared(t, "corpus"))
	names, err := fs.Glob(corpus, "*/*.*")
	require.NoError(t, err)
	require.NotEmpty(t, names)
	for _, name := range names {
		if ext := path.Ext(name); ext == ".tsv" || ext == ".md" || ext == ".headers" {
			continue
		}
		body, want := testkit.Corpus(t, name), corpusWalls[name]
		if head, err := fs.ReadFile(corpus, strings.TrimSuffix(name, ".html")+".headers"); err == nil {
			res, err := http.ReadResponse(bufio.NewReader(bytes.NewReader(append(head, "\n\n"...))), nil)
			require.NoError(t, err, name)
			res.Body.Close()
			assert.Equal(t, want, Detect(res.StatusCode, res.Header, nil, body), name)
		}
		if len(body) > 0 {
			assert.Equal(t, want, Detect(http.StatusOK, nil, nil, body), name)
		}
		if want.Kind == None {
			assert.Equal(t, strings.HasPrefix(name, "walls/shell-"), Shell(nil, body), "shell: %s", name)
		}
	}
}
