-- SQL functions, temporary and permanent.
-- case: stored_scalar_is_named_in_full
CREATE OR REPLACE FUNCTION fn_gross(net DECIMAL(8,2), rate DECIMAL(3,2) DEFAULT 0.2) RETURNS DECIMAL(8,2) RETURN net * (1 + rate);
SELECT fn_gross(x), fn_gross(x, 0.05), default.fn_gross(rate => 0, net => x) FROM VALUES (10.00), (NULL) t(x);
-- case: result_type_is_inferred
CREATE OR REPLACE FUNCTION fn_pair(a INT, b STRING) RETURN struct(a + 1 AS n, upper(b) AS s);
SELECT fn_pair(x, 'k') AS p FROM VALUES (1), (2) t(x);
-- case: table_function_beside_a_table
CREATE OR REPLACE FUNCTION fn_upto(n INT) RETURNS TABLE (i BIGINT) RETURN SELECT id FROM range(5) WHERE id < n;
SELECT x, i FROM VALUES (0), (2) t(x), LATERAL fn_upto(x);
-- case: keeps_the_mode_that_it_was_made_in
SET spark.sql.ansi.enabled = false;
CREATE OR REPLACE FUNCTION fn_ratio(x INT) RETURNS DOUBLE RETURN 1 / x;
SET spark.sql.ansi.enabled = true;
SELECT fn_ratio(x) AS r FROM VALUES (0), (4) t(x);
-- case: built_in_comes_first
CREATE DATABASE IF NOT EXISTS fn_db;
CREATE OR REPLACE FUNCTION fn_db.abs(x INT) RETURN 7;
USE fn_db;
SELECT abs(-1), fn_db.abs(-1);
-- case: listed_with_their_database
CREATE DATABASE IF NOT EXISTS fn_listed;
CREATE OR REPLACE FUNCTION fn_listed.one() RETURN 1;
CREATE TEMPORARY FUNCTION two() RETURN 2;
SHOW USER FUNCTIONS IN fn_listed;
-- case: a_function_keeps_its_database_from_going
CREATE DATABASE IF NOT EXISTS fn_held;
CREATE OR REPLACE FUNCTION fn_held.one() RETURN 1;
DROP DATABASE fn_held;
-- case: a_table_may_have_the_same_name
CREATE OR REPLACE FUNCTION fn_twin() RETURN 1;
CREATE OR REPLACE VIEW fn_twin AS SELECT fn_twin() + 1 AS n;
SELECT n, fn_twin() AS m FROM fn_twin;
-- case: dropped
CREATE OR REPLACE FUNCTION fn_gone() RETURN 1;
DROP FUNCTION fn_gone;
SELECT fn_gone();
-- case: a_random_argument_is_drawn_once
CREATE TEMPORARY FUNCTION same_twice(x DOUBLE) RETURN x = x;
SELECT bool_and(same) AS same FROM (SELECT same_twice(rand()) AS same FROM range(50));
-- case: a_circle
CREATE OR REPLACE FUNCTION fn_inner(x INT) RETURN x;
CREATE OR REPLACE FUNCTION fn_outer(x INT) RETURN fn_inner(x);
CREATE OR REPLACE FUNCTION fn_inner(x INT) RETURN fn_outer(x);
-- case: something_temporary
CREATE TEMPORARY VIEW passing AS SELECT 1 AS a;
CREATE OR REPLACE FUNCTION fn_reads() RETURN (SELECT max(a) FROM passing);
-- case: declared_to_read_nothing
CREATE TEMPORARY VIEW passing AS SELECT 1 AS a;
CREATE TEMPORARY FUNCTION reads() RETURNS INT CONTAINS SQL RETURN (SELECT max(a) FROM passing);
-- case: an_aggregate_in_the_body
CREATE TEMPORARY FUNCTION total(x INT) RETURN sum(x);
-- case: a_default_sees_no_parameter
CREATE TEMPORARY FUNCTION both(a INT, b INT DEFAULT a) RETURN a + b;
-- case: not_in_order_by
CREATE TEMPORARY FUNCTION same(x INT) RETURN x;
SELECT id FROM range(2) ORDER BY same(id);
-- case: not_in_a_generator
CREATE TEMPORARY FUNCTION same(x INT) RETURN x;
SELECT explode(array(same(1)));
-- case: not_in_a_generator_in_from
CREATE TEMPORARY FUNCTION same(x INT) RETURN x;
SELECT * FROM explode(array(same(1)));
