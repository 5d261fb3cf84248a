package read

import (
	"maps"
	"slices"
	"strings"
	"time"

	"encoding/json"

	"github.com/bowmark/bowmark/internal/document/dom"
	"github.com/bowmark/bowmark/internal/document/price"
	"github.com/bowmark/bowmark/internal/document/records"
)

// The endings of the columns that hold a price's parts.
const amountSuffix, currencySuffix = "_amount", "_currency"

// columnsOf describes what the rows hold, in the order of the fields, after adding the amount and the currency of each price.
func columnsOf(fields []records.Field, rows []Row) (columns []Column) {
	present := map[string]bool{}
	for _, row := range rows {
		maps.DeleteFunc(row, func(_ string, v any) bool { return v == "" })
		for name := range row {
			present[name] = true
		}
	}
	for _, name := range slices.Collect(maps.Keys(present)) {
		unwrap(name, rows)
		if !present[name+amountSuffix] && !present[name+currencySuffix] {
			splitPrices(name, rows, present)
		}
	}
	var names []string
	for _, f := range fields {
		names = append(names, f.Name, f.Name+records.ISOSuffix, f.Name+amountSuffix, f.Name+currencySuffix)
	}
	for _, name := range append(names, slices.Sorted(maps.Keys(present))...) {
		if present[name] {
			columns = append(columns, Column{name, typeOf(name, rows)})
			delete(present, name)
		}
	}
	return columns
}

// unwrap makes plain values of a column of lists, if none of them has a second item.
func unwrap(name string, rows []Row) {
	if slices.ContainsFunc(rows, func(row Row) bool { items, _ := row[name].([]any); return len(items) > 1 }) {
		return
	}
	for _, row := range rows {
		if items, ok := row[name].([]any); ok {
			row[name] = items[0]
		}
	}
}

// splitPrices adds the parts of the values that are one price, if most of a column's are.
func splitPrices(name string, rows []Row, present map[string]bool) {
	var prices []Row
	filled := 0
	for _, row := range rows {
		if text, ok := row[name].(string); ok {
			if filled++; records.IsPrice(strings.TrimRight(text, " -–")) {
				prices = append(prices, row)
			}
		}
	}
	if 2*len(prices) <= filled {
		return
	}
	for _, row := range prices {
		if p, ok := price.Parse(row[name].(string), price.Hint{}); ok {
			row[name+amountSuffix], present[name+amountSuffix] = json.Number(p.Amount), true
			if p.Currency != "" && !p.Guessed {
				row[name+currencySuffix], present[name+currencySuffix] = p.Currency, true
			}
		}
	}
}

// typeOf returns the type of a column: number or list if any of its values is, and date or url if all are.
func typeOf(name string, rows []Row) string {
	dates, urls := true, true
	for _, row := range rows {
		switch v := row[name].(type) {
		case json.Number:
			return "number"
		case []any:
			return "list"
		case string:
			_, err := time.Parse(time.DateOnly, v[:min(len(v), len(time.DateOnly))])
			dates = dates && err == nil && strings.Trim(v, "0123456789-:.+TZ ") == ""
			urls = urls && dom.IsWeb(v) && !strings.Contains(v, " ")
		}
	}
	switch {
	case dates:
		return "date"
	case urls:
		return "url"
	}
	return "string"
}
