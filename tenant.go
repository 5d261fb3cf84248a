package bowmark

import (
	"context"

	"github.com/bowmark/bowmark/internal/core/access"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// Tenant is what a derived client has of its own.
type Tenant struct {
	// ID names the tenant in what outlasts its client: [Config.Cache], and a server's sessions and runs. Clients of one
	// parent and one ID are one tenant. If it is empty, the client is a tenant by itself.
	ID string
	// Proxy is as in [reach.Config]. If it is empty, the parent's applies.
	Proxy string
	// PublicOnly keeps the tenant from private addresses that the parent allows.
	PublicOnly bool
	// HostedKey is the tenant's own key for a hosted parent's service. If it is
	// empty, the parent's applies.
	HostedKey string `json:"-"`
	// Secrets and SignInCode are as in [Config]. The parent's never apply.
	Secrets    reach.SecretStore                                       `json:"-"`
	SignInCode func(ctx context.Context, login string) (string, error) `json:"-"`
}

// Derive cheaply returns a client for one tenant of a backend. It has c's
// configuration and shares c's pacing and browser; its cookies, connections,
// cache and health are its own. Closing c closes it too.
func (c *Client) Derive(t Tenant) (*Client, error) {
	cfg := c.cfg
	cfg.Secrets, cfg.SignInCode = t.Secrets, t.SignInCode
	if t.Proxy != "" {
		cfg.Reach.Proxy, cfg.Reach.ProxyPool, cfg.Reach.PickProxy = t.Proxy, nil, nil
	}
	cfg.Reach.AllowPrivate = cfg.Reach.AllowPrivate && !t.PublicOnly
	if t.HostedKey != "" && c.service == nil {
		return nil, fault.Argument("HostedKey", "needs a hosted parent; set Config.Hosted")
	} else if c.service != nil {
		cfg.Hosted = &Hosted{Key: t.HostedKey}
	}
	above := access.Of(c).Tenant
	named := t.ID != "" && (c.parent == nil || above.Named())
	if !named {
		cfg.Cache = nil
	}
	d, err := newClient(cfg, c)
	if err != nil {
		return nil, err
	}
	d.tenantID = t.ID
	if named {
		access.Of(d).Tenant = above.Below(t.ID)
	}
	return d, nil
}

// TenantID returns the [Tenant.ID] that c was derived with, or "".
func (c *Client) TenantID() string { return c.tenantID }
