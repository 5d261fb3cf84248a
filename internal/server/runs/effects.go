package runs

import (
	"context"
	"net/http"
	"slices"

	"github.com/bowmark/bowmark/internal/fetch/callctx"
	"github.com/bowmark/bowmark/internal/server/store"
	"github.com/bowmark/bowmark/reach/fault"
)

// delivery is what is known of a write.
type delivery string

const (
	uncertain  delivery = "uncertain" // noted, and so perhaps sent
	dispatched delivery = "dispatched"
	unstarted  delivery = "unstarted"
)

// byFunction is the method of the entry that stands for all that a function may write by means of its own.
const byFunction = "function"

// entry is a line of a run's ledger of effects. It is committed before the
// write leaves, so after a crash no entry means that nothing was sent.
type entry struct {
	Effect
	Delivery delivery `json:"fate"`
}

func (e entry) mayHaveBeenSent() bool { return e.Delivery != unstarted }

// mayHaveTaken leaves out the writes that the site refused, too.
func (e entry) mayHaveTaken() bool {
	return e.Delivery == uncertain || (e.Delivery == dispatched && e.Status < http.StatusBadRequest)
}

// recent returns the entries that starting the function again would repeat.
func (st *state) recent() []entry { return st.Entries[st.Accounted:] }

// trustRefusal takes a function's word that it stopped before any write of its own.
func (st *state) trustRefusal() {
	for i, e := range st.recent() {
		if e.Method == byFunction {
			st.recent()[i].Delivery = unstarted
		}
	}
}

func (st *state) receipt() *Receipt {
	r := &Receipt{Dispatched: []Effect{}, Uncertain: []Effect{}, Unstarted: []Effect{}}
	planned := slices.Clone(st.Planned)
	for _, e := range st.Entries {
		switch e.Delivery {
		case dispatched:
			r.Dispatched = append(r.Dispatched, e.Effect)
		case uncertain:
			r.Uncertain = append(r.Uncertain, e.Effect)
		case unstarted:
			continue // its plan stands for it
		}
		if e.URL == "" { // a page or a service, which may have made all of them
			planned = nil
		} else if len(planned) > 0 && (e.mayHaveTaken() || e.Status != http.StatusUnauthorized) {
			planned = planned[1:]
		}
	}
	if st.Status != Succeeded {
		r.Unstarted = append(r.Unstarted, planned...)
	}
	return r
}

// announce is the attempt's [callctx.Journal]. The entry is added in the
// transaction that finds the run still to be this attempt's, so no write starts
// after a cancellation, or once another server has taken the run over.
func (a *attempt) announce(method, url string) (settle func(int), err error) {
	if !a.beginWrite() {
		return nil, errStopped()
	}
	var index int
	_, err = a.service.change(context.Background(), a.id, func(_ store.Tx, st *state) error {
		if !st.heldBy(a) {
			return errStopped()
		}
		index = len(st.Entries)
		st.Entries = append(st.Entries, entry{Effect{Function: st.Function, Method: method, URL: url, At: now()}, uncertain})
		return nil
	})
	if err != nil || url == "" { // neither will be settled
		a.endWrite()
		return nil, err
	}
	return func(status int) {
		defer a.endWrite()
		a.settle(index, status)
	}, nil
}

func errStopped() error {
	return fault.New(fault.Canceled, "the run was stopped, so the write was not sent")
}

// settle notes an answer, whatever has become of the run. If it cannot, the
// entry stays uncertain.
func (a *attempt) settle(index, status int) {
	_, err := a.service.change(context.Background(), a.id, func(_ store.Tx, st *state) error {
		e := &st.Entries[index]
		e.Status = max(status, 0)
		if status == callctx.Unsent {
			e.Delivery = unstarted
		} else if status != callctx.Lost && status < http.StatusInternalServerError {
			e.Delivery = dispatched
		}
		return nil
	})
	a.service.logFailure("the answer to a write was not noted", err)
}

// beginWrite counts a write as awaiting its answer, unless the attempt has been halted.
func (a *attempt) beginWrite() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	if !a.halted {
		a.pendingWrites++
		a.wrote = true
	}
	return !a.halted
}

func (a *attempt) endWrite() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.pendingWrites--
	if a.halted && a.pendingWrites == 0 {
		a.cancel()
	}
}

// halt stops new requests. A write that has been sent may finish, since cutting it
// off would only lose its answer. With spareWriters, an attempt that has begun
// to write goes on.
func (a *attempt) halt(spareWriters bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if spareWriters && a.wrote {
		return
	}
	a.halted = true
	if a.pendingWrites == 0 {
		a.cancel()
	}
}

func (a *attempt) wasHalted() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.halted
}
