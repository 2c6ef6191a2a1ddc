-- What Spark leaves unevaluated, and what it evaluates without rows.
CREATE TEMP VIEW jars AS SELECT * FROM VALUES (1, 'fig', 30), (2, 'fig', 10), (3, 'plum', 25), (4, 'lime', 5) AS j(id, fruit, grams);
CREATE TEMP VIEW sales AS SELECT * FROM VALUES (1, 7), (1, 9), (2, 4), (2, 6), (2, 8), (5, 3) AS s(jar, price);

-- case: null_spares_a_cast
SELECT n + CAST(s AS INT) AS a, substr(string(n), 1, CAST(s AS INT)) AS b FROM VALUES (NULL, 'x'), (12, '1') t(n, s);

-- case: null_spares_a_division
SELECT n * (1 / d) AS a, n > 1 / d AS b, pow(n + 1, 4 % d) AS c FROM VALUES (NULL, 0), (3, 2) t(n, d);

-- case: null_spares_an_overflow
SELECT n + m * m AS a FROM VALUES (NULL, 100000), (3, 2) t(n, m);

-- case: null_divisor_spares_the_dividend
SELECT CAST(s AS INT) / d AS a, pmod(CAST(s AS INT), d) AS b FROM VALUES (NULL, 'x'), (2, '5') t(d, s);

-- case: null_dividend_does_not_spare_the_divisor
SELECT n / CAST(s AS INT) AS a FROM VALUES (NULL, 'x'), (2, '5') t(n, s);

-- case: later_null_spares_nothing
SELECT CAST(s AS INT) + n AS a FROM VALUES (NULL, 'x'), (2, '5') t(n, s);

-- case: null_spares_in_a_filter
SELECT n FROM VALUES (NULL, 'x'), (2, '2') t(n, s) WHERE n = CAST(s AS INT);

-- case: null_spares_a_list_and_bounds
SELECT n IN (0, CAST(s AS INT)) AS a, n BETWEEN 1 AND CAST(s AS INT) AS b, nullif(n, CAST(s AS INT)) AS c FROM VALUES (NULL, 'x'), (2, '2') t(n, s);

-- case: null_spares_raise_error
SELECT n + raise_error('no') AS a FROM VALUES (int(NULL)) t(n);

-- case: constant_over_an_array_fails_without_rows
SELECT id, element_at(array(1), 5) AS a FROM range(0);

-- case: window_over_an_outer_column
SELECT id, (SELECT first(w) OVER () FROM (SELECT grams AS w)) AS a FROM jars;

-- case: long_chain_of_divisions
SELECT n / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d / d AS a FROM VALUES (3, 1), (1, NULL) t(n, d);

-- case: forall_stops_at_the_first_false
SELECT forall(v, n -> 12 DIV n = 4) AS a FROM VALUES (array(3, 2, 0)), (array(3, NULL)), (array(NULL, 2, 0)), (array()), (NULL) t(v);

-- case: exists_stops_at_the_first_true
SELECT exists(v, s -> CAST(s AS INT) = k) AS a FROM VALUES (array(NULL, '1', 'x'), 1), (array('2', NULL), 1), (array('2'), 1) t(v, k);

-- case: exists_fails_before_the_first_true
SELECT exists(v, n -> 12 DIV n = 4) AS a FROM VALUES (array(0, 3)) t(v);

-- case: draws_in_a_recursion
WITH RECURSIVE r(k, x, s, u) AS (SELECT 0, rand(3), '', 0 UNION ALL SELECT k + 1, randn(3), randstr(4, 5), uniform(0, 1000, 9) FROM r WHERE k < 3) SELECT * FROM r;

-- case: constant_fails_without_rows
SELECT id + CAST('x' AS INT) AS a FROM range(3) WHERE id > 5;

-- case: constant_in_a_branch_does_not_fail
SELECT if(id > 7, 1 / 0, 1) AS a, coalesce(id, CAST('x' AS INT)) AS b FROM range(2);

-- case: constant_that_nothing_reads_does_not_fail
SELECT id FROM (SELECT id, 1 / 0 AS x FROM range(2));

-- case: filter_under_an_unread_count
SELECT 1 AS a FROM (SELECT count(*) FROM jars WHERE 10 / (grams - 5) > 1);

-- case: harmless_filter_under_an_unread_count
SELECT 1 AS a FROM (SELECT count(*) FROM jars WHERE 10 / grams > 100);

-- case: zeros_of_both_signs
SELECT string(id * 0.0D) AS a, string(id * -0.0D) AS b FROM range(1, 2);

-- case: offset_in_a_correlated_exists
SELECT id FROM jars WHERE EXISTS (SELECT 1 FROM sales WHERE jar = id OFFSET 2);

-- case: offset_in_a_lateral_join
SELECT id, price FROM jars, LATERAL (SELECT price FROM sales WHERE jar = id ORDER BY price OFFSET 1);

-- case: subquery_in_a_right_join
SELECT id, price FROM jars RIGHT JOIN sales ON id = jar AND price IN (SELECT id FROM range(7));

-- case: correlated_subquery_in_a_full_join
SELECT id, price FROM jars FULL JOIN sales ON id = jar AND EXISTS (SELECT 1 FROM range(20) r(n) WHERE n = grams);

-- case: maximum_of_an_outer_column
SELECT id, (SELECT max(w) FROM (SELECT grams + 1 AS w FROM sales)) AS a FROM jars;

-- case: null_spares_an_overflow_of_decimals
SELECT nullif(id, 0) + CAST(id + 9e36 AS DECIMAL(38, 0)) * CAST(1000 - 1000 * id AS DECIMAL(38, 0)) AS n FROM range(2);

-- case: null_spares_an_implicit_cast
SELECT n >>> d AS shifted FROM VALUES (NULL, double('-Infinity')), (8L, 1D) t(n, d);
