// Package kit holds what a provider needs besides bowmark.Define and reach. Our
// own providers are written on it.
//
//   - Requests: [CheckText], [CheckInstance], and [Rejected] and [NotFound] where the site finds fault with one.
//   - Fetching: [GetJSON], [GetPage], [GetDOM], [GetFeed], [ChromeHeader].
//   - A page's data: [Page] has its elements, the JSON in its scripts, and its JSON-LD.
//   - Text: [Text], [PlainText], [Line], [Words], [Fold].
//   - Values: [Price], [Amount], [Count], [Rating], [Time], [Date], [Optional], [Value].
//   - Addresses: [WebURL], [OnHost], [Domain].
//   - Lists: [Collect] pages through one, [List] counts the rows that could not be
//     read, and [Limit] bounds its length.
//
// A function that reads one value returns nil where the text holds none, which in
// a row means that the site did not say.
//
// Package fanout asks several providers for one capability, and package retailer
// defines a store.
package kit

import "github.com/bowmark/bowmark"

// Args is the usual value of Def.Args: each of the request's named fields takes
// one position on the wire, and a last object, "opts", holds the other fields.
func Args(fields ...string) []bowmark.Arg {
	var args []bowmark.Arg
	for _, field := range fields {
		args = append(args, bowmark.Arg{Name: field, Field: field})
	}
	return append(args, bowmark.Arg{Name: "opts"})
}
