package sql

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/testdata/golden"
)

func text(sql string) *diag.Source { return &diag.Source{Name: "q.sql", Text: sql} }

func describe(node ingress.Node, err error) string {
	if err != nil {
		return diag.From(err).Render()
	}
	return ingress.Format(node)
}

// TestDecode takes the commands statement, script, expr and type.
func TestDecode(t *testing.T) {
	golden.Run(t, "decode", func(*testing.T) func(*golden.Case) string {
		return func(c *golden.Case) string {
			switch c.Cmd {
			case "expr":
				return describe(Parser{}.Expr(text(c.Input)))
			case "type":
				parsed, err := Parser{}.Type(text(c.Input))
				if err != nil {
					return describe(nil, err)
				}
				return parsed.String()
			case "script":
				var parts []string
				for script := NewScript(text(c.Input)); script.More(); {
					decoded, err := script.Next(Options{})
					parts = append(parts, strings.TrimSpace(describe(decoded.Root, err)))
				}
				return strings.Join(parts, "\n")
			}
			decoded, err := Decode(text(c.Input), Options{})
			return describe(decoded.Root, err)
		}
	})
}

// checkFailure accepts an error only if it is a diagnostic that lies within the text, and can be shown.
func checkFailure(t *testing.T, sql string, err error) {
	t.Helper()
	d, ok := errors.AsType[*diag.Diagnostic](err)
	if !ok || d.Code == diag.InternalError || d.Render() == "" {
		t.Fatalf("%q: %v", sql, err)
	}
	if at := d.Origin; at.Source == nil || at.Start < 0 || at.Start > at.End || int(at.End) > len(at.Source.Text) {
		t.Fatalf("%q: %v has no place in the text", sql, err)
	}
}

func FuzzScript(f *testing.F) {
	for _, seed := range []string{
		"", ";;", "SELECT 1; SELECT", "/* /* */", "SELECT 'a\\", "SELECT `", "\ufeffselect\r\n1", "SELECT ((1)", "SELECT 1))",
		"WITH RECURSIVE c(n) AS (VALUES (1) UNION ALL SELECT n + 1 FROM c) SELECT * FROM c LIMIT 3",
		"SELECT a.b[0], -x::INT, INTERVAL '1 2' DAY TO HOUR, 1e400BD, x -> y FROM t NATURAL FULL JOIN u TABLESAMPLE (1 PERCENT)",
		"SELECT sum(x) FILTER (WHERE y) OVER (PARTITION BY a ORDER BY b RANGE 1 PRECEDING) FROM t GROUP BY GROUPING SETS " +
			"((a), ())",
		"FROM t |> WHERE a NOT LIKE ANY ('a', r'\\') |> AGGREGATE count(*) GROUP BY b",
		"SELECT * EXCEPT (a) FROM t PIVOT (max(x) FOR k IN (1 AS one)) LATERAL VIEW OUTER explode(xs) v AS x",
		"CREATE TABLE t (a MAP<INT, ARRAY<STRUCT<b: CHAR(2)>>> NOT NULL DEFAULT 1) USING csv OPTIONS (header true) " +
			"PARTITIONED BY (a)",
		"INSERT OVERWRITE t PARTITION (a = 1) SELECT IDENTIFIER('x'), :p; SET a.b = c d; SET TIME ZONE INTERVAL 1 HOUR",
		"BEGIN DECLARE EXIT HANDLER FOR SQLEXCEPTION SELECT 1; l: WHILE a DO IF b THEN LEAVE l; END IF; END WHILE; END; USE d",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, sql string) {
		script := NewScript(text(sql))
		for range len(sql) + 2 {
			decoded, err := script.Next(Options{})
			switch {
			case errors.Is(err, io.EOF):
				return
			case err != nil:
				checkFailure(t, sql, err)
			case ingress.Format(decoded.Root) == "":
				t.Fatalf("%q prints as nothing", sql)
			}
		}
		t.Fatalf("%q has more statements than characters", sql)
	})
}

