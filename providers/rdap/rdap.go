// Package rdap asks the registries who holds a domain, a block of IP addresses or an AS number.
package rdap

import (
	"context"
	"encoding/json"
	"net/http"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// Request names a domain.
type Request struct {
	// Name is a domain, in any script, or a URL on it.
	Name string `json:"name" doc:"a domain such as example.com"`
}

// Check refuses a name that has no registrable domain.
func (r *Request) Check(time.Time) error {
	if _, registrable := kit.Domain(r.Name); registrable == "" {
		return fault.Argument("name", `want a domain such as "example.com", got %.80q`, r.Name)
	}
	return nil
}

// Result is what the registry says of a domain.
type Result struct {
	// Name is the registrable domain that was asked about, in lower-case ASCII.
	Name string `json:"name"`
	// Registered false does not prove that it can be bought: it may be reserved.
	Registered   bool              `json:"registered"`
	Registrar    *string           `json:"registrar"`
	RegisteredAt *time.Time        `json:"registeredAt"`
	ExpiresAt    *time.Time        `json:"expiresAt"`
	Status       []string          `json:"status"`
	Nameservers  []string          `json:"nameservers"`
	Warnings     []bowmark.Warning `json:"warnings"`
}

// Provider is the registries' RDAP servers. Use providers.RDAP.
type Provider struct{}

// Lookup returns a domain's registration. An ending for which IANA lists no
// server is an unsupported error; no server is guessed.
func (Provider) Lookup(ctx context.Context, req Request) (*Result, error) {
	return lookup.Call(ctx, req)
}

// Functions returns the provider's functions, for a library.
func (Provider) Functions() []bowmark.Function {
	return []bowmark.Function{lookup, lookupIP, lookupASN}
}

var unit = bowmark.Unit{
	Title:    "RDAP",
	Summary:  "The registries' own records, the successor of WHOIS.",
	Evidence: "captures of 2021-06 to 2022-07; none of an unregistered name or number",
	Terms:    "Each registry has its own terms and unpublished limits; most forbid bulk queries.",
	Rung:     reach.RungHTTP,
	Pace:     reach.Pace{Every: time.Second, Burst: 5},
	Hosted:   true,
}

var lookup = bowmark.Define(bowmark.Def[Request, Result]{
	Path:     "providers.rdap.lookup",
	Summary:  "Read a domain's registration record from its registry, over RDAP.",
	Keywords: []string{"nameservers", "iana"},
	Unit:     unit,
	Args:     []bowmark.Arg{{Name: "name", Field: "name"}},
	Example:  func(bowmark.Date) Request { return Request{Name: "example.com"} },
	Check:    (*Request).Check,
	Run:      run,
})

func run(ctx context.Context, call *bowmark.Call, r Request) (*Result, error) {
	host, name := kit.Domain(r.Name)
	if host != name { // a registry knows nothing of subdomains, and would call it unregistered
		call.Warn(bowmark.CodeCaveat, "%s is a subdomain, so %s was looked up", host, name)
	}
	server, err := serverIn(ctx, call, "dns", func(ending string) int {
		if strings.HasSuffix(name, "."+ending) {
			return len(ending)
		}
		return 0
	})
	if err != nil {
		return nil, err
	} else if server == "" {
		return nil, fault.New(fault.Unsupported, "IANA lists no RDAP server for %s; ask a registrar", path.Ext(name))
	}
	res, err := ask(ctx, call, server+"/domain/"+name)
	if bowmark.CodeOf(err) == bowmark.CodeNotFound && res != nil && res.Status == http.StatusNotFound {
		return &Result{Name: name}, nil
	} else if err != nil {
		return nil, err
	}
	return parse(res, name)
}

// serverIn returns the base URL of the registry whose entry in one of IANA's lists fits best, or "". fit gives zero for
// an entry that does not apply.
func serverIn(ctx context.Context, call *bowmark.Call, listName string, fit func(entry string) int) (server string, err error) {
	var list struct{ Services [][][]string }
	if json.Unmarshal([]byte(call.Kept(listName)), &list) != nil {
		res, err := call.Do(ctx, reach.Request{URL: "https://data.iana.org/rdap/" + listName + ".json"})
		if err != nil && bowmark.CodeOf(err) != bowmark.CodeNotFound {
			return "", err
		}
		if err != nil || res.JSON(&list) != nil || len(list.Services) == 0 {
			return "", fault.Changed("IANA's list of registries cannot be read")
		}
		call.Keep(listName, string(res.Body), 24*time.Hour)
	}
	best := 0
	for _, service := range list.Services {
		if len(service) != 2 || len(service[1]) == 0 {
			continue
		}
		for _, entry := range service[0] {
			if n := fit(entry); n > best {
				secure := slices.IndexFunc(service[1], func(base string) bool { return strings.HasPrefix(base, "https:") })
				best, server = n, strings.TrimSuffix(service[1][max(secure, 0)], "/")
			}
		}
	}
	return server, nil
}

func ask(ctx context.Context, call *bowmark.Call, address string) (*reach.Response, error) {
	return call.Do(ctx, reach.Request{URL: address, Header: http.Header{"Accept": {"application/rdap+json"}}})
}

func event(record gjson.Result, action string) *time.Time {
	return kit.Time(record.Get(`events.#(eventAction=="` + action + `").eventDate`).Str)
}

// card returns one property of an entity's vCard.
func card(entity gjson.Result, property string) string {
	return entity.Get(`vcardArray.1.#(0=="` + property + `").3`).Str
}

func parse(res *reach.Response, name string) (*Result, error) {
	record := gjson.ParseBytes(res.Body)
	if !gjson.ValidBytes(res.Body) || (record.Get("objectClassName").Str != "domain" && !record.Get("ldhName").Exists()) {
		return nil, fault.Changed("the answer is not a domain's record")
	}
	out := &Result{
		Name: name, Registered: true,
		RegisteredAt: event(record, "registration"),
		ExpiresAt:    event(record, "expiration"),
		Registrar:    kit.Optional(card(record.Get(`entities.#(roles.#(=="registrar"))`), "fn")),
	}
	for _, status := range record.Get("status").Array() {
		out.Status = append(out.Status, status.String())
	}
	for _, server := range record.Get("nameservers.#.ldhName").Array() {
		out.Nameservers = append(out.Nameservers, strings.ToLower(strings.TrimSuffix(server.Str, ".")))
	}
	return out, nil
}
