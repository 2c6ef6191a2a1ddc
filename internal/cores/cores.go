// Package cores knows how much work the process can do at once.
package cores

import "runtime"

var count = runtime.GOMAXPROCS(0)

// Count returns the number of cores that the process started with.
func Count() int { return count }

// KeepOneSpare gives Go's scheduler one processor more than there are cores.
// An engine's threads call into Go for each batch of rows. Without an idle processor, the scheduler takes theirs away
// as soon as they return, and wakes every few microseconds to do so. That costs a tenth of such a query's time.
func KeepOneSpare() { runtime.GOMAXPROCS(count + 1) }