// FuzzType also checks that a type reads back from its SQL and from its JSON.
func FuzzType(f *testing.F) {
	for _, seed := range []string{
		"int", "DECIMAL(38, 39)", "varchar(0)", "array<array<int>>", "map<string,struct<`a b`: date not null comment 'c'>>",
		"struct<>", "a INT, b STRING", "interval hour to second", "interval month to year", "time(7)", "array<",
		"decimal(99999999999999999999)",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, ddl string) {
		parsed, err := Parser{}.Type(text(ddl))
		if err != nil {
			checkFailure(t, ddl, err)
			return
		}
		if again, err := (Parser{}).Type(text(parsed.SQL())); err != nil || !again.Equal(parsed) {
			t.Errorf("%q is written %s, which reads as %v, %v", ddl, parsed.SQL(), again, err)
		}
		if again, err := types.FromJSON(parsed.JSON()); strings.ToValidUTF8(ddl, "") == ddl &&
			(err != nil || !again.Equal(parsed)) {
			t.Errorf("%q is written %s, which reads as %v, %v", ddl, parsed.JSON(), again, err)
		}
	})
}

// allocated returns how many bytes decoding takes.
// A rule that backtracks, or that copies what it has read, shows in it.
func allocated(t *testing.T, sql string) float64 {
	t.Helper()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	if _, err := Decode(text(sql), Options{}); err != nil {
		t.Fatal(err)
	}
	runtime.ReadMemStats(&after)
	return float64(after.TotalAlloc - before.TotalAlloc)
}

func TestWorkIsLinear(t *testing.T) {
	const small, growth = 40, 8
	for _, shape := range [][4]string{ // start, what opens a level, the middle, what closes a level
		{"SELECT ", "(", "1", ")"},
		{"SELECT ", "(1, ", "1", ")"},
		{"SELECT ", "(SELECT ", "1", ")"},
		{"SELECT ", "((SELECT ", "1", ") + 1)"},
		{"SELECT ", "f(x -> ", "1", ")"},
		{"SELECT ", "CASE WHEN a THEN ", "1", " END"},
		{"SELECT ", "a IN (", "1", ")"},
		{"SELECT ", "a OR ", "b", ""},
		{"SELECT ", "'a' ", "'b'", ""},
		{"SELECT ", "a.", "b", ""},
		{"SELECT ", "/* ", "", " */1"},
		{"SELECT * FROM ", "(", "t", " JOIN u ON a)"},
		{"SELECT * FROM ", "(SELECT * FROM ", "t", ")"},
		{"", "(", "SELECT 1", " UNION SELECT 2)"},
		{"", "SELECT 1 UNION ALL ", "SELECT 2", ""},
		{"", "WITH c AS (", "SELECT 1", ") TABLE c"},
		{"VALUES ", "(1, 'a'), ", "(2, 'b')", ""},
		{"FROM t", " |> SELECT a", "", ""},
		{"SELECT CAST(a AS ", "ARRAY<", "INT", ">"},
		{"BEGIN ", "SELECT CASE WHEN a THEN 1 END; ", "END", ""},
		{"BEGIN ", "IF a THEN BEGIN ", "SELECT 1;", " END; END IF;"},
	} {
		build := func(n int) string {
			sql := shape[0] + strings.Repeat(shape[1], n) + shape[2] + strings.Repeat(shape[3], n)
			if strings.HasSuffix(sql, ";") {
				return sql + " END"
			}
			return sql + strings.Repeat(")", strings.Count(sql, "(")-strings.Count(sql, ")"))
		}
		t.Run(fmt.Sprint(shape), func(t *testing.T) {
			if ratio := allocated(t, build(small*growth)) / allocated(t, build(small)); ratio > 2*growth {
				t.Errorf("%d times the text takes %.0f times the memory", growth, ratio)
			}
		})
	}
}

func TestAttributeName(t *testing.T) {
	for name, want := range map[string]string{
		"a.b": `["a" "b"]`, "`a.b`.c d": `["a.b" "c d"]`, "`a``b`": "[\"a`b\"]", "a.": "", "a`b": "", "`a`b": "",
	} {
		path, err := AttributeName(name)
		if got := fmt.Sprintf("%q", []string(path)); (err != nil) != (want == "") || err == nil && got != want {
			t.Errorf("%s gives %s, %v", name, got, err)
		}
	}
}
