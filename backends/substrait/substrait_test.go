package substrait_test

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/substrait-io/substrait-go/v8/extensions"
	reader "github.com/substrait-io/substrait-go/v8/plan"
	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protopath"
	"google.golang.org/protobuf/reflect/protorange"
	"google.golang.org/protobuf/types/descriptorpb"

	"github.com/incql/incql/backends/substrait"
	"github.com/incql/incql/frontends/client"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/passes"
	"github.com/incql/incql/passes/pipeline"
	"github.com/incql/incql/testdata/golden"
)

const tables = `CREATE TABLE t (a INT NOT NULL, b BIGINT, s STRING, d DECIMAL(10,2), x DOUBLE, day DATE, ts TIMESTAMP);
CREATE TABLE u (a INT, xs ARRAY<INT>, p STRUCT<q: INT, r: STRUCT<z: STRING>>, m MAP<STRING, INT>);`

// declarations holds the standard extensions and ours.
var declarations = sync.OnceValue(func() *extensions.Collection {
	collection := extensions.GetDefaultCollectionWithNoError()
	if err := collection.Load("functions_spark.yaml", strings.NewReader(substrait.Extension)); err != nil {
		panic(err)
	}
	return collection
})

// compile runs a script in a new session, and returns its last query, lowered.
func compile(t *testing.T, script string) (*substrait.Plan, error) {
	return compileLast(t, script, false)
}

func compileLast(t *testing.T, script string, isCommand bool) (*substrait.Plan, error) {
	var last *passes.Unit
	session := client.NewWorkspace(client.Options{}).NewSession("")
	for statement := range client.Script(&diag.Source{Name: "sql", Text: script}) {
		request, err := session.Compile(t.Context(), statement, substrait.Pass)
		if err != nil {
			return nil, err
		}
		last = request.Unit
	}
	if last.Lowered == nil && isCommand { // as incqlc compile lowers it
		last.Plan = last.Authored
		if err := new(passes.Manager).Run(last, pipeline.Rewrite, substrait.Pass); err != nil {
			return nil, err
		}
	}
	lowered, _ := last.Lowered.(*substrait.Plan)
	return lowered, nil
}

func mustCompile(t *testing.T, query string) *substrait.Plan {
	t.Helper()
	lowered, err := compile(t, tables+query)
	if err != nil {
		t.Fatal(err)
	}
	return lowered
}

func binary(t *testing.T, p *substrait.Plan) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := p.WriteBinary(&out); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestLower(t *testing.T) {
	golden.Run(t, "substrait", func(t *testing.T) func(*golden.Case) string {
		return func(c *golden.Case) string {
			lowered, err := compileLast(t, tables+c.Input, c.Cmd == "command")
			if err != nil {
				return diag.From(err).Message
			}
			if again, _ := compileLast(t, tables+c.Input, c.Cmd == "command"); !bytes.Equal(binary(t, lowered),
				binary(t, again)) {
				t.Errorf("%s: a second run gave other bytes", c.Pos)
			}
			var text bytes.Buffer
			fromJSON := &pb.Plan{}
			if lowered.WriteJSON(&text) != nil || protojson.Unmarshal(text.Bytes(), fromJSON) != nil ||
				!proto.Equal(fromJSON, lowered.Message) {
				t.Errorf("%s: the JSON is another plan", c.Pos)
			}
			checkDeclared(t, c.Pos, lowered.Message)
			return regexp.MustCompile(`base_schema=.* named_table=`).ReplaceAllString(lowered.String(), "")
		}
	})
}

func declared(id extensions.ID) extensions.FunctionVariant {
	if f, ok := declarations().GetScalarFunc(id); ok {
		return f
	}
	if f, ok := declarations().GetAggregateFunc(id); ok {
		return f
	}
	if f, ok := declarations().GetWindowFunc(id); ok {
		return f
	}
	return nil
}

