package sql

import (
	"slices"
	"strings"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/ingress"
)

// alter: (TABLE | VIEW) path RENAME TO path | TABLE path tableChange | VIEW path viewChange |
// DATABASE path databaseChange | (TABLE | VIEW | DATABASE | CATALOG) path notes
func (p *parser) alter() ingress.Command {
	kind := p.acceptAny("TABLE", "VIEW", "DATABASE", "SCHEMA", "NAMESPACE", "CATALOG")
	if kind == "" {
		p.use("alter_object", 0)
	}
	table := p.declaredName()
	p.use("alter_table", 0)
	isRelation := kind == "TABLE" || kind == "VIEW"
	if isRelation && p.accept("RENAME", "TO") {
		return &ingress.RenameTable{Table: table, To: p.objectPath(), View: kind == "VIEW"}
	}
	var change ingress.Command
	if kind == "VIEW" {
		change = p.viewChange(table)
	} else if !isRelation && kind != "CATALOG" {
		change = p.databaseChange(table)
	}
	switch {
	case change != nil:
	case kind == "TABLE" && (p.is("SET", "TBLPROPERTIES") || p.is("UNSET", "TBLPROPERTIES")):
		change = p.propertyChange(table)
	case kind == "TABLE" && p.is("DROP", "CONSTRAINT"):
		change = p.dropConstraint(table)
	case p.is("DROP", "FEATURE"):
		change = p.onlyAnalyzed("drop_feature", table)
	case p.atNotes():
		p.use("alter_metadata", p.at)
		if p.skipRest(); !isRelation {
			table = nil
		}
		change = &ingress.Maintain{Table: table}
	case kind == "TABLE":
		change = p.tableChange(table)
	}
	if change == nil || p.is(",") || p.is("PURGE") {
		p.use("alter_object", p.at)
	}
	return change
}

// propertyChange: SET TBLPROPERTIES properties | UNSET TBLPROPERTIES (IF EXISTS)? '(' (path | string), ... ')'
func (p *parser) propertyChange(table ingress.Path) *ingress.SetProperties {
	p.use("alter_properties", p.at)
	if p.accept("SET", "TBLPROPERTIES") {
		return &ingress.SetProperties{Table: table, Set: p.tableProperties()}
	}
	p.expect("UNSET", "TBLPROPERTIES")
	p.accept("IF", "EXISTS") // Spark minds no absent key either way
	return &ingress.SetProperties{Table: table, Unset: group(p, p.propertyKey)}
}

// databaseChange: SET (DBPROPERTIES | PROPERTIES) properties | SET LOCATION string | DEFAULT COLLATION name.
// It returns nil for any other.
func (p *parser) databaseChange(name ingress.Path) ingress.Command {
	switch {
	case p.accept("SET", "DBPROPERTIES") || p.accept("SET", "PROPERTIES"):
		return &ingress.AlterDatabase{Name: name, Properties: p.properties()}
	case p.accept("SET", "LOCATION"):
		return &ingress.AlterDatabase{Name: name, Location: p.stringValue()}
	case p.accept("DEFAULT"):
		return &ingress.AlterDatabase{Name: name, Collation: p.databaseCollation()}
	}
	return nil
}

// dropConstraint: DROP CONSTRAINT (IF EXISTS)? name (RESTRICT | CASCADE)?
func (p *parser) dropConstraint(table ingress.Path) ingress.Command {
	p.use("alter_constraint", p.at)
	p.expect("DROP", "CONSTRAINT")
	drop := &ingress.DropConstraint{Table: table, IfExists: p.accept("IF", "EXISTS"), Name: p.name()}
	p.acceptAny("RESTRICT", "CASCADE")
	return drop
}

// addCheck: ADD CONSTRAINT name CHECK '(' expr ')' trait*
func (p *parser) addCheck(table ingress.Path) ingress.Command {
	p.use("alter_constraint", p.at)
	p.expect("ADD", "CONSTRAINT")
	add := &ingress.AddConstraint{Table: table, Name: p.name()}
	p.expect("CHECK", "(")
	start := p.at
	if add.Condition = p.expr(); p.marker != "" {
		panic(diag.Unsupported("a parameter in a constraint").At(p.span(start)))
	}
	var words []string // Delta keeps the tokens, with a blank between each two
	for i := start; i < p.at; i++ {
		words = append(words, p.text(&p.tokens[i]))
	}
	add.Text = strings.Join(words, " ")
	p.expect(")")
	for p.Dry && p.constraintTrait() {
	}
	return add
}

