package server

import (
	"net/http"
	"time"
)

// deadlineWriter gives each write a time limit, so that a caller who never reads cannot hold an answer in memory. One
// limit for the whole request would cut off long runs and streams.
type deadlineWriter struct {
	http.ResponseWriter
	limit time.Duration
}

// limitWrites returns w with a limit on each write, unless its server has a limit of its own. end covers what the
// server still has to send when the handler has returned.
func limitWrites(w http.ResponseWriter, r *http.Request, limit time.Duration) (_ http.ResponseWriter, end func()) {
	if srv, ok := r.Context().Value(http.ServerContextKey).(*http.Server); ok && srv.WriteTimeout > 0 {
		return w, func() {}
	}
	limited := deadlineWriter{w, limit}
	return limited, limited.begin
}

func (w deadlineWriter) setDeadline(t time.Time) {
	_ = http.NewResponseController(w.ResponseWriter).SetWriteDeadline(t) // a writer that takes none is its owner's to bound
}

func (w deadlineWriter) begin() { w.setDeadline(time.Now().Add(w.limit)) }

func (w deadlineWriter) Write(p []byte) (int, error) {
	w.begin()
	defer w.setDeadline(time.Time{}) // HTTP/2 ends even an idle stream at its deadline
	return w.ResponseWriter.Write(p)
}

func (w deadlineWriter) FlushError() error {
	w.begin()
	defer w.setDeadline(time.Time{})
	return http.NewResponseController(w.ResponseWriter).Flush()
}

func (w deadlineWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }
