package hit

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bowmark/bowmark"
)

func TestTarget(t *testing.T) {
	for href, want := range map[string]string{
		"https://example.com/l/?uddg=x":                                               "https://example.com/l/?uddg=x",
		"//duckduckgo.com/l/?uddg=https%3A%2F%2Fa.example%2F%3Fq%3D1&rut=2":           "https://a.example/?q=1",
		"//duckduckgo.com/l/?uddg=https%3A%2F%2Fduckduckgo.com%2Fy.js%3Fad%3D1":       "",
		"//duckduckgo.com/l/?uddg=javascript%3Aalert(1)":                              "",
		"https://www.bing.com/ck/a?u=a1aHR0cHM6Ly9hLmV4YW1wbGUv":                      "https://a.example/",
		"https://www.bing.com/ck/a?u=a1***":                                           "",
		"https://www.bing.com/aclick?ld=1":                                            "",
		"http://www.bing.com/news/apiclick.aspx?url=https%3a%2f%2fa.example%2f%2520x": "https://a.example/%20x",
		"/relative": "",
	} {
		assert.Equal(t, want, Target(href), href)
	}
}

func TestRelated(t *testing.T) {
	for _, c := range []struct {
		query, title string
		related      bool
	}{
		{"nginx on debian 12", "The 12 deals on Amazon", false},
		{"安装 nginx", "Amazon", false},
		{"东京天气预报", "今日东京の天気", true},
		{"pyhton", "Welcome to Python", true},
		{"installing", "How to install", true},
		{"cafe", "Café Central", true},
		{"go", "Google Drive", false},
		{"cats", "A cat", true},
		{"site:example.com -dogs", "Anything", true},
		{"how to", "Anything", true},
	} {
		err := Request{Query: c.query}.CheckRelated(new(bowmark.Call), []Hit{{Title: c.title}})
		assert.Equal(t, c.related, err == nil, "%s: %v", c.query, err)
	}
}
