package signin

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/bowmark/bowmark/reach/fault"
)

// secretRef is what a script's bowmark.secret(name) is on the wire.
type secretRef struct {
	Is   bool   `json:"__secretRef"`
	Name string `json:"name"`
}

// TakeLogin removes the login that a call's last argument names, and returns its
// name. The forms are {connection: NAME}, {connection: HANDLE}, {login: HANDLE}
// and {login: {username, password, totpSeed}} with a handle for each. A key that
// the function itself takes is left to it.
func TakeLogin(args []json.RawMessage, takes func(key string) bool) (_ []json.RawMessage, name string, err error) {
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
	args[len(args)-1] = nil
	if len(last) > 0 {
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
		return "", fault.Argument(key,
			`want a saved login, as {connection: "NAME"} or {login: bowmark.secret("NAME")}; a credential itself is never taken`)
	}
	return Join(password, username, seed), nil
}

// AddLogin is the reverse of [TakeLogin], for a service, which has logins of its own. positions is how many arguments
// the function takes, and inRequest reports that the last of them has a "connection" of its own.
func AddLogin(args []json.RawMessage, name string, positions int, inRequest bool) []json.RawMessage {
	if name == "" {
		return args
	}
	for len(args) < positions {
		args = append(args, json.RawMessage("null"))
	}
	var last map[string]json.RawMessage
	if inRequest && json.Unmarshal(args[len(args)-1], &last) == nil {
		args = args[:len(args)-1]
	}
	if last == nil {
		last = map[string]json.RawMessage{}
	}
	last["connection"], _ = json.Marshal(name) // neither can fail
	arg, _ := json.Marshal(last)
	return append(args, arg)
}
