package recipe

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/bowmark/bowmark/internal/recording/har"
)

var (
	longRun = regexp.MustCompile(`[\w+=-]{20,}`)
	// A key changes between letters and digits far more often than a name does.
	letterDigit = regexp.MustCompile(`[A-Za-z]\d`)
)

func looksLikeKey(text string) bool {
	return slices.ContainsFunc(longRun.FindAllString(text, -1), func(run string) bool { return len(letterDigit.FindAllString(run, 3)) == 3 })
}

// CheckSecretless refuses a recipe that takes a secret or a file, or whose
// requests hold a fixed value that may be a secret, unless public names its
// header or field, or "path". The error never quotes the value.
func (r *Recipe) CheckSecretless(public []string) error {
	for _, in := range r.Inputs {
		if in.Type == File || har.IsSecretName(in.Name) {
			return fmt.Errorf("its input %s is a file or a secret", in.Name)
		}
	}
	steps := slices.Clone(r.Steps)
	for _, part := range r.Result.Parts {
		steps = append(steps, part.Step)
	}
	for i, s := range steps {
		places := [][2]string{{"path", s.Path}}
		for name, value := range s.Headers {
			if strings.EqualFold(name, "Cookie") {
				return fmt.Errorf("step %d sends a fixed cookie", i+1)
			}
			places = append(places, [2]string{name, value})
		}
		for _, leaf := range append(s.Query.Leaves(""), s.Body.Leaves("")...) {
			places = append(places, [2]string{leaf.Key, leaf.Text})
		}
		for _, place := range places {
			name, template := place[0], place[1]
			fixed := reference.ReplaceAllString(template, " ")
			suspect := looksLikeKey(fixed) || har.IsSecretName(name) && template != "" && len(Variables(template)) == 0
			if suspect && !slices.ContainsFunc(public, func(p string) bool { return strings.EqualFold(p, name) }) {
				return fmt.Errorf("the fixed value of %q in step %d may be a secret; "+
					"if every visitor sends the same, name it in NotSecret (--not-secret)", name, i+1)
			}
		}
	}
	return nil
}
