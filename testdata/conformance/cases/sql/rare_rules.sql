-- Config keys that few jobs set, and that change what a statement means.
-- case: timestamps_without_a_zone
SET spark.sql.timestampType = TIMESTAMP_NTZ;
SET spark.sql.session.timeZone = America/New_York;
SELECT TIMESTAMP'2024-03-10 02:30:00', typeof(TIMESTAMP'2024-03-10 02:30:00Z') AS a, CAST(s AS TIMESTAMP) AS b, to_timestamp(s), try_to_timestamp(s || 'x') AS c, try_to_timestamp(s, 'yyyy') AS d, make_timestamp(2024, 3, 10, 2, 30, 0, 'UTC'), typeof(now()) AS e, from_json('{}', 'a TIMESTAMP') AS f FROM VALUES ('2024-03-10 02:30:00') t(s);
-- case: a_view_keeps_its_timestamp_type
SET spark.sql.timestampType = TIMESTAMP_NTZ;
CREATE OR REPLACE VIEW rare_wall AS SELECT typeof(CAST('2024' AS TIMESTAMP)) AS t;
RESET spark.sql.timestampType;
SELECT * FROM rare_wall;
-- case: lenient_inserts
SET spark.sql.storeAssignmentPolicy = LEGACY;
DROP TABLE IF EXISTS rare_lenient;
CREATE TABLE rare_lenient (a INT, b TINYINT) USING parquet;
INSERT INTO rare_lenient VALUES ('x', 300), ('7', 1);
SELECT * FROM rare_lenient;
-- case: names_as_patterns
SET spark.sql.parser.quotedRegexColumnNames = true;
SELECT `(b)?+.+`, t.`b.*` FROM VALUES (1, 2, 3) t(a, b, bc);
-- case: backslashes_stay
SET spark.sql.parser.escapedStringLiterals = true;
SELECT length('a\tb') AS n, '7' RLIKE '\d' AS digit;
-- case: size_of_null
SET spark.sql.ansi.enabled = false;
SET spark.sql.legacy.sizeOfNull = false;
SELECT size(xs) FROM VALUES (array(1)), (NULL) t(xs);
-- case: binaries_joined_as_text
SET spark.sql.function.concatBinaryAsString = true;
SET spark.sql.function.eltOutputAsString = true;
SELECT concat(b, b), elt(1, b) FROM VALUES (X'61') t(b);
-- case: set_operators_from_left_to_right
SET spark.sql.legacy.setopsPrecedence.enabled = true;
SELECT 1 AS n UNION SELECT 2 INTERSECT SELECT 2;
-- case: having_as_where
SET spark.sql.legacy.parser.havingWithoutGroupByAsWhere = true;
SELECT id FROM range(4) HAVING id > 1;
-- case: counts
SET spark.sql.legacy.allowParameterlessCount = true;
SET spark.sql.legacy.allowStarWithSingleTableIdentifierInCount = true;
SELECT count(), count(t.*) FROM VALUES (1, NULL), (2, 2) t(a, b);
-- case: substitution
SET hivevar:least = 2;
SET app.column = id;
SELECT ${app.column}, '${hivevar:least}' AS s FROM range(4) WHERE id >= ${least};
-- case: several_variables
DECLARE a, b INT DEFAULT 1;
SET VAR a = 5, b = 6;
SET VAR (b) = (SELECT DEFAULT FROM range(1));
SELECT a, b;
-- case: having_takes_a_number
SELECT id FROM range(3) GROUP BY id HAVING sum(id);
-- case: having_takes_the_alias_that_has_the_field
SELECT named_struct('a', c) AS c FROM VALUES (1), (2) t(c) GROUP BY c HAVING c.a > 1;
-- case: a_subquery_reads_an_outer_aggregate
SELECT k, sum(v) AS total FROM VALUES (1, 1), (1, 2), (2, 9) t(k, v) GROUP BY k HAVING EXISTS (SELECT 1 FROM range(5) WHERE id = sum(t.v));
-- case: each_use_of_a_recursion_has_its_limit
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT (SELECT sum(i) FROM (SELECT i FROM n LIMIT 4)) AS a, (SELECT sum(i) FROM (SELECT i FROM n LIMIT 2)) AS b;
