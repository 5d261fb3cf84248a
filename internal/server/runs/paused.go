package runs

import (
	"context"
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// pausedPrefix begins the keys "waiting/RUN/TOKEN".
const pausedPrefix = "waiting/"

// pauseStore keeps a waiting call among the client's secrets: it holds cookies, and
// any server may have to go on with it, more than once if a read is interrupted.
type pauseStore struct {
	secrets reach.SecretStore
	run     string
}

func (p pauseStore) key(token string) string { return pausedPrefix + p.run + "/" + token }

func (p pauseStore) Put(ctx context.Context, token string, data []byte) error {
	return p.secrets.Put(ctx, p.key(token), data)
}

func (p pauseStore) Get(ctx context.Context, token string) ([]byte, error) {
	return p.secrets.Get(ctx, p.key(token))
}

// deletePaused deletes what the runs that have ended, or that were made before a
// time, kept among a client's secrets while they waited.
func (s *Service) deletePaused(ctx context.Context, client *bowmark.Client, prefix string, before time.Time) error {
	secrets := client.Secrets()
	if secrets == nil {
		return nil
	}
	keys, err := secrets.Keys(ctx, prefix)
	if err != nil {
		return err
	}
	for _, key := range keys {
		id, _, _ := strings.Cut(strings.TrimPrefix(key, pausedPrefix), "/")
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

// forgetPaused is deletePaused for one run of a tenant, whose secrets are not swept at intervals.
func (s *Service) forgetPaused(ctx context.Context, st *state) {
	if st.tenant == "" || st.Asked == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), storeTimeout)
	defer cancel()
	client, err := s.clientOf(ctx, st.tenant)
	if err == nil {
		err = s.deletePaused(ctx, client, pausedPrefix+st.ID+"/", time.Now().Add(-s.cfg.Keep))
	}
	s.logFailure("what a run kept while it waited was not deleted", err)
}
