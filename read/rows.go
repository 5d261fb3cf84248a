package read

import (
	"bytes"
	"context"
	"encoding/json"
	"time"

	"github.com/andybalholm/cascadia"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/reach/fault"
)

const maxListPages = 100

// RowOptions say which rows to read. The zero RowOptions give the main list of one page.
type RowOptions struct {
	// Selector is a CSS selector of the rows, or of their table, in place of the page's main list.
	Selector string `json:"selector,omitempty" doc:"CSS selector of the rows or their table; the main list by default"`
	// MaxPages is how many pages of the list to read by following its pager: 1 by default, and at most 100.
	MaxPages int `json:"maxPages,omitempty" doc:"pages to read by following the pager; 1 by default, at most 100"`
	// The actions are done on the first page only.
	LoadOptions
}

// RowList is the rows of a list or a table.
type RowList struct {
	// URL is where the first page came from, after redirects.
	URL     string   `json:"url"`
	Rows    []Row    `json:"rows"`
	Columns []Column `json:"columns"`
	// Pages is how many pages the rows are from.
	Pages int `json:"pages"`
	// Total is how many rows the site says that the whole list has, or nil if it does not say.
	Total *int `json:"total"`
	// Next is the address of the page after the last that was read, or nil.
	Next *string `json:"next"`
	// Complete reports that nothing shows rows to be missing. If it is false, a warning says what does.
	Complete bool              `json:"complete"`
	Warnings []bowmark.Warning `json:"warnings"`
}

// Row is one record, by the names of its columns. A value is a string, a [json.Number] or a list of strings. A row lacks the columns that
// it has no value for, and keeps as a string a value that does not fit its column's type.
type Row map[string]any

// UnmarshalJSON keeps numbers exact.
func (r *Row) UnmarshalJSON(data []byte) error {
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.UseNumber()
	return dec.Decode((*map[string]any)(r))
}

// Column describes a value of the rows.
type Column struct {
	Name string `json:"name"`
	// Type is "string", "number", "url", "date" (a string in ISO 8601) or "list".
	Type string `json:"type" enum:"string,number,url,date,list"`
}

// Rows reads the main list or table of a page as rows, with names and types taken from the page. Nil options mean the defaults.
//
// A page with no list is a site_changed error, and no rows means that the page says that it has none. If a later page fails, the rows so
// far come with a warning.
func Rows(ctx context.Context, url string, opts *RowOptions) (*RowList, error) {
	return rowsFunc.Call(ctx, rowsRequest{URL: url, RowOptions: orZero(opts)})
}

type rowsRequest struct {
	URL string `json:"url" doc:"an http or https URL"`
	RowOptions
}

var rowsFunc = bowmark.Define(bowmark.Def[rowsRequest, RowList]{
	Path:     "read.rows",
	Summary:  "Read a page's main list or table as named, typed rows, following its pager if asked.",
	Keywords: rowsKeywords,
	Unit:     unit,
	Args:     []bowmark.Arg{{Name: "url", Field: "url"}, {Name: "options"}},
	Example: func(bowmark.Date) rowsRequest {
		return rowsRequest{URL: exampleURL + "teas", RowOptions: RowOptions{MaxPages: 5}}
	},
	Check: func(req *rowsRequest, _ time.Time) error {
		if _, err := cascadia.Compile(req.Selector); req.Selector != "" && err != nil {
			return fault.Argument("selector", "%.80q is not a CSS selector: %v", req.Selector, err)
		}
		if err := checkRange("maxPages", req.MaxPages, maxListPages); err != nil {
			return err
		}
		return req.check(req.URL)
	},
	Run: runRows,
})
