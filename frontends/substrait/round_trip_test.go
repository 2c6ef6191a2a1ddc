package substrait_test

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/incql/incql/backends"
	"github.com/incql/incql/backends/duckdb"
	lowering "github.com/incql/incql/backends/substrait"
	"github.com/incql/incql/frontends/client"
	"github.com/incql/incql/frontends/sql"
	"github.com/incql/incql/frontends/substrait"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/function"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
	"github.com/incql/incql/passes"
	"github.com/incql/incql/passes/pipeline"
	"github.com/incql/incql/testdata/golden"
)

func newEngine(t testing.TB) *backends.Session {
	engine := backends.NewSession(duckdb.New(duckdb.Options{}))
	t.Cleanup(func() { _ = engine.Close() })
	return engine
}

// newWorkspace verifies the plan after each pass. Without an engine it only analyzes.
func newWorkspace(t testing.TB, engine *backends.Session) *client.Workspace {
	t.Helper()
	options := client.Options{Backend: engine, Manager: &passes.Manager{Verify: pipeline.Verify}}
	workspace, err := client.Open(t.Context(), options, client.Tables{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = workspace.Close() })
	return workspace
}

// statements cuts a script at each semicolon that ends a line.
func statements(script string) (all []client.Decoder) {
	for text := range strings.SplitSeq(script, ";\n") {
		if source := (&diag.Source{Name: "sql", Text: text}); !sql.IsEmpty(source) {
			all = append(all, client.SQL(source))
		}
	}
	return all
}

func execute(t testing.TB, session *client.Session, script string) {
	t.Helper()
	for _, statement := range statements(script) {
		if _, err := session.Collect(t.Context(), statement); err != nil {
			t.Fatal(err)
		}
	}
}

func encode(t testing.TB, unit *passes.Unit) []byte {
	t.Helper()
	var encoded bytes.Buffer
	if err := unit.Lowered.(*lowering.Plan).WriteBinary(&encoded); err != nil {
		t.Fatal(err)
	}
	return encoded.Bytes()
}

// shown spells each row by the types of a table, which may say more than Substrait's do.
func shown(rows [][]value.Value, as *client.Table, ordered bool) (lines []string) {
	for _, row := range rows {
		lines = append(lines, value.Show(row, as.Schema, time.UTC))
	}
	if !ordered {
		slices.Sort(lines)
	}
	return lines
}

func readFile(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestRecordedQueriesComeBackWithTheSameRowsOrAreRefused(t *testing.T) {
	folder, engine := filepath.Join(golden.Root(t), "testdata", "conformance"), newEngine(t)
	fixtures := readFile(t, filepath.Join(folder, "fixtures.sql"))
	paths, _ := filepath.Glob(filepath.Join(folder, "cases", "sql", "*.sql"))
	outcomes := map[outcome]int{}
	for _, path := range paths {
		cases := strings.Split(readFile(t, path), "-- case: ")
		for _, text := range cases[1:] {
			name, script, _ := strings.Cut(text, "\n")
			t.Run(name, func(t *testing.T) {
				outcomes[roundTrip(t, engine, fixtures+cases[0]+script, strings.HasSuffix(name, "_ordered"))]++
			})
		}
	}
	t.Log(outcomes)
	if outcomes[same] < 25*outcomes[refused] || outcomes[same] == 0 {
		t.Errorf("too few come back: %v", outcomes)
	}
}

type outcome string

const (
	noPlan  outcome = "no plan"
	same    outcome = "same"
	refused outcome = "refused"
)

// roundTrip compares the last query of a script with its plan, in columns and rows, or in whether it fails.
func roundTrip(t *testing.T, engine *backends.Session, script string, ordered bool) outcome {
	session, all := newWorkspace(t, engine).NewSession(""), statements(script)
	for _, statement := range all[:len(all)-1] {
		if _, err := session.Collect(t.Context(), statement); err != nil {
			return noPlan
		}
	}
	query := all[len(all)-1]
	compiled, err := session.Compile(t.Context(), query, lowering.Pass)
	if err != nil || compiled.Output != nil || varies(compiled.Unit.Plan) {
		return noPlan
	}
	want, wantErr := session.Collect(t.Context(), query)
	if wantErr != nil && diag.From(wantErr).Code == diag.RecursionRowLimitExceeded {
		return noPlan // that limit is the session's, and no part of a plan
	}
	execute(t, session, "RESET;\nSET spark.sql.timeType.enabled = true") // a plan carries its own settings
	back := substrait.Plan("plan", encode(t, compiled.Unit))
	if _, err := session.Compile(t.Context(), back); err != nil {
		if t.Log(err); diag.From(err).Code == diag.InternalError {
			t.Fail()
		}
		return refused
	}
	got, err := session.Collect(t.Context(), back)
	switch {
	case err != nil && diag.From(err).Code == diag.IncqlUncovered:
		t.Log(err)
		return refused
	case err != nil || wantErr != nil:
		if err == nil || wantErr == nil || diag.From(err).Code == diag.InternalError {
			t.Errorf("the plan ends with %v, and the query with %v", err, wantErr)
		}
	case !slices.EqualFunc(got.Schema.Fields, want.Schema.Fields, func(a, b types.Field) bool {
		return a.Name == strings.ToValidUTF8(b.Name, "\uFFFD") && a.Type.Kind == b.Type.Kind && a.Type.Scale == b.Type.Scale
	}):
		t.Errorf("the plan gives %s, and the query %s", got.Schema, want.Schema)
	case !slices.Equal(shown(got.Rows, want, ordered), shown(want.Rows, want, ordered)):
		t.Errorf("the plan gives\n%v, and the query\n%v", shown(got.Rows, want, ordered), shown(want.Rows, want, ordered))
	}
	return same
}

// varies reports whether two runs of a plan may differ.
func varies(p *plan.Plan) (found bool) {
	for _, tree := range p.Trees() {
		plan.Walk(tree, func(node plan.Node) bool {
			call, ok := node.(*plan.Call)
			found = found || ok && call.Signature.Is(function.Nondeterministic|function.Clocked)
			return !found
		})
	}
	return found
}
