package signin

import (
	"context"
	"errors"
	"time"
)

// What a site's own sign-in, or its function, can say in the chain of an error.
var (
	// ErrUnjudged is a sign-in that stopped through no fault of the password.
	ErrUnjudged = errors.New("only a person can go on")
	// ErrInconclusive is a sign-in that sent the password and failed, with no sign that it is wrong.
	// The login is not marked refused, and is not tried again for a while, lest the account be locked.
	ErrInconclusive = errors.New("the password may be right")
	// ErrMaybeSignedOut is a call that failed, with no wall, as it might if its session had ended.
	// It is made once more after a sign-in, unless it has just had one.
	ErrMaybeSignedOut = errors.New("the session may have ended")
)

// pauseTime is how long a login rests after an inconclusive sign-in.
const pauseTime = 15 * time.Minute

type confirmedKey struct{}

// Confirm is how a running sign-in says that the site has accepted the password. A wall that is met
// afterwards is then not held against the password.
func Confirm(ctx context.Context) {
	if confirmed, ok := ctx.Value(confirmedKey{}).(*bool); ok {
		*confirmed = true
	}
}
