package kernel

import (
	"encoding/base64"
	"encoding/hex"
	"math"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/incql/incql/internal/xslices"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/function"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/text/regex"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
	"github.com/incql/incql/ir/vector"
)

var ansi = &plan.Mode{Errors: plan.ANSI, TimeZone: "America/New_York"}

func pick[T any](r *rand.Rand, items ...T) T { return items[r.IntN(len(items))] }

func textFrom(r *rand.Rand, most int, parts ...string) string {
	var text strings.Builder
	for range r.IntN(most + 1) {
		text.WriteString(pick(r, parts...))
	}
	return text.String()
}

// callOf takes a type for each argument that varies, and a literal for each other.
func callOf(name string, result *types.Type, args ...any) *plan.Call {
	call := &plan.Call{Name: name, Signature: function.Lookup(name).Signatures[0], Result: result, Mode: ansi}
	for _, arg := range args {
		switch arg := arg.(type) {
		case *types.Type:
			call.Args = append(call.Args, (&plan.Column{Field: types.Field{Type: arg}}).Ref())
		case string:
			call.Args = append(call.Args, &plan.Literal{Of: types.String, Value: arg})
		case int:
			call.Args = append(call.Args, &plan.Literal{Of: types.Int, Value: int64(arg)})
		}
	}
	call.Params = xslices.Map(call.Args, plan.Expr.Type)
	return call
}

func outcome(v value.Value, t *types.Type, err error) string {
	if err != nil {
		return string(diag.From(err).Code)
	}
	return value.Describe(v, t)
}

// wantAlike runs a Vector on all rows at once, or where one fails on each alone, and compares it with a plain Func.
func wantAlike(t *testing.T, v *Vector, plain Func, params []*types.Type, result *types.Type, rows []list) {
	t.Helper()
	args, out := make([]vector.Column, len(params)), vector.NewBuilder(result)
	for j, param := range params {
		column := vector.NewBuilder(param)
		for _, row := range rows {
			column.Value(row[j])
		}
		args[j] = column.Column()
	}
	err := v.Evaluate(t.Context(), args, len(rows), out, nil)
	got := out.Column()
	for i, row := range rows {
		if err != nil && len(rows) > 1 {
			wantAlike(t, v, plain, params, result, rows[i:i+1])
			continue
		}
		var gave value.Value
		if err == nil {
			gave = got.Value(i)
		}
		want, failure := plain(row)
		if a, b := outcome(gave, result, err), outcome(want, result, failure); a != b {
			t.Fatalf("%v to %s of %q: got %s, want %s", params, result, row, a, b)
		}
	}
}

// wantAsBoxed compares the two forms of a kernel. Draw gives a value of each argument that varies.
func wantAsBoxed(t *testing.T, call *plan.Call, count int, draw func(*types.Type) value.Value) {
	t.Helper()
	plain := diag.Must(Bind(t.Context(), call))
	wantAs(t, call, plain, count, draw)
}

func wantAs(t *testing.T, call *plan.Call, plain Func, count int, draw func(*types.Type) value.Value) {
	t.Helper()
	rows := make([]list, count)
	for i := range rows {
		rows[i] = xslices.Map(call.Args, func(arg plan.Expr) value.Value {
			if v := constantOf(arg); v != nil {
				return v
			}
			return draw(arg.Type())
		})
	}
	wantAlike(t, diag.Must(BindVector(t.Context(), call)), plain, call.Params, call.Result, rows)
}

func someDecimalType(r *rand.Rand) *types.Type {
	precision := pick(r, 38, 18, 19, 12, 1+r.IntN(38))
	return types.Decimal(precision, r.IntN(pick(r, precision, min(precision, 4))+1))
}

// someDecimal has many zeros, nines and fives, which make ties and carries.
func someDecimal(r *rand.Rand, t *types.Type, mostDigits int) value.Value {
	if r.IntN(20) == 0 {
		return nil
	}
	digits := textFrom(r, min(t.Precision, mostDigits), "0", "0", "9", "5", "1", "2", "7")
	n, _ := new(big.Int).SetString(pick(r, "0", "-0")+digits, 10)
	return n
}

