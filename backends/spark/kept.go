package spark

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/google/uuid"

	"github.com/incql/incql/backends"
	"github.com/incql/incql/internal/xslices"
	"github.com/incql/incql/ir/arrowtypes"
	"github.com/incql/incql/ir/catalog"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/plan"
	pb "github.com/incql/incql/ir/sparkpb"
	"github.com/incql/incql/ir/types"
)

// kept is a query that the cluster caches, as a temporary view. It gives the same rows each time, so a session that
// lacks the view simply gets it again.
type kept struct {
	adapter *Adapter
	view    string
	plan    *plan.Plan
	own     settings
	count   int64
	holders atomic.Int64
	queries sync.Map // the *Query for each settings that a reader has had

	mu       sync.Mutex
	sessions map[settings]*session // that have the view
}

// Keeping implements backends.Keeper.
func (p program) Keeping() (backends.Program, catalog.Kept) {
	k := &kept{
		adapter: p.adapter, view: "incql_cache_" + strings.ReplaceAll(uuid.NewString(), "-", ""), plan: p.plan,
		own: p.settings, sessions: map[settings]*session{},
	}
	k.holders.Store(1)
	return keeping{p, k}, k
}

// keeping is the program that fills a cache.
type keeping struct {
	program
	kept *kept
}

func (p keeping) Run(ctx context.Context, _ catalog.Provider) (array.RecordReader, error) {
	schema := types.Struct(types.Field{Name: "n", Type: types.Long})
	counted := p.kept.selected(ctx, "count(*)", schema)
	defer counted.Release()
	for counted.Next() {
		for _, row := range arrowtypes.Rows(counted.RecordBatch(), schema) {
			p.kept.count, _ = row[0].(int64)
		}
	}
	return backends.Written(-1), counted.Err()
}

// keptOf returns the cached query that a node reads, or nil.
func keptOf(node plan.Node) *kept {
	read, ok := node.(*plan.Read)
	if !ok {
		return nil
	}
	rows, _ := read.Source.Pinned.(*kept)
	return rows
}

// keptField names a field of the view.
func keptField(i int) string { return "f" + strconv.Itoa(i) }

// keptRead is the use of a cached query, which is lowered for the settings of its reader.
type keptRead struct {
	*kept
	query *Query
}

// under raises if those settings would give the query another meaning.
func (k *kept) under(with settings) keptRead {
	if query, ok := k.queries.Load(with); ok {
		return keptRead{k, query.(*Query)}
	}
	names := make([]string, len(k.plan.Root.Output()))
	for i := range names {
		names[i] = keptField(i)
	}
	query := lowerUnder(k.plan, names, with)
	// Spark's sessions share a cache, and find rows by their plan. The constant keeps these rows to this entry.
	query.text = "SELECT *, " + quote(k.view) + " AS entry\nFROM (" + query.text + ")"
	k.queries.Store(with, query)
	return keptRead{k, query}
}

// declare gives a session the view, unless it has it.
func (k keptRead) declare(ctx context.Context, with settings, s *session) error {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.sessions[with] == s {
		return nil
	}
	view := &pb.CreateDataFrameViewCommand{Input: k.query.relation(), Name: k.view, Replace: true}
	command := &pb.Command{CommandType: &pb.Command_CreateDataframeView{CreateDataframeView: view}}
	creation := k.query.job(&pb.Plan{OpType: &pb.Plan_Command{Command: command}})
	creation.settings = with
	if err := k.adapter.drain(ctx, creation); err != nil {
		return err
	}
	k.sessions[with] = s
	if k.holders.Load() == 0 { // only the plan of another cached query still reads it
		return nil
	}
	caching := statement("CACHE LAZY TABLE " + k.view)
	caching.settings = with
	return k.adapter.drain(ctx, caching)
}

func (k *kept) selected(ctx context.Context, items string, schema *types.Type) array.RecordReader {
	result, err := func() (_ *result, err error) {
		defer diag.Catch(&err)
		j := statement(fmt.Sprintf("SELECT %s FROM %s", items, k.view))
		j.settings, j.needs.timeType, j.kept = k.own, hasTime(schema), []keptRead{k.under(k.own)}
		return k.adapter.execute(ctx, j)
	}()
	if err != nil {
		return arrowtypes.NewReader(schema, func() {}, func() (arrow.RecordBatch, error) { return nil, err })
	}
	return result.reader(schema)
}

func (k *kept) ID() string { return k.view }

func (k *kept) Count() int64 { return k.count }

func (k *kept) Read(ctx context.Context, fields []int, schema *types.Type) array.RecordReader {
	return k.selected(ctx, commas(append(xslices.Map(fields, keptField), "entry")), schema)
}

func (k *kept) Retain() bool {
	for {
		holders := k.holders.Load()
		if holders == 0 || k.holders.CompareAndSwap(holders, holders+1) {
			return holders > 0
		}
	}
}

// Release does not wait for the cluster, since its caller may hold a lock.
func (k *kept) Release() {
	if k.holders.Add(-1) == 0 {
		k.adapter.tidying.Go(k.drop)
	}
}

// drop frees the rows. What it cannot reach goes when the cluster ends the session.
func (k *kept) drop() {
	k.mu.Lock()
	defer k.mu.Unlock()
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	for with, s := range k.sessions {
		if !k.adapter.has(with, s) { // the view has gone with it
			continue
		}
		dropping := statement("DROP VIEW IF EXISTS " + k.view)
		dropping.settings = with
		_ = k.adapter.drain(ctx, dropping)
	}
	clear(k.sessions)
}
