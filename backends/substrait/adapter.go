package substrait

import (
	"context"
	"fmt"

	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/incql/incql/backends"
	"github.com/incql/incql/ir/catalog"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/passes"
)

// Target is a backends.Adapter for one of Targets. It gives a plan its coverage, and runs nothing.
type Target string

// Name tells the consumer from the backend of that name.
func (t Target) Name() string { return "substrait:" + string(t) }

// Version returns that of the specification.
func (Target) Version() string { return fmt.Sprintf("0.%d.0", specVersion) }

// Lower implements backends.Adapter.
func (t Target) Lower(unit *passes.Unit) (backends.Program, error) {
	lowered, err := LowerFor(string(t), unit.Plan)
	return program{lowered}, err
}

// Close implements backends.Adapter.
func (Target) Close() error { return nil }

type program struct{ *Plan }

func (program) Run(context.Context, catalog.Provider) (array.RecordReader, error) {
	return nil, diag.New(diag.IncqlUncovered, "a plan for a consumer of Substrait is only compiled")
}
