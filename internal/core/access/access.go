// Package access gives our own packages typed access to the parts of a client that are not in the public API.
package access

import "github.com/bowmark/bowmark/internal/core/health"

// Parts is what a client shares with our other packages.
type Parts struct {
	Health health.Tracker
	Scope  Scope
	Tenant Tenant
}

// Holder is embedded in bowmark.Client. Its field and method are unexported, so it adds nothing to the client's API.
type Holder struct{ held Parts }

func (h *Holder) parts() *Parts { return &h.held }

// Client is a *bowmark.Client.
type Client interface{ parts() *Parts }

// Of returns the parts of c.
func Of(c Client) *Parts { return c.parts() }
