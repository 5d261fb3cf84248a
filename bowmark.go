// Package bowmark makes the web callable: typed functions that ask real sites,
// from your own process, and never pass off a failure as an answer.
//
// The functions live in other packages: one for each task under capabilities,
// one for each site under providers, and read for any page. They need no set-up:
//
//	res, err := flights.Search(ctx, flights.Request{From: "SFO", To: "JFK", Depart: "2027-03-10"})
//
// This package is what they share. A [Client] configures where calls go, and
// [Client.Bind] puts it in a context. A [Session] makes calls share cookies.
// Failures are an [*Error], and what is missing from an answer is a [Warning].
// [Define] makes a function of your own, and a [Library] calls functions by name.
package bowmark

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/bowmark/bowmark/internal/core/access"
	"github.com/bowmark/bowmark/internal/core/hosted"
	"github.com/bowmark/bowmark/internal/core/share"
	"github.com/bowmark/bowmark/internal/core/signin"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// Config configures a [Client]. The zero Config works.
type Config struct {
	// Reach says how sites are reached: proxy, browser, pacing, limits.
	Reach reach.Config
	// Hosted, if set, sends calls to a service instead of to the sites.
	Hosted *Hosted
	// HostedOn, if set beside Hosted, runs calls in this process first. An anonymous read goes to the service only when
	// it fails here with one of these codes; in a capability that is decided site by site. A write never does.
	HostedOn []Code
	// Now is the clock that judges calendar dates, never timeouts or pacing.
	// The default is [time.Now].
	Now func() time.Time
	// CacheTTL is how long the whole, anonymous answer of a provider is reused.
	// Zero, the default, switches the cache off.
	CacheTTL time.Duration
	// Cache, if set, shares those answers with other processes. It needs CacheTTL. A derived client uses it only if it
	// has a [Tenant.ID], and then sees its own answers alone.
	Cache Cache
	// Logger gets one record for each call: at Debug, or at Warn if it failed.
	// Arguments and results are never logged. The default logs nothing.
	Logger *slog.Logger
	// Interceptor, if set, wraps every call.
	Interceptor Interceptor

	// Secrets holds the logins that calls may name, and their sessions. Package
	// vault has stores. Without one, a login wall is always needs_user.
	Secrets reach.SecretStore
	// SignInCode, if set, supplies the code that a site has just sent, by e-mail
	// or otherwise, for the named login. It may wait until ctx ends.
	SignInCode func(ctx context.Context, login string) (string, error)
}

// Client is one trust domain: its calls may share fetches, cached results and
// a wall's clearance, and nothing of that reaches another client. It is safe
// for concurrent use, and is meant to live as long as the program.
type Client struct {
	holder //nolint:unused // access.Of calls its method

	cfg      Config
	parent   *Client
	closed   atomic.Bool
	reach    *reach.Client
	service  *hosted.Client // or nil
	reads    *share.Group
	logins   *signin.Keeper
	kept     keptValues
	sources  addedSources
	tenantID string
}

// holder is embedded under an unexported name, so that our own packages can reach the parts in it and users cannot.
type holder = access.Holder //nolint:unused // see Client

// New returns a Client. It starts nothing until it is used.
func New(cfg Config) (*Client, error) { return newClient(cfg, nil) }

