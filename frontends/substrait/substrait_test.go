package substrait_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"

	lowering "github.com/incql/incql/backends/substrait"
	"github.com/incql/incql/frontends/client"
	"github.com/incql/incql/frontends/substrait"
	"github.com/incql/incql/ir/evidence"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/sparkpb"
)

func parse(t testing.TB, text string) *pb.Plan {
	t.Helper()
	plan := &pb.Plan{}
	if err := protojson.Unmarshal([]byte(text), plan); err != nil {
		t.Fatal(err)
	}
	return plan
}

func binary(t testing.TB, message proto.Message) string {
	t.Helper()
	encoded, err := proto.Marshal(message)
	if err != nil {
		t.Fatal(err)
	}
	return string(encoded)
}

func TestWhatIsNotModelledIsRefusedByNameAndPlace(t *testing.T) {
	unknown := parse(t, planOf(1, valueOf(number(1))))
	unknown.Relations[0].GetRoot().Input.GetProject().Expressions[0].ProtoReflect().
		SetUnknown(protowire.AppendVarint(protowire.AppendTag(nil, 99, protowire.VarintType), 1))
	varied := planOf(2, strings.Replace(readT(""), str, `{"string": {"typeVariationReference": 2}}`, 1))
	fromDataFusion := func(plan string) string { return `{"version": {"producer": "datafusion"}, ` + plan[1:] }
	const empty = `{"@type": "type.googleapis.com/google.protobuf.Struct", "value": {}}`
	extension := func(fields string) string {
		return planOf(1, `{"extensionLeaf": {"detail": `+strings.Replace(empty, "{}", `{"version": 1, `+fields+`}`, 1)+`}}`)
	}
	const numbers = `"relation": "incql.range", "start": "0", "end": "2", "step": "1"`
	check(t, newSession(t), []example{
		{binary(t, unknown),
			"!plan:project#1.expressions[0]: [INCQL_UNKNOWN] nothing is known of the field 99 of Expression"},
		{planOf(2, readT(`, "novelty": 1`)), `!unknown field "novelty"`},
		{planOf(2, readT(`, "advancedExtension": {"enhancement": `+empty+`}`)),
			"!plan:read#1.advanced_extension: [INCQL_UNSUPPORTED] AdvancedExtension.enhancement"},
		{planOf(1, `{"fetch": {"count": "0", "advancedExtension": {"optimization": [`+empty+`]}, "input": `+readU+`}}`), ""},
		{planOf(1, `{"set": {"op": 77}}`), "!the value 77 of SetRel.op"},
		{planOf(1, `{"exchange": {}}`), "!Rel.exchange"},
		{planOf(1, `{"read": {"localFiles": {}}}`), "!ReadRel.local_files"},
		{planOf(1, valueOf(`{"literal": {"null": {"uuid": {}}}}`)), "!the type uuid"},
		{varied, "!type_variation"},
		{fromDataFusion(varied), "{1, x} {2, x} {2, y} {NULL, z}"},
		{fromDataFusion(planOf(1, valueOf(`{"literal": {"i32": -1, "typeVariationReference": 1}}`))), "!type_variation"},
		{fromDataFusion(planOf(1, valueOf(call("string.substring", str, text("abc"), number(0))))), "!may be below 1"},
		{strings.Replace(fromDataFusion(planOf(1, valueOf(call("datetime.extract MONTH", i64, literal("date", 0))))),
			"datafusion", "ibis-substrait", 1), "{1}"},
		{extension(numbers), "{0} {1}"},
		{extension(numbers + `, "parts": 2`), "!the field parts of incql.range"},
		{extension(`"relation": "incql.other"`), "!the extension relation incql.other"},
		{planOf(1, valueOf(field(1))), "!there is no field 1 among 1"},
		{planOf(2, readU), "!2 names do not fit"},
	})
}