// checkDeclared looks up each function of a plan, and each option of its calls.
func checkDeclared(t *testing.T, where string, p *pb.Plan) {
	t.Helper()
	checkCurrent(t, where, p)
	functions := map[uint32]extensions.FunctionVariant{}
	for _, declaration := range p.Extensions {
		if f := declaration.GetExtensionFunction(); f != nil {
			id := extensions.ID{URN: p.ExtensionUrns[f.ExtensionUrnReference-1].Urn, Name: f.Name}
			if functions[f.FunctionAnchor] = declared(id); functions[f.FunctionAnchor] == nil {
				t.Errorf("%s: %v is not declared", where, id)
				return
			}
		}
	}
	_ = protorange.Range(p.ProtoReflect(), func(path protopath.Values) error {
		m, _ := path.Index(-1).Value.Interface().(interface{ Interface() proto.Message })
		if m == nil {
			return nil
		}
		if call, ok := m.Interface().(interface {
			GetFunctionReference() uint32
			GetOptions() []*pb.FunctionOption
		}); ok {
			f := functions[call.GetFunctionReference()]
			for _, option := range call.GetOptions() {
				if _, known := f.Options()[option.Name]; !known {
					t.Errorf("%s: %s has no option %s", where, f.CompoundName(), option.Name)
				}
			}
		}
		return nil
	})
}

// checkCurrent fails on a field that the specification has given up.
func checkCurrent(t *testing.T, where string, p *pb.Plan) {
	t.Helper()
	_ = protorange.Range(p.ProtoReflect(), func(path protopath.Values) error {
		if f := path.Index(-1).Step.FieldDescriptor(); f != nil && f.Options().(*descriptorpb.FieldOptions).GetDeprecated() {
			t.Errorf("%s: %s is deprecated", where, f.FullName())
		}
		return nil
	})
}

