"""The DDL of other engines under --catalog, and the statements that only a dry run takes."""

import subprocess
import sys

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from conftest import INCQLC

PARQUET_CLASSES = """ROW FORMAT SERDE 'org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe'
  WITH SERDEPROPERTIES ('serialization.format'='1')
  STORED AS INPUTFORMAT 'org.apache.hadoop.hive.ql.io.parquet.MapredParquetInputFormat'
  OUTPUTFORMAT 'org.apache.hadoop.hive.ql.io.parquet.MapredParquetOutputFormat'"""

LAKE = """
CREATE TABLE `my-lake`.core.trips (
  id BIGINT GENERATED ALWAYS AS IDENTITY (START WITH 1 INCREMENT BY 1) NOT NULL,
  city STRING COLLATE UTF8_LCASE MASK gov.masks.city USING COLUMNS (id),
  began TIMESTAMP,
  day DATE GENERATED ALWAYS AS (CAST(began AS DATE)) COMMENT 'for pruning',
  fare DECIMAL(8, 2) CONSTRAINT paid CHECK (fare > 0),
  CONSTRAINT `pk` PRIMARY KEY (`id`) RELY,
  CONSTRAINT fk FOREIGN KEY (city) REFERENCES core.cities (name) NOT ENFORCED)
USING delta CLUSTER BY (city) WITH ROW FILTER gov.filters.mine ON (city) DEFAULT COLLATION UTF8_BINARY
LOCATION 'abfss://lake@store.example.com/trips' TBLPROPERTIES ('delta.minReaderVersion' = '3');
CREATE TABLE t (k INT, p STRING, v DOUBLE) USING delta PARTITIONED BY (p) LOCATION 's3://lake/t';
CREATE TABLE ice.events (id INT, at TIMESTAMP) PARTITIONED BY (day(`at`), bucket(16, id))
  LOCATION 's3://lake/events' TBLPROPERTIES ('table_type'='iceberg');
CREATE EXTERNAL TABLE `raw.logs`(`line` string) PARTITIONED BY (`dt` string)
  CLUSTERED BY (line) SORTED BY (line DESC) INTO 4 BUCKETS
  ROW FORMAT DELIMITED FIELDS TERMINATED BY '\\t' LINES TERMINATED BY '\\n' STORED AS TEXTFILE LOCATION 'hdfs://nn:8020/logs';
"""


@pytest.fixture
def run(tmp_path):
    """Writes files, and returns the status and the output of incqlc in their folder."""

    def run_with(files, *args):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
        done = subprocess.run([INCQLC, *args], cwd=tmp_path, capture_output=True, text=True, check=False)
        return done.returncode, done.stdout + done.stderr

    return run_with


@pytest.fixture
def dry(run):
    return lambda job: run({"lake.sql": LAKE, "job.sql": job}, "submit", "--dry-run", "--catalog", "lake.sql", "job.sql")


def test_declarations_come_in_any_order_from_several_catalogs(run):
    files = {
        "a/1/top.sql": "USE shop; CREATE VIEW top AS WITH m AS (FROM middle) SELECT n + 1 AS n FROM m",
        "a/1/z.hql": "CREATE VIEW shop.middle AS SELECT sum(n) AS n FROM shop.base, default.ones; COMMENT ON TABLE shop.base IS ''",
        "a/empty.ddl": "-- nothing yet",
        "a/ones.csv": "one\n1\n",
        "b.sql": "CREATE DATABASE shop; CREATE TABLE shop.base (n INT) STORED AS PARQUET; INSERT INTO shop.base VALUES (3), (4)",
    }
    query = ["run", "--catalog", "a", "--catalog", "b.sql", "--format", "csv", "-e"]
    assert run(files, *query, "FROM shop.top") == (0, "n\n8\n")
    assert run({}, *query, "SHOW TABLES") == (0, "namespace,tableName,isTemporary\ndefault,ones,false\n")