func TestExtensionsAreFoundByURIAndByBareName(t *testing.T) {
	current := planOf(1, valueOf(call("arithmetic.add", i32, number(1), number(2))))
	const urn = `"urn": "extension:io.substrait:functions_arithmetic"`
	byURI := func(uri string) string {
		return strings.ReplaceAll(strings.Replace(current, urn, `"uri": "`+uri+`"`, 1), "extensionUrn", "extensionUri")
	}
	bare := parse(t, current)
	file := bare.ExtensionUrns[0]
	bare.ExtensionUrns = nil
	// The older messages had the layout of the current ones, under the field number 1.
	old := func(uri string) string {
		plan := proto.CloneOf(bare)
		file.Urn = uri
		plan.Extensions[0].GetExtensionFunction().ProtoReflect().SetUnknown([]byte{1 << 3, 1})
		return string(protowire.AppendString([]byte{1<<3 | 2}, binary(t, file))) + binary(t, plan)
	}
	check(t, newSession(t), []example{
		{byURI("/functions_arithmetic.yaml"), "{3}"},
		{byURI("https://example.com/functions_arithmetic.yaml"), "!INCQL_UNKNOWN"},
		{old("https://github.com/substrait-io/substrait/blob/main/extensions/functions_arithmetic.yaml"), "{3}"},
		{old("mine.yaml"), "!add of mine.yaml"},
		{binary(t, bare), "{3}"},
	})
}

func TestABaseSchemaIsCheckedAgainstTheTable(t *testing.T) {
	session := newSession(t)
	execute(t, session, `CREATE TABLE c(a INT, b CHAR(3)) USING parquet;
INSERT INTO c VALUES (1, 'x');
CREATE TEMP VIEW k(a, b) AS VALUES (1, 'X' COLLATE UTF8_LCASE)`)
	changed := func(old, with string) string {
		return planOf(2, strings.Replace(readT(`, "filter": `+equal(field(1), text("x"))), old, with, 1))
	}
	check(t, session, []example{
		{planOf(1, strings.NewReplacer(`"u"`, `"t"`, `"c"`, `"b"`, i32, str).Replace(readU)), "{x} {x} {y} {z}"},
		{changed(i32, i64), "!reads `a` of t as BIGINT, and it has the type INT"},
		{changed(`"b"`, `"d"`), "!there is no column `d`"},
		{changed(`"t"`, `"absent"`), "!TABLE_OR_VIEW_NOT_FOUND"},
		{changed(`"t"`, `"c"`), ""}, // strings compare by their bytes
		{changed(`"t"`, `"k"`), ""},
	})
}

func inspect(t *testing.T, plan string) (*evidence.PlanInspection, string) {
	t.Helper()
	session := newWorkspace(t, nil).NewSession("")
	inspection, err := session.Inspect(t.Context(), substrait.Plan("plan", []byte(plan)), client.InspectOptions{})
	if err != nil {
		t.Fatal(err)
	}
	encoded, err := json.Marshal(inspection)
	if err != nil {
		t.Fatal(err)
	}
	return inspection, string(encoded)
}

func TestEvidenceHasOriginsAndCoverageWithoutTheTable(t *testing.T) {
	_, shown := inspect(t, planOf(2, readT(`, "filter": `+equal(field(1), text("plain text")))))
	for _, part := range []string{
		`"substrait"`, "plan:read#1", "ReadRel.filter", "standard_function", "spark-4", "plain text",
	} {
		if !strings.Contains(shown, part) {
			t.Errorf("the evidence lacks %s", part)
		}
	}
}

func TestEvidenceHidesDataAndSecrets(t *testing.T) {
	const secret = "hunter2hunter2xx"
	binary := func(e string) string { return `{"cast": {"type": {"binary": {}}, "input": ` + e + `}}` }
	encrypt := func(key string) string {
		return call("spark.spark_aes_encrypt", "null", binary(text("x")), binary(key))
	}
	compared := readT(`, "filter": ` + equal(field(1), text(secret)))
	for name, plan := range map[string]string{
		"a row":             planOf(1, strings.NewReplacer(number(1), text(secret), i32, str).Replace(numbers(1))),
		"a secret column":   planOf(2, strings.Replace(compared, `"b"`, `"password"`, 1)),
		"a secret's name":   strings.Replace(planOf(1, valueOf(text(secret))), `"p"`, `"token"`, 1),
		"a key":             planOf(1, valueOf(encrypt(text(secret)))),
		"a key in a column": planOf(1, selecting(valueOf(text(secret)), 1, encrypt(field(0)))),
	} {
		if _, shown := inspect(t, plan); strings.Contains(shown, secret) {
			t.Errorf("the evidence shows %s", name)
		}
	}
}

