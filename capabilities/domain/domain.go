// Package domain tells whether a domain name is taken, from its registry's own
// record.
package domain

import (
	"context"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/providers/kit"
	"github.com/bowmark/bowmark/providers/rdap"
	"github.com/bowmark/bowmark/reach/fault"
)

// Request names a domain.
type Request struct {
	// Name is a domain, in any script, or a URL on it.
	Name string `json:"name" doc:"a domain such as example.com"`
}

// Result says whether a domain is free, and otherwise who registered it and when.
type Result struct {
	// Name is the registrable domain that was checked, in lower-case ASCII.
	Name string `json:"name"`
	// Available is nil if that is unknown: the ending has no RDAP server, or its
	// answer cannot be read. A warning then says which.
	Available    *bool      `json:"available" doc:"null if unknown"`
	Registrar    *string    `json:"registrar"`
	RegisteredAt *time.Time `json:"registeredAt"`
	ExpiresAt    *time.Time `json:"expiresAt"`
	Status       []string   `json:"status"`
	Nameservers  []string   `json:"nameservers"`
	// Price and Currency are always nil, since registries give no prices.
	Price    *bowmark.Amount   `json:"price" doc:"always null"`
	Currency *string           `json:"currency" doc:"always null"`
	Source   string            `json:"source"`
	Warnings []bowmark.Warning `json:"warnings"`
}

// CheckAvailability asks the domain's registry. Available is true only if that
// says it has no such domain; a registry that is down or refuses is an error.
func CheckAvailability(ctx context.Context, req Request) (*Result, error) {
	return checkAvailability.Call(ctx, req)
}

// Functions returns the capability's functions, for a library.
func Functions() []bowmark.Function { return []bowmark.Function{checkAvailability} }

var checkAvailability = bowmark.Define(bowmark.Def[Request, Result]{
	Path:     "domain.checkAvailability",
	Summary:  "Check whether a domain name is available, or else its registrar and when it expires.",
	Keywords: checkAvailabilityKeywords,
	Unit:     bowmark.Unit{Title: "Domains", Summary: "Whether a domain name is registered.", Sites: []string{"rdap"}, Hosted: true},
	Args:     []bowmark.Arg{{Name: "name", Field: "name"}},
	Example:  func(bowmark.Date) Request { return Request{Name: "example.com"} },
	Check:    func(r *Request, now time.Time) error { return (*rdap.Request)(r).Check(now) },
	Run:      run,
})

func run(ctx context.Context, call *bowmark.Call, req Request) (*Result, error) {
	record, err := rdap.Provider{}.Lookup(ctx, rdap.Request(req))
	if e := fault.From(err); e != nil && (e.Code == fault.Unsupported || e.Code == fault.SiteChanged) {
		_, name := kit.Domain(req.Name) // it has been checked
		unknown := bowmark.Warning{Site: "rdap", Code: e.Code, Message: "it is unknown whether the name is available: " + e.Message}
		return &Result{Name: name, Source: "rdap", Warnings: []bowmark.Warning{unknown}}, nil
	} else if e != nil {
		return nil, err
	}
	if !record.Registered {
		call.Warn(bowmark.CodeCaveat, "the name is not registered, but may be reserved; the registry gives no price, so ask a registrar")
	}
	return &Result{
		Name: record.Name, Available: new(!record.Registered), Registrar: record.Registrar, RegisteredAt: record.RegisteredAt,
		ExpiresAt: record.ExpiresAt, Status: record.Status, Nameservers: record.Nameservers, Source: "rdap", Warnings: record.Warnings,
	}, nil
}
