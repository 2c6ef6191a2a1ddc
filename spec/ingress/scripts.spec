# SQL scripts: BEGIN ... END, and what stands within. A label is in lower case, and may be empty.

// Block runs its steps with variables of their own. A handler of it that takes an error ends the block.
node Block : Command { label string; handlers []Handler; steps []Command }

// Handler takes the errors that have one of its conditions or SQLSTATEs, or with any_error all but those of class 02.
node Handler { conditions []string; states []string; not_found bool; any_error bool; body Block }

// Statement is a plain statement of a script. It is decoded when its turn comes, as it may use a variable as a name.
node Statement : Command { text Deferred } print "statement"

// Choose runs the first branch whose condition is true, or equals the subject if there is one. It is IF and CASE.
node Choose : Command { subject Expr; branches []Branch }

// Branch is a part of a Choose. That of ELSE has no condition.
node Branch { condition Expr; steps []Command }

// Loop repeats its steps: while one condition is true before each round, and until another is after it.
node Loop : Command { label string; while Expr; until Expr; steps []Command }

// ForEach runs its steps for each row of a query. The columns are variables, which the name qualifies.
node ForEach : Command { label string; name string; query Statement; steps []Command }

// Jump leaves the block or the loop with a label, or with iterate begins that loop's next round.
node Jump : Command { label string; iterate bool }
