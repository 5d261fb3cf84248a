package payload

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"
	"pgregory.net/rapid"
)

func stored(t require.TestingT, n *Node) *Node {
	data, err := yaml.Marshal(n)
	require.NoError(t, err)
	back := &Node{}
	require.NoError(t, yaml.Unmarshal(data, back), "%s", data)
	return back
}

func TestRequestsKeepTheirForm(t *testing.T) {
	for _, query := range []string{
		"b=1&a=&b=2&flag&n=null&t=true",
		"v=%7B%22%24ref%22%3A%5B1.50%2Cnull%2C%2212%22%2C%7B%7D%2C%5B%5D%5D%7D",
		"p=b.git&s=a%3Bb",
		"p=b.git;a=blob;f=a%3Bb",
		"%24json=eyJhIjoxfQ%3D%3D",
	} {
		assert.Equal(t, query, stored(t, Parser{}.Query(query)).String())
	}
}

func TestAnyTextSurvivesAnyChain(t *testing.T) {
	kind := rapid.SampledFrom([]Kind{JSON, Form, Percent, Base64, Base64Raw, Base64URL, Base64RawURL})
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.String().Draw(t, "text")
		n := &Node{Kind: Text, Text: text}
		for _, k := range append([]Kind{JSON}, rapid.SliceOfN(kind, 0, 3).Draw(t, "chain")...) {
			if k == JSON || k == Form {
				n.Name = "k"
				n = &Node{Kind: map[Kind]Kind{JSON: Object, Form: Form}[k], Kids: []*Node{n, {Kind: Text, Name: "other", Text: "x"}}}
			}
			if k != Form {
				n = &Node{Kind: k, Kids: []*Node{n}}
			}
		}
		sent := stored(t, n).String()
		require.Equal(t, n.String(), sent)
		require.Equal(t, text, Parser{Keep: map[string]bool{text: true}}.Value(sent).Leaves("")[0].Text)
	})
}
