// Compare scores bowmark's main content, and go-readability's, against pages
// whose content has been marked. One benchmark times the two beside a bare
// html.Parse, and others time read.Crawl beside colly. It is a module of its own, so that bowmark does not depend on
// what it is compared with.
package main

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"log"
	"maps"
	"net/url"
	"slices"
	"strings"

	readability "codeberg.org/readeck/go-readability/v2"

	"github.com/bowmark/bowmark/internal/dev/readscore"
	"github.com/bowmark/bowmark/internal/document/page"
)

var (
	corpus = flag.String("corpus", "../../../../shared/corpus", "the folder that holds articles/, pages/ and blogs/")
	peer   = flag.Bool("readability", false, "score go-readability instead of bowmark")
	each   = flag.Bool("each", false, "list the score of each page, and leave out the pages that are set aside")
)

func main() {
	flag.Parse()
	for _, set := range readscore.Sets {
		if err := report(set); err != nil {
			log.Fatal(err)
		}
	}
}

func report(set readscore.Set) error {
	samples, err := set.Load(*corpus)
	if err != nil {
		return err
	}
	groups := map[string][]readscore.Count{}
	for _, s := range samples {
		if *each && s.SetAside() {
			continue
		}
		text, err := extract(set, s)
		if err != nil {
			log.Printf("%s: %v", s.ID, err)
		}
		count, part := set.Compare(text, s), "(tuned on)"
		if s.SetAside() {
			part = "(set aside)"
		}
		if *each {
			fmt.Println(figures(set.Total(count)), s.ID, s.Type, s.URL)
		}
		for _, group := range slices.Compact([]string{"", s.Type, part}) {
			groups[group] = append(groups[group], count)
		}
	}
	for _, group := range slices.Sorted(maps.Keys(groups)) {
		fmt.Printf("%-8s %-13s %3d pages  %s\n", set.Name, group, len(groups[group]), figures(set.Total(groups[group]...)))
	}
	return nil
}

func figures(s readscore.Score) string {
	return fmt.Sprintf("F1 %.3f  P %.3f  R %.3f  %d missed", s.F1, s.Precision, s.Recall, s.Missed)
}

func extract(set readscore.Set, s readscore.Sample) (string, error) {
	switch {
	case *peer:
		return readabilityText(s)
	case set.ByPassages():
		return bowmarkContent(s, page.Text)
	}
	markdown, err := bowmarkMarkdown(s)
	return readscore.Plain(markdown), err
}

func bowmarkMarkdown(s readscore.Sample) (string, error) { return bowmarkContent(s, page.Markdown) }

func bowmarkContent(s readscore.Sample, format page.Format) (string, error) {
	p, err := page.Read(context.Background(), page.Source{Body: s.HTML, URL: s.URL}, page.Options{Format: format})
	if err != nil {
		return "", err
	}
	return p.Content, nil
}

func readabilityText(s readscore.Sample) (string, error) {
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
