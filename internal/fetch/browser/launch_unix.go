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

// hold marks f as in use until it is closed or this process ends.
func hold(f *os.File) error {
	return syscall.Flock(int(f.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
}

func abandoned(lock string) bool {
	f, err := os.Open(lock)
	if err != nil {
		return false
	}
	defer f.Close()
	return hold(f) == nil
}
