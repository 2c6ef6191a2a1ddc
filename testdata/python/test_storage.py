"""Writes under crashes, failures and other writers, where Spark itself loses rows and so has no answer to record."""

import concurrent.futures
import contextlib
import json
import random
import re
import subprocess
import threading
import time

import pyarrow.dataset as ds
import pyarrow.parquet as pq
import pytest
from conftest import INCQLC
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

ROWS = 600


def connect(url):
    session = SparkSession.builder.remote(url).create()
    session.client.set_retry_policies([])
    return session


def leftovers(folder):
    return list(folder.rglob(".*"))


def write_version(spark, version):
    """Each write can be told from the others by its rows. An overwrite also gives the table a column of its own."""
    rows = spark.range(ROWS).selectExpr(f"{version} AS version", f"id AS c{version - version % 3}", "int(id % 3) AS k").write
    if version % 3 == 0:
        rows.partitionBy("k").mode("overwrite").saveAsTable("t")
    elif version % 3 == 1:
        rows.insertInto("t")
    else:
        rows.option("partitionOverwriteMode", "dynamic").insertInto("t", overwrite=True)


def content_of(version):
    return [(f"c{version - version % 3}", v, ROWS) for v in ([version - 1, version] if version % 3 == 1 else [version])]


def test_a_killed_server_leaves_the_old_content_or_the_new(tmp_path):
    draw, done, interrupted = random.Random(0), -1, 0

    def keep_writing(spark, started):
        nonlocal done
        while True:
            started.set()
            write_version(spark, done + 1)
            done += 1

    for kill in range(61):
        command = [INCQLC, "serve", "--listen", "127.0.0.1:0", "--warehouse", tmp_path / "warehouse"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env={"TMPDIR": str(tmp_path)}) as server:
            try:
                spark = connect(re.search(r"sc://[\d.:]+", server.stdout.readline())[0])
                if kill:
                    column = spark.table("t").columns[1]
                    found = spark.sql(f"SELECT '{column}', version, count({column}) FROM t GROUP BY ALL ORDER BY ALL").collect()
                    assert found in (content_of(done), content_of(done + 1)), f"after {kill} kills"
                    done = found[-1][1]
                    assert ds.dataset(tmp_path / "warehouse" / "t", partitioning="hive").count_rows() == ROWS * len(found)
                before = time.monotonic()
                write_version(spark, done + 1)
                done, duration, started = done + 1, time.monotonic() - before, threading.Event()
                assert not list((tmp_path / "warehouse").rglob(".incql-*stages"))
                with concurrent.futures.ThreadPoolExecutor(1) as pool:
                    writer = pool.submit(keep_writing, spark, started)
                    started.wait()
                    time.sleep(draw.uniform(0, 3 * duration))
                    server.kill()
                    interrupted += writer.exception() is not None
            finally:
                server.kill()
    assert interrupted == 61


def test_two_servers_append_to_one_table(serve, tmp_path):
    sessions = [connect(serve("--warehouse", tmp_path)) for _ in range(2)]

    def append(i):
        sessions[i % 2].range(10 * i, 10 * i + 10).selectExpr("id", "id % 2 AS k").write.partitionBy("k").mode("append").saveAsTable("t")

    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        list(pool.map(append, range(16)))
    assert sorted(row.id for row in sessions[0].table("t").collect()) == list(range(160))
    assert leftovers(tmp_path) == []


def test_a_failed_overwrite_changes_nothing(spark, tmp_path):
    spark.range(3).write.parquet(str(tmp_path / "out"))
    before = sorted(tmp_path.rglob("*"))
    with pytest.raises(PySparkException, match="DIVIDE_BY_ZERO"):
        spark.range(99_999).selectExpr("1 DIV (id - 90000) AS id").write.parquet(str(tmp_path / "out"), mode="overwrite")
    assert sorted(tmp_path.rglob("*")) == before


def test_a_frame_can_overwrite_its_own_files(spark, tmp_path):
    spark.range(3).write.parquet(str(tmp_path / "out"))
    spark.read.parquet(str(tmp_path / "out")).selectExpr("id + 1 AS id").write.parquet(str(tmp_path / "out"), mode="overwrite")
    assert pq.read_table(tmp_path / "out").to_pydict() == {"id": [1, 2, 3]}
    assert [path.name[:5] for path in sorted((tmp_path / "out").iterdir())] == ["_SUCC", "part-"]