func someDouble(r *rand.Rand) float64 {
	short := float64(r.Int64N(int64(math.Pow10(r.IntN(17))))*pick[int64](r, 1, 5)) / math.Pow10(r.IntN(9))
	return pick(r, 1.0, -1) * pick(r, short, short, short, math.Nextafter(short, 0), r.Float64(),
		math.Ldexp(1, r.IntN(90)-30), math.Float64frombits(r.Uint64()), pick(r, math.NaN(), math.Inf(1), 0))
}

func TestDecimalArithmeticIsThatOfBigIntegers(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 1500 {
		a, b, result, digits := someDecimalType(r), someDecimalType(r), someDecimalType(r), pick(r, 5, 9, 18, 38)
		draw := func(t *types.Type) value.Value { return someDecimal(r, t, digits) }
		wantAsBoxed(t, callOf(pick(r, "+", "-", "*", "/", "%"), result, a, b), 8, draw)
		kept := r.IntN(a.Scale + 2)
		rounded := types.Decimal(min(38, a.Precision+r.IntN(2)), min(kept, a.Scale))
		wantAsBoxed(t, callOf(pick(r, "round", "bround", "floor", "ceil"), rounded, a, kept), 8, draw)
	}
}

func TestMeansAreThoseOfBigIntegers(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 3000 {
		of := someDecimalType(r)
		sum, result := types.Decimal(38, of.Scale), types.Decimal(min(38, of.Precision+4), min(38, of.Scale+4))
		plain, try := Mean(of.Scale, result)
		if n := someDecimal(r, of, 38); n != nil {
			row := list{n, pick(r, 1, 2, 8, 32, 1+r.Int64N(1000))}
			wantAlike(t, Shortened(plain, try), plain, []*types.Type{sum, types.Long}, result, []list{row})
		}
	}
}

func TestDoublesRoundAsTheyPrint(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for digits := range 20 {
		for _, name := range []string{"round", "bround"} {
			wantAsBoxed(t, callOf(name, types.Double, types.Double, digits), 500,
				func(*types.Type) value.Value { return someDouble(r) })
		}
	}
}

func TestCastsOfColumnsAreThoseOfValues(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	someType := func() *types.Type {
		return pick(r, types.String, types.String, types.Double, types.Float, types.Int, types.Long, types.Byte,
			types.Date, types.Timestamp, types.TimestampNTZ, someDecimalType(r), someDecimalType(r), someDecimalType(r))
	}
	draw := func(t *types.Type) value.Value {
		switch t.Kind {
		case types.KindString:
			return pick(r, pick(r, "", "-", "+", " ")+textFrom(r, 21, "0", "5", "9", "1", "3", pick(r, ".", "e", "4")),
				value.FormatTimestamp(r.Int64N(4e15))[:4+r.IntN(15)])
		case types.KindDecimal:
			return someDecimal(r, t, pick(r, 6, 38))
		case types.KindFloat, types.KindDouble:
			return roundedTo(t, someDouble(r))
		}
		return value.Wrap(int64(r.Uint64())>>r.IntN(64), value.Bits(t))
	}
	for range 4000 {
		from, to := someType(), someType()
		mode := ansi.With(pick(r, plan.ANSI, plan.Legacy, plan.Try))
		convert, rows := Cast(from, to, mode), make([]list, 6)
		for i := range rows {
			rows[i] = list{draw(from)}
		}
		if castShortcut(from, to, mode) != nil {
			wantAlike(t, CastVector(from, to, mode), func(args list) (value.Value, error) { return convert(args[0]) },
				[]*types.Type{from}, to, rows)
		}
	}
}

