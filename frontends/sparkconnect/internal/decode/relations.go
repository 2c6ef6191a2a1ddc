package decode

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/incql/incql/frontends/sparkconnect/internal/wire"
	"github.com/incql/incql/internal/xslices"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/ingress"
	pb "github.com/incql/incql/ir/sparkpb"
	"github.com/incql/incql/ir/types"
)

// relation returns a new node, so that its caller may set the plan id.
func (d *Decoder) relation(message *pb.Relation) ingress.Relation {
	switch r := message.GetRelType().(type) {
	case *pb.Relation_Read:
		return d.read(r.Read)
	case *pb.Relation_Sql:
		return asQuery(d.sql(r.Sql))
	case *pb.Relation_WithRelations:
		return d.withRelations(r.WithRelations)
	case *pb.Relation_LocalRelation:
		return d.localRelation(r.LocalRelation)
	case *pb.Relation_ChunkedCachedLocalRelation:
		return d.uploadedRelation(r.ChunkedCachedLocalRelation)
	case *pb.Relation_CachedRemoteRelation:
		kept := d.Checkpoints[r.CachedRemoteRelation.GetRelationId()]
		if kept == nil {
			panic(wire.Invalid("this session has no checkpoint %.64s", r.CachedRemoteRelation.GetRelationId()))
		}
		return new(*kept)
	case *pb.Relation_Range:
		bounds := []ingress.Expr{long(r.Range.GetStart()), long(r.Range.GetEnd()), long(r.Range.GetStep())}
		if r.Range.NumPartitions != nil {
			bounds = append(bounds, long(int64(r.Range.GetNumPartitions())))
		}
		return &ingress.TableFunction{Name: ingress.Path{"range"}, Args: bounds}
	case *pb.Relation_UnresolvedTableValuedFunction:
		call := r.UnresolvedTableValuedFunction
		return &ingress.TableFunction{Name: d.path(call.GetFunctionName()), Args: d.exprs(call.GetArguments())}
	case *pb.Relation_CommonInlineUserDefinedTableFunction:
		call := r.CommonInlineUserDefinedTableFunction
		python := d.tableMaker(call)
		return &ingress.TableFunction{Name: ingress.Path{python.Name}, Args: d.exprs(call.GetArguments()), Python: python}
	case *pb.Relation_Join:
		return d.join(r.Join)
	case *pb.Relation_LateralJoin:
		j := r.LateralJoin
		join := d.join(&pb.Join{
			Left: j.GetLeft(), Right: j.GetRight(), JoinCondition: j.GetJoinCondition(), JoinType: j.GetJoinType(),
		})
		join.Lateral = true
		return join
	case *pb.Relation_SetOp:
		return d.setOperation(r.SetOp)
	case *pb.Relation_Aggregate:
		return d.aggregate(r.Aggregate)
	case *pb.Relation_Unpivot:
		return d.unpivot(r.Unpivot)
	case *pb.Relation_ShowString, *pb.Relation_HtmlString, *pb.Relation_Catalog:
		if name := CreatedTable(message); name != "" {
			return &ingress.Table{Name: d.path(name)}
		}
		if message.GetCatalog() != nil {
			if call, ok := d.catalog(message.GetCatalog()).(*ingress.AskCatalog); ok && call.Question != ingress.QuestionCached {
				return &ingress.CatalogAnswer{Call: call}
			}
		}
		panic(diag.Unsupported("a drawn table or this catalog call as the input of another relation"))
	case *pb.Relation_Extension:
		return d.deltaQuery(d.deltaRelation(r.Extension))
	case nil:
		panic(wire.Invalid("a relation is missing"))
	}
	for _, decode := range []func(*pb.Relation) ingress.Relation{
		d.columnOperator, d.rowOperator, d.hint, d.missingValues, d.statistic, d.mapGroups,
	} {
		if node := decode(message); node != nil {
			return node
		}
	}
	panic(diag.New(diag.InternalError, "the relation %T is classified as supported, and has no decoder",
		message.GetRelType()))
}

