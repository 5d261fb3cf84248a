package reach

import (
	"context"
	"fmt"
	"log/slog"
	"net/url"

	"github.com/bowmark/bowmark/internal/fetch/callctx"
	"github.com/bowmark/bowmark/internal/fetch/custody"
)

// SecretStore holds logins and kept sessions as opaque values under short ASCII
// keys, which are not secret. Package vault has one on disk, one in memory, and
// a wrapper that encrypts the values of any other.
//
// Its methods are called concurrently. Clients that share a store share its
// logins, so give each tenant its own.
type SecretStore interface {
	// Get returns the value of key, or nil and no error if there is none.
	Get(ctx context.Context, key string) ([]byte, error)
	// Put sets the value of key, whole or not at all.
	Put(ctx context.Context, key string, value []byte) error
	// Delete removes key. A missing key is no error.
	Delete(ctx context.Context, key string) error
	// Keys returns the keys that begin with prefix, in any order.
	Keys(ctx context.Context, prefix string) ([]string, error)
	// Lock waits, until ctx ends, to be the only holder of key's lock among all
	// the processes that share the store. The lock outlives ctx, ends with its
	// process, and stops no other method.
	Lock(ctx context.Context, key string) (unlock func(), err error)
}

// Login is one account at one site. However it is printed, logged or written as
// JSON, only its name shows.
type Login struct {
	// Name is what calls know it by: up to 60 letters, digits and ".:_-@".
	Name string
	// Origins, such as "https://wiki.example.com", are the only ones that are
	// sent its password, its codes and its session. List the identity provider's
	// too, for single sign-on.
	Origins []string
	// Username and Password are both empty where only a person can sign in. An API
	// key is a Password alone.
	Username, Password string `json:"-"`
	// TOTP is an authenticator's setup key, in base32 or as an otpauth:// URL.
	TOTP string `json:"-"`
}

// Format implements [fmt.Formatter].
func (l Login) Format(f fmt.State, _ rune) { _, _ = fmt.Fprintf(f, "login %q", l.Name) }

// LogValue implements [slog.LogValuer].
func (l Login) LogValue() slog.Value { return slog.StringValue(l.Name) }

// watched tells the call's watch, if it has one, how a request to u ended.
func watched(ctx context.Context, req Request, u *url.URL, res *Response, err error) error {
	w := callctx.Of(ctx).Watch
	if w == nil {
		return err
	}
	x := custody.Exchange{Method: req.method(), Asked: u, Write: req.Write, Judged: req.Judge != nil}
	if res != nil {
		x.URL, x.Redirects, x.Status, x.Header, x.Body = res.URL, res.redirects, res.Status, res.Header, res.Body
		x.BotWall = res.Wall != nil && !res.Wall.Cleared
	}
	return w.Answered(x, err)
}
