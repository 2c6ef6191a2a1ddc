package plan

import (
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/types"
)

// Query returns the part of a plan that gives rows: all of a query's, and of a command's its input, or nil if it has
// none.
func (p *Plan) Query() *Plan {
	if p == nil {
		return nil
	}
	query := *p
	switch root := p.Root.(type) {
	case *Write:
		query.Root = root.Input
	case *CatalogChange:
		query.Root = root.Query
	default:
		return p
	}
	if query.Root == nil {
		return nil
	}
	return &query
}

// Write returns the root of a plan that writes, and nil for any other.
func (p *Plan) Write() *Write {
	if p == nil {
		return nil
	}
	write, _ := p.Root.(*Write)
	return write
}

// Stored returns the columns of the input that the target gets.
func (n *Write) Stored() []*Column {
	columns := n.Input.Output()
	if n.ByTask {
		columns = columns[:len(columns)-1]
	}
	if n.ByRow {
		columns = columns[:len(columns)-len(RowFields)]
	}
	return columns
}

// RowFields end each row of a write's effect: a RowAction, and the file and the number of the old row.
var RowFields = []types.Field{
	{Name: "\x00action", Type: types.Long},
	{Name: "\x00file", Type: types.Long, Nullable: true},
	{Name: "\x00row", Type: types.Long, Nullable: true},
}

// RowAction is what a write does to a row. It is an error to name an old row twice.
type RowAction int64

// The values of RowAction.
const (
	RowInserted RowAction = iota
	RowUpdated
	RowDeleted
	// RowMatched stays as it is.
	RowMatched
	// RowsOfSource is no row: in the place of a number, it has how many a merge was given.
	RowsOfSource
	// RowBreaksRule is a new row that does not meet the first of the write's rules. Greater values name the others.
	RowBreaksRule
)

// Rule is a condition on the new rows of a table, as its error tells of it.
type Rule struct {
	Code diag.Code
	Text string
	// Columns are the places of those that the condition reads.
	Columns []int
}

// Clause is a WHEN of a MERGE, or all of a DELETE or an UPDATE. It has a condition, and a value for each column.
type Clause struct {
	When ingress.MatchKind
	// IsConditional is unset if the condition only stands in for a missing one.
	IsConditional bool
	Deletes       bool
	// Columns are those that it assigns, or fields of them.
	Columns []ingress.Path
}

// WithEffect puts a write's effect in the place of its input, which only tells what the table comes to hold.
// Upkeep runs neither.
func (p *Plan) WithEffect() *Plan {
	if p.Write() == nil || p.Write().Effect == nil && p.Write().Upkeep == nil {
		return p
	}
	next, write := *p, *p.Write()
	write.Input, write.Effect, write.ByRow = write.Effect, nil, write.Effect != nil
	next.Root = &write
	return &next
}

// Declaration returns the change of the catalog that a write with Declares makes.
func (n *Write) Declaration() *CatalogChange {
	change := &CatalogChange{Meta: n.Meta, Kind: ChangeCreate, Name: n.Table.Name, After: n.Table}
	if n.Mode == WriteOverwrite || n.Mode == WriteOverwritePartitions || n.Verb == VerbReplaceTable {
		change.Kind = ChangeReplace
	}
	change.IfAbsent = n.Mode == WriteIgnore
	return change
}

// WithQuery undoes Query: it returns the plan with another query in the place of its own.
func (p *Plan) WithQuery(query *Plan) *Plan {
	next := *query
	switch root := p.Root.(type) {
	case *Write:
		write := *root
		write.Input, next.Root = query.Root, &write
	case *CatalogChange:
		change := *root
		change.Query, next.Root = query.Root, &change
	}
	return &next
}
