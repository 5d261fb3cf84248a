package main

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/tidwall/gjson"

	"github.com/bowmark/bowmark/internal/base/atomicfile"
	"github.com/bowmark/bowmark/providers/learned"
)

// fileFlags move files into and out of a call. Only flags name paths: in JSON,
// which may come from anyone, a file is always its content.
type fileFlags struct {
	send []string
	out  string
}

func (f *fileFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.send, "file", nil, "send a file as an input of a learned function, as `KEY=PATH`")
	cmd.Flags().StringVar(&f.out, "out", "", "move the file that a learned function downloads to `PATH`, or into it if it is a folder")
}

// attach adds the files to the first argument.
func (f *fileFlags) attach(args []json.RawMessage) ([]json.RawMessage, error) {
	if info, err := os.Stat(filepath.Dir(f.out)); f.out != "" && (err != nil || !info.IsDir()) {
		return nil, usagef("--out: there is no folder %s", filepath.Dir(f.out))
	}
	if len(f.send) == 0 {
		return args, nil
	}
	if len(args) == 0 {
		args = []json.RawMessage{json.RawMessage("{}")}
	}
	var req learned.Request
	if json.Unmarshal(args[0], &req) != nil || req == nil {
		return nil, usagef("--file: the first argument must be a JSON object")
	}
	for _, pair := range f.send {
		key, path, ok := strings.Cut(pair, "=")
		if !ok || req[key] != nil {
			return nil, usagef("--file: want KEY=PATH, for an input that has no other value; got %q", pair)
		}
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		req[key] = learned.Upload{Name: filepath.Base(path), Data: data}
	}
	var err error
	args[0], err = json.Marshal(req)
	return args, err
}

// learnedResult returns result if the function at path is a learned one, or else nil.
func learnedResult(path string, result json.RawMessage) *learned.Result {
	res := new(learned.Result)
	if !isLearned(strings.TrimPrefix(path, "bowmark.")) || json.Unmarshal(result, res) != nil {
		return nil
	}
	return res
}

// deliver moves the result's file to --out, and returns the result with its new
// path. If that fails, the result still says where the file is.
func (a *app) deliver(f *fileFlags, path string, result json.RawMessage) (json.RawMessage, error) {
	if f.out == "" {
		return result, nil
	}
	res := learnedResult(path, result)
	if res == nil || res.File == nil {
		a.note("warning: the result is no file, so %s was not written", f.out)
		return result, nil
	}
	to, err := filepath.Abs(f.out)
	if err != nil {
		return result, err
	}
	if info, err := os.Stat(to); err == nil && info.IsDir() {
		// The site chose this name, so it may replace nothing.
		to = filepath.Join(to, res.File.Name)
		if _, err := os.Lstat(to); err == nil {
			return result, &os.PathError{Op: "--out", Path: to, Err: os.ErrExist}
		}
	}
	if err := moveDownload(res.File.Path, to); err != nil {
		return result, err
	}
	res.File.ID, res.File.Path = "", to
	return json.Marshal(res)
}

// moveDownload copies, since the two may be on different disks.
func moveDownload(from, to string) error {
	err := atomicfile.WriteFunc(to, 0o600, func(w io.Writer) error {
		file, err := os.Open(from)
		if err != nil {
			return err
		}
		defer file.Close()
		_, err = io.Copy(w, file)
		return err
	})
	if err == nil && os.Remove(from) == nil {
		_ = os.Remove(filepath.Dir(from)) // each download has a folder of its own
	}
	return err
}

// offerResume prints the command that goes on with a run that waits for a choice.
func (a *app) offerResume(path string, result json.RawMessage) {
	if gjson.GetBytes(result, "status").String() != string(learned.InputRequired) {
		return
	}
	if res := learnedResult(path, result); res != nil && res.Choice != nil && len(res.Choice.Options) > 0 {
		first := res.Choice.Options[0]
		req, _ := json.Marshal(res.Choose(first.Value)) // it holds only strings
		a.note("To go on with %q, for example:\n  bowmark call %s %s", first.Label, path, quoteJSON(req))
	}
}
