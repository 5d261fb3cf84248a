package reach

import (
	"context"
	"time"

	"github.com/bowmark/bowmark/internal/fetch/pace"
)

// PaceStore keeps each host's pace for several processes, so that together they keep to it.
type PaceStore interface {
	// Change replaces the record under key by what change returns, atomically and by a clock that the processes have in
	// common. A key that is new has the zero record. A store that cannot be reached returns without calling change, and
	// each process then keeps to the pace by itself.
	Change(ctx context.Context, key string, change func(p HostPace, now time.Time) HostPace)
}

// HostPace is a record of a [PaceStore]. It may be dropped once both its times have passed.
type HostPace struct {
	// Paid is when the turns taken so far will have been paid for.
	Paid time.Time
	// Held is the time before which no request starts.
	Held time.Time
}

func newPacer(store PaceStore) *pace.Pacer {
	if store == nil {
		return pace.New(nil)
	}
	return pace.New(storedPeers{store})
}

type storedPeers struct{ store PaceStore }

func (s storedPeers) Change(ctx context.Context, key string, change func(pace.Account, time.Time) pace.Account) {
	s.store.Change(ctx, key, func(p HostPace, now time.Time) HostPace { return HostPace(change(pace.Account(p), now)) })
}
