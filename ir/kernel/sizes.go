package kernel

import (
	"context"
	"math"
	"strings"

	"github.com/incql/incql/ir/budget"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/function"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
	"github.com/incql/incql/ir/vector"
)

// What a kernel takes for each byte of its arguments: to copy or recode them, and to parse a text into a tree or a
// list.
const (
	copying = 4
	parsing = 64
)

// An estimate returns about how many bytes a call takes, given the size of its arguments. A float cannot overflow.
type estimate func(call *plan.Call, args list, size float64) float64

// estimates has the kernels that take more than a few times the size of their arguments.
// One that cannot know ahead, such as regexp_replace, follows its result with a budget.Meter.
var estimates = map[string]estimate{
	"repeatText": func(_ *plan.Call, args list, _ float64) float64 {
		return ofText(textLength(args[0]) * countOf(args[1]))
	},
	"drawText": func(_ *plan.Call, args list, _ float64) float64 { return ofText(countOf(args[0])) },
	"padding": func(_ *plan.Call, args list, size float64) float64 {
		return copying * (size + ofText(countOf(args[1])))
	},
	"replaceText": ofReplacing,
	"joinArray": func(_ *plan.Call, args list, size float64) float64 {
		return 2*size + count(args[0])*float64(value.SizeOfAll(args[1:]))
	},
	"joinStrings": func(_ *plan.Call, args list, size float64) float64 {
		return 2*size + count(args[1:]...)*textLength(args[0])
	},
	"repeatItem": func(_ *plan.Call, args list, _ float64) float64 {
		return ofArray(countOf(args[1]), value.Size(args[0]))
	},
	"insertItem": func(_ *plan.Call, args list, size float64) float64 {
		return size + ofArray(math.Abs(countOf(args[1])), value.SlotSize)
	},
	"zipArrays":  ofZipping,
	"sequenceOf": ofSequence,

	"toJSON": ofWriting, "toXML": ofWriting, "toVariant": ofWriting,
	"fromJSON": ofReading, "fromXML": ofReading, "fromAvro": ofReading, "variantAtPath": ofReading,

	"jsonAtPath": ofParsing, "jsonMember": ofParsing, "jsonArrayLength": ofParsing, "jsonObjectKeys": ofParsing,
	"jsonSchema": ofParsing,
	"fromCSV":    ofParsing, "csvSchema": ofParsing, "xmlSchema": ofParsing, "xpathValue": ofParsing,
	"parseVariant": ofParsing, "variantItems": ofParsing, "variantSchema": ofParsing,
	"regexpSplit": ofParsing, "textToMap": ofParsing, "translateText": ofTranslating,

	"findInSet": ofIndexing, "splitPart": ofIndexing, "titleCase": ofIndexing, "editDistance": ofIndexing,
	"regexpMatches": ofCopying, "regexpPosition": ofCopying, "arraysOverlap": ofCopying,
}

func ofCopying(_ *plan.Call, _ list, size float64) float64 { return copying * size }
func ofParsing(_ *plan.Call, _ list, size float64) float64 { return parsing * size }

// ofIndexing is for a kernel that keeps a word or two for each character.
func ofIndexing(_ *plan.Call, _ list, size float64) float64 { return 16 * size }

func ofTranslating(_ *plan.Call, args list, size float64) float64 {
	return copying*size + 4*parsing*float64(value.SizeOfAll(args[1:]))
}

func countOf(v value.Value) float64 {
	n, _ := v.(int64)
	return float64(n)
}

func textLength(v value.Value) float64 { return float64(value.Size(v) - value.SlotSize) }

// count returns how many values there are, with the elements of an array in its place.
func count(values ...value.Value) (n float64) {
	for _, v := range values {
		items, _ := v.(list)
		n += float64(max(len(items), 1))
	}
	return n
}

// ofText and ofArray allow for the copy that an engine is given.
// They leave a length past the fixed limits to the kernel's own error.
func ofText(length float64) float64 {
	if length > longestText {
		return 0
	}
	return 2 * length
}

func ofArray(length float64, itemSize int64) float64 {
	if length > longestArray {
		return 0
	}
	return length * float64(itemSize+16)
}

func ofReplacing(_ *plan.Call, args list, size float64) float64 {
	text, part := args[0].(string), args[1].(string)
	most := textLength(text) * textLength(args[2])
	if most > budget.Small && part != "" {
		most = float64(strings.Count(text, part)) * textLength(args[2])
	}
	return 2 * (size + most)
}

func ofZipping(_ *plan.Call, args list, size float64) float64 {
	longest := 0.0
	for _, arg := range args {
		longest = max(longest, count(arg))
	}
	return size + longest*float64(len(args)+2)*value.SlotSize
}

