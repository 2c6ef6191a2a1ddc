// Package function is the catalog of built-in functions, generated from spec/functions.
// docs/spec.md explains each property.
package function

import (
	"slices"
	"sync"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/evidence"
	"github.com/incql/incql/ir/types"
)

// Kind is where a function may be called.
type Kind uint8

// The kinds.
const (
	Scalar Kind = iota
	Aggregate
	Window
	Generator
)

// Function is a name and its signatures.
type Function struct {
	Name        string
	Aliases     []string
	Kind        Kind
	Unsupported string // why calls are refused, if they are
	Signatures  []*Signature
	Python      *Python // of a client's own function
}

// Signature is one way to call a function.
type Signature struct {
	Function    *Function
	Params      []Param
	Result      *Pattern
	Rule        string // a Go rule that refines the types
	Null        string // when the result may be null; empty means "if_any"
	Flags       Flags
	Display     string
	DisplayRule string
	Lineage     evidence.Transformation
	Restriction string // how results may differ from Spark's
	Raises      []diag.Code
	Expansions  []Expansion
	Lowerings   []Lowering
	Kernel      string
}

// ParamAt returns the parameter that takes argument i: past the end, the variadic one.
func (s *Signature) ParamAt(i int) *Param { return &s.Params[min(i, len(s.Params)-1)] }

// ParamIndex returns the position of the named parameter, or -1.
func (s *Signature) ParamIndex(name string) int {
	return slices.IndexFunc(s.Params, func(p Param) bool { return p.Name == name })
}

// Param is a parameter of a signature.
type Param struct {
	Name     string
	Type     *Pattern
	Const    bool // the argument must be constant, and is a literal after analysis
	Exact    bool // the argument gets no implicit cast, other than of a null, or of a number to a wider type
	Optional bool // the argument may be left out; a variadic one may then be empty
	Secret   bool // evidence shows no constant of the argument
	Variadic bool
	Default  *Term
}

// Class is a set of types.
type Class uint8

// The classes.
const (
	ClassAny Class = iota
	ClassNumeric
	ClassIntegral
	ClassFloating
	ClassDecimal
	ClassOrderable
	ClassAtomic
	ClassDaytime
	ClassYearmonth
	ClassInterval
	ClassTime
	ClassArray
	ClassMap
	ClassStruct
	ClassLambda
)

// Pattern is one type, or a class of types that may bind a variable.
type Pattern struct {
	Type      *types.Type
	Class     Class
	Variable  string
	Args      []*Pattern // an element; a key and a value; fields; or a lambda's parameters and then its result
	Fields    []string
	NeverNull bool
	MayBeNull bool
}

// Term is the body of an expansion, or a default: a call, a cast, a lambda, a name, or else a literal.
type Term struct {
	Call   string
	Cast   *Pattern
	Try    bool
	Lambda []string
	Args   []*Term
	Name   string
	Type   *types.Type
	Value  any
}

// Expansion defines a function by other functions, for every target. An empty mode means every mode.
type Expansion struct {
	Mode string
	Body *Term
	Rule string
}

// Lowering spells a function for one target. An empty mode means every mode.
type Lowering struct {
	Target   string
	Mode     string
	On       []types.Kind // if set, every argument must be of one of these kinds
	Template string
	Rule     string
	Differs  string // at which edge the result is not Spark's
}

var byName = sync.OnceValue(func() map[string]*Function {
	index := map[string]*Function{}
	for _, family := range families {
		for _, f := range family {
			index[f.Name] = f
			for _, alias := range f.Aliases {
				index[alias] = f
			}
			for _, s := range f.Signatures {
				s.Function = f
			}
		}
	}
	return index
})

// Lookup returns the function with that lower-case name or alias, or nil.
func Lookup(name string) *Function { return byName()[name] }

// IsInternal reports whether users cannot call the function by name.
func (f *Function) IsInternal() bool { return len(f.Signatures) > 0 && f.Signatures[0].Is(Internal) }

// All returns every function, in the order of the spec.
func All() []*Function {
	byName()
	return slices.Concat(families...)
}

// Names returns every name and alias that users can call, sorted.
func Names() []string {
	var names []string
	for name, f := range byName() {
		if !f.IsInternal() {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}