@pytest.mark.parametrize(
    ("columns", "clauses", "later", "refusal"),
    [
        ("s string", "STORED AS PARQUET", "", None),
        ("s string, PRIMARY KEY (s)", PARQUET_CLASSES, "ALTER TABLE t SET TBLPROPERTIES ('a'='b'); GRANT SELECT ON t TO x", None),
        ("s string", "STORED AS ORC", "", '"orc"'),
        ("s string", "STORED AS AVRO", "", "Avro SerDe"),
        ("s string", "ROW FORMAT DELIMITED", "", '"hive"'),
        ("s string", "ROW FORMAT SERDE 'my.Own' STORED AS PARQUET", "", '"hive"'),
        ("s string", "TBLPROPERTIES ('table_type'='ICEBERG')", "", '"iceberg"'),
        ("s string", "STORED AS PARQUET TBLPROPERTIES ('transactional'='true')", "", "transactional"),
        ("s string COLLATE UTF8_LCASE", "USING parquet", "", None),
        ("s string MASK m", "USING parquet", "", "a column mask"),
        ("s string", "USING parquet PARTITIONED BY (truncate(1, s))", "", "a partition transform"),
        ("s string", "USING parquet", "ALTER TABLE t ADD CONSTRAINT c CHECK (s > 'a')", "a CHECK constraint"),
        ("s string", "USING parquet", "ALTER TABLE t SET LOCATION 'other'", "an altered location"),
    ],
)
def test_a_run_reads_a_declared_table_rightly_or_not_at_all(run, tmp_path, columns, clauses, later, refusal):
    (tmp_path / "t").mkdir()
    pq.write_table(pa.table({"s": ["a"]}), tmp_path / "t/0.parquet")
    files = {"t.sql": f"CREATE EXTERNAL TABLE t ({columns}) {clauses} LOCATION 't'; {later}"}
    assert run(files, "inspect", "--catalog", "t.sql", "-e", "FROM t")[0] == 0
    if refusal is None:
        assert run({}, "run", "--catalog", "t.sql", "--format", "csv", "-e", "FROM t") == (0, "s\na\n")
        return
    for statement in ["FROM t", "INSERT INTO t VALUES ('b')"]:
        status, output = run({}, "run", "--catalog", "t.sql", "-e", statement)
        assert status != 0 and "INCQL_UNSUPPORTED" in output and refusal in output


def test_a_job_in_a_catalog_folder_writes_nothing(run, tmp_path):
    files = {"c/job.sql": "CREATE TABLE t USING parquet LOCATION 'out' AS SELECT 1 AS n"}
    status, output = run(files, "run", "--catalog", "c", "-e", "SELECT 1")
    assert status != 0 and "may write" in output and not (tmp_path / "out").exists()


def test_tables_out_of_reach_do_not_stop_a_run(run):
    assert run({"lake.sql": LAKE}, "run", "--catalog", "lake.sql", "--format", "csv", "-e", "SELECT 1 AS n") == (0, "n\n1\n")


ONLY_ANALYZED = [
    "OPTIMIZE t WHERE p = 'a' ZORDER BY (k, v)",
    "OPTIMIZE delta.`s3://other/x` ZORDER BY a",
    "VACUUM '/mnt/x' RETAIN 168 HOURS",
    "RESTORE TABLE t TO VERSION AS OF 3",
    "ALTER TABLE t ADD IF NOT EXISTS PARTITION (p = 'a') LOCATION 's3://x/a' PARTITION (p = 'b')",
    "ALTER TABLE t ADD CONSTRAINT positive CHECK (v > 0)",
    "REORG TABLE t APPLY (PURGE)",
    "ALTER TABLE t DROP FEATURE deletionVectors",
    "GENERATE symlink_format_manifest FOR TABLE t",
    "CREATE TABLE cloned SHALLOW CLONE t VERSION AS OF 1",
    "SELECT k, _commit_version FROM table_changes('t', 1)",
    "GRANT SELECT ON TABLE t TO `analysts`",
    "ADD JAR s3://jars/udfs.jar",
    "DESCRIBE HISTORY t LIMIT 1",
    "SELECT numFiles FROM (DESCRIBE DETAIL delta.`/mnt/x`)",
    "CREATE TABLE orcs STORED AS ORC AS SELECT k FROM t",
    "INSERT OVERWRITE DIRECTORY 's3://out/a' USING csv OPTIONS (header true) SELECT k FROM t",
    "INSERT OVERWRITE LOCAL DIRECTORY '/out/b' ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' SELECT k FROM t",
    "INSERT INTO t REPLACE WHERE p = 'a' SELECT 1, 'a', 2.0",
    "SELECT a.k FROM t VERSION AS OF 2 a JOIN t TIMESTAMP AS OF '2024-01-01' AS b USING (k)",
    "SELECT _change_type FROM t WITH ('readChangeFeed' = 'true')",
]