// clusterBy: CLUSTER BY (NONE | AUTO | '(' path, ... ')')
func (p *parser) clusterBy(table ingress.Path) ingress.Command {
	p.use("alter_clustering", p.at)
	p.expect("CLUSTER", "BY")
	switch {
	case p.is("AUTO"):
		return p.onlyAnalyzed("alter_metadata", table)
	case p.accept("NONE"):
		return &ingress.ClusterBy{Table: table}
	}
	return &ingress.ClusterBy{Table: table, Columns: group(p, p.columnName)}
}

// atNotes reports whether a change follows that bears on no column and no row.
func (p *parser) atNotes() bool {
	switch what := p.ahead(1).key; p.peek().key {
	case "SET", "UNSET":
		return what == "TBLPROPERTIES" || what == "DBPROPERTIES" || what == "PROPERTIES" || what == "TAGS" || what == "OWNER"
	case "DROP":
		return what == "PRIMARY" || what == "FOREIGN" || what == "ROW"
	}
	return p.is("OWNER", "TO")
}

// tableChange: ADD COLUMNS (addedColumn, ... | '(' addedColumn, ... ')') | DROP (IF EXISTS)? partition
// | RECOVER PARTITIONS | columnChange | addCheck | clusterBy | layoutChange. It returns nil for any other.
func (p *parser) tableChange(table ingress.Path) ingress.Command {
	switch {
	case p.accept("ADD", "COLUMNS") || p.accept("ADD", "COLUMN"):
		if p.is("(") {
			return &ingress.AddColumns{Table: table, Columns: group(p, p.addedColumn)}
		}
		return &ingress.AddColumns{Table: table, Columns: list(p, p.addedColumn)}
	case p.is("DROP", "PARTITION") || p.is("DROP", "IF", "EXISTS", "PARTITION"):
		p.next()
		return &ingress.DropPartition{Table: table, IfExists: p.accept("IF", "EXISTS"), Partition: p.fixedPartition()}
	case p.accept("RECOVER", "PARTITIONS"):
		return &ingress.Refresh{Table: table, Recover: true}
	case p.is("ALTER") || p.is("CHANGE") || p.is("RENAME", "COLUMN") || p.is("DROP", "COLUMN") || p.is("DROP", "COLUMNS"):
		return p.columnChange(table)
	case p.is("ADD", "CONSTRAINT") && p.ahead(3).key == "CHECK":
		return p.addCheck(table)
	case p.is("CLUSTER", "BY"):
		return p.clusterBy(table)
	}
	return p.layoutChange(table)
}

// addedColumn: (name '.')* column place
func (p *parser) addedColumn() *ingress.NewColumn {
	start, added := p.at, &ingress.NewColumn{}
	for p.ahead(1).key == "." {
		added.Within = append(added.Within, p.name())
		p.next()
	}
	added.Column = p.column()
	added.First, added.After = p.place()
	added.Meta = p.meta(start)
	return added
}

// place: (FIRST | AFTER name)?
func (p *parser) place() (first bool, after string) {
	if p.accept("AFTER") {
		return false, p.name()
	}
	return p.accept("FIRST"), ""
}

// columnChange: DROP COLUMNS (IF EXISTS)? (path, ... | '(' path, ... ')') | RENAME COLUMN path TO name |
// (ALTER | CHANGE) COLUMN? path ((SET | UNSET) TAGS '(' tag, ... ')' | SYNC IDENTITY | columnAction)
func (p *parser) columnChange(table ingress.Path) ingress.Command {
	p.use("alter_column", p.at)
	verb, change := p.next().key, &ingress.ChangeColumns{Table: table}
	p.acceptAny("COLUMN", "COLUMNS")
	if verb == "DROP" {
		change.Drop, change.IfExists = true, p.accept("IF", "EXISTS")
		if p.is("(") {
			change.Columns = group(p, p.columnName)
		} else {
			change.Columns = list(p, p.columnName)
		}
		return change
	}
	start := p.at
	column := p.columnName()
	change.Columns = []*ingress.Name{column}
	switch {
	case verb == "RENAME":
		p.expect("TO")
		change.To = p.name()
	case p.is("SET", "TAGS") || p.is("UNSET", "TAGS"):
		p.use("alter_metadata", p.at)
		unset := p.next().key == "UNSET"
		p.next()
		return &ingress.TagColumn{Table: table, Column: column, Tags: group(p, p.tag), Unset: unset}
	case p.columnAction(change, verb) && !p.is(","):
	case p.is("SET") || p.is("UNSET") || p.is("DROP") || p.is("SYNC") || p.is(",") && change.Type == nil:
		feature := "alter_metadata"
		if p.is("SYNC") {
			feature = "sync_identity"
		}
		maintain := p.onlyAnalyzed(feature, table)
		if maintain.Exprs = []ingress.Expr{column}; change.Comment == nil {
			maintain.Unmodelled = "an altered column"
		}
		return maintain
	default:
		p.at = start
		return nil
	}
	return change
}

