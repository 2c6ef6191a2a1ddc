package kernel

import (
	"slices"
	"sync"

	"github.com/incql/incql/ir/budget"
)

// Numbering returns the kernel that gives the number of its argument, or null if that has none.
// The keys are those of vector.Column.AppendKey.
func Numbering(numbers map[string]int) *Vector {
	return &Vector{Run: func(r *Row) error {
		r.key = r.Args[0].AppendKey(r.key[:0], r.At)
		if number, found := numbers[string(r.key)]; found {
			r.Out.Int(int64(number))
		} else {
			r.Out.Null()
		}
		return nil
	}}
}

// FirstSeen returns a kernel that numbers the distinct rows of its arguments as it meets them.
func FirstSeen() *Vector {
	const entryBytes = 48
	var mutex sync.Mutex
	numbers, unchecked := map[string]int{}, 0
	return &Vector{Run: func(r *Row) error {
		r.key = r.key[:0]
		for i := range r.Args {
			r.key = r.Args[i].AppendKey(r.key, r.At)
		}
		mutex.Lock()
		defer mutex.Unlock()
		number, found := numbers[string(r.key)]
		if !found {
			number = len(numbers)
			numbers[string(r.key)] = number
			unchecked += len(r.key) + entryBytes
		}
		if unchecked > budget.Small {
			unchecked = 0
			if err := budget.Check(budget.Small + int64(len(numbers))*entryBytes); err != nil { // for the map to double
				return err
			}
		}
		r.Out.Int(int64(number))
		return nil
	}}
}

// Spreading returns the kernel that takes an array of structs of a place and a value.
// It gives an array of so many elements, with each value at its place, and nulls at the others.
func Spreading(length int) *Vector {
	return &Vector{Strict: true, Run: func(r *Row) error {
		cells, elements := &r.Args[0].Parts[0], r.Out.Parts[0]
		r.places = slices.Grow(r.places[:0], length)[:length]
		clear(r.places)
		for at, end := r.Args[0].Span(r.At); at < end; at++ {
			if place := &cells.Parts[0]; !place.IsNull(at) {
				r.places[place.Int(at)] = at + 1
			}
		}
		for _, after := range r.places {
			if after == 0 {
				elements.Null()
			} else {
				elements.Copy(&cells.Parts[1], after-1)
			}
		}
		r.Out.End()
		return nil
	}}
}