func TestTextKernelsAgreeWithTheLibrary(t *testing.T) {
	r := rand.New(rand.NewPCG(9, 10))
	draw := func(t *types.Type) value.Value {
		text := textFrom(r, 70, " ", "a", "z", "A", "Z", "@", "[", "`", "{", "\x7f", pick(r, "m", "M", "m", "ß", "İ"))
		if t.Kind == types.KindBinary {
			return []byte(text)
		}
		return text
	}
	for name, want := range map[string]func(string) string{
		"upper": cases.Upper(language.Und).String, "lower": cases.Lower(language.Und).String,
		"rtrim": func(text string) string { return strings.TrimRight(text, " ") },
		"hex":   func(text string) string { return strings.ToUpper(hex.EncodeToString([]byte(text))) },
		"base64": func(text string) string {
			all := base64.StdEncoding.EncodeToString([]byte(text))
			if len(all) <= 76 {
				return all
			}
			return all[:76] + "\r\n" + all[76:]
		},
	} {
		of := types.String
		if name == "base64" {
			of = types.Binary
		}
		wantAs(t, callOf(name, types.String, of), func(args list) (value.Value, error) {
			return want(textOf(args[0])), nil
		}, 1000, draw)
	}
	for range 200 {
		set := func() string { return textFrom(r, 4, "a", "z", "@", " ", "\x00") }
		wantAsBoxed(t, callOf("translate", types.String, types.String, set(), set()), 5, draw)
	}
}

func TestStraightPatternsMatchAsAnyOther(t *testing.T) {
	r, straight := rand.New(rand.NewPCG(11, 12)), 0
	piece := func() string {
		return textFrom(r, 2, pick(r, "a", "b", `\d`, `\w`, `\s`, ".", "[^a]", "é", "[aé]", "1")+
			pick(r, "", "", "*", "+", "?", "{2}", "{1,2}", "*?"))
	}
	draw := func(*types.Type) value.Value { return textFrom(r, 8, "a", "a", "b", "1", "2", " ", "é", "\n", "😀") }
	for range 1500 {
		source := pick(r, "", "", "^") + piece() + "(" + piece() + ")" + piece()
		if p, err := regex.Compile(source); err != nil || p.Straight() == nil {
			continue
		}
		straight++
		wantAsBoxed(t, callOf("regexp_extract", types.String, types.String, source, r.IntN(2)), 10, draw)
		wantAsBoxed(t, callOf("regexp_replace", types.String, types.String, source, pick(r, "", "<$1>", "$0-"), 1), 10, draw)
	}
	if straight < 500 {
		t.Errorf("only %d patterns were straight", straight)
	}
	long := func(*types.Type) value.Value {
		return strings.Repeat("a", 150) + textFrom(r, 4, "a", "b", "é", "1") + strings.Repeat("a", 90) + pick(r, "", "b")
	}
	for _, source := range []string{"(a*)a*b", "^(a*)a*b", "(a*)a*b?", "a+(a*)1"} {
		wantAsBoxed(t, callOf("regexp_extract", types.String, types.String, source, 1), 10, long)
		wantAsBoxed(t, callOf("regexp_replace", types.String, types.String, source, "<$1>", 1), 10, long)
	}
	hard := callOf("regexp_extract", types.String, types.String, "(a*)a*b", 1)
	wantAsBoxed(t, hard, 1, func(*types.Type) value.Value { return strings.Repeat("a", 100) + "c ab" })
}

func TestMapsOfTextAreThoseOfThePlainKernel(t *testing.T) {
	r := rand.New(rand.NewPCG(13, 14))
	call := callOf("str_to_map", types.Map(types.String, types.String, true), types.String, ",", ":")
	wantAsBoxed(t, call, 2000, func(*types.Type) value.Value { return textFrom(r, 8, "a", "b", "c", ",", ":", ":") })
}

func TestPlainURLsHaveThePartsOfAnyOther(t *testing.T) {
	r, plain := rand.New(rand.NewPCG(15, 16)), 0
	for range 20_000 {
		text := pick(r, "http://", "s3://", "x://", "://") + textFrom(r, 4, "a", "b.", "1", "-", ".", "_", ":8", "c") +
			textFrom(r, 6, "/", "/p", "?", "k=", "v", "&", "#", "%2f", "%", "@", ":", " ")
		url, ok := cutPlainURL(text)
		if !ok {
			continue
		}
		plain++
		parts := urlParts(text)
		for _, name := range []string{"PROTOCOL", "AUTHORITY", "USERINFO", "HOST", "FILE", "PATH", "QUERY", "REF", "x"} {
			want, exists := parts[name]
			if got, found := url.part(name); parts == nil || got != want || found != exists {
				t.Fatalf("%s of %q is %q, and not %q", name, text, got, want)
			}
		}
	}
	if plain < 500 {
		t.Errorf("only %d URLs were plain", plain)
	}
}