def identities(folder):
    return {path: (path.stat().st_ino, path.stat().st_mode, path.stat().st_ctime_ns) for path in [folder, *folder.rglob("*")]}


@pytest.mark.parametrize("mode", ["append", "overwrite"])
def test_a_write_to_some_partitions_touches_no_other(spark, tmp_path, mode):
    spark.range(2).selectExpr("id", "id AS k").write.partitionBy("k").parquet(str(tmp_path / "t"))
    (tmp_path / "t" / "k=0").chmod(0o700)
    before, table = identities(tmp_path / "t" / "k=0"), (tmp_path / "t").stat().st_ino
    rows = spark.range(2).selectExpr("id", "id + 1 AS k")
    rows.write.option("partitionOverwriteMode", "dynamic").partitionBy("k").parquet(str(tmp_path / "t"), mode)
    assert (identities(tmp_path / "t" / "k=0"), (tmp_path / "t").stat().st_ino) == (before, table)
    assert spark.read.parquet(str(tmp_path / "t")).count() == {"append": 4, "overwrite": 3}[mode]


def during(frame, action, tmp_path, write):
    """Runs a write of the frame, and the action once its query has started."""
    started, acted = tmp_path / "started", tmp_path / "acted"

    def pause(n):
        started.touch()
        while not acted.exists():
            time.sleep(0.01)
        return n

    with concurrent.futures.ThreadPoolExecutor(1) as pool:
        writing = pool.submit(write, frame.withColumn("id", F.udf(pause, "long")("id")).write)
        while not started.exists() and not writing.done():
            time.sleep(0.01)
        try:
            action()
        finally:
            acted.touch()
        writing.result()


def test_an_append_keeps_what_another_program_delivers_meanwhile(spark, tmp_path):
    table, rows = tmp_path / "t", spark.range(2).selectExpr("id", "id AS k")
    rows.write.partitionBy("k").parquet(str(table))
    delivered = spark.range(5).toArrow()
    during(
        rows,
        lambda: pq.write_table(delivered, table / "k=0" / "delivered.parquet"),
        tmp_path,
        lambda write: write.parquet(str(table), "append", "k"),
    )
    assert spark.read.parquet(str(table)).count() == 9


@pytest.mark.parametrize(
    ("read", "overwrite", "appended", "rows"),
    [("", "static", 5, None), ("/k=*", "static", 5, None), ("", "dynamic", 0, None), ("", "dynamic", 5, 3)],
)
def test_a_rewrite_in_place_never_loses_a_concurrent_append(spark, url, tmp_path, read, overwrite, appended, rows):
    table = str(tmp_path / "t")
    spark.range(2).selectExpr("id", "id AS k").write.parquet(table, partitionBy="k")
    more = connect(url).range(1).selectExpr("id", f"{appended} AS k").write
    with contextlib.nullcontext() if rows else pytest.raises(PySparkException, match="another writer changed"):
        during(
            spark.read.option("basePath", table).parquet(table + read),
            lambda: more.parquet(table, "append", "k"),
            tmp_path,
            lambda write: write.option("partitionOverwriteMode", overwrite).parquet(table, "overwrite", "k"),
        )
    assert spark.read.parquet(table).count() == 3


@pytest.mark.parametrize(
    "mount",
    [
        "mkdir upper work && mount -t overlay -o lowerdir=w,upperdir=upper,workdir=work,redirect_dir=nofollow none w",
        "mv w/t volume && mkdir w/t && mount --bind volume w/t",
    ],
    ids=["overlay", "volume"],
)
def test_writes_work_where_a_folder_cannot_be_renamed(incqlc, tmp_path, mount):
    rows = "SELECT id, id AS k FROM range(2)"
    incqlc("run", "--warehouse", tmp_path / "w", "-e", "; ".join(f"CREATE TABLE {name} PARTITIONED BY (k) AS {rows}" for name in "tu"))
    script = """INSERT OVERWRITE t VALUES (5, 1), (6, 2); INSERT INTO t VALUES (7, 3), (8, 1);
        INSERT OVERWRITE t PARTITION (k = 2) VALUES (9);
        ALTER TABLE u RENAME TO v; ALTER TABLE t RENAME TO s; SELECT id FROM s UNION ALL SELECT id FROM v ORDER BY id"""
    shell = f'{mount} && echo mounted && "$0" run --warehouse w --format csv -e "$1"'
    done = subprocess.run(
        ["sh", "-c", 'unshare -rm sh -c "$@"', "", shell, INCQLC, script], cwd=tmp_path, capture_output=True, text=True, check=False
    )
    if "mounted" not in done.stdout:
        pytest.skip(f"this user cannot mount: {done.stderr}")
    assert done.stdout.split() == ["mounted", "id", "0", "1", "5", "7", "8", "9"], done.stderr


