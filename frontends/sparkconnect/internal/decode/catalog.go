package decode

import (
	"github.com/incql/incql/frontends/sparkconnect/internal/wire"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/plan"
	pb "github.com/incql/incql/ir/sparkpb"
)

// catalog decodes the calls of spark.catalog that change something.
func (d *Decoder) catalog(call *pb.Catalog) ingress.Command {
	switch c := call.GetCatType().(type) {
	case *pb.Catalog_SetCurrentCatalog:
		return &ingress.Use{Name: ingress.Path{c.SetCurrentCatalog.GetCatalogName()}, Catalog: true}
	case *pb.Catalog_SetCurrentDatabase:
		return &ingress.Use{Name: d.path(c.SetCurrentDatabase.GetDbName())}
	case *pb.Catalog_DropTempView:
		return dropView(c.DropTempView.GetViewName())
	case *pb.Catalog_DropGlobalTempView:
		return dropView(plan.GlobalNamespace, c.DropGlobalTempView.GetViewName())
	case *pb.Catalog_CacheTable:
		return &ingress.Cache{
			Table: d.path(c.CacheTable.GetTableName()), Level: wire.StorageLevel(c.CacheTable.GetStorageLevel()),
		}
	case *pb.Catalog_UncacheTable:
		return &ingress.Cache{Table: d.path(c.UncacheTable.GetTableName()), Remove: true}
	case *pb.Catalog_ClearCache:
		return &ingress.Cache{Remove: true}
	case *pb.Catalog_RefreshTable:
		return &ingress.Refresh{Table: d.path(c.RefreshTable.GetTableName())}
	case *pb.Catalog_RefreshByPath:
		return &ingress.Refresh{Path: c.RefreshByPath.GetPath()}
	case *pb.Catalog_RecoverPartitions:
		return &ingress.Refresh{Table: d.path(c.RecoverPartitions.GetTableName()), Recover: true}
	case *pb.Catalog_CreateTable:
		return d.createTable(c.CreateTable, c.CreateTable.GetDescription())
	case *pb.Catalog_CreateExternalTable:
		return d.createTable(c.CreateExternalTable, "")
	}
	return d.question(call)
}

// CatalogCall returns the call that a root stands for, or nil. The JVM client takes the head of a call's one value.
func CatalogCall(root *pb.Relation) *pb.Catalog {
	if call := root.GetLimit().GetInput().GetCatalog(); root.GetLimit().GetLimit() > 0 &&
		(call.GetIsCached() != nil || call.GetDropTempView() != nil || call.GetDropGlobalTempView() != nil) {
		return call
	}
	return root.GetCatalog()
}

func dropView(name ...string) ingress.Command {
	return &ingress.DropObject{Kind: ingress.ObjectView, Name: name, IfExists: true, Temporary: true}
}

func (d *Decoder) question(call *pb.Catalog) ingress.Command {
	ask := func(
		question ingress.QuestionKind, kind ingress.ObjectKind, name ingress.Path, pattern *string,
	) ingress.Command {
		return &ingress.AskCatalog{Question: question, Kind: kind, Name: name, Pattern: pattern}
	}
	switch c := call.GetCatType().(type) {
	case *pb.Catalog_CurrentCatalog:
		return ask(ingress.QuestionCurrent, ingress.ObjectCatalog, nil, nil)
	case *pb.Catalog_ListCatalogs:
		return ask(ingress.QuestionList, ingress.ObjectCatalog, nil, c.ListCatalogs.Pattern)
	case *pb.Catalog_CurrentDatabase:
		return ask(ingress.QuestionCurrent, ingress.ObjectDatabase, nil, nil)
	case *pb.Catalog_ListDatabases:
		return ask(ingress.QuestionList, ingress.ObjectDatabase, nil, c.ListDatabases.Pattern)
	case *pb.Catalog_GetDatabase:
		return ask(ingress.QuestionGet, ingress.ObjectDatabase, d.path(c.GetDatabase.GetDbName()), nil)
	case *pb.Catalog_DatabaseExists:
		return ask(ingress.QuestionExists, ingress.ObjectDatabase, d.path(c.DatabaseExists.GetDbName()), nil)
	case *pb.Catalog_ListTables:
		return ask(ingress.QuestionList, ingress.ObjectTable, d.database(c.ListTables.DbName), c.ListTables.Pattern)
	case *pb.Catalog_GetTable:
		return ask(ingress.QuestionGet, ingress.ObjectTable, d.within(c.GetTable.DbName, c.GetTable.GetTableName()), nil)
	case *pb.Catalog_TableExists:
		return ask(ingress.QuestionExists, ingress.ObjectTable,
			d.within(c.TableExists.DbName, c.TableExists.GetTableName()), nil)
	case *pb.Catalog_IsCached:
		return ask(ingress.QuestionCached, ingress.ObjectTable, d.path(c.IsCached.GetTableName()), nil)
	case *pb.Catalog_ListColumns:
		return ask(ingress.QuestionList, ingress.ObjectColumn,
			d.within(c.ListColumns.DbName, c.ListColumns.GetTableName()), nil)
	case *pb.Catalog_ListFunctions:
		return ask(ingress.QuestionList, ingress.ObjectFunction, d.database(c.ListFunctions.DbName), c.ListFunctions.Pattern)
	case *pb.Catalog_GetFunction:
		return ask(ingress.QuestionGet, ingress.ObjectFunction,
			d.within(c.GetFunction.DbName, c.GetFunction.GetFunctionName()), nil)
	case *pb.Catalog_FunctionExists:
		return ask(ingress.QuestionExists, ingress.ObjectFunction,
			d.within(c.FunctionExists.DbName, c.FunctionExists.GetFunctionName()), nil)
	}
	panic(wire.Invalid("a catalog call is missing"))
}

func (d *Decoder) database(name *string) ingress.Path {
	if name == nil {
		return nil
	}
	return d.path(*name)
}

// within returns the path of an object. With a database beside it, its name is taken as it stands.
func (d *Decoder) within(database *string, name string) ingress.Path {
	if database == nil {
		return d.path(name)
	}
	return ingress.Path{*database, name}
}
