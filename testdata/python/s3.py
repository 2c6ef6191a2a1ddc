"""Plain files on a real S3 server. `make test-s3` runs this."""

import http.server
import os
import subprocess
import sys
import threading

import pyarrow.parquet as pq
import pytest
from conftest import INCQLC
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession
from seaweed import KEYS, s3  # noqa: F401

FORMATS = ["parquet", "csv", "json", "text", "avro", "xml"]
SECRETS = [key for pair in KEYS.values() for key in pair] + ["WRONGACCESSKEY", "wrong/Hs5nB8"]


def assert_no_secret(text):
    assert [secret for secret in SECRETS if secret in text] == []


@pytest.fixture(scope="module")
def store(request):
    return request.getfixturevalue("s3")


@pytest.fixture(scope="module")
def server(store, serve, tmp_path_factory):
    top = tmp_path_factory.mktemp("server")
    (top / "root").mkdir()
    yield serve("--store=s3a://lake/open", "--store=s3://lake/more/", "--root", top / "root", "--evidence", top / "evidence")
    evidence = "".join(path.read_text() for path in (top / "evidence").rglob("*.json"))
    assert "s3://lake/open" in evidence and ".incql-s3" not in evidence
    assert_no_secret(evidence)


@pytest.fixture
def spark(server):
    return SparkSession.builder.remote(server).create()


def failure(action):
    with pytest.raises(PySparkException) as caught:
        action()
    assert_no_secret(str(caught.value))
    assert ".incql-s3" not in str(caught.value)
    return str(caught.value)


def run(*args, **environment):
    done = subprocess.run([INCQLC, *map(str, args)], capture_output=True, text=True, env=os.environ | environment)
    assert_no_secret(done.stdout + done.stderr)
    return done


def rows(frame):
    return sorted(map(tuple, frame.collect()))


def pairs(spark, *values):
    return spark.createDataFrame(values, "value string, k int")


@pytest.mark.parametrize("partitioned", [False, True])
@pytest.mark.parametrize("kind", FORMATS)
def test_each_format_is_saved_in_each_mode(spark, store, kind, partitioned):
    folder = f"open/modes/{kind} {partitioned}"
    url = f"s3a://lake/{folder}"

    def save(mode, *values):
        frame = pairs(spark, *values)
        (frame.write.partitionBy("k") if partitioned else frame.drop("k").write).save(url, kind, mode, rowTag="r")

    def expect(*values):
        assert rows(spark.read.load(url, kind, rowTag="r")) == [pair if partitioned else pair[:1] for pair in values]

    save("error", ("a", 1), ("b", 2))
    assert "PATH_ALREADY_EXISTS" in failure(lambda: save("error", ("x", 1)))
    save("ignore", ("x", 1))
    save("append", ("c", 2))
    expect(("a", 1), ("b", 2), ("c", 2))
    save("overwrite", ("d", 2), ("e", 3))
    expect(("d", 2), ("e", 3))
    names = {key.split("part-")[0] for key in store.keys(folder)}
    assert names == ({"_SUCCESS", "k=2/", "k=3/"} if partitioned else {"_SUCCESS", ""})


def test_a_dynamic_overwrite_keeps_the_other_partitions(spark):
    url = "s3://lake/open/dynamic"
    pairs(spark, ("a", 1), ("b", 10), ("c", None)).write.partitionBy("k").parquet(url)
    pairs(spark, ("d", 1)).write.partitionBy("k").option("partitionOverwriteMode", "dynamic").mode("overwrite").parquet(url)
    assert rows(spark.read.parquet(url)) == [("b", 10), ("c", None), ("d", 1)]
    assert rows(spark.read.option("basePath", url).parquet(url + "/k={1,10}/*.parquet")) == [("b", 10), ("d", 1)]
    assert spark.read.parquet(url).where("k = 1").selectExpr("input_file_name()").first()[0].startswith(url + "/k=1/part-")


def test_partition_values_stay_text(spark):
    values = sorted((i, text) for i, text in enumerate(["a b", "a+b", "50%", "é&<", "../up", "q?x=1#y", "back\\slash"]))
    spark.createDataFrame(values, "n int, k string").write.partitionBy("k").json("s3://lake/open/odd")
    assert rows(spark.read.json("s3://lake/open/odd")) == values


def test_a_failed_overwrite_changes_nothing(spark, store):
    url = "s3://lake/open/failed"
    spark.range(3).write.parquet(url)
    before = store.keys("open/failed")
    failing = spark.range(300_000).selectExpr("1 div (299999 - id) AS id").write.option("maxRecordsPerFile", 50_000)
    assert "DIVIDE_BY_ZERO" in failure(lambda: failing.mode("overwrite").parquet(url))
    assert store.keys("open/failed") == before
    spark.read.parquet(url).selectExpr("id + 10 AS id").write.mode("overwrite").parquet(url)
    assert rows(spark.read.parquet(url)) == [(10,), (11,), (12,)]


