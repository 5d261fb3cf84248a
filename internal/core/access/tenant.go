package access

import (
	"crypto/rand"
	"net/url"
	"path"
	"strings"
)

// Tenant says whose a client is. That of a client which was derived with an ID is the path of the IDs, such as "/acme",
// and is the same in every process. Any other client's is random.
type Tenant string

// NewTenant returns one that no other client has.
func NewTenant() Tenant { return Tenant(rand.Text()) }

// Named reports whether t is a path of IDs.
func (t Tenant) Named() bool { return strings.HasPrefix(string(t), "/") }

// Lasting returns t if it is named, and else "".
func (t Tenant) Lasting() Tenant {
	if t.Named() {
		return t
	}
	return ""
}

// Below returns the tenant that is derived from t with an ID.
func (t Tenant) Below(id string) Tenant { return t.Lasting() + "/" + Tenant(url.PathEscape(id)) }

// ID returns the last ID of a named tenant.
func (t Tenant) ID() string {
	id, _ := url.PathUnescape(path.Base(string(t))) // Below escaped it
	return id
}
