package reach_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bowmark/bowmark/reach"
)

func TestText(t *testing.T) {
	t.Parallel()
	header := http.Header{"Content-Type": {"text/html; charset=windows-1251"}}
	assert.Equal(t, "ЦЕНА", (&reach.Response{Header: header, Body: []byte("\xd6\xc5\xcd\xc0")}).Text())
	assert.Equal(t, "ЦЕНА", (&reach.Response{Header: header, Body: []byte("ЦЕНА"), Rendered: true}).Text())
	assert.Equal(t, "é", (&reach.Response{Body: []byte("\ufeffé")}).Text())
}
