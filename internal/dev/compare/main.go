// Compare scores bowmark's markdown, and go-readability's text, against pages
// whose content has been marked. Its benchmark times the two beside a bare
// html.Parse. It is a module of its own, so that bowmark does not depend on
// what it is compared with.
package main

import (
	"bytes"
	"flag"
	"fmt"
	"log"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	readability "codeberg.org/readeck/go-readability/v2"

	"github.com/bowmark/bowmark/internal/document/page"
)

var (
	corpus = flag.String("corpus", "../../../../shared/corpus", "the folder that holds articles/ and pages/")
	peer   = flag.Bool("readability", false, "score go-readability instead of bowmark")
	each   = flag.Bool("each", false, "list the score of each page that is not held out")
)

func main() {
	flag.Parse()
	for _, s := range sets {
		if err := report(s); err != nil {
			log.Fatal(err)
		}
	}
}

func report(s set) error {
	samples, err := load(filepath.Join(*corpus, s.name))
	if err != nil {
		return err
	}
	groups := map[string][]score{}
	for _, one := range samples {
		text, err := extract(one)
		if err != nil {
			log.Printf("%s: %v", one.ID, err)
		}
		result := compare(s.units(text), s.units(one.Text))
		part := "(tuned on)"
		if one.heldOut() {
			part = "(held out)"
		} else if *each {
			fmt.Printf("%.3f P %.2f R %.2f %s %s %s\n", f1(result.precision, result.recall), result.precision, result.recall, one.ID, one.Type,
				one.URL)
		}
		for _, group := range slices.Compact([]string{"", one.Type, part}) {
			groups[group] = append(groups[group], result)
		}
	}
	for _, group := range slices.Sorted(maps.Keys(groups)) {
		f, precision, recall, empty := s.total(groups[group])
		fmt.Printf("%-8s %-13s %3d pages  F1 %.3f  P %.3f  R %.3f  %d empty\n", s.name, group, len(groups[group]), f, precision, recall, empty)
	}
	return nil
}

func extract(s sample) (string, error) {
	if *peer {
		return readabilityText(s)
	}
	markdown, err := bowmarkMarkdown(s)
	return plain(markdown), err
}

func bowmarkMarkdown(s sample) (string, error) {
	return page.MainMarkdown(page.Source{Body: s.HTML, ContentType: "text/html; charset=utf-8", URL: s.URL})
}

func readabilityText(s sample) (string, error) {
	address, err := url.Parse(s.URL)
	if err != nil {
		return "", err
	}
	article, err := readability.FromReader(bytes.NewReader(s.HTML), address)
	if err != nil || article.Node == nil {
		return "", err
	}
	var text strings.Builder
	err = article.RenderText(&text)
	return text.String(), err
}