func ofSequence(call *plan.Call, args list, _ float64) float64 {
	span, stride := math.Abs(countOf(args[1])-countOf(args[0])), 1.0
	switch {
	case len(args) > 2 && call.Params[0].IsIntegral():
		stride = math.Abs(countOf(args[2]))
	case len(args) > 2:
		stride = math.Abs(shortestSpan(asCalendarInterval(args[2], call.Params[2])))
		if call.Params[0].Kind == types.KindDate {
			span *= value.MicrosPerDay
		}
	case call.Params[0].IsDateTime() && call.Params[0].Kind != types.KindDate:
		stride = value.MicrosPerDay
	}
	if stride == 0 {
		return 0
	}
	return ofArray(span/stride, value.SlotSize)
}

// ofWriting allows for a field's name, twice, beside each value.
func ofWriting(call *plan.Call, _ list, size float64) float64 {
	longestName, _ := shapeOf(call.Params[0])
	return size * (copying + 2*longestName/value.SlotSize)
}

// ofReading allows for a row of the widest struct for each object or element in the text.
func ofReading(call *plan.Call, args list, size float64) float64 {
	_, widest := shapeOf(call.Result)
	records := size / 2
	if text, ok := args[0].(string); ok {
		records = float64(strings.Count(text, "{") + strings.Count(text, "<"))
	}
	return parsing*size + records*widest*value.SlotSize
}

// shapeOf returns the longest name of a field within a type, and the most fields of a struct.
func shapeOf(t *types.Type) (longestName, widest float64) {
	if t.Element != nil {
		return shapeOf(t.Element)
	}
	widest = float64(len(t.Fields))
	for _, f := range t.Fields {
		name, width := shapeOf(f.Type)
		longestName, widest = max(longestName, name, float64(len(f.Name))), max(widest, width)
	}
	return longestName, widest
}

// estimateOf takes any kernel whose result has no fixed size to copy its arguments.
func estimateOf(call *plan.Call) estimate {
	need := estimates[call.Signature.Kernel]
	if need == nil && call.Signature.Function.Kind == function.Scalar && MayBeLarge(call.Result) {
		return ofCopying
	}
	return need
}

// sizeOfConstants returns the size of a call's constant arguments, and the places of the others.
func sizeOfConstants(call *plan.Call) (size int64, varying []int) {
	for i, arg := range call.Args {
		if v := constantOf(arg); v != nil {
			size += value.Size(v)
		} else {
			varying = append(varying, i)
		}
	}
	return size, varying
}

// reserving holds the memory that some work needs, if that is much.
func reserving(ctx context.Context, need float64, work func() error) error {
	if bytes := value.Saturate(need, 64); bytes > budget.Small {
		if err := budget.Reserve(ctx, bytes); err != nil {
			return diag.From(err)
		}
		defer budget.Release(bytes)
	}
	return work()
}

// budgeted makes a kernel reserve its memory first.
func budgeted(ctx context.Context, call *plan.Call, run Func) Func {
	need := estimateOf(call)
	if need == nil {
		return run
	}
	constant, varying := sizeOfConstants(call)
	return func(args list) (result value.Value, err error) {
		size := constant
		for _, i := range varying {
			size += value.Size(args[i])
		}
		err = reserving(ctx, need(call, args, float64(size)), func() (err error) {
			result, err = run(args)
			return err
		})
		return result, err
	}
}

// shortBytes is the size of arguments from which no kernel makes more than budget.Small, but for one that takes a
// count. Those are written with boxed values.
const shortBytes = 2 << 10

// budgetedRows is budgeted for an engine. It spares short arguments the boxing that an estimate needs.
// Unchecked, unless it is nil, does for rows whose arguments are known to be short.
func budgetedRows(ctx context.Context, call *plan.Call, f forms) (run, unchecked RowFunc) {
	need := estimateOf(call)
	switch {
	case need == nil:
		return f.unboxed(), nil
	case f.rows == nil:
		return rowsOf(budgeted(ctx, call, f.boxed)), nil
	}
	constant, varying := sizeOfConstants(call)
	return func(r *Row) error {
		size := constant
		for _, i := range varying {
			size += r.Args[i].Size(r.At)
		}
		if size <= shortBytes {
			return f.rows(r)
		}
		return reserving(ctx, need(call, r.boxed(), float64(size)), func() error { return f.rows(r) })
	}, f.rows
}

// areShort reports whether the arguments of each of so many rows are short, where that is quick to tell.
func areShort(args []vector.Column, count int) bool {
	size := 0
	for i := range args {
		switch c := &args[i]; vector.ShapeOf(c.Type) {
		case vector.Fixed:
		case vector.Text:
			size += c.Longest(count)
		default:
			return false
		}
	}
	return size <= shortBytes
}

func isText(t *types.Type) bool { return t.Kind == types.KindString || t.Kind == types.KindBinary }

// MayBeLarge reports whether the values of a type have no fixed size.
func MayBeLarge(t *types.Type) bool { return isText(t) || t.IsNested() || t.Kind == types.KindVariant }
