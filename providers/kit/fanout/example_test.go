package fanout_test

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/kit/fanout"
	"github.com/bowmark/bowmark/providers/providertest"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

type query struct {
	Title string `json:"title"`
}

type book struct {
	ISBN  string          `json:"isbn"`
	Price *bowmark.Amount `json:"price"`
	Shop  string          `json:"shop"`
}

type books struct {
	Books    []book            `json:"books"`
	Warnings []bowmark.Warning `json:"warnings"`
}

// shop defines the provider of a bookshop at NAME.example.
func shop(name string) fanout.Site[query, books] {
	search := bowmark.Define(bowmark.Def[query, books]{
		Path: "providers." + name + ".search",
		Run: func(ctx context.Context, call *bowmark.Call, q query) (*books, error) {
			doc, err := kit.GetDOM(ctx, call, reach.Request{URL: "https://" + name + ".example/?q=" + url.QueryEscape(q.Title)})
			if err != nil {
				return nil, err
			}
			var list kit.List[book]
			for _, row := range doc.Find("#results li").EachIter() {
				price, _ := kit.Price(kit.Text(row), "USD")
				list.Add(book{ISBN: row.AttrOr("id", ""), Price: price, Shop: name}, price != nil)
			}
			if len(list.Rows) == 0 && doc.Find("#no-results").Length() == 0 {
				return nil, fault.Changed("neither books nor word that there are none")
			}
			return &books{Books: list.Rows}, list.Finish(call)
		},
	})
	return fanout.Site[query, books]{Name: name, Ask: search.Call}
}

var shops = []fanout.Site[query, books]{shop("attic"), shop("corner"), shop("walled")}

// searchBooks is the capability: each book once, at its lowest price.
var searchBooks = bowmark.Define(bowmark.Def[query, books]{
	Path: "books.search",
	Args: kit.Args("title"),
	Unit: bowmark.Unit{Title: "Books", Sites: fanout.Names(shops)},
	Run: func(ctx context.Context, _ *bowmark.Call, q query) (*books, error) {
		out, err := fanout.All(ctx, shops, q, 10*time.Second)
		if err != nil {
			return nil, err
		}
		var rows []book
		for _, a := range out.Answers {
			rows = append(rows, a.Res.Books...)
		}
		slices.SortFunc(rows, func(a, b book) int { return cmp.Or(cmp.Compare(a.ISBN, b.ISBN), a.Price.Compare(*b.Price)) })
		rows = slices.CompactFunc(rows, func(a, b book) bool { return a.ISBN == b.ISBN })
		return &books{Books: rows, Warnings: out.Warnings}, nil
	},
})

// madeUpShops stands in for the network.
type madeUpShops struct{}

func (madeUpShops) RoundTrip(r *http.Request) (*http.Response, error) {
	return providertest.Answer(http.StatusOK, "text/html; charset=utf-8", map[string]string{
		"attic.example":  `<ul id="results"><li id="111">$12.50<li id="222">$8<li id="333">Ask us</ul>`,
		"corner.example": `<ul id="results"><li id="111">$9.99</ul>`,
		"walled.example": `<p>Please hold on.</p>`,
	}[r.URL.Host]).RoundTrip(r)
}

// Three providers, and a capability that merges their rows and names the one that failed.
func Example() {
	client, err := bowmark.New(bowmark.Config{Reach: reach.Config{Transport: madeUpShops{}, NoBrowser: true}})
	if err != nil {
		panic(err)
	}
	defer client.Close()

	res, err := searchBooks.Call(client.Bind(context.Background()), query{Title: "Emma"})
	if err != nil {
		panic(err)
	}
	for _, b := range res.Books {
		fmt.Println(b.ISBN, b.Price, b.Shop)
	}
	for _, w := range res.Warnings {
		fmt.Println("warning:", w.Site, w.Code)
	}
	// Output:
	// 111 9.99 corner
	// 222 8 attic
	// warning: attic incomplete
	// warning: walled site_changed
}

func ExampleChain() {
	chosen, _ := fanout.Chain("search", shops, []string{"corner", "Attic"}, nil)
	fmt.Println(fanout.Names(chosen))
	_, err := fanout.Chain("search", shops, []string{"cellar"}, nil)
	fmt.Println(err)
	// Output:
	// [corner attic]
	// bad_argument: sites: "cellar" is not a site; choose from attic, corner, walled
}