// columnAction: TYPE type | COMMENT string | (SET | DROP) NOT NULL | SET DEFAULT expr | DROP DEFAULT | place |
// name type (COMMENT string)? place, which is Hive's form of CHANGE. It reports whether one comes next.
func (p *parser) columnAction(change *ingress.ChangeColumns, verb string) bool {
	switch {
	case p.accept("TYPE"):
		change.Type = p.dataType()
	case p.accept("COMMENT"):
		change.Comment = new(p.stringValue())
	case p.accept("SET", "NOT", "NULL"):
		change.SetNotNull = true
	case p.accept("DROP", "NOT", "NULL"):
		change.DropNotNull = true
	case p.accept("SET", "DEFAULT"):
		start := p.at
		if p.expr(); p.marker != "" {
			panic(diag.Unsupported("a parameter in a column's default").At(p.span(start)))
		}
		change.Default = new(p.span(start).Text())
	case p.accept("DROP", "DEFAULT"):
		change.Default = new("")
	case p.is("FIRST") || p.is("AFTER"):
		change.First, change.After = p.place()
	case verb == "CHANGE" && p.peek().isName() && !p.is("SET") && !p.is("UNSET") && !p.is("DROP") && !p.is("SYNC"):
		if name := p.name(); name != change.Columns[0].Parts.Last() {
			p.fail(p.at-1, diag.InvalidStatement, "CHANGE COLUMN cannot rename; use RENAME COLUMN")
		}
		if change.Type = p.dataType(); p.accept("COMMENT") {
			change.Comment = new(p.stringValue())
		}
		change.First, change.After = p.place()
	default:
		return false
	}
	return true
}

// layoutChange: ADD constraint | ADD (IF NOT EXISTS)? (partition (LOCATION string)?)+ |
// partition? SET (LOCATION | SERDE | SERDEPROPERTIES | FILEFORMAT | ROW FILTER) ... It returns nil for any other.
func (p *parser) layoutChange(table ingress.Path) ingress.Command {
	maintain := &ingress.Maintain{Table: table}
	switch {
	case p.is("ADD", "PARTITION") || p.is("ADD", "IF", "NOT", "EXISTS"):
		p.next()
		add := &ingress.AddPartitions{Table: table, IfNotExists: p.ifNotExists()}
		for add.Partitions == nil || p.is("PARTITION") {
			if add.Partitions = append(add.Partitions, p.fixedPartition()); p.accept("LOCATION") {
				p.use("alter_metadata", p.at-1)
				p.stringValue()
				maintain.Unmodelled = "a partition with a location of its own"
			}
		}
		if !p.Dry {
			return add
		}
		maintain.Partition = slices.Concat(add.Partitions...)
	case !p.Dry && p.accept("SET", "LOCATION"):
		return &ingress.SetLocation{Table: table, Location: p.stringValue()}
	case p.accept("ADD"):
		if !p.atConstraint() {
			return nil
		}
		p.use("alter_metadata", p.at)
		p.declared = &ingress.CreateTable{}
		maintain.Exprs = p.constraint()
		maintain.Unmodelled, p.declared = p.declared.Unmodelled, nil
	default:
		if maintain.Partition = p.fixedPartition(); !p.accept("SET") {
			return nil
		}
		p.use("alter_metadata", p.at-1)
		p.expectAny("LOCATION", "SERDE", "SERDEPROPERTIES", "FILEFORMAT", "ROW")
		p.skipRest()
		maintain.Unmodelled = "an altered location, format or row filter"
	}
	return maintain
}

// tag: string ('=' string)?
func (p *parser) tag() string {
	key := p.stringValue()
	if p.accept("=") {
		return strings.TrimSuffix(key+"="+p.stringValue(), "=")
	}
	return key
}

// setTag: (SET | UNSET) TAG ON COLUMN path name ('=' name)?
func (p *parser) setTag() ingress.Command {
	p.use("alter_metadata", 0)
	unset := p.next().key == "UNSET"
	p.expect("TAG", "ON", "COLUMN")
	column := p.columnName()
	last := len(column.Parts) - 1
	if last == 0 {
		p.expected("a table's name before the column's")
	}
	tag := p.name()
	if p.accept("=") {
		tag += "=" + p.name()
	}
	table := column.Parts[:last]
	column.Parts = column.Parts[last:]
	return &ingress.TagColumn{Table: table, Column: column, Tags: []string{tag}, Unset: unset}
}
