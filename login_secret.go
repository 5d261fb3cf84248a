package bowmark

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/bowmark/bowmark/internal/base/deep"
	"github.com/bowmark/bowmark/internal/core/signin"
	"github.com/bowmark/bowmark/internal/fetch/custody"
	"github.com/bowmark/bowmark/reach"
	"github.com/bowmark/bowmark/reach/fault"
)

// released returns what a watched run gave, without secrets, and with what the
// watch saw as the cause of its error.
func released[Res any](w *custody.Watch, account *account, a answer[Res], err error) (answer[Res], error) {
	if account != nil {
		own, _ := account.kept.Split(account.visit.State()) // the site may have renewed them
		signin.Guard(w.Guard, account.login, own)
	}
	if len(w.Guard.Secrets()) > 0 {
		a.res, a.warnings = deep.Rewrite(a.res, w.Guard.Redact), *deep.Rewrite(&a.warnings, w.Guard.Redact)
	}
	if err == nil {
		return a, nil
	}
	e, seen := withoutSecrets(w.Guard, err), w.Seen()
	seen.Page = w.Guard.Redact(seen.Page)
	out := fault.From(e)
	out.Err = &stop{seen: seen, cause: out.Err}
	return a, out
}

// withoutSecrets returns err with no secret in its text or in that of its causes.
func withoutSecrets(g *custody.Guard, err error) error {
	if !tellsSecret(g, err) {
		return err
	}
	e := fault.From(err)
	e.Site, e.Field, e.Message = g.Redact(e.Site), g.Redact(e.Field), g.Redact(e.Message)
	causes := slices.DeleteFunc([]error{context.Canceled, context.DeadlineExceeded}, func(cause error) bool { return !errors.Is(err, cause) })
	if wall, ok := errors.AsType[*reach.Wall](err); ok {
		causes = append(causes, wall)
	}
	e.Err = errors.Join(causes...)
	return e
}

func tellsSecret(g *custody.Guard, err error) bool {
	if err == nil || g == nil {
		return false
	}
	if text := err.Error(); g.Redact(text) != text {
		return true
	}
	if several, ok := err.(interface{ Unwrap() []error }); ok {
		return slices.ContainsFunc(several.Unwrap(), func(err error) bool { return tellsSecret(g, err) })
	}
	return tellsSecret(g, errors.Unwrap(err))
}

// secretRef is what a script's bowmark.secret(name) is on the wire.
type secretRef struct {
	Is   bool   `json:"__secretRef"`
	Name string `json:"name"`
}

// takeLogin removes the login that a call's last argument names, and returns its
// name. The forms are {connection: NAME}, {connection: HANDLE}, {login: HANDLE}
// and {login: {username, password, totpSeed}} with a handle for each. A key that
// the function itself takes is left to it.
func takeLogin(args []json.RawMessage, takes func(key string) bool) (_ []json.RawMessage, name string, err error) {
	var last map[string]json.RawMessage
	if len(args) == 0 || !mayNameLogin(args[len(args)-1]) || json.Unmarshal(args[len(args)-1], &last) != nil {
		return args, "", nil
	}
	for _, key := range []string{"login", "connection"} {
		raw := last[key]
		if raw == nil || string(raw) == "null" || (takes(key) && handle(raw) == "") {
			continue
		}
		if name, err = loginIn(key, raw); err != nil {
			return args, "", err
		}
		delete(last, key)
	}
	if name == "" {
		return args, "", nil
	}
	args = slices.Clone(args)
	if args[len(args)-1] = nil; len(last) > 0 {
		args[len(args)-1], err = json.Marshal(last)
	}
	return args, name, err
}

func mayNameLogin(arg json.RawMessage) bool {
	return bytes.Contains(arg, []byte(`"connection"`)) || bytes.Contains(arg, []byte(`"login"`))
}

func handle(raw json.RawMessage) string {
	var ref secretRef
	if json.Unmarshal(raw, &ref) != nil || !ref.Is {
		return ""
	}
	return ref.Name
}

func loginIn(key string, raw json.RawMessage) (string, error) {
	name := handle(raw)
	if name != "" || (key == "connection" && json.Unmarshal(raw, &name) == nil) {
		return name, nil
	}
	var parts struct{ Username, Password, TOTPSeed json.RawMessage }
	_ = json.Unmarshal(raw, &parts) // what is no object has no handles
	password, username, seed := handle(parts.Password), handle(parts.Username), handle(parts.TOTPSeed)
	if key == "connection" || password == "" || (username == "") != (parts.Username == nil) || (seed == "") != (parts.TOTPSeed == nil) {
		return "", fault.Argument(key, `want a saved login, as {connection: "NAME"} or {login: bowmark.secret("NAME")}; a credential itself is never taken`)
	}
	return signin.Join(password, username, seed), nil
}

// withConnection is the reverse of takeLogin, for a service, which has logins of
// its own.
func (f *Func[Req, Res]) withConnection(args []json.RawMessage, name string) []json.RawMessage {
	if name == "" {
		return args
	}
	for len(args) < len(f.def.Args) {
		args = append(args, json.RawMessage("null"))
	}
	var last map[string]json.RawMessage
	if f.connection != nil && json.Unmarshal(args[len(args)-1], &last) == nil {
		args = args[:len(args)-1]
	}
	if last == nil {
		last = map[string]json.RawMessage{}
	}
	last["connection"], _ = json.Marshal(name) // neither can fail
	arg, _ := json.Marshal(last)
	return append(args, arg)
}