def test_more_folders_than_a_page_holds_are_listed_and_replaced(spark):
    url = "s3://lake/open/many"
    spark.range(1010).selectExpr("id", "id AS k").write.partitionBy("k").csv(url)
    assert spark.read.csv(url).selectExpr("sum(k)").first()[0] == 1009 * 505
    spark.range(1).write.mode("overwrite").csv(url)  # the server goes on listing the folders that are now empty
    assert rows(spark.read.csv(url)) == [("0",)]


def test_a_write_without_rows(spark):
    spark.range(0).write.csv("s3://lake/open/empty")
    assert spark.read.schema("id long").csv("s3://lake/open/empty").count() == 0
    assert "PATH_NOT_FOUND" in failure(lambda: spark.read.csv("s3://lake/open/emp").collect())


def test_an_object_that_was_replaced_is_read_anew(spark, store):
    for text in ["a\n1\n", "b\n2\n", "c\n3\n"]:  # of one size, and within a second
        store.put("open/replaced.csv", text.encode())
        assert spark.read.csv("s3://lake/open/replaced.csv", header=True).first().asDict() == {text[0]: text[2]}
    store.put("open/bad.parquet", b"PAR1 is not enough")
    assert "s3://lake/open/bad.parquet" in failure(lambda: spark.read.parquet("s3://lake/open/bad.parquet").collect())


def test_external_tables(spark, store):
    spark.sql("CREATE TABLE t (n INT, k INT) USING parquet PARTITIONED BY (k) LOCATION 's3a://lake/open/t'")
    assert spark.table("t").count() == 0
    spark.sql("INSERT INTO t VALUES (1, 1), (2, 2)")
    spark.sql("INSERT OVERWRITE t PARTITION (k = 2) VALUES (3)")
    spark.sql("CREATE TABLE u USING json LOCATION 's3://lake/more/u' AS SELECT * FROM t")
    spark.table("t").write.option("path", "s3://lake/more/v").saveAsTable("v")
    assert rows(spark.table("t")) == rows(spark.table("u")) == rows(spark.table("v")) == [(1, 1), (3, 2)]
    assert spark.read.parquet("s3://lake/more/v", "s3://lake/open/t/k=1").count() == 3
    assert "/more/u" in failure(lambda: spark.sql("CREATE TABLE w USING json LOCATION 's3://lake/more/u' AS SELECT 1 AS n"))
    spark.sql("DROP TABLE t")
    assert pq.read_table("lake/open/t", filesystem=store.files).sort_by("n").to_pydict() == {"n": [1, 3], "k": [1, 2]}


@pytest.mark.parametrize(
    "url", ["s3://lake/opened", "s3://lake/open/../shut", "s3://lake/*/t", "s3://other/open", "s3://lake/open/{a,../shut}"]
)
def test_only_what_is_allowed_is_reached(spark, url):
    message = failure(lambda: spark.read.text(url).collect())
    assert "INCQL_UNSUPPORTED" in message and "--mount" in message and "--store" in message


@pytest.fixture(scope="module")
def large(store):
    """Has a file of several parts in each of two partitions."""
    query = "SELECT id, sha2(string(id), 256) AS s, id % 2 AS k FROM range(600000)"
    script = f"CREATE TABLE t USING parquet PARTITIONED BY (k) OPTIONS (compression 'none') LOCATION 's3://lake/large' AS {query}"
    assert run("run", "--store=s3://lake", "-e", script).returncode == 0
    assert pq.read_table("lake/large", filesystem=store.files, columns=["id"]).num_rows == 600_000
    return "s3://lake/large"


@pytest.mark.parametrize("flags", [[], ["--store-cache=30MB"], ["--store-cache=1KB"], ["--backend=datafusion", "--python", sys.executable]])
def test_a_read_of_any_size_works_and_leaves_no_copy(large, flags, tmp_path):
    query = f"SELECT sum(id), count(DISTINCT s) FROM parquet.`{large}`"
    done = run("run", "--store=s3://lake", *flags, "-e", query, TMPDIR=str(tmp_path))
    assert str(599_999 * 300_000) in done.stdout and "600000" in done.stdout, done.stderr
    assert list(tmp_path.iterdir()) == []


