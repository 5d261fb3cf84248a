package runs

import (
	"cmp"
	"context"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/core/access"
	"github.com/bowmark/bowmark/internal/server/store"
	"github.com/bowmark/bowmark/reach/fault"
)

// caller returns the client that is bound to ctx, or else the service's own.
func (s *Service) caller(ctx context.Context) *bowmark.Client {
	return cmp.Or(bowmark.Bound(ctx), s.cfg.Client)
}

// tenant returns the owner of the runs that are made and seen under ctx, which is "" for the service's own client.
func (s *Service) tenant(ctx context.Context) (string, error) {
	client := s.caller(ctx)
	switch tenant := access.Of(client).Tenant; {
	case client == s.cfg.Client:
		return "", nil
	case !tenant.Named():
		return "", fault.New(fault.Unsupported, "a durable run outlasts its client, so that must be derived with a Tenant.ID")
	case s.cfg.Tenant == nil:
		return "", fault.New(fault.Unsupported, "this server has no durable runs for tenants; its operator can set durable.Config.Tenant")
	default:
		return string(tenant), nil
	}
}

// clientOf returns the client that works for a tenant.
func (s *Service) clientOf(ctx context.Context, tenant string) (*bowmark.Client, error) {
	if tenant == "" {
		return s.cfg.Client, nil
	}
	if s.cfg.Tenant == nil {
		return nil, fault.New(fault.NoClient, "the run is a tenant's, and the server that took it up has no durable.Config.Tenant")
	}
	id := access.Tenant(tenant).ID()
	client, err := s.cfg.Tenant(ctx, id)
	if err != nil || client == nil || access.Of(client).Tenant != access.Tenant(tenant) {
		s.cfg.Logger.WarnContext(ctx, "bowmark runs: Config.Tenant did not give the tenant's client", "tenant", id, "error", err)
		e := fault.New(fault.NoClient, "the client of tenant %q was not found, so nothing was sent; see the server's log", id)
		e.Retryable = true
		return nil, e
	}
	return client, nil
}

// find returns a run if it is the caller's. To anyone else, it does not exist.
func (s *Service) find(ctx context.Context, id string) (*state, error) {
	tenant, err := s.tenant(ctx)
	if err != nil {
		return nil, err
	}
	if !idShape.MatchString(id) {
		return nil, store.NoRun(id)
	}
	st, err := s.read(ctx, id)
	if err == nil && st.tenant != tenant {
		return nil, store.NoRun(id)
	}
	return st, err
}
