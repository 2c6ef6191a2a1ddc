-- Changing and describing tables of plain files, views and databases.
-- case: show_create_table
DROP TABLE IF EXISTS ddl_shown;
CREATE TABLE ddl_shown (a INT DEFAULT 4 COMMENT 'it\'s', `b c` STRUCT<x: CHAR(2) COMMENT 'x'>, d DATE) USING PARQUET PARTITIONED BY (d) CLUSTERED BY (a) INTO 2 BUCKETS COMMENT 'all' TBLPROPERTIES ('z' = '1', 'token.secret' = 's');
ALTER TABLE ddl_shown SET TBLPROPERTIES ('k' = 'v', 'comment' = 'most');
ALTER TABLE ddl_shown UNSET TBLPROPERTIES ('z');
SHOW CREATE TABLE ddl_shown;
-- case: show_create_view
CREATE OR REPLACE VIEW ddl_view (n COMMENT 'one') COMMENT 'c' WITH SCHEMA BINDING AS SELECT 1;
ALTER VIEW ddl_view SET TBLPROPERTIES ('a' = 'b');
SHOW CREATE TABLE ddl_view;
-- case: alter_view_keeps_the_rest
CREATE OR REPLACE VIEW ddl_altered COMMENT 'c' WITH SCHEMA TYPE EVOLUTION AS SELECT 1 AS a;
ALTER VIEW ddl_altered AS SELECT 'x' AS b;
SHOW CREATE TABLE ddl_altered;
-- case: alter_temporary_view
CREATE TEMPORARY VIEW passing AS SELECT 1 AS a;
ALTER VIEW passing AS SELECT 'x' AS b;
SELECT * FROM passing;
-- case: comment_and_default_of_a_column
DROP TABLE IF EXISTS ddl_column;
CREATE TABLE ddl_column (a INT, b INT) USING parquet;
ALTER TABLE ddl_column ALTER COLUMN b SET DEFAULT 5;
ALTER TABLE ddl_column ALTER COLUMN a COMMENT 'first';
INSERT INTO ddl_column (a) VALUES (1);
SELECT * FROM ddl_column;
-- case: a_column_cannot_be_renamed
CREATE TABLE IF NOT EXISTS ddl_fixed (a INT, b INT) USING parquet;
ALTER TABLE ddl_fixed RENAME COLUMN a TO c;
-- case: a_column_keeps_its_type
CREATE TABLE IF NOT EXISTS ddl_fixed (a INT, b INT) USING parquet;
ALTER TABLE ddl_fixed ALTER COLUMN a TYPE BIGINT;
-- case: empty_partitions
DROP TABLE IF EXISTS ddl_parts;
CREATE TABLE ddl_parts (a INT, p STRING) USING parquet PARTITIONED BY (p);
INSERT INTO ddl_parts VALUES (1, 'full');
ALTER TABLE ddl_parts ADD PARTITION (p = 'a/b') PARTITION (p = 'gone');
ALTER TABLE ddl_parts ADD IF NOT EXISTS PARTITION (p = 'full');
ALTER TABLE ddl_parts DROP PARTITION (p = 'gone');
SHOW PARTITIONS ddl_parts;
-- case: an_overwrite_drops_empty_partitions
DROP TABLE IF EXISTS ddl_emptied;
CREATE TABLE ddl_emptied (a INT, p INT) USING parquet PARTITIONED BY (p);
ALTER TABLE ddl_emptied ADD PARTITION (p = 1);
INSERT OVERWRITE ddl_emptied VALUES (1, 2);
SHOW PARTITIONS ddl_emptied;
-- case: like_and_as_keep_lengths
DROP TABLE IF EXISTS ddl_chars;
DROP TABLE IF EXISTS ddl_like;
DROP TABLE IF EXISTS ddl_as;
CREATE TABLE ddl_chars (c CHAR(3), v VARCHAR(2)) USING parquet;
CREATE TABLE ddl_like LIKE ddl_chars;
CREATE TABLE ddl_as USING parquet AS SELECT * FROM ddl_like;
INSERT INTO ddl_as VALUES ('a', 'abc');
-- case: statistics_of_a_column
DROP TABLE IF EXISTS ddl_measured;
CREATE TABLE ddl_measured USING parquet AS SELECT * FROM VALUES (1.5, 'abc'), (-2.0, NULL), (1.5, 'de') t(n, s);
ANALYZE TABLE ddl_measured COMPUTE STATISTICS FOR COLUMNS s;
ANALYZE TABLE ddl_measured COMPUTE STATISTICS FOR COLUMNS n;
DESCRIBE EXTENDED ddl_measured s;
-- case: a_write_outdates_statistics
DROP TABLE IF EXISTS ddl_outdated;
CREATE TABLE ddl_outdated USING parquet AS SELECT 1 AS n;
ANALYZE TABLE ddl_outdated COMPUTE STATISTICS FOR ALL COLUMNS;
INSERT INTO ddl_outdated VALUES (2);
DESCRIBE EXTENDED ddl_outdated n;
-- case: view_with_evolution
DROP TABLE IF EXISTS ddl_base;
CREATE TABLE ddl_base USING parquet AS SELECT 1 AS a;
CREATE OR REPLACE VIEW ddl_evolving WITH SCHEMA EVOLUTION AS SELECT * FROM ddl_base;
CREATE OR REPLACE VIEW ddl_retyped (n) WITH SCHEMA EVOLUTION AS SELECT * FROM ddl_base;
CREATE OR REPLACE VIEW ddl_cast AS SELECT * FROM ddl_base;
DROP TABLE ddl_base;
CREATE TABLE ddl_base USING parquet AS SELECT true AS b, '7' AS a;
SELECT * FROM ddl_evolving, ddl_retyped, (SELECT a AS c FROM ddl_cast);
-- case: view_with_binding
DROP TABLE IF EXISTS ddl_bound_base;
CREATE TABLE ddl_bound_base USING parquet AS SELECT 1 AS a;
CREATE OR REPLACE VIEW ddl_bound AS SELECT * FROM ddl_bound_base;
ALTER VIEW ddl_bound WITH SCHEMA BINDING;
DROP TABLE ddl_bound_base;
CREATE TABLE ddl_bound_base USING parquet AS SELECT 1L AS a;
SELECT * FROM ddl_bound;
-- case: the_largest_file_is_read_first
DROP TABLE IF EXISTS ddl_files;
CREATE TABLE ddl_files (s STRING) USING csv;
INSERT INTO ddl_files VALUES ('bb');
INSERT INTO ddl_files VALUES ('cccc');
INSERT INTO ddl_files VALUES ('a');
SELECT * FROM ddl_files LIMIT 1;
