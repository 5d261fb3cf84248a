// Package storetest gives tests a PostgreSQL cluster of their own.
package storetest

import (
	"crypto/rand"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"github.com/bowmark/bowmark/internal/dev/testkit"
)

// Cluster is a throw-away PostgreSQL on loopback.
type Cluster struct {
	bin, dir, addr, password string
}

// Postgres starts a cluster that ends with the test, or skips the test where
// slow tests are off or PostgreSQL is not installed.
func Postgres(tb testing.TB) *Cluster {
	tb.Helper()
	testkit.Slow(tb)
	initdb, err := exec.LookPath("initdb")
	if debian, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb"); len(debian) > 0 {
		initdb = debian[len(debian)-1]
	} else if err != nil {
		tb.Skip("needs PostgreSQL's initdb, on PATH or in /usr/lib/postgresql")
	}
	dir, err := os.MkdirTemp("", "bowmark-postgres") // tb.TempDir's parent is closed to another user
	require.NoError(tb, err)
	tb.Cleanup(func() { _ = os.RemoveAll(dir) })
	c := &Cluster{bin: filepath.Dir(initdb), dir: dir, password: rand.Text()}
	require.NoError(tb, os.WriteFile(filepath.Join(dir, "password"), []byte(c.password), 0o644))
	c.run(tb, "initdb", "-D", "data", "-U", "bowmark", "--pwfile=password", "--auth=password", "--no-sync", "--no-locale", "-E", "UTF8")

	l, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(tb, err)
	c.addr = l.Addr().String()
	settings := fmt.Sprintf("listen_addresses = '127.0.0.1'\nport = %d\nunix_socket_directories = ''\n"+
		"fsync = off\nshared_buffers = 16MB\nmax_connections = 300\n",
		l.Addr().(*net.TCPAddr).Port)
	require.NoError(tb, os.WriteFile(filepath.Join(dir, "data", "postgresql.conf"), []byte(settings), 0o600))
	require.NoError(tb, l.Close())
	c.run(tb, "pg_ctl", "start", "-D", "data", "-l", "log", "-w")
	tb.Cleanup(func() { c.run(tb, "pg_ctl", "stop", "-D", "data", "-m", "immediate", "-w") })
	return c
}

func (c *Cluster) run(tb testing.TB, program string, args ...string) {
	tb.Helper()
	cmd := exec.Command(filepath.Join(c.bin, program), args...)
	cmd.Dir = c.dir
	require.NoError(tb, dropRoot(cmd))
	out, err := cmd.CombinedOutput()
	log, _ := os.ReadFile(filepath.Join(c.dir, "log")) // there may be none yet
	require.NoError(tb, err, "%s\n%s\n%s", program, out, log)
}

// Restart stops the cluster, which ends every connection, and starts it again.
func (c *Cluster) Restart(tb testing.TB) {
	tb.Helper()
	c.run(tb, "pg_ctl", "restart", "-D", "data", "-l", "log", "-m", "fast", "-w")
}

func (c *Cluster) url(database string) string {
	return fmt.Sprintf("postgres://bowmark:%s@%s/%s?sslmode=disable", c.password, c.addr, database)
}

// Database returns the URL of a new, empty database.
func (c *Cluster) Database(tb testing.TB) string {
	tb.Helper()
	conn, err := pgx.Connect(tb.Context(), c.url("postgres"))
	require.NoError(tb, err)
	defer conn.Close(tb.Context())
	name := "test_" + strings.ToLower(rand.Text())
	_, err = conn.Exec(tb.Context(), "CREATE DATABASE "+name)
	require.NoError(tb, err)
	return c.url(name)
}

// Both runs each test in parallel on a new SQLite file and on a new PostgreSQL database.
func Both(t *testing.T, tests map[string]func(t *testing.T, location string)) {
	each := func(t *testing.T, location func(testing.TB) string) {
		for name, test := range tests {
			t.Run(name, func(t *testing.T) { t.Parallel(); test(t, location(t)) })
		}
	}
	t.Run("sqlite", func(t *testing.T) {
		t.Parallel()
		each(t, func(tb testing.TB) string { return filepath.Join(tb.TempDir(), "a store #1%.db") })
	})
	t.Run("postgres", func(t *testing.T) { t.Parallel(); each(t, Postgres(t).Database) })
}
