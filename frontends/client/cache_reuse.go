package client

import (
	"maps"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/incql/incql/backends"
	"github.com/incql/incql/backends/storage"
	"github.com/incql/incql/ir/arrowtypes"
	"github.com/incql/incql/ir/budget"
	"github.com/incql/incql/ir/catalog"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/passes"
	"github.com/incql/incql/passes/fingerprint"
	"github.com/incql/incql/passes/pipeline"
	"github.com/incql/incql/passes/rewrite"
)

// reuse puts kept rows in the place of the cached parts of one query. Its methods raise diagnostics.
// It works on copies, so evidence is that of the query as it was written.
type reuse struct {
	running
	request *Request
	unit    *passes.Unit
	keys    map[plan.Relation][]fingerprint.Key
	// computing has the queries in progress, each of which contains itself.
	computing map[fingerprint.Key]bool
	// kept has the rows that are read, by id.
	kept map[string]catalog.Kept
	// explains says that the plan will not run, so that no rows are needed.
	explains bool
}

// reuse returns a typed unit rewritten to read kept rows, and computes those that are missing.
// It returns the unit itself if no part of it is cached.
func (e running) reuse(r *Request, unit *passes.Unit) (*passes.Unit, error) {
	return (&reuse{running: e, request: r, unit: unit}).run()
}

func (u *reuse) run() (_ *passes.Unit, err error) {
	defer diag.Catch(&err)
	authored := u.unit.Authored.WithEffect()
	query := authored.Query()
	if query == nil || len(query.Outline.Subplans) == 0 {
		return u.unit, nil
	}
	if len(u.request.cached) > 0 {
		_, u.keys = fingerprint.Keys(query)
	}
	u.computing, u.kept = map[fingerprint.Key]bool{}, map[string]catalog.Kept{}
	substituted := u.substituted(query)
	if substituted == query {
		return u.unit, nil
	}
	return u.rewritten(authored.WithQuery(substituted), u.unit.KeepsPartitions), nil
}

func (u *reuse) rewritten(authored *plan.Plan, keepsPartitions bool) *passes.Unit {
	unit := &passes.Unit{Environment: u.unit.Environment, Ingress: u.unit.Ingress, Authored: authored, Plan: authored}
	unit.KeepsPartitions = keepsPartitions
	if len(u.kept) > 0 || u.explains {
		unit.Provider = storage.WithKept(unit.Provider, u.kept)
	}
	runQuietly(unit, pipeline.Rewrite)
	return unit
}

func (u *reuse) substituted(query *plan.Plan) *plan.Plan {
	return rewrite.Substituted(&u.unit.Environment, query, func(rel plan.Relation) (offers []rewrite.Substitute) {
		for i, subplan := range query.Outline.Subplans[rel.Info().ID] {
			if rows := u.rowsOf(rel, i, subplan); rows != nil {
				build := func(fresh *plan.Columns) plan.Relation { return u.read(rel, subplan.Columns, rows, fresh) }
				offers = append(offers, rewrite.Substitute{Columns: subplan.Columns, Build: build})
			}
		}
		return offers
	})
}

// rowsOf returns what gets the kept rows of a relation's subplan number i, or nil if it is to be computed as usual.
func (u *reuse) rowsOf(rel plan.Relation, i int, subplan plan.Subplan) func() catalog.Kept {
	if subplan.Kept != nil {
		return func() catalog.Kept { return u.request.holdCheckpoint(subplan.Kept.(catalog.Kept)) }
	}
	if u.keys[rel] == nil {
		return nil
	}
	key := u.keys[rel][i]
	entry := u.request.cached[key]
	if entry == nil || u.computing[key] {
		return nil
	}
	return func() catalog.Kept {
		r := u.request
		if r.held[key] == nil {
			r.hold(key, u.cachedRows(key, entry, rel, subplan.Columns))
		}
		if u.backend.IsRemote() && entry.isRepeatable && !u.overwritesFilesOf(entry) {
			return onCluster{r.held[key]}
		}
		return r.held[key]
	}
}

// overwritesFilesOf reports whether the request deletes files that a cached query reads. A cluster that loses some of
// the rows meanwhile could not compute them anew, so it is sent them.
func (u *reuse) overwritesFilesOf(entry *cached) bool {
	write := u.unit.Authored.Write()
	return write != nil && write.Mode == plan.WriteOverwrite && slices.ContainsFunc(write.Target.Paths, entry.readsBelow)
}

// onCluster is rows that a query is to read where the cluster keeps them.
type onCluster struct{ catalog.Kept }

// cachedRows returns the rows of a cached query, which is some columns of a relation. The caller releases them.
func (u *reuse) cachedRows(key fingerprint.Key, entry *cached, rel plan.Relation, columns []*plan.Column) catalog.Kept {
	r := u.request
	if rows, _ := r.caches().rowsOf(entry); rows != nil {
		return rows
	}
	// The cached queries within come first, so that no request waits for a turn while it has another.
	u.computing[key] = true
	unit := u.rewritten(u.substituted(u.part(rel, columns)), !u.backend.IsRemote())
	delete(u.computing, key)
	select {
	case entry.turn <- struct{}{}:
		defer func() { <-entry.turn }()
	case <-r.ctx.Done():
		panic(diag.Interrupted(r.ctx))
	}
	rows, wasOutdated := r.caches().rowsOf(entry)
	if rows != nil {
		return rows
	}
	if u.backend.IsRemote() { // a cluster is sent the authored plan
		unit.Authored = u.withFiles(unit.Authored, entry.sources, wasOutdated)
	} else {
		unit.Plan = u.withFiles(unit.Plan, entry.sources, wasOutdated)
	}
	runQuietly(unit, u.backend.Lowering()...)
	rows = u.compute(unit, entry)
	r.caches().keep(r.session, key, entry, rows, r.began)
	return rows
}