func TestWritesAndDefinitionsChangeTables(t *testing.T) {
	const table = `{"names": ["w"]}, "tableSchema": {"names": ["c"], "struct": {"types": [` + i32 + `]}}`
	write := func(fields, input string) string {
		return planOf(0, `{"write": {"namedTable": `+table+`, `+fields+`, "input": `+input+`}}`)
	}
	ddl := func(op string) string {
		return planOf(0, `{"ddl": {"namedObject": `+table+`, "object": "DDL_OBJECT_TABLE", "op": "DDL_OP_`+op+`"}}`)
	}
	const insert, create = `"op": "WRITE_OP_INSERT"`, `"op": "WRITE_OP_CTAS"`
	read := planOf(1, strings.Replace(readU, `"u"`, `"w"`, 1))
	check(t, newSession(t), []example{
		{ddl("CREATE"), ""},
		{write(insert, numbers(1)), ""},
		{write(create+`, "createMode": "CREATE_MODE_APPEND_IF_EXISTS"`, numbers(2)), ""},
		{write(create+`, "createMode": "CREATE_MODE_IGNORE_IF_EXISTS"`, numbers(3)), ""},
		{write(create, numbers(4)), "!ALREADY_EXISTS"},
		{write(insert, valueOf(literal("fp64", 1.5))), "!the column c with the result INT"},
		{write(`"op": "WRITE_OP_DELETE"`, numbers(1)), "!WRITE_OP_DELETE"},
		{read, "{1} {2}"},
		{write(create+`, "createMode": "CREATE_MODE_REPLACE_IF_EXISTS"`, numbers(5)), ""},
		{read, "{5}"},
		{ddl("ALTER"), "!DDL_OP_ALTER"},
		{ddl("DROP"), ""},
		{ddl("DROP_IF_EXIST"), ""},
		{read, "!TABLE_OR_VIEW_NOT_FOUND"},
	})
}

func TestEachFeatureThatIsSupportedInFullIsExercised(t *testing.T) {
	session := newSession(t)
	var used []string
	for _, e := range slices.Concat(functionExamples(), relationExamples()) {
		if request, err := session.Compile(t.Context(), substrait.Plan("plan", []byte(e.plan)), lowering.Pass); err == nil {
			for _, record := range request.Unit.Ingress.Coverage {
				used = append(used, record.Feature)
			}
		}
	}
	for _, feature := range ingress.SubstraitFrontend.Features {
		if feature.State == evidence.SupportSupported && !slices.Contains(used, feature.Name) {
			t.Errorf("no example uses %s", feature.Name)
		}
	}
}

func TestPlansAreToldFromThoseOfSparkConnect(t *testing.T) {
	bare := parse(t, planOf(1, readU))
	versioned := proto.CloneOf(bare)
	versioned.Version = &pb.Version{MinorNumber: 85}
	for _, plan := range []string{planOf(1, readU), "\n " + planOf(1, readU), binary(t, bare), binary(t, versioned)} {
		if !substrait.Is([]byte(plan)) {
			t.Errorf("%q is taken for no Substrait plan", plan)
		}
	}
	for _, text := range []string{
		`{"root": {"sql": {"query": "SELECT 1"}}}`, `{"command": {"sqlCommand": {"sql": "SELECT 1"}}}`,
		`{"compressedOperation": {"data": "KLUv/Q==", "opType": 1, "compressionCodec": 1}}`,
	} {
		plan := &sparkpb.Plan{}
		if err := protojson.Unmarshal([]byte(text), plan); err != nil {
			t.Fatal(err)
		}
		if substrait.Is([]byte(text)) || substrait.Is([]byte(binary(t, plan))) {
			t.Errorf("%s is taken for a Substrait plan", text)
		}
	}
}
