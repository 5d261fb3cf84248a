//go:build unix

package browser

import (
	"os"
	"os/exec"
	"syscall"
)

// startWithPipes hands the pipes over as descriptors 3 and 4, where Chromium
// expects them, and gives the browser a process group of its own.
func startWithPipes(cmd *exec.Cmd, in, out *os.File) error {
	cmd.ExtraFiles = []*os.File{in, out}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return cmd.Start()
}

func killTree(p *os.Process) {
	_ = syscall.Kill(-p.Pid, syscall.SIGKILL) // the group is usually empty by now
}