// compute runs a lowered cached query. A cluster keeps the rows itself if it could compute lost ones anew.
func (u *reuse) compute(unit *passes.Unit, entry *cached) catalog.Kept {
	run := func(receive func(arrow.RecordBatch) error) error {
		_, err := u.query(u.request, unit, receive)
		return err
	}
	keeper, keeps := unit.Lowered.(backends.Keeper)
	if !keeps || !entry.isRepeatable {
		return inPartitions(diag.Must(storage.Keep(run)), unit)
	}
	program, rows := keeper.Keeping()
	unit.Lowered = program
	if err := run(func(arrow.RecordBatch) error { return nil }); err != nil {
		rows.Release()
		panic(diag.From(err))
	}
	return rows
}

// part returns the query for some columns of one of the unit's relations.
func (u *reuse) part(rel plan.Relation, columns []*plan.Column) *plan.Plan {
	part := *u.unit.Authored
	fresh := &plan.Columns{Last: part.LastColumn}
	project := &plan.Project{Meta: *rel.Info(), Input: rel}
	project.ID = 0 // it is no subplan
	for _, column := range columns {
		project.Items = append(project.Items, &plan.Assignment{Column: fresh.New(column.Field), Value: column.Ref()})
	}
	part.Root, part.LastColumn = project, fresh.Last
	return &part
}

// withFiles has each read by path take the files of the frame that was cached, and not those of the one that found it.
// Once they are outdated, it lists them anew.
func (u *reuse) withFiles(p *plan.Plan, sources []*plan.Source, areOutdated bool) *plan.Plan {
	list := func(node plan.Node) plan.Node {
		read, ok := node.(*plan.Read)
		if !ok || len(read.Source.Name) > 0 || !read.Source.IsDescribed() {
			return node
		}
		listed := *read
		if areOutdated {
			listed.Source = diag.Must(u.unit.Provider.Describe(u.request.ctx, *read.Source, read.Source.Mode))
			if !listed.Source.Schema.Equal(read.Source.Schema) {
				panic(diag.Unsupported("reading the cached %s, whose partition columns have changed,", read.Source).
					WithHint("unpersist the frame, and read the path anew"))
			}
		} else if i := slices.IndexFunc(sources, sameAs(read.Source)); i >= 0 {
			listed.Source = sources[i]
		}
		return &listed
	}
	return p.MapTrees(func(tree plan.Relation) plan.Relation { return plan.Transform(tree, list) })
}

// sameAs returns the test for sources that differ from one at most in the files that they found.
func sameAs(a *plan.Source) func(*plan.Source) bool {
	return func(b *plan.Source) bool {
		return slices.Equal(a.Name, b.Name) && a.Format == b.Format && slices.Equal(a.Paths, b.Paths) &&
			maps.Equal(a.Options, b.Options) && a.Schema.Equal(b.Schema)
	}
}

// read returns the relation that reads kept rows, whose fields are the columns. A column may be listed twice.
func (u *reuse) read(
	rel plan.Relation, columns []*plan.Column, get func() catalog.Kept, fresh *plan.Columns,
) plan.Relation {
	source := &plan.Source{Provider: plan.Cache, Format: plan.Cache, Schema: plan.Schema(columns).Plain()}
	read, seen := &plan.Read{Meta: *rel.Info(), Source: source}, map[plan.ColumnID]bool{}
	for i, column := range columns {
		if !seen[column.ID] {
			seen[column.ID] = true
			read.Fields, read.Columns = append(read.Fields, i), append(read.Columns, column)
		}
	}
	switch {
	case u.explains && u.backend.IsRemote():
		return &plan.Local{Meta: read.Meta, Columns: read.Columns}
	case u.explains:
		return read
	}
	rows := get()
	if remote, ok := rows.(onCluster); ok {
		source.Version, source.Pinned = remote.ID(), remote.Kept
		return read
	}
	if u.backend.IsRemote() {
		return u.local(read, rows)
	}
	source.Version, u.kept[rows.ID()] = rows.ID(), rows
	if divided, ok := rows.(partitioned); ok {
		return divided.restore(read, fresh)
	}
	return read
}

// local returns a read of kept rows as a relation that holds them.
func (u *reuse) local(read *plan.Read, rows catalog.Kept) plan.Relation {
	local := &plan.Local{Meta: read.Meta, Columns: read.Columns}
	reader := rows.Read(u.request.ctx, read.Fields, plan.Schema(read.Columns))
	defer reader.Release()
	var meter budget.Meter
	for reader.Next() {
		stream := diag.Must(arrowtypes.Encode(reader.Schema(), reader.RecordBatch()))
		diag.Check(meter.Add(int64(len(stream))))
		local.Streams = append(local.Streams, stream)
	}
	diag.Check(reader.Err())
	return local
}

// hold takes over rows until the request ends, so that all of its queries see the same, whatever is uncached meanwhile.
func (r *Request) hold(key any, rows catalog.Kept) {
	if r.held == nil {
		r.held = map[any]catalog.Kept{}
	}
	r.held[key] = rows
}

func (r *Request) releaseHeld() {
	for _, rows := range r.held {
		rows.Release()
	}
	r.held = nil
}
