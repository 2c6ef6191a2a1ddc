package function

import (
	"bytes"

	"github.com/incql/incql/ir/evidence"
	"github.com/incql/incql/ir/types"
)

// Python is a client's own function. Analysis knows its declared type, and nothing of its code.
type Python struct {
	Name string
	// Form says how the function is called. The numbers are PySpark's eval types.
	Form    PythonForm
	Command []byte // the pickled function
	Version string // of the Python that pickled it
	// Result is the type of a call. That of a form that makes rows is an array of them; that of a table function is
	// its row.
	Result        *types.Type
	Deterministic bool
	// Keywords names the last arguments of a call.
	Keywords []string
	// Unsafe lets a pandas result lose digits when it is converted.
	Unsafe bool
	// Partition says how a call learns the partition of its rows. The rewrite pass sets it.
	Partition PartitionSource
}

// PartitionSource is where TaskContext.partitionId comes from.
type PartitionSource int8

// The sources.
const (
	OnlyPartition     PartitionSource = iota // all rows are in partition 0
	PartitionArgument                        // the last argument, which the function itself is not given
	PartitionUnknown                         // there are several, and it was not worked out
)

// IsTable reports whether p is a table function.
func (p *Python) IsTable() bool {
	return p.Form == PythonTable || p.Form == PythonTableThroughArrow || p.Form == ArrowTable
}

// TakesPartitions reports whether p is called once for each partition, with its batches.
func (p *Python) TakesPartitions() bool { return p.Form == PandasBatches || p.Form == ArrowBatches }

// TakesGroups reports whether p makes rows of each group, or of each partition.
func (p *Python) TakesGroups() bool {
	switch p.Form {
	case PandasGroup, ArrowGroup, PandasGroupIterator, ArrowGroupIterator, PandasCogroup, ArrowCogroup:
		return true
	}
	return p.TakesPartitions()
}

// OfPartition returns a table function as a scalar one. That takes an array with the arguments of each row of a
// partition, and gives an array with the rows that each makes.
func (p *Python) OfPartition() *Python {
	scalar := *p
	scalar.Result = types.Array(types.Array(p.Result, false), false)
	return &scalar
}

// NamesTask reports whether the pickled code mentions TaskContext. Only then is each row's partition worth working out.
func (p *Python) NamesTask() bool { return bytes.Contains(p.Command, []byte("TaskContext")) }

func (p *Python) String() string { return p.Name }

// PythonForm is a way to call a Python function.
type PythonForm int32

// The forms. backends/internal/python/worker.py has the code of each.
const (
	PythonRow            PythonForm = 100
	PythonRowThroughCast PythonForm = 101
	PandasSeries         PythonForm = 200
	PandasGroup          PythonForm = 201
	PandasAggregate      PythonForm = 202
	PandasSeriesIterator PythonForm = 204
	PandasBatches        PythonForm = 205
	PandasCogroup        PythonForm = 206
	ArrowBatches         PythonForm = 207
	ArrowGroup           PythonForm = 209
	ArrowCogroup         PythonForm = 210
	ArrowGroupIterator   PythonForm = 215
	PandasGroupIterator  PythonForm = 216
	ArrowArray           PythonForm = 250
	ArrowArrayIterator   PythonForm = 251
	ArrowAggregate       PythonForm = 252

	PythonTable             PythonForm = 300
	PythonTableThroughArrow PythonForm = 301
	ArrowTable              PythonForm = 302
)

// Function returns the function that calls of p bind to. It takes any arguments.
func (p *Python) Function() *Function {
	f := &Function{Name: "python_udf", Python: p}
	s := &Signature{
		Function: f, Params: []Param{{Name: "args", Type: &Pattern{}, Optional: true, Variadic: true}},
		Result: &Pattern{Type: p.Result},
		Null:   "always", Flags: SeesNulls, Lineage: evidence.TransformationOpaque,
	}
	if !p.Deterministic {
		s.Flags |= Nondeterministic
	}
	if p.Form == PandasAggregate || p.Form == ArrowAggregate {
		f.Kind, s.Flags = Aggregate, s.Flags|Ordered
	}
	if p.IsTable() && p.Result.Kind == types.KindStruct {
		f.Kind, s.Flags = Generator, s.Flags|TableOnly
	}
	f.Signatures = []*Signature{s}
	return f
}
