package records

import (
	"encoding/csv"
	"slices"
	"strings"
)

// Sheet is a table of texts, as CSV holds one.
type Sheet [][]string

// ParseCSV reads UTF-8 text whose values are parted by comma, which is ',', ';' or a tab.
func ParseCSV(text string, comma rune) (Sheet, error) {
	r := csv.NewReader(strings.NewReader(strings.TrimPrefix(text, "\ufeff")))
	r.Comma = comma
	return r.ReadAll()
}

// FindCSV returns the separator and the fields of samples of CSV. It reports false unless each starts with a header.
func FindCSV(samples ...string) (comma rune, fields []Field, ok bool) {
	width := 0
	for _, c := range ",;\t" {
		var tables [][]column
		for _, text := range samples {
			if sheet, err := ParseCSV(text, c); err == nil && sheet.hasHeader() {
				tables = append(tables, sheet.columns())
			}
		}
		if len(tables) == len(samples) && len(tables[0]) > width {
			comma, fields, width = c, tableFields(tables), len(tables[0])
		}
	}
	return comma, fields, width > 1 && len(fields) > 0
}

func (s Sheet) hasHeader() bool {
	return len(s) > 0 && every(s[0], func(text string) bool { return len(text) <= 2*maxLabel && contentName([]string{text}) == "" })
}

func (s Sheet) columns() []column {
	columns, taken := make([]column, len(s[0])), namer{}
	for at := range columns {
		columns[at].Name = taken.take(Name(s[0][at]))
		for _, record := range s[1:] {
			columns[at].texts = append(columns[at].texts, record[at])
		}
	}
	return columns
}

// Rows returns the records under the sheet's header, with the types of the fields that are known.
func (s Sheet) Rows(known []Field) []Row {
	if len(s) == 0 {
		return nil
	}
	rows := make([]Row, len(s)-1)
	for i := range rows {
		rows[i] = Row{}
	}
	for _, c := range s.columns() {
		c.put(rows, known)
	}
	return slices.Clip(rows)
}