func TestEveryRecordedQueryIsLoweredToDeclaredFunctions(t *testing.T) {
	folder := filepath.Join(golden.Root(t), "testdata", "conformance")
	read := func(path string) string {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	paths, _ := filepath.Glob(filepath.Join(folder, "cases", "sql", "*.sql"))
	fixtures, count := read(filepath.Join(folder, "fixtures.sql")), 0
	for _, path := range paths {
		cases := strings.Split(read(path), "-- case:")
		for _, text := range cases[1:] {
			name, script, _ := strings.Cut(text, "\n")
			switch lowered, err := compile(t, fixtures+cases[0]+script); {
			case lowered != nil:
				count++
				checkDeclared(t, name, lowered.Message)
			case err != nil && (diag.From(err).Code == diag.InternalError || diag.From(err).Code == diag.IncqlUncovered):
				t.Logf("%s: %v", name, err)
				if diag.From(err).Code == diag.InternalError {
					t.Fail()
				}
			}
		}
	}
	if count < 250 {
		t.Errorf("only %d queries were lowered", count)
	}
}

// Substrait has removed the integer fields of a fetch, and a consumer that skips them returns every row.
func TestAFetchIsWrittenAsExpressions(t *testing.T) {
	const absent = -1
	number := func(e *pb.Expression) int64 {
		if e == nil {
			return absent
		}
		return e.GetLiteral().GetLiteralType().(*pb.Expression_Literal_I64).I64
	}
	for clause, want := range map[string][2]int64{
		"LIMIT 3": {3, absent}, "LIMIT 0": {0, absent}, "OFFSET 2": {absent, 2}, "LIMIT 3 OFFSET 2": {3, 2},
	} {
		root := mustCompile(t, "SELECT a FROM t "+clause).Message.Relations[0].GetRoot().GetInput()
		fetch := cmp.Or(root.GetFetch(), root.GetProject().GetInput().GetFetch())
		got := [2]int64{number(fetch.GetCountExpr()), number(fetch.GetOffsetExpr())}
		if got != want || (fetch.GetCountMode() == nil) != (want[0] == absent) ||
			(fetch.GetOffsetMode() == nil) != (want[1] == absent) {
			t.Errorf("%s gives %v", clause, fetch)
		}
	}
}

func TestSubstraitGoReadsPlansBack(t *testing.T) {
	for query, want := range map[string]string{
		"SELECT a + 1, b * 2, d - d, x / x FROM t WHERE s LIKE 'a%' AND a IN (1, 2)": "i32, i64?, decimal?<11,2>, fp64?",
		"SELECT s, sum(d), count(*), max(day) FROM t GROUP BY s ORDER BY 2":          "string?, decimal?<20,2>, i64, date?",
		"SELECT t.a, u.a, p.r.z FROM u LEFT JOIN t ON t.a = u.a":                     "i32?, i32?, string?",
		"SELECT a FROM t UNION ALL SELECT a FROM u":                                  "i32?",
		"SELECT rank() OVER (PARTITION BY s ORDER BY b) FROM t":                      "i32",
		"SELECT upper(s), d / 3, CAST(s AS INT) FROM t":                              "string?, decimal?<14,6>, i32?",
		"SELECT * FROM VALUES (1, 'a', 1.5), (2, NULL, -2.5)":                        "i32, string?, decimal<2,1>",
		"SELECT CASE WHEN a > 0 THEN s END, ts FROM t LEFT SEMI JOIN u USING (a)":    "string?, precision_timestamp_tz?<6>",
	} {
		message := &pb.Plan{}
		if err := proto.Unmarshal(binary(t, mustCompile(t, query)), message); err != nil {
			t.Fatal(err)
		}
		back, err := reader.FromProto(message, declarations())
		if err != nil {
			t.Errorf("%s: %v", query, err)
			continue
		}
		var got []string
		for _, column := range back.GetRoots()[0].RecordType().Struct.Types {
			got = append(got, column.String())
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%s has the types %s", query, strings.Join(got, ", "))
		}
	}
}

func TestAPlanHoldsNoPathOrOption(t *testing.T) {
	field := types.Field{Name: "a", Type: types.Int}
	for name, want := range map[string]ingress.Path{"parquet_1": nil, "sales": {"sales"}} {
		source := &plan.Source{
			Name: want, Schema: types.Struct(field), Format: "parquet", Paths: []string{"/secret/a"},
			Options: map[string]string{"key": "secret"},
		}
		lowered, err := substrait.Lower(&plan.Plan{
			Root: &plan.Read{Source: source, Fields: []int{0}, Columns: []*plan.Column{{ID: 1, Field: field}}},
		})
		if err != nil {
			t.Fatal(err)
		}
		if encoded := binary(t, lowered); bytes.Contains(encoded, []byte("secret")) ||
			!bytes.Contains(encoded, []byte(name)) {
			t.Errorf("the plan is %q", encoded)
		}
	}
}

func TestRepeatsDoNotMultiply(t *testing.T) {
	for name, build := range map[string]func(levels int) string{
		"arguments": func(levels int) string {
			return "SELECT " + strings.Repeat("nullif(", levels) + "b" + strings.Repeat(", 1)", levels) + " FROM t"
		},
		"relations": func(levels int) string {
			return strings.Repeat("WITH c AS (", levels) + "SELECT a + 1 AS a FROM t" +
				strings.Repeat(") SELECT l.a FROM c l JOIN c r ON l.a = r.a", levels)
		},
	} {
		if small, large := len(binary(t, mustCompile(t, build(20)))),
			len(binary(t, mustCompile(t, build(40)))); large > 3*small {
			t.Errorf("%s: twice the levels take %d bytes, against %d", name, large, small)
		}
	}
}

func TestTheStandardTargetCallsOnlyStandardFunctions(t *testing.T) {
	session := client.NewWorkspace(client.Options{}).NewSession("")
	lower := passes.Lower(func(u *passes.Unit) (*substrait.Plan, error) { return substrait.LowerFor("standard", u.Plan) })
	script := tables + `
		SELECT x = 1, x < 1, x <= 1, x > 1, x >= 1, x IN (1, 2), x <=> 1, greatest(a, 1), least(s, 'a'), d / d, d * d * d * d,
			try_divide(x, x), a div 2, round(x), floor(x), ceil(x), power(x, 2), upper(s), lower(s), length(s), startswith(s, 'a'),
			endswith(s, 'a'), contains(s, 'a'), trim(s), ltrim(s), rtrim('a', s), substring(s, 2, 1), day + 1, day - INTERVAL 1 YEAR,
			year(day), quarter(day), month(day), day(day), CAST(a AS STRING), CAST(s AS DATE) FROM t LIMIT 1;
		SELECT a, avg(d), min(x), max(x), stddev(x), stddev_pop(x), variance(x), var_pop(x) FROM t GROUP BY ROLLUP (a)`
	lowered := 0
	for statement := range client.Script(&diag.Source{Name: "sql", Text: script}) {
		request, err := session.Compile(t.Context(), statement, lower)
		if err != nil {
			t.Fatal(err)
		}
		if p, ok := request.Unit.Lowered.(*substrait.Plan); ok {
			lowered++
			checkDeclared(t, "standard", p.Message)
			for _, file := range p.Message.ExtensionUrns {
				if !strings.HasPrefix(file.Urn, "extension:io.substrait:") {
					t.Error(file.Urn)
				}
			}
		}
	}
	if lowered != 2 {
		t.Errorf("%d queries were lowered", lowered)
	}
}