func newClient(cfg Config, parent *Client) (*Client, error) {
	if cfg.CacheTTL < 0 {
		return nil, fault.Argument("CacheTTL", "cannot be negative; zero switches the cache off")
	}
	if cfg.Cache != nil && cfg.CacheTTL == 0 {
		return nil, fault.Argument("Cache", "needs CacheTTL, which says how long an answer is kept")
	}
	if len(cfg.HostedOn) > 0 && cfg.Hosted == nil {
		return nil, fault.Argument("HostedOn", "needs Hosted, which names the service")
	}
	cfg.HostedOn = append([]Code(nil), cfg.HostedOn...)
	if cfg.Now == nil {
		cfg.Now = time.Now
	}
	cfg.Reach.Revalidate = cfg.Reach.Revalidate || cfg.CacheTTL > 0
	service, err := newService(cfg, parent)
	if err != nil {
		return nil, err
	}
	newReach := reach.New
	if parent != nil {
		newReach = parent.reach.Derive
	}
	r, err := newReach(cfg.Reach)
	if err != nil {
		return nil, err
	}
	c := &Client{cfg: cfg, parent: parent, reach: r, service: service, reads: share.NewGroup(cfg.CacheTTL), logins: signin.New(cfg.Secrets)}
	access.Of(c).Tenant = access.NewTenant()
	if parent != nil {
		access.Of(c).Scope.Parent = &access.Of(parent).Scope
	}
	return c, nil
}

// Close ends the browser and the agent's tasks, and drops idle connections.
// Later calls fail as closed. Closing twice is harmless.
func (c *Client) Close() error {
	c.closed.Store(true)
	access.Of(c).Scope.Close()
	if c.service != nil && c.parent == nil {
		c.service.Close()
	}
	return c.reach.Close()
}

// Reach returns the layer beneath the functions, for requests of your own under
// the client's pacing, proxy and address guard.
func (c *Client) Reach() *reach.Client { return c.reach }

// Now returns the time by [Config.Now].
func (c *Client) Now() time.Time { return c.cfg.Now() }

// binding is where the calls under a context go.
type binding struct {
	client  *Client
	session *Session        // or nil
	account *signin.Account // of the running function, or nil
}

// carried is what a context holds under clientKey: where its calls go, and where their steps are recorded.
type carried struct {
	binding // with no client, the default one serves
	trace   *Trace
}

type clientKey struct{}

func carriedBy(ctx context.Context) carried {
	c, _ := ctx.Value(clientKey{}).(carried)
	return c
}

// bind returns a context whose calls go where b says.
func (b binding) bind(ctx context.Context) context.Context {
	return context.WithValue(ctx, clientKey{}, carried{b, carriedBy(ctx).trace})
}

// Bind returns a context whose calls go through c, outside any session.
func (c *Client) Bind(ctx context.Context) context.Context { return binding{client: c}.bind(ctx) }

var (
	chosenDefault  atomic.Pointer[binding] // nil until SetDefault is called
	builtinDefault = sync.OnceValues(func() (*Client, error) { return New(Config{}) })
)

// SetDefault replaces the client that serves contexts with none bound. With
// nil, such calls fail, so that a forgotten Bind cannot go live in a test.
func SetDefault(c *Client) { chosenDefault.Store(&binding{client: c}) }

// ClientFrom returns the client that calls under ctx go to: the bound one, or
// else the default. It fails if there is none, or if that one is closed.
func ClientFrom(ctx context.Context) (*Client, error) {
	b, err := bindingOf(ctx)
	return b.client, err
}

// Bound returns the client that is bound to ctx, by itself or through a session, or else nil.
func Bound(ctx context.Context) *Client { return carriedBy(ctx).client }

func bindingOf(ctx context.Context) (b binding, err error) {
	b = carriedBy(ctx).binding
	bound := b.client != nil
	if chosen := chosenDefault.Load(); !bound && chosen != nil {
		b = *chosen
	} else if !bound {
		b.client, err = builtinDefault()
	}
	if err != nil {
		return binding{}, err
	}
	if b.client == nil {
		return binding{}, fault.New(fault.NoClient, "no client is bound to the context and there is no default; pass client.Bind(ctx)")
	}
	for c := b.client; c != nil; c = c.parent {
		if c.closed.Load() {
			return binding{}, fault.New(fault.Closed, "the client is closed; make another with bowmark.New")
		}
	}
	if b.session != nil && b.session.closed.Load() {
		return binding{}, fault.New(fault.Closed, "the session is closed; make another with NewSession")
	}
	return b, nil
}
