package frame

import (
	"maps"
	"reflect"
	"strings"

	"github.com/incql/incql/frontends/frame/internal/model"
	"github.com/incql/incql/frontends/query"
	"github.com/incql/incql/frontends/sql"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/types"
)

func start(feature string, node ingress.Relation, err error) chain {
	return chain{node: node}.then(feature, node, located(err))
}

// schemaOf returns the columns of a struct, or nil for Row.
func schemaOf[T any]() (*types.Type, error) {
	if t := reflect.TypeFor[T](); t != reflect.TypeFor[Row]() {
		schema, err := model.Schema(t)
		return schema, located(err)
	}
	return nil, nil
}

// FromRows is a frame of a copy of the structs.
func FromRows[T any](rows []T) LazyFrame[T] {
	schema, stream, err := model.Encode(reflect.ValueOf(rows))
	return LazyFrame[T]{start("rows", &ingress.Local{Schema: schema, Streams: [][]byte{stream}}, err)}
}

// Table reads T's columns from a table or a view of the session, or with [Row] all of its columns.
// Where a frame is inspected without a session, T stands for the table's schema.
func Table[T any](name string) LazyFrame[T] { return table[T]("table", name) }

func table[T any](feature, name string) LazyFrame[T] {
	path, err := sql.Parser{}.Path(text("<name>", name))
	node := &ingress.Table{Name: path}
	c := start(feature, node, err)
	if schema, _ := schemaOf[T](); schema != nil {
		c.tables = []*declaration{{node, schema, feature == "stream"}}
	}
	return As[T](LazyFrame[Row]{c})
}

// Read reads files as spark.read does. The format is "parquet", "avro", "csv", "json", "xml" or "text",
// and the options are Spark's.
// The files' schema is T's, or with [Row] is inferred.
func Read[T any](format, path string, options map[string]string) LazyFrame[T] {
	schema, err := schemaOf[T]()
	node := &ingress.Files{
		Format: strings.ToLower(format), Paths: []string{path}, Schema: schema, Options: maps.Clone(options),
	}
	return LazyFrame[T]{start("files", node, err)}
}

// Query is the frame of one query block, which reads the tables of a session.
func Query(block string) LazyFrame[Row] {
	plans, err := query.Decode(text("<query>", block), nil)
	if err == nil && len(plans) > 1 {
		err = misuse("the text has %d query blocks, and a frame is one", len(plans))
	}
	root, _ := plans[0].Root.(ingress.Relation)
	return LazyFrame[Row]{chain{node: root, err: located(err), features: []string{"query_block"}}}
}

// As gives a frame the row type T: it picks the columns that T's fields name, and casts none of them.
func As[T any](f Frame) LazyFrame[T] {
	c := linkOf(f)
	schema, err := schemaOf[T]()
	if schema == nil && err == nil {
		return LazyFrame[T]{c}
	}
	project := &ingress.Project{Input: c.node}
	if meta := here(); err == nil {
		for _, field := range schema.Fields {
			project.Items = append(project.Items, &ingress.Name{Meta: meta, Parts: ingress.Path{field.Name}})
		}
	}
	return LazyFrame[T]{c.then("select", project, err)}
}
