package kayak

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// This file holds what hotels and cars share. The bodies of their polls are not
// known, so they only watch the page's own.

// quietLooks is how many looks a page of the site gets to begin polling: some
// twenty seconds. One that was filled on the server never does.
const quietLooks = 44

var watchPace = reach.Pace{Every: 2 * time.Second, Burst: 4, Concurrent: 2}

func (b brand) watchedUnit() bowmark.Unit {
	u := b.unit()
	u.Evidence, u.Pace = "experimental: no capture; the fields are those that public clients of Kayak read", watchPace
	return u
}

var dates = regexp.MustCompile(`\d{4}-\d\d-\d\d`)

// watch makes page give up where no readable poll is to be expected, and refuse
// the search that the site runs in place of dates that it does not like.
func (p *poller[T]) watch(page reach.Page) reach.Page {
	asked := dates.FindAllString(p.page, 2)
	page.Pace = watchPace
	page.Judge = func(dom *reach.Response) error {
		if shown := dates.FindAllString(dom.URL.Path, 2); len(shown) == 2 && !slices.Equal(shown, asked) {
			return fault.New(fault.Unsupported, "the site changed the dates to %s and %s; try dates that are nearer, or closer together",
				shown[0], shown[1])
		}
		return judgePage(dom)
	}
	page.Ready = func(dom *reach.Response) bool {
		if p.pagePolls && p.unread == nil {
			p.looks = 0
			return false
		}
		p.looks++
		return p.looks >= quietLooks || (p.looks >= cardLooks && (p.unread != nil || findToken(dom.Body) == ""))
	}
	return page
}

// readWatched reads a poll whose rows are under the first of keys that is there.
// add is given each of them, with the whole poll.
func readWatched[Row any](res *reach.Response, keys []string,
	add func(list *kit.List[Row], poll, row gjson.Result)) (snap snapshot[kit.List[Row]], err error) {
	poll := gjson.ParseBytes(res.Body)
	if !gjson.ValidBytes(res.Body) {
		return snap, fault.Changed("the search's answer is not JSON")
	}
	status := poll.Get("status").Str
	snap.complete = status == "complete"
	if refusal := poll.Get("errors.0"); status == "" && refusal.Exists() {
		return snap, fault.New(fault.Unsupported, "the site rejected the search; check its place and dates: %.300s", refusal.Raw)
	} else if status == "" {
		return snap, fault.Changed("the search's answer has no status")
	}
	var rows gjson.Result
	for _, key := range keys {
		if found := poll.Get(key); found.IsArray() && !rows.Get("0").Exists() {
			rows = found
		}
	}
	for _, row := range rows.Array() {
		add(&snap.value, poll, row)
	}
	snap.empty = len(snap.value.Rows) == 0
	// With no capture to go by, only an empty list that no count contradicts is
	// taken to mean that there is nothing.
	count := poll.Get("filteredCount")
	if !count.Exists() {
		count = poll.Get("totalCount")
	}
	if snap.complete && snap.empty && (!rows.IsArray() || count.Int() > 0 || (rows.Get("0").Exists() && !count.Exists())) {
		return snap, fault.Changed("a finished search lists nothing that can be read as a result")
	}
	return snap, snap.value.Err()
}

// readMoney reads a price given as a number, or as an object with its currency.
func readMoney(v gjson.Result) money {
	if v.IsObject() {
		return money{kit.Amount(v.Get("price").String(), v.Get("currency").Str), v.Get("currency").Str}
	}
	return money{Price: kit.Amount(v.String(), "")}
}

func (m money) below(other money) bool {
	return m.Price != nil && (other.Price == nil || m.Price.Compare(*other.Price) < 0)
}

// absolute resolves a link given as text, or as an object with its url.
func absolute(base *url.URL, v gjson.Result) string {
	if v.IsObject() {
		v = v.Get("url")
	}
	u, err := base.Parse(v.Str)
	if v.Str == "" || err != nil || !strings.HasPrefix(u.Scheme, "http") {
		return ""
	}
	return u.String()
}
