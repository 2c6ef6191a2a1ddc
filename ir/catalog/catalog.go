// Package catalog declares the only ways from a plan to the world outside it: catalogs, providers of rows, and data.
package catalog

import (
	"context"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/value"
)

// Catalog holds catalogs, namespaces, tables and views by name. It is safe for concurrent use.
type Catalog interface {
	// Table returns nil, and no error, if there is no such table or view.
	Table(ctx context.Context, name plan.TableName) (*plan.Table, error)
	// Namespace is Table for a namespace or a catalog.
	Namespace(ctx context.Context, name plan.TableName) (*plan.Namespace, error)
	// List returns what a namespace or a catalog holds, sorted. The zero name holds the catalogs.
	// It gives the functions of a namespace in the place of its tables if the parent IsFunction.
	List(ctx context.Context, parent plan.TableName) ([]plan.TableName, error)
	// Apply makes a change wholly or not at all. Only execution calls it.
	Apply(ctx context.Context, change *plan.CatalogChange) error
}

// Provider holds the rows of tables and paths. It is safe for concurrent use.
type Provider interface {
	// Locate returns the full form of a location that a client gave, or refuses it.
	Locate(path string) (string, error)
	// Describe returns the source with its schema, inferred if it has none, and with its options checked.
	// It sets the Mode, and pins the rows by a Version or by Files.
	Describe(ctx context.Context, source plan.Source, mode *plan.Mode) (*plan.Source, error)
	// Partitions returns the names, such as "year=2024/month=1", of a described source's partitions, sorted.
	Partitions(ctx context.Context, source *plan.Source) ([]string, error)
	// Splits divides the pinned rows of a read, in order. It may leave out rows for which a filter is not true.
	// The filters are deterministic, and refer only to the read's columns.
	Splits(ctx context.Context, read *plan.Read, filters []plan.Expr) ([]plan.Split, error)
	// Open streams the read's columns of some of its splits, in order, and in Spark's Arrow form.
	// A batch is valid until the next one is read. The caller releases the reader.
	Open(ctx context.Context, read *plan.Read, splits []plan.Split) (array.RecordReader, error)
	// Write changes the target, and the catalog if the write declares its table, wholly or not at all.
	Write(ctx context.Context, write *plan.Write, run Run) error
}

// Run is what an engine does for a write.
type Run struct {
	// Rows is nil if the write has no input. Those of each partition come together.
	Rows Rows
	// Read runs a read of the provider's own, which has its splits, or a sort of one. It is safe for concurrent use.
	Read func(ctx context.Context, read plan.Relation, receive func(arrow.RecordBatch) error) error
	// Answer takes a row of the write's answer.
	Answer func(row ...value.Value)
}

// Rows runs a query when it is called, so a write that its mode ignores runs nothing.
// Receive must retain a batch to keep it.
type Rows func(receive func(arrow.RecordBatch) error) error

// Storage is a catalog, and the provider of its tables.
type Storage struct {
	Catalog
	Provider
}

// Data runs a query for an analysis that depends on data, such as a pivot without values. Inspection has none.
type Data interface {
	// Rows returns the rows of a plan that has been through the resolve pass.
	Rows(resolved *plan.Plan) ([][]value.Value, error)
}