def test_a_declared_delta_table_runs_by_its_log(run, tmp_path):
    columns = "(id INT, twice INT GENERATED ALWAYS AS (id * 2)) USING delta"
    assert run({}, "run", "-e", f"CREATE TABLE delta.`{tmp_path}/t` {columns}")[0] == 0
    files = {"lake.sql": f"CREATE TABLE t {columns} LOCATION '{tmp_path}/t'"}
    job = "INSERT INTO t (id) VALUES (1), (2); UPDATE t SET id = 20 WHERE id = 2; SELECT concat('sum ', sum(twice)) FROM t"
    status, output = run(files, "run", "--catalog", "lake.sql", "-e", job)
    assert status == 0 and "sum 42" in output, output
    for change in ("DELETE FROM t", "INSERT INTO t (id) VALUES (3)"):
        status, output = run({}, "compile", "--catalog", "lake.sql", "-e", change)
        assert status != 0 and "INCQL_UN" in output, output
    assert len(list((tmp_path / "t/_delta_log").glob("*.json"))) == 3


def test_a_dry_run_takes_the_statements_of_lakehouse_jobs(dry):
    more = [
        "MSCK REPAIR TABLE raw.logs; MSCK REPAIR TABLE undeclared; ANALYZE TABLE undeclared COMPUTE STATISTICS FOR COLUMNS a",
        "CREATE OR REPLACE TABLE again USING parquet AS SELECT k FROM twin; CREATE OR REPLACE TABLE again AS SELECT v FROM t",
        "ALTER TABLE again RENAME COLUMN v TO w; SELECT w FROM again",
        "MERGE INTO delta.`s3://lake/t` a USING t b ON a.k = b.k WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *",
        "MERGE WITH SCHEMA EVOLUTION INTO t USING (SELECT 1 AS k) s ON t.k = s.k WHEN MATCHED THEN DELETE",
        "UPDATE delta.`/mnt/u` SET a = b + 1; DELETE FROM delta.`/mnt/u` WHERE c; INSERT INTO delta.`/mnt/v` SELECT k FROM t",
        "CREATE OR REPLACE TABLE delta.`/mnt/w` AS SELECT k FROM t",
        "SELECT k FROM t QUALIFY row_number() OVER (PARTITION BY p ORDER BY v) = 1",
        "SELECT a, rank() OVER (ORDER BY b) AS r FROM undeclared QUALIFY r = 1",
        "SELECT input_file_name(), _metadata.file_name, u._metadata.file_size FROM undeclared u",
        "SELECT to_date(substr(input_file_name(), 3)), t._metadata.row_index FROM t JOIN ice.events ON k = id",
        "SELECT _metadata FROM t",
        "ALTER TABLE t SET TBLPROPERTIES (delta.appendOnly = true); ALTER TABLE t ALTER COLUMN v COMMENT 'value'",
        "COMMENT ON COLUMN t.v IS 'value'; CREATE TABLE twin LIKE t",
        "CONVERT TO DELTA parquet.`/mnt/p` PARTITIONED BY (d DATE); CREATE TABLE deep DEEP CLONE t; SELECT k FROM deep",
        "ALTER TABLE deep ADD COLUMN s STRUCT<a: INT> FIRST; ALTER TABLE deep RENAME COLUMN s.a TO b; SELECT s.b FROM deep",
    ]
    status, output = dry(";\n".join(ONLY_ANALYZED + more))
    assert status == 0 and "INCQL_" not in output.replace("INCQL_DRY", ""), output


@pytest.mark.parametrize("statement", ONLY_ANALYZED)
def test_a_run_refuses_them_for_plain_tables(run, statement):
    table = "CREATE TABLE t (k INT, v DOUBLE, p STRING) USING parquet PARTITIONED BY (p)"
    status, output = run({}, "run", "-e", table, "-e", statement)
    refusals = [
        "INCQL_UNSUPPORTED",
        "UNSUPPORTED_FEATURE",
        "DELTA_ONLY_OPERATION",
        "DELTA_TABLE_ONLY_OPERATION",
        "DELTA_MISSING_DELTA_TABLE",
    ]
    assert status != 0 and any(f"[{code}" in output for code in refusals)


