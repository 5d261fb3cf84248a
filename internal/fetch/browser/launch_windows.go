package browser

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
)

// startWithPipes lets the browser inherit the pipes' handles and names them in
// a flag, since Windows has no numbered descriptors.
func startWithPipes(cmd *exec.Cmd, in, out *os.File) error {
	handles := []syscall.Handle{syscall.Handle(in.Fd()), syscall.Handle(out.Fd())}
	for _, h := range handles {
		if err := syscall.SetHandleInformation(h, syscall.HANDLE_FLAG_INHERIT, syscall.HANDLE_FLAG_INHERIT); err != nil {
			return err
		}
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{AdditionalInheritedHandles: handles}
	cmd.Args = append(cmd.Args, fmt.Sprintf("--remote-debugging-io-pipes=%d,%d", handles[0], handles[1]))
	return cmd.Start()
}

// killTree kills the browser, whose children are in jobs that end with it.
func killTree(p *os.Process) {
	_ = p.Kill() // it has usually exited by now
}
