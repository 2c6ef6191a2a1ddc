package python

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"

	"github.com/incql/incql/backends"
	"github.com/incql/incql/backends/internal/worker"
	"github.com/incql/incql/ir/diag"
)

//go:embed worker.py
var script string

// The kinds of frame. worker.py tells their order.
const (
	frameDefine = 'D'
	frameForget = 'F'
	frameName   = 'N'
	frameRows   = 'R'
	frameError  = 'E'
	frameStart  = 'S'
	framePart   = 'P'
	frameEnd    = 'Z'
)

// unknownPartition makes TaskContext.partitionId raise.
const unknownPartition = -1

// maxLoaded is how many functions a worker keeps unpickled.
const maxLoaded = 32

// process is a worker, which serves one call at a time.
type process struct {
	*worker.Process
	loaded []int64 // the oldest first
	// It may have imported modules from these, so it serves nobody else.
	shared []string
	folder string
}

// suits reports whether all that the worker may have imported is the environment's too.
func (w *process) suits(environment backends.PythonEnvironment) bool {
	return slices.Equal(w.shared, environment.Shared) && w.folder == environment.Folder
}

// enter ties a worker to an environment. One that has a session's files ends with that session.
func (w *process) enter(environment backends.PythonEnvironment) {
	if w.folder != environment.Folder && environment.AtEnd != nil {
		environment.AtEnd(w.Stop)
	}
	w.shared, w.folder = environment.Shared, environment.Folder
}

func startProcess(interpreter string) (*process, error) {
	started, err := worker.Start(interpreter, script, os.Stderr)
	if err != nil {
		return nil, diag.New(diag.PythonException, "cannot start the Python worker %s: %v", interpreter, err)
	}
	return &process{Process: started}, nil
}

// exchange sends rows, and returns the results.
func (w *process) exchange(ctx context.Context, c *Call, partition int64, rows []byte) ([]byte, error) {
	return w.converse(ctx, c, partition, func() (byte, []byte, error) {
		if err := w.Send(frameRows, rows); err != nil {
			return 0, nil, err
		}
		return w.Receive()
	})
}

// converse names a function, behind its definition if the worker lacks it. Talk returns the call's last frame.
func (w *process) converse(
	ctx context.Context, c *Call, partition int64, talk func() (kind byte, payload []byte, err error),
) ([]byte, error) {
	var definition [][]byte
	isNew := !slices.Contains(w.loaded, c.id)
	if isNew {
		var err error
		if definition, err = c.definition(); err != nil {
			return nil, err
		}
	}
	spare := context.AfterFunc(ctx, w.Stop)
	var kind byte
	var response []byte
	err := w.name(fmt.Appendf(nil, "%d %d", c.id, partition), definition)
	if err == nil {
		kind, response, err = talk()
	}
	switch {
	case !spare():
		w.Stop()
		return nil, ctx.Err()
	case errors.Is(err, worker.ErrEnded):
		return nil, diag.New(diag.PythonException, "the Python worker ended while it ran %s: %s", c.function, w.Exit()).
			WithHint("the server's standard error has what it printed")
	case err != nil:
		return nil, err
	case kind == frameError:
		return nil, diag.New(diag.PythonException, "the Python function %s failed:\n%s", c.function, response)
	case isNew:
		w.loaded = append(w.loaded, c.id)
	}
	return response, nil
}

func (w *process) name(name []byte, definition [][]byte) (err error) {
	if definition != nil && len(w.loaded) == maxLoaded {
		err = w.Send(frameForget, strconv.AppendInt(nil, w.loaded[0], 10))
		w.loaded = w.loaded[1:]
	}
	for _, part := range definition {
		err = errors.Join(err, w.Send(frameDefine, part))
	}
	return errors.Join(err, w.Send(frameName, name))
}
