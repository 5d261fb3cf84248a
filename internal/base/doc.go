// Package base groups the small helpers that any layer may use. They know nothing of sites, pages or clients,
// and import no other subsystem.
package base
