package sql

import (
	"cmp"
	"slices"
	"strings"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/formats"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/types"
)

// createTable: (IF NOT EXISTS)? path (LIKE path | '(' tableElement, ... ')')? (tableClause | USING path)* (AS? query)?
func (p *parser) createTable(replace, external bool) ingress.Command {
	p.use("create_table", 0)
	table := &ingress.CreateTable{Replace: replace, IfNotExists: !replace && p.ifNotExists(), Name: p.declaredName()}
	table.MustExist = p.tokens[0].key == "REPLACE"
	if p.is("SHALLOW", "CLONE") || p.is("DEEP", "CLONE") || p.is("CLONE") {
		return p.clone(table)
	}
	p.declared = table
	if p.accept("LIKE") {
		p.use("create_table_like", p.at-1)
		table.Like = p.objectPath()
	} else if p.is("(") && !p.peek().query {
		group(p, p.tableElement)
	}
	if p.accept("USING") {
		if table.Format = p.format(); p.tokens[p.at-1].key == strings.ToUpper(table.Format) {
			table.Spelling = strings.TrimPrefix(p.span(p.at-1).Text(), table.Format)
		}
	}
	var hive hiveFormat
	seen := map[string]bool{}
	for start := p.at; p.tableClause(table) || p.hiveClause(&hive); start = p.at {
		clause := p.tokens[start].key
		if seen[clause] {
			p.fail(start, diag.DuplicateClauses, "the table has two %s clauses", clause)
		}
		seen[clause] = true
	}
	p.declared = nil
	if p.Dry {
		hive.complete(table)
	}
	if slices.ContainsFunc(table.Columns, isGenerated) && !formats.Named(table.Format).Logged && p.Dry {
		table.Unmodelled = cmp.Or(table.Unmodelled, "a generated column")
	}
	if path := takePath(table.Options); path != "" {
		if table.Location != "" {
			p.fail(0, diag.InvalidStatement, "the table has both a LOCATION and a path option")
		}
		table.Location = path
	}
	if external && table.Location == "" && !p.Dry {
		p.fail(0, diag.InvalidStatement, "an external table needs a LOCATION")
	}
	if table.Like == nil && (p.accept("AS") || p.atQuery()) {
		if table.Columns != nil {
			p.fail(0, diag.InvalidStatement, "a table that is made from a query takes its columns from it, and cannot list them")
		}
		table.Query = p.query()
	}
	return table
}

func isGenerated(column *ingress.ColumnDefinition) bool {
	return column.Generated+column.Metadata != ""
}

// declaredName is a path. Hive and Athena print one as `database.table`.
func (p *parser) declaredName() ingress.Path {
	name := p.objectPath()
	if parts := strings.Split(name[0], "."); p.Dry && len(name) == 1 && !slices.Contains(parts, "") {
		return parts
	}
	return name
}

// unmodelled uses a feature that bears on the rows of the table that is being declared.
func (p *parser) unmodelled(feature, what string) {
	p.use(feature, p.at-1)
	if p.declared != nil {
		p.declared.Unmodelled = cmp.Or(p.declared.Unmodelled, what)
	}
}

// tableElement: constraint | column
func (p *parser) tableElement() struct{} {
	if p.atConstraint() {
		p.refuseConstraint()
		p.declared.Keys = append(p.declared.Keys, namesIn(p.constraint())...)
	} else {
		column := p.column()
		p.declared.Columns = append(p.declared.Columns, column)
	}
	return struct{}{}
}

// tableClause: OPTIONS properties | PARTITIONED BY '(' partitionField, ... ')' | buckets | CLUSTER BY clusterKeys |
// LOCATION string | COMMENT string | TBLPROPERTIES properties | DEFAULT COLLATION name | WITH ROW FILTER rowFilter
func (p *parser) tableClause(table *ingress.CreateTable) bool {
	switch {
	case p.accept("OPTIONS"):
		table.Options = p.properties()
	case p.accept("PARTITIONED"):
		p.expect("BY")
		group(p, p.partitionField)
	case p.accept("CLUSTERED"):
		table.Buckets = p.buckets()
	case p.accept("CLUSTER", "BY"):
		for _, key := range p.clusterKeys() {
			name, isName := key.(*ingress.Name)
			if !isName {
				p.failAt(key.Info().Origin, diag.ParseSyntaxError, "CLUSTER BY takes only columns")
			}
			table.Keys = append(table.Keys, name.Parts.String())
		}
	case p.accept("LOCATION"):
		table.Location = p.stringValue()
	case p.accept("COMMENT"):
		table.Comment = p.stringValue()
	case p.accept("TBLPROPERTIES"):
		table.Properties = p.tableProperties()
	case p.accept("DEFAULT", "COLLATION"):
		table.Collation = p.collation()
	case p.accept("WITH", "ROW", "FILTER"):
		p.unmodelled("access_control", "a row filter")
		p.path()
		p.expect("ON")
		optionalGroup(p, p.expr)
	default:
		return false
	}
	return true
}

// partitionField: name | column | name '(' expr, ... ')'
func (p *parser) partitionField() struct{} {
	switch table, after := p.declared, p.ahead(1); {
	case after.key == "(":
		p.name()
		p.unmodelled("partition_transform", "a partition transform")
		table.Keys = append(table.Keys, namesIn(group(p, p.expr))...)
	case after.isName():
		column := p.column()
		table.Columns, table.PartitionedBy = append(table.Columns, column), append(table.PartitionedBy, column.Name)
	default:
		table.PartitionedBy = append(table.PartitionedBy, p.name())
	}
	return struct{}{}
}

