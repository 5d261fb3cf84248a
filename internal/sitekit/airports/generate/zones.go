package main

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"os/exec"
	"path/filepath"
	"strings"
)

// zoneRules returns each zone's current rule, which is the last line of its file
// in the time zone database that comes with Go.
func zoneRules(zones []string) (table []byte, err error) {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return nil, err
	}
	database, err := zip.OpenReader(filepath.Join(strings.TrimSpace(string(root)), "lib", "time", "zoneinfo.zip"))
	if err != nil {
		return nil, err
	}
	defer database.Close()
	for _, zone := range zones {
		file, err := fs.ReadFile(database, zone)
		if err != nil {
			return nil, err
		}
		file = bytes.TrimSuffix(file, []byte("\n"))
		table = fmt.Appendf(table, "%s\t%s\n", zone, file[bytes.LastIndexByte(file, '\n')+1:])
	}
	return table, nil
}
