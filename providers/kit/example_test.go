package kit_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/providertest"
	"github.com/bowmark/bowmark/reach"
)

// run runs work as a provider's Run would be, on a site that has pages, by path and query.
func run(pages map[string]string, work func(context.Context, *bowmark.Call) error) {
	client, err := bowmark.New(bowmark.Config{Reach: reach.Config{Transport: site(pages), NoBrowser: true}})
	if err != nil {
		panic(err)
	}
	defer client.Close()
	type result struct {
		Warnings []bowmark.Warning `json:"warnings"`
	}
	res, err := bowmark.Define(bowmark.Def[struct{}, result]{
		Path: "providers.books.search",
		Run: func(ctx context.Context, call *bowmark.Call, _ struct{}) (*result, error) {
			return &result{}, work(ctx, call)
		},
	}).Call(client.Bind(context.Background()), struct{}{})
	if err != nil {
		fmt.Println("error:", bowmark.CodeOf(err))
		return
	}
	for _, w := range res.Warnings {
		fmt.Println("warning:", w.Code)
	}
}

type site map[string]string

func (s site) RoundTrip(r *http.Request) (*http.Response, error) {
	page, ok := s[r.URL.RequestURI()]
	if !ok {
		return providertest.Answer(http.StatusNotFound, "text/plain", "").RoundTrip(r)
	}
	return providertest.Answer(http.StatusOK, "", page).RoundTrip(r)
}

func ExampleCollect() {
	// The third page is missing, which costs its rows and not the whole answer.
	pages := map[string]string{"/?page=1": `["Emma", "Kim"]`, "/?page=2": `["Kim", "Ulysses"]`}
	run(pages, func(ctx context.Context, call *bowmark.Call) error {
		number := 0
		next := func(ctx context.Context) (rows []string, more bool, err error) {
			number++
			err = kit.GetJSON(ctx, call, reach.Request{URL: fmt.Sprint("https://books.example/?page=", number)}, &rows)
			return rows, true, err
		}
		titles, err := kit.Collect(ctx, call, 10, strings.ToLower, next)
		fmt.Println(titles)
		return err
	})
	// Output:
	// [Emma Kim Ulysses]
	// warning: incomplete
}

func ExampleGetDOM() {
	page := "<html><meta charset=windows-1252><li><b>Th\xe9r\xe8se Raquin</b> <i>9,50 \x80</i><li><i>4 \x80</i></html>"
	run(map[string]string{"/": page}, func(ctx context.Context, call *bowmark.Call) error {
		doc, err := kit.GetDOM(ctx, call, reach.Request{URL: "https://books.example/"})
		if err != nil {
			return err
		}
		var list kit.List[string]
		for _, row := range doc.Find("li").EachIter() {
			title := kit.Text(row.Find("b"))
			price, currency := kit.Price(kit.Text(row.Find("i")), "")
			list.Add(fmt.Sprint(title, " ", price, " ", currency), title != "")
		}
		fmt.Println(list.Rows)
		return list.Finish(call)
	})
	// Output:
	// [Thérèse Raquin 9.5 EUR]
	// warning: incomplete
}

func ExampleGetFeed() {
	feed := `<rss><channel><item><title>New   books</title><link>/new</link>
		<pubDate>Mon, 2 Nov 2026 10:00:00 PST</pubDate></item></channel></rss>`
	pages := map[string]string{"/whole": feed, "/cut": feed[:70]}
	for _, path := range []string{"/whole", "/cut"} {
		run(pages, func(ctx context.Context, call *bowmark.Call) error {
			f, err := kit.GetFeed(ctx, call, reach.Request{URL: "https://books.example" + path})
			if err != nil {
				return err
			}
			fmt.Println(f.Items[0].Title, f.Items[0].URL, f.Items[0].Published)
			return nil
		})
	}
	// Output:
	// New books https://books.example/new 2026-11-02 18:00:00 +0000 UTC
	// error: site_changed
}

func ExamplePage() {
	page := kit.Page(`<script id="__NEXT_DATA__" type="application/json">{"page": 1}</script>
		<script>window.state = {"cart": []};</script>
		<script type="application/ld+json">{"@graph": [{"@type": "WebSite"}, {"@type": "Book", "name": "Emma"}]}</script>
		<script src="/app.js?a=1&amp;b=2"></script>`)
	fmt.Printf("%s\n", page.ScriptJSON("id", "__NEXT_DATA__"))
	fmt.Printf("%s\n", page.JSONAfter("window.state"))
	fmt.Printf("%s\n", page.JSONLD("Book"))
	fmt.Println(page.Attrs("script", "src"))
	// Output:
	// {"page": 1}
	// {"cart": []}
	// [{"@type": "Book", "name": "Emma"}]
	// [/app.js?a=1&b=2]
}

func ExamplePrice() {
	fmt.Println(kit.Price("from 1.299,50 €", ""))
	fmt.Println(kit.Price("$24.99", "CAD"))
	fmt.Println(kit.Price("Call for a price", "USD"))
	// Output:
	// 1299.5 EUR
	// 24.99 CAD
	// <nil>
}

func ExamplePlainText() {
	fmt.Println(kit.PlainText("<p>Tea &amp; cake</p><ul><li>Fresh<li>Warm</ul>"))
	// Output:
	// Tea & cake
	// Fresh
	// Warm
}

func ExampleTime() {
	fmt.Println(kit.Time("2027-03-10T23:30:00-08:00"))
	fmt.Println(*kit.Date("2027-03-10T23:30:00-08:00"))
	// Output:
	// 2027-03-11 07:30:00 +0000 UTC
	// 2027-03-10
}

func ExampleDomain() {
	fmt.Println(kit.Domain("https://Shop.Example.co.uk/cart"))
	// Output: shop.example.co.uk example.co.uk
}