// buckets: BY '(' name, ... ')' (SORTED BY '(' (name ASC?), ... ')')? INTO integer BUCKETS
func (p *parser) buckets() *ingress.Buckets {
	p.use("bucketing", p.at-1)
	p.expect("BY")
	buckets := &ingress.Buckets{Columns: group(p, p.name)}
	if p.accept("SORTED", "BY") {
		buckets.SortedBy = group(p, func() string {
			name := p.name()
			if p.acceptAny("ASC", "DESC") == "DESC" {
				p.unmodelled("hive_format", "buckets in descending order")
			}
			return name
		})
	}
	p.expect("INTO")
	buckets.Count = p.integerValue()
	p.expect("BUCKETS")
	return buckets
}

// clusterKeys: AUTO | NONE | '(' expr, ... ')'
func (p *parser) clusterKeys() []ingress.Expr {
	p.use("clustering", p.at-2)
	if p.acceptAny("AUTO", "NONE") != "" {
		return nil
	}
	return group(p, p.expr)
}

// collation: path
func (p *parser) collation() string {
	start := p.at
	p.use("collation", start)
	path := p.path()
	if len(path) > 1 && !strings.EqualFold(strings.Join(path[:len(path)-1], "."), "system.builtin") {
		p.fail(start, diag.CollationInvalidName, "there is no collation %s", path)
	}
	name, err := types.ParseCollation(path.Last())
	if err != nil {
		panic(diag.From(err).At(p.span(start)))
	}
	return name
}

// namesIn returns the columns that those of some expressions which are names start with.
func namesIn(exprs []ingress.Expr) (names []string) {
	for _, e := range exprs {
		if name, ok := e.(*ingress.Name); ok {
			names = append(names, name.Parts[0])
		}
	}
	return names
}

// tableProperties are properties, without those that Spark reserves.
func (p *parser) tableProperties() map[string]string {
	start := p.at
	properties := p.properties()
	for _, key := range []string{"provider", "location", "owner", "external"} {
		if _, given := properties[key]; given && !p.Dry {
			p.fail(start, diag.UnsupportedFeatureSetTableProperty, "the table property %q is reserved", key)
		}
	}
	return properties
}

func (p *parser) format() string { return strings.ToLower(strings.Join(p.path(), ".")) }

// column: name type columnOptions
func (p *parser) column() *ingress.ColumnDefinition {
	start := p.at
	column := &ingress.ColumnDefinition{Name: p.name(), Type: p.dataType()}
	if column.Name == "*" && column.Type == types.Unknown {
		column.Name = types.RestName
	}
	return p.columnOptions(start, column)
}

// columnOptions: (NOT NULL | DEFAULT expr | COMMENT string | generation | MASK mask | constraint)*
func (p *parser) columnOptions(start int, column *ingress.ColumnDefinition) *ingress.ColumnDefinition {
	for seen := map[string]bool{}; ; {
		option := p.peek().key
		if seen[option] {
			p.fail(p.at, diag.CreateTableColumnDescriptorDuplicate, "the column `%s` has %s twice", column.Name, option)
		}
		seen[option] = true
		switch {
		case p.declared != nil && p.accept("GENERATED"):
			p.generation(column)
		case p.declared != nil && p.accept("MASK"):
			p.mask()
		case p.declared != nil && p.Dry && p.accept("COLLATE"):
			column.Type = column.Type.WithCollation(p.collation())
		case p.declared != nil && (p.atConstraint() || p.is("UNIQUE") || p.is("REFERENCES")):
			delete(seen, option)
			p.refuseConstraint()
			p.constraint()
		case column.Type != nil && p.accept("NOT", "NULL"):
			column.NotNull = true
		case column.Type != nil && p.accept("DEFAULT"):
			at := p.at
			if p.expr(); p.marker != "" {
				panic(diag.Unsupported("a parameter in a column's default").At(p.span(at)))
			}
			column.Default = p.span(at).Text()
		case p.accept("COMMENT"):
			column.Comment = new(p.stringValue())
		default:
			column.Meta = p.meta(start)
			return column
		}
	}
}

// properties: '(' ((path | string) '='? (string | number | TRUE | FALSE)), ... ')'
func (p *parser) properties() map[string]string {
	properties := map[string]string{}
	group(p, func() (key string) {
		start := p.at
		key = p.propertyKey()
		if _, repeated := properties[key]; repeated {
			p.fail(start, diag.DuplicateKey, "the key %q is given twice", key)
		}
		switch p.accept("="); {
		case p.is("TRUE") || p.is("FALSE"):
			properties[key] = strings.ToLower(p.next().key)
		case p.is("-") || p.peek().kind == tokenNumber:
			properties[key] = p.number().Origin.Text()
		default:
			properties[key] = p.stringValue()
		}
		if _, power, _ := p.operator(); power > 0 {
			panic(diag.Unsupported("an expression as the value of an option").At(p.span(start)))
		}
		return key
	})
	return properties
}

// propertyKey: path | string
func (p *parser) propertyKey() string {
	if p.peek().kind == tokenString {
		return unquoteString(p.text(p.next()))
	}
	return strings.Join(p.path(), ".")
}

// takePath removes the path option, whose key may have any case, and returns its value.
func takePath(options map[string]string) (path string) {
	for key, value := range options {
		if strings.EqualFold(key, "path") {
			path = max(path, value) // the same choice each time, should two keys differ in case
			delete(options, key)
		}
	}
	return path
}
