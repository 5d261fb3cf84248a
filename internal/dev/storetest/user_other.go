//go:build !unix

package storetest

import "os/exec"

// dropRoot leaves it to PostgreSQL's own tools to shed an administrator's rights.
func dropRoot(*exec.Cmd) error { return nil }