// columnOperator decodes the relations that change only columns.
func (d *Decoder) columnOperator(r *pb.Relation) ingress.Relation {
	switch r := r.GetRelType().(type) {
	case *pb.Relation_Project:
		if r.Project.GetInput() == nil {
			return &ingress.Project{Input: &ingress.OneRow{}, Items: d.exprs(r.Project.GetExpressions())}
		}
		return &ingress.Project{Input: d.Relation(r.Project.GetInput()), Items: d.exprs(r.Project.GetExpressions())}
	case *pb.Relation_WithColumns:
		return &ingress.WithColumns{
			Input: d.Relation(r.WithColumns.GetInput()), Columns: xslices.Map(r.WithColumns.GetAliases(), d.column),
		}
	case *pb.Relation_WithColumnsRenamed:
		return d.rename(r.WithColumnsRenamed)
	case *pb.Relation_Drop:
		return &ingress.Drop{
			Input: d.Relation(r.Drop.GetInput()), Names: r.Drop.GetColumnNames(), Columns: d.exprs(r.Drop.GetColumns()),
		}
	case *pb.Relation_ToDf:
		return &ingress.Named{Input: d.Relation(r.ToDf.GetInput()), Columns: r.ToDf.GetColumnNames()}
	case *pb.Relation_ToSchema:
		return &ingress.ToSchema{
			Input: d.Relation(r.ToSchema.GetInput()), Schema: requireStruct(d.dataType(r.ToSchema.GetSchema())).Plain(),
		}
	case *pb.Relation_SubqueryAlias:
		alias := r.SubqueryAlias
		return &ingress.Named{
			Input: d.Relation(alias.GetInput()), Name: append(slices.Clone(alias.GetQualifier()), alias.GetAlias()),
		}
	}
	return nil
}

// rowOperator decodes the relations that keep their input's columns.
func (d *Decoder) rowOperator(r *pb.Relation) ingress.Relation {
	switch r := r.GetRelType().(type) {
	case *pb.Relation_Filter:
		return &ingress.Filter{Input: d.Relation(r.Filter.GetInput()), Predicate: d.expr(r.Filter.GetCondition())}
	case *pb.Relation_Sort:
		sort := &ingress.Sort{
			Input: d.Relation(r.Sort.GetInput()), Keys: xslices.Map(r.Sort.GetOrder(), d.sortKey),
			Partial: !r.Sort.GetIsGlobal(),
		}
		if len(sort.Keys) == 0 {
			panic(wire.Invalid("a sort has no keys"))
		}
		for _, key := range sort.Keys {
			key.Key = asPosition(key.Key)
		}
		return sort
	case *pb.Relation_Limit:
		return &ingress.Limit{Input: d.Relation(r.Limit.GetInput()), Count: Integer(r.Limit.GetLimit())}
	case *pb.Relation_Offset:
		return &ingress.Limit{Input: d.Relation(r.Offset.GetInput()), Offset: Integer(r.Offset.GetOffset())}
	case *pb.Relation_Tail:
		if r.Tail.GetLimit() < 0 {
			panic(diag.New(diag.InvalidLimitLikeExpressionIsNegative, "tail cannot keep %d rows", r.Tail.GetLimit()))
		}
		return &ingress.Tail{Input: d.Relation(r.Tail.GetInput()), Count: int64(r.Tail.GetLimit())}
	case *pb.Relation_Deduplicate:
		if r.Deduplicate.GetAllColumnsAsKeys() == (len(r.Deduplicate.GetColumnNames()) > 0) {
			panic(wire.Invalid("dropDuplicates takes either all columns or a list of them"))
		}
		return &ingress.Distinct{Input: d.Relation(r.Deduplicate.GetInput()), Columns: r.Deduplicate.GetColumnNames()}
	case *pb.Relation_Sample:
		s := r.Sample
		return &ingress.Sample{
			Input: d.Relation(s.GetInput()), Lower: s.GetLowerBound(), Upper: s.GetUpperBound(),
			Replacement: s.GetWithReplacement(), Seed: s.Seed, Sorted: s.GetDeterministicOrder(),
		}
	case *pb.Relation_CollectMetrics:
		c := r.CollectMetrics
		observe := &ingress.Observe{Input: d.Relation(c.GetInput()), Name: c.GetName(), Metrics: d.exprs(c.GetMetrics())}
		d.Observations = append(d.Observations, observe)
		return observe
	}
	return nil
}

func (d *Decoder) read(r *pb.Read) ingress.Relation {
	if table := r.GetNamedTable(); table != nil {
		return &ingress.Table{Name: d.path(table.GetUnparsedIdentifier()), Options: table.GetOptions()}
	}
	source := r.GetDataSource()
	if source == nil {
		panic(wire.Invalid("a read names neither a table nor a data source"))
	}
	files := &ingress.Files{Format: strings.ToLower(cmp.Or(source.GetFormat(), d.DefaultFormat)), Paths: source.GetPaths()}
	var path string
	if path, files.Options = takePath(source.GetOptions(), ""); path != "" && len(files.Paths) > 0 {
		panic(twoPaths())
	} else if path != "" {
		files.Paths = []string{path}
	}
	if source.GetSchema() != "" {
		files.Schema = d.schema(source.GetSchema())
	}
	return files
}

