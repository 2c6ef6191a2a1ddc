package bind

import (
	"strings"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/text/datetime"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
)

var (
	unitFunctions = [...]string{
		types.Year: "year", types.Month: "month", types.Day: "day", types.Hour: "hour", types.Minute: "minute",
		types.Second: "exact_second",
	}
	fieldFunctions = map[string]string{
		"yearofweek": "yearofweek", "quarter": "quarter", "qtr": "quarter", "week": "weekofyear", "w": "weekofyear",
		"weeks":     "weekofyear",
		"dayofweek": "dayofweek", "dow": "dayofweek", "dayofweek_iso": "iso_weekday", "dow_iso": "iso_weekday",
		"doy": "dayofyear",
	}
)

func unknownField(field string, source *types.Type) *diag.Diagnostic {
	return diag.New(diag.InvalidExtractField, "a value of the type %s has no field `%s`", source.SQL(), field)
}

// FieldFunction returns the name of the function that computes a call of extract, or "" if the field is null.
func (c *Context) FieldFunction(call *plan.Call) string {
	field, known := c.constant(call, 0).Value.(string)
	if unit, ok := value.FieldUnit(field); ok {
		return unitFunctions[unit]
	}
	name := fieldFunctions[strings.ToLower(field)]
	if known && name == "" {
		panic(unknownField(field, call.Params[1]))
	}
	return name
}

func extractField(c *Context, call *plan.Call) {
	call.Result = types.Double
	if name := c.FieldFunction(call); name != "" {
		field := c.Call(name, call.Args[1])
		call.Result, call.MayBeNull = field.Result, field.MayBeNull
	}
}

func intervalField(c *Context, call *plan.Call) {
	field, known := c.constant(call, 0).Value.(string)
	unit, ok := value.FieldUnit(field)
	switch source := call.Params[1]; {
	case !known:
		call.Result = types.Double
	case !ok || source.IsInterval() && (unit < source.From || unit > source.To):
		panic(unknownField(field, source))
	case unit == types.Year || unit == types.Day:
		call.Result = types.Int
	case unit == types.Second:
		call.Result = types.Decimal(8, 6)
	default:
		call.Result = types.Byte
	}
}

// wholeDays takes no bigint, and a string only if it is constant.
func wholeDays(c *Context, call *plan.Call) {
	t := call.Params[1]
	if t.Kind != types.KindVoid && (!t.IsIntegral() || t.Kind == types.KindLong) &&
		(!isString(t) || call.Mode.LegacySession && c.Fold(call.Args[1]) == nil) {
		panic(wrongType(call.Name, 1, "an int, a smallint or a tinyint", t))
	}
	call.Params[1] = types.Int
	if call.MayBeNull = nullable(call); !isString(t) || !call.Mode.LegacySession {
		return
	}
	if days := c.Fold(Cast(call.Args[1], types.Int, call.Mode.With(plan.Try))); days.Value == nil {
		panic(diag.New(diag.SecondFunctionArgumentNotInteger, "the second argument of %s must be an integer", call.Name))
	}
}

// timeSource reads anything but a date or a timestamp as a string.
// Without a pattern, a timestamp may come from a number too.
func timeSource(c *Context, call *plan.Call) {
	t := call.Params[0]
	countsSeconds := t.IsNumeric() && len(call.Args) == 1 && call.Result.Kind == types.KindTimestamp
	switch {
	case t.IsDateTime() || countsSeconds:
	case c.implicitCost(t, types.String) >= impossible ||
		call.Result.Kind == types.KindLong && !isString(t) && t.Kind != types.KindVoid:
		panic(wrongType(call.Name, 0, "a string, a date or a timestamp", t))
	default:
		call.Params[0] = types.String
	}
	if len(call.Args) == 1 && !strings.HasPrefix(call.Name, "try_") {
		call.MayBeNull = call.Args[0].Nullable() || MayGiveNull(call.Params[0], call.Result)
	}
}

// formatPattern rejects a literal pattern before any row is read.
func formatPattern(_ *Context, call *plan.Call) {
	if literal, ok := call.Args[1].(*plan.Literal); ok && isString(literal.Of) && literal.Value != nil {
		if _, err := datetime.NewFormatter(literal.Value.(string), call.Mode.LegacyTime); err != nil {
			panic(diag.From(err))
		}
	}
}

// BucketLengths returns the duration, the slide and the offset of a call of window, in microseconds.
func (c *Context) BucketLengths(call *plan.Call) (lengths [3]int64) {
	for i := range call.Args[1:] {
		switch literal := c.constant(call, i+1); {
		case literal.Value != nil && literal.Of.IsIntegral():
			lengths[i] = literal.Value.(int64)
		case literal.Value != nil && isString(literal.Of):
			interval, ok := value.ParseCalendarInterval(literal.Value.(string))
			if !ok {
				panic(diag.New(diag.CannotParseInterval, "'%s' is no interval", literal.Value))
			} else if interval.Months != 0 {
				panic(diag.New(diag.InvalidArgument, "window cannot count in months, whose length varies: %s", literal.Value))
			}
			lengths[i] = int64(interval.Days)*value.MicrosPerDay + interval.Micros
		default:
			panic(diag.New(diag.InvalidQuery,
				"argument %d of window must be a string such as '10 minutes', or microseconds", i+2))
		}
	}
	if len(call.Args) == 2 {
		lengths[1] = lengths[0]
	}
	return lengths
}

func timeBuckets(c *Context, call *plan.Call) {
	const mostOverlaps = 100_000
	lengths := c.BucketLengths(call)
	switch duration, slide, offset := lengths[0], lengths[1], lengths[2]; {
	case duration <= 0 || slide <= 0:
		panic(diag.New(diag.DatatypeMismatchValueOutOfRange, "the duration and the slide of window must be positive"))
	case slide > duration || max(offset, -offset) >= slide:
		panic(diag.New(diag.DatatypeMismatchParameterConstraintViolation,
			"the slide of window must be at most its duration, and more than its offset"))
	case duration/slide > mostOverlaps:
		panic(diag.New(diag.IncqlLimit, "window puts each row in %d buckets, and the limit is %d",
			duration/slide, mostOverlaps))
	}
	t := call.Params[0]
	if t.Kind == types.KindStruct {
		panic(diag.Unsupported("window over the buckets of another").WithHint("pass window_time(window)"))
	} else if c.implicitCost(t, types.Timestamp) >= impossible {
		panic(wrongType(call.Name, 0, "a timestamp", t))
	} else if t.Kind != types.KindTimestampNTZ {
		t = types.Timestamp
	}
	bucket := types.Struct(types.Field{Name: "start", Type: t, Nullable: true},
		types.Field{Name: "end", Type: t, Nullable: true})
	call.Params[0], call.Result = t,
		types.Struct(types.Field{Name: "window", Type: bucket, Nullable: lengths[0] != lengths[1]})
}
