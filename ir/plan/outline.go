package plan

import "github.com/incql/incql/ir/ingress"

// Outline is what the cache and a cluster need to know of a plan, and the nodes do not tell.
type Outline struct {
	// Names are the tables and views that the plan reads, also by way of other views.
	Names map[TableName]bool
	// Subplans has the queries that end at each relation. Unless analysis was asked for all, they are the checkpoints.
	Subplans map[NodeID][]Subplan
	// Authors has the innermost frame or view that each relation is part of.
	Authors map[NodeID]*Author
	// JoinHints has the strategy that a hint asks for, in a join of each relation. It changes no result.
	JoinHints map[NodeID]string
}

// Subplan is a query within a plan, such as a frame or a view. Its relation may yield further columns.
type Subplan struct {
	Columns []*Column
	// Kept is set for a checkpoint, whose relation is a Local without rows.
	Kept ingress.Kept
}

// Author is one use of a frame or a view. Draws without a seed are the same only if their authors have one name.
type Author struct{ Name string }

// Adaptive marks a repartition whose count Spark chooses by the size of the data. The node has its choice for a small
// table, which is all that one machine needs.
type Adaptive struct {
	// Rebalances lets it split large partitions too.
	Rebalances bool
	// Count is where it starts from, or 0 if the cluster decides that too.
	Count int64
}
