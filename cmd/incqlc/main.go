// Command incqlc compiles and runs relational plans. docs/cli.md is its manual.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/incql/incql/internal/cores"
	"github.com/incql/incql/ir/diag"
)

// The exit statuses besides 0.
const (
	statusFailed = 1
	statusUsage  = 2
)

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:           "incqlc",
		Short:         "Compile Spark SQL and PySpark plans to Substrait, and run them",
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(
		newCheck(),
		newCompile(),
		newRun(),
		newInspect(),
		newLineage(),
		newServe(),
		newSubmit(),
		newDiff(),
		newCatalog(),
		newCoverage(),
		newVersion(),
	)
	return root
}

func main() {
	cores.KeepOneSpare()
	// The ballast is never touched, so it takes no memory.
	// The collector counts it, and so does not run after every few megabytes.
	ballast := make([]byte, 24<<20)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	status := execute(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
	runtime.KeepAlive(ballast)
	os.Exit(status)
}

// usageError is a mistake in the command line that a command finds itself.
type usageError struct{ error }

func misuse(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// exitStatus ends the command with a status, and with no further message.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// execute runs a command line, and returns its exit status.
func execute(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root, accepted := newRoot(), false
	root.PersistentPreRun = func(*cobra.Command, []string) { accepted = true }
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	command, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	if _, misused := errors.AsType[usageError](err); misused || !accepted {
		root.PrintErrf("incqlc: %v\nRun '%s --help' for usage.\n", err, command.CommandPath())
		return statusUsage
	}
	if d, ok := errors.AsType[*diag.Diagnostic](err); ok {
		root.PrintErr(d.Render())
	} else {
		root.PrintErrf("incqlc: %v\n", err)
	}
	return statusFailed
}

// closeQuietly closes something whose failure to close loses nothing.
func closeQuietly(c io.Closer) { _ = c.Close() }
