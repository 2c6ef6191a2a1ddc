package sql

import (
	"cmp"
	"strings"

	"github.com/incql/incql/ir/formats"
	"github.com/incql/incql/ir/ingress"
)

// hiveFormat is what ROW FORMAT and STORED say of a table's files.
type hiveFormat struct {
	// serde and stored are the formats that the two clauses name, or "" without the clause.
	serde, stored string
	properties    map[string]string
}

// hiveFormats maps the names and the classes of Hive's formats, in lower case, to Spark's own.
var hiveFormats = map[string]string{
	"parquet": "parquet", "parquetfile": "parquet",
	"org.apache.hadoop.hive.ql.io.parquet.serde.parquethiveserde":   "parquet",
	"org.apache.hadoop.hive.ql.io.parquet.mapredparquetinputformat": "parquet",

	"orc": "orc", "orcfile": "orc",
	"org.apache.hadoop.hive.ql.io.orc.orcserde":       "orc",
	"org.apache.hadoop.hive.ql.io.orc.orcinputformat": "orc",

	"avro": "avro", "avrofile": "avro",
	"org.apache.hadoop.hive.serde2.avro.avroserde":               "avro",
	"org.apache.hadoop.hive.ql.io.avro.avrocontainerinputformat": "avro",

	"iceberg": "iceberg", "org.apache.iceberg.mr.hive.hiveicebergstoragehandler": "iceberg",
}

func hiveFormatNamed(name string) string { return cmp.Or(hiveFormats[strings.ToLower(name)], "hive") }

// hiveClause: ROW FORMAT rowFormat | STORED fileFormat | SKEWED skew
func (p *parser) hiveClause(f *hiveFormat) bool {
	clause := p.acceptAny("ROW", "STORED", "SKEWED")
	if clause == "" {
		return false
	}
	p.use("hive_format", p.at-1)
	switch clause {
	case "ROW":
		f.serde = p.rowFormat()
	case "STORED":
		f.stored = p.fileFormat()
	default:
		p.skew()
	}
	if p.accept("WITH", "SERDEPROPERTIES") {
		f.properties = p.properties()
	}
	return true
}

// rowFormat: FORMAT (SERDE string | DELIMITED (... TERMINATED BY string | ESCAPED BY string | NULL DEFINED AS string)*)
func (p *parser) rowFormat() string {
	p.expect("FORMAT")
	if p.expectAny("SERDE", "DELIMITED") == "SERDE" {
		return hiveFormatNamed(p.stringValue())
	}
	for p.accept("FIELDS", "TERMINATED", "BY") || p.accept("COLLECTION", "ITEMS", "TERMINATED", "BY") ||
		p.accept("MAP", "KEYS", "TERMINATED", "BY") || p.accept("LINES", "TERMINATED", "BY") ||
		p.accept("ESCAPED", "BY") || p.accept("NULL", "DEFINED", "AS") {
		p.stringValue()
	}
	return "hive"
}

// fileFormat: AS INPUTFORMAT string OUTPUTFORMAT string | (AS | BY) (name | string)
func (p *parser) fileFormat() string {
	p.expectAny("AS", "BY")
	hasClasses := p.accept("INPUTFORMAT")
	if !hasClasses && p.peek().isName() {
		return hiveFormatNamed(p.name())
	}
	format := hiveFormatNamed(p.stringValue())
	if hasClasses {
		p.expect("OUTPUTFORMAT")
		p.stringValue()
	}
	return format
}

// skew: BY '(' name, ... ')' ON '(' expr, ... ')' (STORED AS DIRECTORIES)?
func (p *parser) skew() {
	p.expect("BY")
	group(p, p.name)
	p.expect("ON")
	group(p, p.expr)
	if p.accept("STORED", "AS", "DIRECTORIES") {
		p.unmodelled("hive_format", "folders for skewed values")
	}
}

// name returns the format, which is one of Spark's own only if both clauses agree on it.
func (f *hiveFormat) name() string {
	if f.serde != "" && f.serde != f.stored {
		return "hive"
	}
	return f.stored
}

// readingProperties are those by which Hive or Athena find other rows than a table's files and folders hold.
var readingProperties = []string{
	"transactional", "projection.enabled", "parquet.column.index.access", "has_encrypted_data",
}

// complete gives a table its format, which a metastore may also keep among the properties.
func (f *hiveFormat) complete(table *ingress.CreateTable) {
	provider := strings.ToLower(table.Properties["spark.sql.sources.provider"])
	if kind := strings.ToLower(table.Properties["table_type"]); kind == "iceberg" || kind == "delta" {
		provider = kind
	}
	if f.name() == "" && provider == "" {
		return
	}
	table.Format = cmp.Or(table.Format, provider, f.name())
	unmodelled := ""
	for _, key := range readingProperties {
		if strings.EqualFold(table.Properties[key], "true") || strings.EqualFold(f.properties[key], "true") {
			unmodelled = "the property " + key
		}
	}
	if provider != "" { // then the LOCATION may be a placeholder
		table.Location = cmp.Or(f.properties["path"], table.Location)
	}
	switch {
	case formats.Named(provider).Plain:
		unmodelled = "options in a metastore's properties"
	case provider == "" && f.name() == "avro":
		unmodelled = "Hive's Avro SerDe, whose types and schemas are not those of USING avro"
	case table.Buckets != nil:
		unmodelled = "Hive's buckets"
	}
	table.Unmodelled = cmp.Or(table.Unmodelled, unmodelled)
}
