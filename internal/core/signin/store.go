// Package signin keeps logins and their sessions in a secret store, decides when a call signs in, and keeps
// the secrets out of what the call returns.
package signin

import (
	"cmp"
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"

	"github.com/bowmark/bowmark/internal/core/totp"
	"github.com/bowmark/bowmark/internal/fetch/custody"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// record is a login as it is stored.
type record struct {
	Name     string   `json:"name"`
	Origins  []string `json:"origins"`
	Username string   `json:"username,omitempty"`
	Password string   `json:"password,omitempty"`
	TOTP     string   `json:"totp,omitempty"`
}

// Save stores a login, and drops the session of one that it replaces. Saving the
// same login again changes nothing.
func (k *Keeper) Save(ctx context.Context, l reach.Login) error {
	l, err := Tidy(l)
	if err != nil {
		return err
	}
	return k.locked(ctx, l.Name, func() error {
		old, _, err := get[record](ctx, k, loginPrefix+l.Name)
		if (err != nil && !isDamaged(err)) || reflect.DeepEqual(old, record(l)) {
			return err
		}
		// The session goes first, so that a crash cannot leave it to another account.
		if err := k.dropSessions(ctx, l.Name); err != nil {
			return err
		}
		return put(ctx, k, loginPrefix+l.Name, record(l))
	})
}

// dropSessions removes a login's session, and those of the logins joined from it.
func (k *Keeper) dropSessions(ctx context.Context, name string) error {
	keys, err := k.store.Keys(ctx, sessionPrefix)
	for _, key := range keys {
		if err == nil && slices.Contains(strings.Split(strings.TrimPrefix(key, sessionPrefix), joiner), name) {
			err = k.store.Delete(ctx, key)
		}
	}
	return storeError(err)
}

// Delete removes a login and its session.
func (k *Keeper) Delete(ctx context.Context, name string) error {
	names, err := k.names(ctx) // not Login, so that a damaged one can be deleted
	if err != nil {
		return err
	} else if !slices.Contains(names, name) {
		return missing(name)
	}
	return k.locked(ctx, name, func() error {
		if err := k.dropSessions(ctx, name); err != nil {
			return err
		}
		return storeError(k.store.Delete(ctx, loginPrefix+name))
	})
}

func missing(name string) error {
	return fault.New(fault.NotFound, "no login is saved as %.60q; `bowmark sites` and Client.Logins list those that are", name)
}

// Login returns the login of that name, which may be one that [Join] made, or a
// not_found error.
func (k *Keeper) Login(ctx context.Context, name string) (reach.Login, error) {
	parts := strings.SplitN(name, joiner, 3)
	l, err := k.one(ctx, parts[0])
	for i := 1; i < len(parts) && err == nil; i++ {
		if parts[i] == "" {
			continue
		}
		var part reach.Login
		part, err = k.one(ctx, parts[i])
		l.Name, l.Origins = name, slices.DeleteFunc(l.Origins, func(o string) bool { return !slices.Contains(part.Origins, o) })
		if i == 1 {
			l.Username = cmp.Or(part.Username, part.Password)
		} else {
			l.TOTP = cmp.Or(part.TOTP, part.Password)
		}
	}
	if err == nil && len(l.Origins) == 0 {
		err = fault.Argument("login", "its secrets are bound to different sites")
	}
	return l, err
}

func (k *Keeper) one(ctx context.Context, name string) (reach.Login, error) {
	if err := CheckName(name); err != nil {
		return reach.Login{}, err
	}
	r, found, err := get[record](ctx, k, loginPrefix+name)
	if err == nil && !found {
		err = missing(name)
	}
	return reach.Login(r), err
}

func (k *Keeper) names(ctx context.Context) ([]string, error) {
	if k.store == nil {
		return nil, nil
	}
	keys, err := k.store.Keys(ctx, loginPrefix)
	for i, key := range keys {
		keys[i] = strings.TrimPrefix(key, loginPrefix)
	}
	slices.Sort(keys)
	return keys, storeError(err)
}

// All returns every login that can be read, in the order of their names, and the error of each that cannot.
func (k *Keeper) All(ctx context.Context) (all []reach.Login, unreadable map[string]error, err error) {
	names, err := k.names(ctx)
	if err != nil {
		return nil, nil, err
	}
	unreadable = map[string]error{}
	for _, name := range names {
		switch l, err := k.one(ctx, name); {
		case err == nil:
			all = append(all, l)
		case errors.Is(err, custody.ErrUnreadable):
			unreadable[name] = err
		case fault.CodeOf(err) != fault.NotFound: // or it was deleted just now
			return nil, nil, err
		}
	}
	for _, name := range names {
		if err := unreadable[name]; len(all) == 0 && err != nil && !isDamaged(err) {
			return nil, nil, err // the whole store has another key, or is newer
		}
	}
	return all, unreadable, nil
}

// Only returns the one login of an origin, or nil if it has none. Several are an
// error. A login whose first origin it is goes before those that only pass
// through it.
func (k *Keeper) Only(ctx context.Context, origin string) (*reach.Login, error) {
	all, unreadable, err := k.All(ctx)
	if err := unreadable[NameFor(origin)]; err != nil { // its name is all that tells of its site
		return nil, err
	}
	all = slices.DeleteFunc(all, func(l reach.Login) bool { return !slices.Contains(l.Origins, origin) })
	if own := slices.DeleteFunc(slices.Clone(all), func(l reach.Login) bool { return l.Origins[0] != origin }); len(own) > 0 {
		all = own
	}
	switch len(all) {
	case 0:
		return nil, err
	case 1:
		return &all[0], nil
	}
	names := make([]string, len(all))
	for i, l := range all {
		names[i] = l.Name
	}
	return nil, fault.Argument("connection",
		`%s has several logins (%s); name one, in a last argument {"connection": NAME} or with --login`, origin, strings.Join(names, ", "))
}

// Guard has g bind l's secrets, and those of a session, to l's origins.
func Guard(g *custody.Guard, l reach.Login, state reach.State) {
	g.Bind(l.Origins, l.Password)
	if key, err := totp.Parse(l.TOTP); err == nil {
		g.Bind(l.Origins, key.Seed)
	}
	state = Within(l.Origins, state)
	g.BindSession(l.Origins, state.Cookies, state.Storage)
}
