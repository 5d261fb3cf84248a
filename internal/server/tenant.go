package server

import (
	"cmp"
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"net/http"
	"strings"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/core/access"
	"github.com/bowmark/bowmark/internal/core/hosted"
	"github.com/bowmark/bowmark/internal/server/siteinfo"
	"github.com/bowmark/bowmark/reach/fault"
)

// caller returns the client that works for whoever asks under ctx: the bound one, or else the server's own.
func (s *Server) caller(ctx context.Context) *bowmark.Client {
	return cmp.Or(bowmark.Bound(ctx), s.cfg.Client)
}

// tenant returns the owner of what is made under ctx.
func (s *Server) tenant(ctx context.Context) access.Tenant { return access.Of(s.caller(ctx)).Tenant }

// owned names something of a tenant's. Under another tenant, the same id names nothing.
type owned struct {
	tenant access.Tenant
	id     string
}

func (s *Server) own(ctx context.Context, id string) owned { return owned{s.tenant(ctx), id} }

type wallsKey struct{}

// wallsOf returns the caller's book of walls. It names the sites that were visited, so each client has its own.
func (s *Server) wallsOf(ctx context.Context) *siteinfo.Book {
	client := s.caller(ctx)
	if client == s.cfg.Client {
		return s.walls
	}
	book, _ := access.Of(client).Scope.Values.LoadOrStore(wallsKey{}, siteinfo.NewBook(""))
	return book.(*siteinfo.Book)
}

// authenticate returns r with its sender's client bound. The server's key comes first, and binds none.
func (s *Server) authenticate(r *http.Request) (*http.Request, error) {
	err := s.checkKey(r)
	if err == nil || s.cfg.Authenticate == nil {
		return r, err
	}
	client, err := s.cfg.Authenticate(r)
	if e, ok := errors.AsType[*fault.Error](err); ok {
		return r, e
	}
	if err != nil || client == nil { // the hook's own words may tell of its insides
		s.cfg.Logger.InfoContext(r.Context(), "bowmark refused a caller", "error", err)
		return r, fault.New(hosted.BadKey, "this server does not accept the request's credentials; ask whoever runs it")
	}
	return r.WithContext(client.Bind(r.Context())), nil
}

const keyAdvice = "The key is the value of BOWMARK_API_KEY where `bowmark serve` was started, or else the one that it printed then; " +
	"ask whoever runs it. Send it in the header `Authorization: Bearer KEY`"

func (s *Server) checkKey(r *http.Request) error {
	given := r.Header.Get("X-Bowmark-Key")
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		given = cmp.Or(given, strings.TrimSpace(token))
	}
	if given == "" {
		return fault.New(hosted.NoKey, "this server needs a key. %s", keyAdvice)
	}
	// Digests have one length, so the time taken tells nothing of the key's.
	got, want := sha256.Sum256([]byte(given)), sha256.Sum256([]byte(s.cfg.Key))
	if subtle.ConstantTimeCompare(got[:], want[:]) != 1 {
		return fault.New(hosted.BadKey, "that is not this server's key. %s", keyAdvice)
	}
	return nil
}
