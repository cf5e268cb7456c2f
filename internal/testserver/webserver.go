//go:build linux

package testserver

import (
	"bytes"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

// timeout limits each wait. It is long because the machine may be under load.
const timeout = 2 * time.Minute

// A Server is a running web server, for the tests of "make test-servers". It listens on loopback
// only, keeps its files in a temporary directory, and stops when its test ends.
type Server struct {
	Dir  string // its temporary directory
	Port int    // on 127.0.0.1

	tb      testing.TB
	process *os.Process
	exited  chan struct{}
}

// Config returns the test-specific part of a server's configuration. It may call WriteFile. It is
// called again if another process binds the port first.
type Config func(s *Server) string

// A program describes how to run one kind of server.
type program struct {
	name string
	// buildConfig returns the whole configuration around the test's part.
	buildConfig    func(s *Server, testConfig string) string
	buildArguments func(s *Server, configPath string) []string
	// isListening must not connect: the port might belong to another process.
	isListening func(s *Server) bool
}

var errPortInUse = errors.New("the port is taken")

func startServer(tb testing.TB, p program, config Config) *Server {
	tb.Helper()
	s := &Server{Dir: createReadableTempDir(tb), tb: tb}
	tb.Cleanup(s.Stop)
	err := errPortInUse
	for attempt := 0; attempt < 5 && errors.Is(err, errPortInUse); attempt++ {
		s.Port = findFreePort(tb)
		err = s.run(p, s.WriteFile("server.conf", p.buildConfig(s, config(s))))
	}
	if err != nil {
		tb.Fatalf("%s did not start: %v\n%.4000s", p.name, err, s.ReadLog())
	}
	return s
}

func (s *Server) run(p program, configPath string) error {
	path, err := exec.LookPath(p.name)
	if err != nil {
		path = "/usr/sbin/" + p.name // only root's PATH includes /usr/sbin
	}
	logOutput, err := os.OpenFile(s.WriteFile("messages.log", ""), os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	defer func() { _ = logOutput.Close() }()

	cmd := exec.Command(path, p.buildArguments(s, configPath)...)
	cmd.Dir = s.Dir
	cmd.Env = []string{"HOME=" + s.Dir}
	cmd.Stdout = logOutput
	cmd.Stderr = logOutput
	// Apache signals its whole process group when it stops.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGTERM}
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("%w; \"make test-servers\" installs it", err)
	}
	exited := make(chan struct{})
	s.process = cmd.Process
	s.exited = exited
	go func() {
		_ = cmd.Wait()
		close(exited)
	}()
	return s.waitUntilListening(p)
}

func (s *Server) waitUntilListening(p program) error {
	deadline := time.After(timeout)
	for !p.isListening(s) {
		select {
		case <-s.exited:
			if bytes.Contains(s.ReadLog(), []byte("ddress already in use")) {
				return errPortInUse
			}
			return errors.New("the process exited before listening")
		case <-deadline:
			return fmt.Errorf("the process was not listening after %v", timeout)
		case <-time.After(10 * time.Millisecond):
		}
	}
	return nil
}

// Stop ends the server and waits for it, so that its logs are complete.
func (s *Server) Stop() {
	if s.process == nil {
		return
	}
	_ = s.process.Signal(syscall.SIGTERM)
	select {
	case <-s.exited:
	case <-time.After(timeout):
		_ = syscall.Kill(-s.process.Pid, syscall.SIGKILL)
		<-s.exited
	}
}

// Address returns the host and port that the server listens on.
func (s *Server) Address() string { return fmt.Sprintf("127.0.0.1:%d", s.Port) }

// Path returns the path of the file name in the server's directory.
func (s *Server) Path(name string) string { return filepath.Join(s.Dir, name) }

// WriteFile writes content to the file name in the server's directory, and returns its path.
func (s *Server) WriteFile(name, content string) string {
	s.tb.Helper()
	path := s.Path(name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		s.tb.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		s.tb.Fatal(err)
	}
	return path
}

// ReadLog returns the server's output, including its error log.
func (s *Server) ReadLog() []byte {
	logOutput, _ := os.ReadFile(s.Path("messages.log"))
	return logOutput
}

// createReadableTempDir creates a temporary directory that a server can read after dropping root
// privileges.
func createReadableTempDir(tb testing.TB) string {
	dir, err := os.MkdirTemp("", "webserver")
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = os.RemoveAll(dir) })
	if err := os.Chmod(dir, 0o755); err != nil {
		tb.Fatal(err)
	}
	return dir
}

func findFreePort(tb testing.TB) int {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		tb.Fatal(err)
	}
	defer func() { _ = listener.Close() }()
	return listener.Addr().(*net.TCPAddr).Port
}