@pytest.mark.parametrize(
    "statement",
    [
        "OPTIMIZE t ZORDER BY (nope)",
        "ALTER TABLE t ADD PARTITION (nope = 1)",
        "ALTER TABLE t ADD CONSTRAINT c CHECK (nope > 0)",
        "COMMENT ON COLUMN t.nope IS ''",
        "SELECT nope FROM (DESCRIBE HISTORY t)",
        "INSERT INTO t REPLACE WHERE nope SELECT * FROM t",
        "UPDATE delta.`s3://lake/t` SET nope = 1",
        "CREATE TABLE c CLUSTER BY (nope) AS SELECT k FROM t",
        "SELECT k FROM t QUALIFY rank() OVER (ORDER BY nope) = 1",
    ],
)
def test_their_columns_are_still_checked(dry, statement):
    status, output = dry(statement)
    assert status == 1 and "nope" in output and "INCQL_" not in output


def test_lineage_of_generated_columns_and_file_names(dry):
    job = "INSERT INTO `my-lake`.core.trips (began, city) SELECT at, input_file_name() FROM ice.events"
    status, output = dry(job)
    assert status == 0
    assert output.count("ice.events.at") == 2 and "ice.events.id" not in output and "ice.events.uri" not in output


def test_a_merge_may_add_columns(dry):
    merge = """MERGE {} INTO t USING (SELECT id AS k, 'a' AS p, 1.0 AS v, at FROM ice.events) s ON t.k = s.k
        WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *; CREATE TABLE later AS SELECT at FROM t"""
    status, output = dry(merge.format("WITH SCHEMA EVOLUTION"))
    assert status == 0 and "ice.events.at" in output, output
    assert dry(merge.format(""))[0] == 1


def test_a_dry_run_takes_the_writers_of_lakehouse_jobs(run):
    job = """
from pyspark.sql import SparkSession, functions as F
spark = SparkSession.builder.getOrCreate()
t, raw = spark.read.option("versionAsOf", 1).table("t"), spark.read.json("s3://raw/in")
raw.writeTo("c.d.e").using("iceberg").partitionedBy(F.partitioning.days("at"), F.col("r")).createOrReplace()
raw.writeTo("c.d.e").overwritePartitions()
t.writeTo("t").overwrite(F.col("p") == "a")
t.writeTo("x.y").clusterBy("k").create()
t.write.mode("overwrite").option("replaceWhere", "p = 'a'").saveAsTable("t")
t.withColumn("n", F.lit(1)).write.option("mergeSchema", "true").mode("append").saveAsTable("t")
assert spark.table("t").columns == ["k", "p", "v", "n"]
raw.write.option("mergeSchema", "true").mode("append").saveAsTable("t")
spark.table("t").select("n", "anything").write.saveAsTable("last")
"""
    flags = ["--dry-run", "--python", sys.executable, "--catalog", "lake.sql"]
    status, output = run({"lake.sql": LAKE, "job.py": job}, "submit", *flags, "job.py")
    assert status == 0 and output.count("overwrite_partitions") >= 3 and "s3://raw/in.anything" in output, output


def test_the_warehouse_keeps_buckets_and_their_order(run, tmp_path):
    table = "CREATE TABLE b (k INT, v INT) USING parquet CLUSTERED BY (k) SORTED BY (v) INTO 3 BUCKETS"
    assert run({}, "run", "--warehouse", "w", "-e", table)[0] == 0
    insert = "INSERT INTO b SELECT int(id), int(-id) FROM range(0, 500, 1, 4)"
    assert run({}, "run", "--warehouse", "w", "-e", insert)[0] == 0
    files = sorted((tmp_path / "w/b").glob("*.parquet"))
    assert [file.name.split("_")[1][:5] for file in files] == ["00000", "00001", "00002"]
    for file in files:
        values = pq.read_table(file)["v"].to_pylist()
        assert values == sorted(values)
    placed = "SELECT count_if(contains(_metadata.file_name, '_0000' || pmod(hash(k), 3))) AS n FROM b"
    assert run({}, "run", "--warehouse", "w", "--format", "csv", "-e", placed) == (0, "n\n500\n")
