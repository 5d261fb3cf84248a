package sandbox

import (
	"golang.org/x/text/collate"
	"golang.org/x/text/language"
)

// collators answers the comparisons of intl.js. The engine's one goroutine owns it.
type collators map[collation]*collate.Collator

// collation is the options of an Intl.Collator that decide an order.
type collation struct {
	locale, sensitivity string
	numeric             bool
}

func (all collators) compare(locale, sensitivity string, numeric bool, a, b string) int {
	key := collation{locale, sensitivity, numeric}
	if all[key] == nil {
		options := map[string][]collate.Option{
			"base":   {collate.Loose},
			"accent": {collate.IgnoreCase, collate.IgnoreWidth},
		}[sensitivity]
		if numeric {
			options = append(options, collate.Numeric)
		}
		all[key] = collate.New(language.Make(locale), options...)
	}
	return all[key].CompareString(a, b)
}