@pytest.mark.parametrize("mode", ["append", "ignore"])
def test_a_new_table_does_not_delete_files_that_exist(spark, tmp_path, mode):
    spark.range(2).write.parquet(str(tmp_path / "t"))
    with pytest.raises(PySparkException, match=r"INCQL_UNSUPPORTED.*Spark would delete"):
        spark.range(1).write.saveAsTable("over_files", mode=mode, path=str(tmp_path / "t"))
    assert spark.read.parquet(str(tmp_path / "t")).count() == 2


def test_a_warehouse_outlives_its_process_and_can_be_moved(incqlc, tmp_path):
    script = """CREATE DATABASE d; CREATE TABLE d.t (n INT, s STRING DEFAULT 'x') USING csv;
        CREATE VIEW d.v AS SELECT * FROM d.t; INSERT INTO d.t (n) VALUES (1)"""
    incqlc("run", "--warehouse", tmp_path / "a", "-e", script)
    (tmp_path / "a").rename(tmp_path / "b")
    incqlc("compile", "--warehouse", tmp_path / "b", "--emit", "duckdb", "-e", "DROP VIEW d.v; TRUNCATE TABLE d.t; SELECT * FROM d.t")
    assert (
        incqlc(
            "run", "--warehouse", tmp_path / "b", "--format", "csv", "-e", "INSERT INTO d.t (n) VALUES (2); SELECT * FROM d.v ORDER BY n"
        )
        == "n,s\n1,x\n2,x\n"
    )
    assert json.loads((tmp_path / "b" / "_catalog.json").read_text())["format"] == 3


def test_the_tables_of_a_catalog_file_stay_out_of_the_warehouse(incqlc, tmp_path):
    (tmp_path / "tables.sql").write_text("CREATE TABLE given AS SELECT 1 AS n")
    flags = ["run", "--catalog", tmp_path / "tables.sql", "--warehouse", tmp_path / "w", "--format", "csv", "-e"]
    incqlc(*flags, "CREATE TABLE made AS SELECT * FROM given")
    assert incqlc(*flags, "SELECT * FROM given, made") == "n,n\n1,1\n"


@pytest.mark.parametrize(
    ("option", "value", "code"),
    [("delimeter", ";", "INCQL_UNKNOWN"), ("locale", "de-DE", "INCQL_UNSUPPORTED"), ("mode", "LAX", "INVALID_OPTION")],
)
def test_an_option_is_never_ignored(spark, tmp_path, option, value, code):
    (tmp_path / "a.csv").write_text("1\n")
    with pytest.raises(PySparkException, match=f"{code}.*{option}"):
        spark.read.option(option, value).csv(str(tmp_path)).collect()


@pytest.mark.parametrize("target", ["work", "link"])
def test_the_working_folder_is_not_overwritten(tmp_path, target):
    work = tmp_path / "work"
    work.mkdir()
    (work / "job.py").write_text("")
    (tmp_path / "link").symlink_to(work)
    script = f"CREATE TABLE t (n INT) USING parquet LOCATION '{tmp_path / target}'; INSERT OVERWRITE t VALUES (1)"
    done = subprocess.run([INCQLC, "run", "-e", script], cwd=work, env={}, capture_output=True, text=True, check=False)
    assert "the working folder" in done.stderr and (work / "job.py").exists()


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("a,b\nc,d\r\n", {"multiLine": True}),
        ("a,b\r\nc\nd,e\r\n", {"multiLine": True}),
        ("a,b\nc\r\n", {"lineSep": "\r\n"}),
        ('a,b\n"c\\\\",",d"', {}),
        ('a||"b"|c', {"sep": "||"}),
        ('a,"b#c"', {"charToEscapeQuoteEscaping": "#"}),
    ],
)
def test_csv_that_spark_garbles_is_refused(spark, tmp_path, text, options):
    (tmp_path / "a.csv").write_bytes(text.encode())
    with pytest.raises(PySparkException, match="INCQL_UNSUPPORTED"):
        spark.read.options(**options).csv(str(tmp_path), "a string, b string").select("b").collect()
