// Package xslices has what the standard package slices lacks.
package xslices

// Map returns what convert makes of each item. Like slices.Clone, it keeps nil apart from empty.
func Map[From, To any](items []From, convert func(From) To) []To {
	if items == nil {
		return nil
	}
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// Ordinals returns the numbers from 0 up to and without count.
func Ordinals[N int | int32](count N) []N {
	all := make([]N, count)
	for i := range all {
		all[i] = N(i)
	}
	return all
}