def test_only_the_files_that_a_filter_leaves_are_copied(large, serve, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    frame = SparkSession.builder.remote(serve("--store=s3://lake")).create().read.parquet(large)
    for _ in range(2):
        assert frame.where("k = 1").selectExpr("max(id)").first()[0] == 599_999
        assert len(list(tmp_path.glob(".incql-s3-*/[!.]*"))) == 1


def use_keys(spark, access, secret, prefix="fs.s3a."):
    spark.conf.set(prefix + "access.key", access)
    spark.conf.set(prefix + "secret.key", secret)


@pytest.mark.parametrize("prefix", ["fs.s3a.", "spark.hadoop.fs.s3a.", "spark.hadoop.fs.s3a.bucket.lake."])
def test_keys_belong_to_one_session(spark, server, prefix):
    url, other = "s3://lake/open/keys", SparkSession.builder.remote(server).create()
    spark.range(2).write.mode("overwrite").parquet(url)
    assert rows(spark.read.parquet(url)) == [(0,), (1,)]
    use_keys(other, "WRONGACCESSKEY", "wrong/Hs5nB8", prefix)
    message = failure(lambda: other.read.parquet(url).collect())  # although the cache has it
    assert "HTTP 403" in message and "PATH_NOT_FOUND" not in message
    use_keys(other, *KEYS["reader"], prefix)
    assert rows(other.read.parquet(url)) == [(0,), (1,)]
    assert "AccessDenied" in failure(lambda: other.range(1).write.mode("overwrite").parquet(url))
    spark.range(1).write.mode("append").parquet(url)
    assert spark.read.parquet(url).count() == 3


@pytest.fixture
def elsewhere():
    """Is an endpoint that refuses each request, and quotes its headers."""
    seen = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            seen.append(str(self.headers))
            self.send_error(403, explain=seen[-1])

        do_HEAD = do_GET

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as endpoint:
        threading.Thread(target=endpoint.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{endpoint.server_port}", seen
        endpoint.shutdown()


def test_the_servers_keys_go_to_no_endpoint_of_a_client(spark, server, store, elsewhere):
    endpoint, seen = elsewhere
    store.put("open/line", b"x")
    spark.conf.set("fs.s3a.endpoint", endpoint)
    assert "the server's credentials" in failure(lambda: spark.read.text("s3://lake/open/line").collect())
    assert seen == []
    use_keys(spark, *KEYS["reader"])
    assert "HTTP 403" in failure(lambda: spark.read.text("s3://lake/open/line").collect())
    assert seen and all(KEYS["reader"][0] in headers and KEYS["owner"][0] not in headers for headers in seen)
    assert rows(SparkSession.builder.remote(server).create().read.text("s3://lake/open/line")) == [("x",)]


def test_keys_as_options_are_not_passed_over(spark):
    assert "INCQL_UN" in failure(lambda: spark.read.option("fs.s3a.secret.key", "wrong/Hs5nB8").text("s3://lake/open/x").collect())


JOB = """
from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
hadoop = spark.sparkContext._jsc.hadoopConfiguration()
hadoop.set("fs.s3a.endpoint", "{endpoint}")
hadoop.set("fs.s3a.path.style.access", "true")
hadoop.set("fs.s3a.access.key", "{keys[0]}")
hadoop.set("fs.s3a.secret.key", "{keys[1]}")
spark.read.parquet("{source}").where("{test}").select("id").write.csv("s3a://lake/job")
"""


def test_check_reads_schemas_and_submit_writes(store, large, elsewhere, tmp_path):
    def job(command, test):
        (tmp_path / "job.py").write_text(JOB.format(endpoint=store.endpoint, keys=KEYS["owner"], source=large, test=test))
        flags = ["--store=s3://lake", "--python", sys.executable, "--evidence", tmp_path / "evidence"]
        return run(command, *flags, tmp_path / "job.py", AWS_ENDPOINT_URL=elsewhere[0])

    mistaken = job("check", "absent < 2")
    assert mistaken.returncode != 0 and "UNRESOLVED_COLUMN" in mistaken.stdout + mistaken.stderr
    assert job("check", "id < 2").returncode == 0
    assert store.keys("job") == []
    assert job("submit", "id < 2").returncode == 0
    assert "_SUCCESS" in store.keys("job") and elsewhere[1] == []
    assert_no_secret("".join(path.read_text() for path in (tmp_path / "evidence").rglob("*") if path.is_file()))


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--store=gs://lake"], "s3://BUCKET"),
        (["--store=s3://"], "s3://BUCKET"),
        (["--store=s3://lake", "--mount=s3://lake/a=."], "overlaps a mount"),
        (["--store=s3://lake/a", "--mount=s3a://lake=."], "overlaps a mount"),
    ],
)
def test_a_bad_flag_is_refused(store, flags, message):
    done = run("run", *flags, "-e", "SELECT 1")
    assert done.returncode != 0 and message in done.stderr
