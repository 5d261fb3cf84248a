package rdap

import (
	"cmp"
	"context"
	"net/http"
	"net/netip"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/rows/netaddr"
	"github.com/bowmark/bowmark/reach/fault"
)

// ASRequest names an autonomous system.
type ASRequest struct {
	// ASN is its number, with or without "AS".
	ASN string `json:"asn" doc:"such as AS15169"`
}

func (r ASRequest) number() (uint64, error) {
	n, err := strconv.ParseUint(strings.TrimSpace(strings.TrimPrefix(strings.ToUpper(strings.TrimSpace(r.ASN)), "AS")), 10, 32)
	if err != nil {
		return 0, fault.Argument("asn", `want a number such as "AS15169", got %.40q`, r.ASN)
	}
	return n, nil
}

// Allocation is a block of addresses or of AS numbers, and who registered it. It does not tell which AS announces an address.
type Allocation struct {
	Handle string  `json:"handle"`
	Name   *string `json:"name"`
	// Start and End are its first and last address or number.
	Start string `json:"start"`
	End   string `json:"end"`
	// CIDRs are the block's prefixes, which not every registry gives.
	CIDRs []string `json:"cidrs"`
	// Type is in the registry's own words, such as "DIRECT ALLOCATION".
	Type *string `json:"type"`
	// Holder is the registrant's name, or else Name.
	Holder *string `json:"holder"`
	// Country is the holder's, and not where a machine is.
	Country      *string    `json:"country"`
	AbuseEmail   *string    `json:"abuseEmail"`
	RegisteredAt *time.Time `json:"registeredAt"`
}

// LookupIP returns the block that an address is in. One that is in none, as a private one, is not_found.
func (Provider) LookupIP(ctx context.Context, req netaddr.Query) (*Allocation, error) {
	return lookupIP.Call(ctx, req)
}

// LookupASN returns the registration of an autonomous system.
func (Provider) LookupASN(ctx context.Context, req ASRequest) (*Allocation, error) {
	return lookupASN.Call(ctx, req)
}

var lookupIP = bowmark.Define(bowmark.Def[netaddr.Query, Allocation]{
	Path:     "providers.rdap.lookupIP",
	Summary:  "Read who registered an IP address's range, and its abuse contact, from the regional registry.",
	Keywords: []string{"abuse contact", "abuse email", "cidr", "netblock", "ip range", "arin", "ripe", "apnic"},
	Unit:     unit,
	Args:     []bowmark.Arg{{Name: "ip", Field: "ip"}},
	Example:  func(bowmark.Date) netaddr.Query { return netaddr.Query{IP: "8.8.8.8"} },
	Check:    (*netaddr.Query).Check,
	Run: func(ctx context.Context, call *bowmark.Call, q netaddr.Query) (*Allocation, error) {
		if q.Bogon() {
			return nil, fault.New(fault.NotFound, "%s is a private or reserved address, which nobody holds", q.IP)
		}
		list := "ipv6"
		if q.Addr().Is4() {
			list = "ipv4"
		}
		return allocation(ctx, call, list, "/ip/"+q.IP, func(entry string) int {
			if prefix, err := netip.ParsePrefix(entry); err == nil && prefix.Contains(q.Addr()) {
				return prefix.Bits() + 1
			}
			return 0
		})
	},
})

var lookupASN = bowmark.Define(bowmark.Def[ASRequest, Allocation]{
	Path:     "providers.rdap.lookupASN",
	Summary:  "Read who holds an autonomous system's number, from the regional registry.",
	Keywords: []string{"autnum", "who owns {AS13335}", "whois {AS13335}", "asn owner"},
	Unit:     unit,
	Args:     []bowmark.Arg{{Name: "asn", Field: "asn"}},
	Example:  func(bowmark.Date) ASRequest { return ASRequest{ASN: "AS15169"} },
	Check: func(r *ASRequest, _ time.Time) error {
		_, err := r.number()
		return err
	},
	Run: func(ctx context.Context, call *bowmark.Call, r ASRequest) (*Allocation, error) {
		n, _ := r.number() // it has been checked
		return allocation(ctx, call, "asn", "/autnum/"+strconv.FormatUint(n, 10), func(entry string) int {
			from, to, _ := strings.Cut(entry, "-")
			first, _ := strconv.ParseUint(from, 10, 32)
			last, err := strconv.ParseUint(cmp.Or(to, from), 10, 32)
			if err == nil && first <= n && n <= last {
				return 1
			}
			return 0
		})
	},
})

func allocation(ctx context.Context, call *bowmark.Call, list, path string, fit func(entry string) int) (*Allocation, error) {
	server, err := serverIn(ctx, call, list, fit)
	if err != nil {
		return nil, err
	}
	unallocated := fault.New(fault.NotFound, "no registry has allocated %s", path[strings.LastIndex(path, "/")+1:])
	if server == "" {
		return nil, unallocated
	}
	res, err := ask(ctx, call, server+path)
	if res != nil && res.Status == http.StatusNotFound {
		return nil, unallocated
	} else if err != nil {
		return nil, err
	}
	record := gjson.ParseBytes(res.Body)
	a := &Allocation{
		Handle: record.Get("handle").Str, Name: kit.Optional(record.Get("name").Str), Type: kit.Optional(record.Get("type").Str),
		Start:   cmp.Or(record.Get("startAddress").Str, record.Get("startAutnum").String()),
		End:     cmp.Or(record.Get("endAddress").Str, record.Get("endAutnum").String()),
		Country: kit.Optional(strings.ToUpper(record.Get("country").Str)), RegisteredAt: event(record, "registration"),
	}
	if !gjson.ValidBytes(res.Body) || (a.Start == "" && record.Get("objectClassName").Str != "autnum") {
		return nil, fault.Changed("the answer is not a network's record")
	}
	for _, c := range record.Get("cidr0_cidrs").Array() {
		a.CIDRs = append(a.CIDRs, c.Get("v4prefix").Str+c.Get("v6prefix").Str+"/"+c.Get("length").String())
	}
	// RIPE lists its maintainers as registrants too, with their handle for a name. Other contacts may be people, and are left out.
	for _, e := range record.Get(`entities.#(roles.#(=="registrant"))#`).Array() {
		if name := card(e, "fn"); name != e.Get("handle").Str && (a.Holder == nil || card(e, "kind") == "org") {
			a.Holder = cmp.Or(kit.Optional(name), a.Holder)
		}
	}
	a.Holder, a.AbuseEmail = cmp.Or(a.Holder, a.Name), kit.Optional(abuseEmail(record, 3))
	return a, nil
}

// abuseEmail looks through the entities down to depth, since ARIN has the contact inside the registrant.
func abuseEmail(parent gjson.Result, depth int) (email string) {
	for _, e := range parent.Get("entities").Array() {
		if e.Get(`roles.#(=="abuse")`).Exists() && card(e, "email") != "" {
			return cmp.Or(e.Get(`vcardArray.1.#(1.type=="abuse").3`).Str, card(e, "email"))
		}
		if email == "" && depth > 1 {
			email = abuseEmail(e, depth-1)
		}
	}
	return email
}
