CREATE TEMPORARY VIEW names AS SELECT id, s COLLATE UTF8_LCASE AS lc, s COLLATE UNICODE_CI_AI AS loose, s AS raw FROM VALUES (1, 'Ana'), (2, 'ANA'), (3, 'ána'), (4, 'bob '), (5, 'Bob'), (6, NULL), (7, 'İo') t(id, s);
-- case: comparisons
SELECT id, lc = 'ana', lc < 'B', loose = 'ANA', lc <=> NULL, lc IN ('BOB', 'x'), raw COLLATE UTF8_LCASE_RTRIM = 'BOB' FROM names;
-- case: the_stronger_collation_wins
SELECT id, lc = raw COLLATE UTF8_BINARY AS a, concat(lc, 'x') = 'ANAX' AS b, coalesce(lc, 'z') AS c, CASE lc WHEN 'BOB' THEN 'y' ELSE lc END AS d, collation(lc || 'x') AS e, CAST(lc AS STRING) = 'ana' AS f FROM names;
-- case: two_explicit_ones
SELECT raw COLLATE UTF8_LCASE = raw COLLATE UNICODE FROM names;
-- case: two_implicit_ones
SELECT lc = loose FROM names;
-- case: no_such_collation
SELECT 'a' COLLATE UTF8_UCASE;
-- case: groups
SELECT lower(lc) AS k, count(*), sum(id) FROM names GROUP BY lc;
-- case: groups_with_a_total
SELECT lower(lc) AS k, grouping(lc), count(*) FROM names GROUP BY ROLLUP (lc);
-- case: groups_by_nested_values
SELECT count(*) FROM names GROUP BY array(loose), struct(lc, id > 3);
-- case: aggregates
SELECT count(DISTINCT lc), count(DISTINCT loose), upper(min(lc)), upper(max(lc)), max_by(id, lc), count(lc) FROM names;
-- case: distinct_rows
SELECT count(*) FROM (SELECT DISTINCT loose, id > 1 FROM names);
-- case: joins
SELECT a.id, b.id FROM names a JOIN names b USING (loose) WHERE a.id < b.id;
-- case: subqueries
SELECT id, lc IN (SELECT lc FROM names WHERE id = 1) AS a, (SELECT count(*) FROM names b WHERE b.lc = n.lc) AS b FROM names n;
-- case: set_operations
SELECT (SELECT count(*) FROM (SELECT lc FROM names UNION SELECT lc FROM names)) AS a, (SELECT count(*) FROM (SELECT lc FROM names INTERSECT SELECT lc FROM names WHERE id IN (2, 6))) AS b, (SELECT count(*) FROM (SELECT lc FROM names EXCEPT SELECT lc FROM names WHERE id = 2)) AS c;
-- case: sides_of_a_union_differ
SELECT lc FROM names UNION SELECT raw FROM names;
-- case: windows
SELECT id, count(*) OVER (PARTITION BY lc) AS a, rank() OVER (ORDER BY loose) AS b, count(*) OVER (ORDER BY lc DESC) AS c FROM names;
-- case: unicode_ordered
SELECT s FROM VALUES ('b'), ('B'), ('á'), ('a'), ('A'), ('_z'), ('10'), ('9'), ('Łódź'), ('lz'), ('ß'), ('ss'), ('st'), ('Öl'), ('oz'), ('я'), ('Ї'), ('') t(s) ORDER BY s COLLATE UNICODE;
-- case: swedish_ordered
SELECT s FROM VALUES ('öl'), ('oz'), ('zoo'), ('år'), ('Är'), ('as') t(s) ORDER BY s COLLATE sv;
-- case: accents_and_case_apart
SELECT a COLLATE UNICODE_AI = b AS ai, a COLLATE UNICODE_CI = b AS ci, a COLLATE UNICODE_AI < b AS less FROM VALUES ('é', 'e'), ('É', 'e'), ('e', 'E'), ('o’', 'o\'') t(a, b);
-- case: arrays
SELECT array_contains(xs, 'BOB') AS a, array_position(xs, 'b') AS b, array_distinct(xs) AS c, array_remove(xs, 'ANA') AS d, sort_array(xs) AS e, array_sort(xs) AS f, array_max(xs) AS g, array_except(xs, array('B')) AS h, transform(xs, x -> x = 'ana') AS i FROM (SELECT CAST(array(s, 'B', NULL, 'aNa') AS ARRAY<STRING COLLATE UTF8_LCASE>) AS xs FROM VALUES ('Ana'), ('bob') t(s));
-- case: searching
SELECT id, contains(lc, 'N') AS a, startswith(lc, 'i') AS b, endswith(lc, 'A') AS c, instr(lc, 'O') AS d, replace(lc, 'a', '-') AS e, split_part(lc, 'N', 2) AS f, substring_index(lc, 'a', -1) AS g, trim(BOTH 'ab' FROM lc) AS h, lc LIKE 'a_A' AS i, find_in_set(lc, 'x,BOB') AS j, locate('A', lc, 2) AS k FROM names;
-- case: kept_in_a_table
DROP TABLE IF EXISTS collated;
CREATE TABLE collated (a STRING, b STRING COLLATE UTF8_BINARY, c ARRAY<STRING>) USING parquet DEFAULT COLLATION UTF8_LCASE;
INSERT INTO collated VALUES ('X', 'X', array('X'));
SELECT *, a = 'x', b = 'x', c[0] = 'x' FROM collated WHERE a = 'x';
-- case: default_of_a_view
CREATE OR REPLACE VIEW collating DEFAULT COLLATION UTF8_LCASE AS SELECT 'a' = 'A' AS a, CAST(1 AS STRING) AS b, 'a' COLLATE UTF8_BINARY = 'A' AS c, hex(10) = 'a' AS d;
SELECT *, 'a' = 'A' AS outside FROM collating;

-- case: language_that_spark_lacks
SELECT collate('a', 'abc');

-- case: listagg_with_a_plain_delimiter
SELECT listagg(s, ',') FROM VALUES (CAST('a' AS STRING COLLATE UTF8_LCASE)) t(s);

-- case: text_made_from_a_plain_column
SELECT contains(soundex(s), l) FROM VALUES ('d', CAST('A' AS STRING COLLATE UTF8_LCASE)) t(s, l);

-- case: cast_of_a_number_gives_way
SELECT replace(raw, 'a', CAST(id AS STRING COLLATE UNICODE_CI)), concat(lc, CAST(id AS STRING)) FROM names;