func (d *Decoder) column(a *pb.Expression_Alias) *ingress.Alias {
	if len(a.GetName()) != 1 {
		panic(wire.Invalid("each column of withColumns has one name"))
	}
	alias := d.alias(a)
	alias.Origin = alias.Input.Info().Origin
	return alias
}

func (d *Decoder) rename(r *pb.WithColumnsRenamed) ingress.Relation {
	rename := &ingress.Rename{Input: d.Relation(r.GetInput())}
	for _, pair := range r.GetRenames() {
		rename.From, rename.To = append(rename.From, pair.GetColName()), append(rename.To, pair.GetNewColName())
	}
	if len(rename.From) > 0 {
		return rename
	}
	unordered := r.GetRenameColumnsMap() //nolint:staticcheck // clients before 4.0 set it
	for _, from := range slices.Sorted(maps.Keys(unordered)) {
		if to := unordered[from]; to != from && unordered[to] != "" {
			panic(diag.Unsupported("a chain of renames in a map, which has no order,"))
		}
		rename.From, rename.To = append(rename.From, from), append(rename.To, unordered[from])
	}
	return rename
}

var joinKinds = map[pb.Join_JoinType]ingress.JoinKind{
	pb.Join_JOIN_TYPE_UNSPECIFIED: ingress.JoinInner, pb.Join_JOIN_TYPE_INNER: ingress.JoinInner,
	pb.Join_JOIN_TYPE_CROSS:      ingress.JoinCross,
	pb.Join_JOIN_TYPE_LEFT_OUTER: ingress.JoinLeft, pb.Join_JOIN_TYPE_RIGHT_OUTER: ingress.JoinRight,
	pb.Join_JOIN_TYPE_FULL_OUTER: ingress.JoinFull,
	pb.Join_JOIN_TYPE_LEFT_SEMI:  ingress.JoinSemi, pb.Join_JOIN_TYPE_LEFT_ANTI: ingress.JoinAnti,
}

func (d *Decoder) join(j *pb.Join) *ingress.Join {
	join := &ingress.Join{
		Left: d.Relation(j.GetLeft()), Right: d.Relation(j.GetRight()), Kind: joinKinds[j.GetJoinType()],
		Using: j.GetUsingColumns(),
	}
	if j.GetJoinCondition() != nil {
		if len(join.Using) > 0 {
			panic(wire.Invalid("a join has both a condition and a list of columns"))
		}
		join.Condition = d.expr(j.GetJoinCondition())
	}
	return join
}

var setKinds = map[pb.SetOperation_SetOpType]ingress.SetKind{
	pb.SetOperation_SET_OP_TYPE_UNION: ingress.SetUnion, pb.SetOperation_SET_OP_TYPE_INTERSECT: ingress.SetIntersect,
	pb.SetOperation_SET_OP_TYPE_EXCEPT: ingress.SetExcept,
}

func (d *Decoder) setOperation(s *pb.SetOperation) ingress.Relation {
	kind := setKinds[s.GetSetOpType()]
	if kind == "" || s.GetByName() && kind != ingress.SetUnion || s.GetAllowMissingColumns() && !s.GetByName() {
		panic(wire.Invalid("the set operation has no kind, or options that its kind does not take"))
	}
	return &ingress.SetOperation{
		Kind: kind, Inputs: []ingress.Relation{d.Relation(s.GetLeftInput()), d.Relation(s.GetRightInput())},
		All: s.GetIsAll(), ByName: s.GetByName(), AllowMissing: s.GetAllowMissingColumns(),
	}
}

// withRelations makes its references known to the subqueries below it.
func (d *Decoder) withRelations(w *pb.WithRelations) ingress.Relation {
	if w.GetRoot().GetSql() != nil {
		return asQuery(d.sqlWithFrames(w))
	}
	d.refer(w.GetReferences())
	return &ingress.Hint{Input: d.Relation(w.GetRoot()), Name: "with_relations"}
}

func (d *Decoder) refer(references []*pb.Relation) {
	if d.references == nil {
		d.references = map[int64]*pb.Relation{}
	}
	for _, reference := range references {
		d.references[planID(reference).Number] = reference
	}
}

func requireStruct(t *types.Type) *types.Type {
	if t.Kind != types.KindStruct {
		panic(wire.Invalid("a schema must be a struct, and this is %s", t))
	}
	return t
}
