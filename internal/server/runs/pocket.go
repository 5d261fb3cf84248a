package runs

import (
	"context"
	"strings"
	"time"

	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// pocketPrefix begins the keys "waiting/RUN/TOKEN".
const pocketPrefix = "waiting/"

// pocket keeps a waiting call among the client's secrets: it holds cookies, and
// any server may have to go on with it, more than once if a read is interrupted.
type pocket struct {
	secrets reach.SecretStore
	run     string
}

func (p pocket) key(token string) string { return pocketPrefix + p.run + "/" + token }

func (p pocket) Put(ctx context.Context, token string, data []byte) error {
	return p.secrets.Put(ctx, p.key(token), data)
}

func (p pocket) Get(ctx context.Context, token string) ([]byte, error) {
	return p.secrets.Get(ctx, p.key(token))
}

// emptyPockets deletes what the runs that have ended, or that were made before a
// time, kept while they waited.
func (s *Service) emptyPockets(ctx context.Context, before time.Time) error {
	secrets := s.cfg.Client.Secrets()
	if secrets == nil {
		return nil
	}
	keys, err := secrets.Keys(ctx, pocketPrefix)
	if err != nil {
		return err
	}
	for _, key := range keys {
		id, _, _ := strings.Cut(strings.TrimPrefix(key, pocketPrefix), "/")
		st, err := s.read(ctx, id)
		// A run that this store lacks may be another's: stores can share a vault.
		if err == nil && (st.Status.final() || st.CreatedAt.Before(before)) {
			err = secrets.Delete(ctx, key)
		}
		if err != nil && fault.CodeOf(err) != fault.NotFound {
			return err
		}
	}
	return nil
}
