# The resolve pass turns both into plan.Grouping.

// 1 if the row's grouping set lacks the key, or else 0.
aggregate grouping(key any) tinyint { is carries_collation, grouping; null never }

// One bit for each grouping key, the first highest: set if the row's grouping set lacks the key.
aggregate grouping_id(optional keys any...) bigint { is carries_collation, grouping; null never }

// The value with the entries of each map in it in the order of their keys, so that equal maps fall into one group.
scalar sorted_maps(x T) T { is internal; kernel sortedMaps }
