"""The Spark adapter, against a real standalone cluster on loopback. It needs Java and the full pyspark package: run make test-spark."""

import concurrent.futures
import contextlib
import json
import os
import pathlib
import signal
import socket
import subprocess
import sys
import threading
import time
import urllib.request

import conform
import pyspark
import pytest
from pyspark.errors import PySparkException
from pyspark.sql import functions as sf

TOKEN = "let-me-in"
SPARK_BIN = pathlib.Path(pyspark.__file__).parent / "bin"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while True:
        with contextlib.suppress(OSError):
            if condition():
                return
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.1)


def kill(process):
    """Ends a daemon and the executors that it started."""
    with contextlib.suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


class Cluster:
    """A master, two workers of one core each, and a Spark Connect server."""

    def __init__(self, folder):
        self.folder, self.processes = folder, []
        self.master_port, self.status_port, self.port, self.jobs_port = (free_port() for _ in range(4))

    def start(self, program, *args):
        environment = {
            "SPARK_LOCAL_IP": "127.0.0.1", "SPARK_HOME": str(SPARK_BIN.parent), "PYSPARK_PYTHON": sys.executable, "TZ": "UTC",
            "SPARK_MASTER_OPTS": "-Dspark.master.rest.enabled=false", "SPARK_DAEMON_MEMORY": "2g", "SPARK_LOCAL_DIRS": str(self.folder),
        }  # fmt: skip
        with (self.folder / f"{len(self.processes)}.log").open("w") as log:
            command = [SPARK_BIN / program, *map(str, args)]
            process = subprocess.Popen(
                command, cwd=self.folder, env=os.environ | environment, stdout=log, stderr=log, start_new_session=True
            )
        self.processes.append(process)
        return process

    def start_worker(self, cores):
        worker = ("org.apache.spark.deploy.worker.Worker", "--host", "127.0.0.1", "--webui-port", 0, "--cores", cores, "--memory", "1g")
        folder = self.folder / f"worker{len(self.processes)}"
        return self.start("spark-class", *worker, "--work-dir", folder, f"spark://127.0.0.1:{self.master_port}")

    def launch(self):
        master, daemons = f"spark://127.0.0.1:{self.master_port}", "org.apache.spark.deploy"
        self.start(
            "spark-class", f"{daemons}.master.Master", "--host", "127.0.0.1", "--port", self.master_port, "--webui-port", self.status_port
        )
        wait_until(lambda: self.status(self.status_port, "json/"))
        self.workers = [self.start_worker(cores=1) for _ in range(2)]
        settings = {
            "spark.connect.grpc.binding.address": "127.0.0.1", "spark.connect.grpc.binding.port": self.port,
            "spark.connect.authenticate.token": TOKEN,
            "spark.driver.host": "127.0.0.1", "spark.driver.bindAddress": "127.0.0.1", "spark.ui.port": self.jobs_port,
            "spark.sql.shuffle.partitions": 2, "spark.log.level": "ERROR",
            # Defaults of the cluster that must not decide a result.
            "spark.sql.ansi.enabled": "false", "spark.sql.session.timeZone": "Asia/Tokyo",
        }  # fmt: skip
        options = [word for key, setting in settings.items() for word in ("--conf", f"{key}={setting}")]
        server = "org.apache.spark.sql.connect.service.SparkConnectServer"
        driver = self.start("spark-submit", "--class", server, "--master", master, *options, "spark-internal")
        wait_until(lambda: driver.poll() is not None or socket.create_connection(("127.0.0.1", self.port)).close() is None)
        assert driver.poll() is None, f"the logs are in {self.folder}"
        wait_until(lambda: len(self.running_tasks()) == 2)

    @property
    def address(self):
        return f"sc://127.0.0.1:{self.port}/;token={TOKEN}"

    def status(self, port, path):
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"http://127.0.0.1:{port}/{path}") as response:
            return json.load(response)

    def application(self, path):
        (application,) = self.status(self.jobs_port, "api/v1/applications")
        return self.status(self.jobs_port, f"api/v1/applications/{application['id']}/{path}")

    def running_tasks(self):
        """How many tasks each executor is running."""
        return [executor["activeTasks"] for executor in self.application("executors") if executor["id"] != "driver"]


class Proxy:
    """Passes connections on to a port of loopback, until it cuts them."""

    def __init__(self, port):
        self.listener, self.sockets, self.cuts = socket.create_server(("127.0.0.1", 0)), [], 0
        self.port = self.listener.getsockname()[1]
        self.cut_after = None  # so many bytes of answers on one connection
        threading.Thread(target=self.accept, args=[port], daemon=True).start()

    def accept(self, port):
        with contextlib.suppress(OSError):
            while True:
                near, far = self.listener.accept()[0], socket.create_connection(("127.0.0.1", port))
                self.sockets += [near, far]
                for ends in [(near, far, False), (far, near, True)]:
                    threading.Thread(target=self.relay, args=ends, daemon=True).start()

    def relay(self, source, sink, is_answer):
        passed = 0
        with contextlib.suppress(OSError):
            while data := source.recv(1 << 16):
                passed += len(data)
                if is_answer and self.cut_after and passed > self.cut_after:
                    self.cut()
                sink.sendall(data)

    def cut(self):
        sockets, self.sockets, self.cuts = self.sockets, [], self.cuts + 1
        for end in sockets:
            with contextlib.suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)
            end.close()


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    cluster = Cluster(tmp_path_factory.mktemp("cluster"))
    try:
        cluster.launch()
        yield cluster
    finally:
        for process in cluster.processes:
            kill(process)


@pytest.fixture(scope="module")
def evidence(tmp_path_factory):
    return tmp_path_factory.mktemp("evidence")


@pytest.fixture(scope="module")
def endpoint(serve, cluster, evidence):
    return conform.Endpoint(serve("--backend", cluster.address, "--evidence", evidence))


@pytest.fixture
def spark(endpoint):
    with endpoint.fresh() as session:
        yield session


def test_differences_between_engines(endpoint):
    assert set(conform.outcomes(endpoint, conform.HERE / "cases" / "sql" / "engine_differences.sql")) == {"match"}


def test_a_wrong_token_is_a_clear_error(serve, cluster):
    with conform.Endpoint(serve("--backend", f"sc://127.0.0.1:{cluster.port}/;token=other")).fresh() as spark:
        pytest.raises(PySparkException, spark.range(1).collect).match("BACKEND_FAILED.*denies access")


def test_tables_live_on_the_cluster(spark, cluster, incqlc):
    spark.sql("CREATE TABLE visits (n INT, day STRING) USING parquet PARTITIONED BY (day)")
    spark.createDataFrame([(1, "mon"), (2, "tue")], "n INT, day STRING").write.insertInto("visits")
    spark.sql("INSERT OVERWRITE visits PARTITION (day = 'tue') VALUES (3)")
    address = cluster.address
    assert incqlc("run", "--backend", address, "--format", "csv", "-e", "SELECT * FROM visits ORDER BY n") == "n,day\n1,mon\n3,tue\n"
    assert (cluster.folder / "spark-warehouse" / "visits" / "day=tue").is_dir()
    incqlc("run", "--backend", address, "-e", "DROP TABLE visits")
    assert not spark.catalog.tableExists("visits")


def test_a_cut_connection_loses_and_repeats_nothing(serve, cluster, tmp_path):
    proxy, rows = Proxy(cluster.port), 400_000
    endpoint = conform.Endpoint(serve("--backend", f"sc://127.0.0.1:{proxy.port}/;token={TOKEN}"))
    with contextlib.closing(proxy.listener), endpoint.fresh() as spark, concurrent.futures.ThreadPoolExecutor() as pool:
        proxy.cut_after = 1_000_000
        assert spark.range(rows).toArrow()["id"].to_pylist() == list(range(rows))
        assert proxy.cuts >= 3
        slow = spark.range(3_000_000).agg(sf.count(sf.sha2(sf.col("id").cast("string"), 512)))
        wait_until(lambda: not any(cluster.running_tasks()))
        writing = pool.submit(slow.write.mode("append").parquet, str(tmp_path))
        wait_until(lambda: any(cluster.running_tasks()))
        proxy.cut()
        assert not writing.done()
        writing.result()
        assert spark.read.parquet(str(tmp_path)).collect() == [(3_000_000,)]


def test_partitions_and_hints_reach_the_cluster(spark, cluster, tmp_path):
    numbers = spark.range(12)
    for name, frame, files in [("a", numbers.repartition(3), 3), ("b", numbers.coalesce(1), 1)]:
        frame.write.parquet(str(tmp_path / name))
        assert len(list((tmp_path / name).glob("*.parquet"))) == files
    ranged = numbers.repartitionByRange(2, sf.desc("id")).select("id", sf.spark_partition_id())
    assert sorted(ranged.collect()) == [(n, int(n < 6)) for n in range(12)]
    assert numbers.join(spark.range(3).hint("shuffle_hash"), "id").count() == 3
    wait_until(lambda: "ShuffledHashJoin" in cluster.application("sql?length=100000")[-1]["planDescription"], 10)


def test_the_cluster_keeps_cached_rows(spark, cluster):
    squares = spark.range(100).selectExpr("id * id AS square").cache()
    assert squares.where("square < 10").count() == 4
    wait_until(lambda: len(cluster.application("storage/rdd")) == 1, 10)
    squares.unpersist()
    wait_until(lambda: cluster.application("storage/rdd") == [], 10)


def test_a_frame_keeps_its_partitioned_files(spark, tmp_path):
    for name in ["day=a b/[1].csv", "day=c/2.csv", "day=c/late.csv"]:
        if "late" in name:
            frame = spark.read.csv(str(tmp_path), "n INT")
            assert frame.columns == ["n", "day"]
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("1\n")
    assert sorted(frame.collect()) == [(1, "a b"), (1, "c")]


def test_a_named_session_is_left_as_it_is(cluster, incqlc):
    with conform.Endpoint(cluster.address.replace("127.0.0.1", "localhost")).fresh() as theirs:
        address = f"{cluster.address};session_id={theirs.session_id};user_id={theirs.client._user_id or ''};user_agent=nightly"
        assert incqlc("run", "--backend", address, "--format", "csv", "-e", "SELECT try_divide(id, 0) n FROM range(1)") == "n\n\n"
        assert theirs.conf.get("spark.sql.ansi.enabled") == "false"


def test_a_pulled_catalog_needs_no_cluster(cluster, incqlc, tmp_path):
    with conform.Endpoint(cluster.address.replace("127.0.0.1", "localhost")).fresh() as theirs:
        theirs.sql("CREATE DATABASE shop")
        theirs.sql("""CREATE TABLE shop.orders (id BIGINT COMMENT 'it\\'s the key', `a;b` STRUCT<`x y`: ARRAY<DECIMAL(9, 2)>>,
            code VARCHAR(3) DEFAULT 'h2' COMMENT 'password hunter2', day DATE) USING json PARTITIONED BY (day)
            OPTIONS (k 'hunter2') TBLPROPERTIES ('p' = 'hunter2')""")
        theirs.sql("CREATE VIEW shop.big AS SELECT id, 'hunter2' AS word FROM shop.orders")
    incqlc("catalog", "pull", cluster.address, "sh*", "-o", tmp_path / "shop.sql")
    text = (tmp_path / "shop.sql").read_text()
    assert not any(secret in text for secret in ["hunter2", "h2", TOKEN, str(cluster.folder)])
    describe = ("--format", "csv", "-e", "DESCRIBE shop.big; DESCRIBE shop.orders")
    on_cluster = incqlc("run", "--backend", cluster.address, *describe)
    without_secrets = on_cluster.replace("password hunter2", "").split('"","",""\n# Column Default Values')[0]
    assert incqlc("run", "--catalog", tmp_path / "shop.sql", *describe) == without_secrets
    assert "orders" not in incqlc("catalog", "pull", cluster.address, "shop.b*")


def test_an_interrupt_stops_the_tasks(spark, cluster):
    with concurrent.futures.ThreadPoolExecutor() as pool:
        running = pool.submit(spark.range(10**15).agg(sf.max(sf.hash("id"))).collect)
        wait_until(lambda: any(cluster.running_tasks()))
        spark.interruptAll()
        assert running.exception().getCondition() == "OPERATION_CANCELED"
    wait_until(lambda: not any(cluster.running_tasks()))


def test_a_partitioned_write_outlives_a_worker(spark, cluster, evidence, tmp_path):
    """This one leaves the cluster with one worker, so it comes after all that need two."""
    rows, out = 4_000_000, tmp_path / "out"
    frame = spark.range(rows).select("id", (sf.col("id") % 3).alias("part"), sf.md5(sf.col("id").cast("string")).alias("digest"))
    with concurrent.futures.ThreadPoolExecutor() as pool:
        writing = pool.submit(frame.write.partitionBy("part").parquet, str(out))
        wait_until(lambda: cluster.running_tasks() == [1, 1])
        kill(cluster.workers[0])
        assert not writing.done()
        writing.result()
    assert sorted(path.name for path in out.glob("part=*")) == ["part=0", "part=1", "part=2"]
    assert spark.read.parquet(str(out)).agg(sf.count("*"), sf.sum("id")).first() == (rows, rows * (rows - 1) // 2)
    recorded = [path.read_text() for path in evidence.rglob("*.json")]
    assert any(str(out) in text and '"digest"' in text for text in recorded)
    assert not any(TOKEN in text for text in recorded)


@pytest.fixture(scope="module")
def one_executor(cluster):
    """The answers were recorded from one executor of two cores. With two executors, Spark's own order of rows changes from run to run."""
    for worker in cluster.workers:
        kill(worker)
    cluster.start_worker(cores=2)
    wait_until(lambda: [e["totalCores"] for e in cluster.application("executors") if e["id"] != "driver"] == [2])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(conform, "CASE_SECONDS", 300)  # Spark takes minutes for some large joins on a busy machine
        yield


@pytest.mark.usefixtures("one_executor")
def test_all_recorded_sql(endpoint):
    outcomes = conform.outcomes(endpoint, conform.HERE / "cases" / "sql")
    assert outcomes["wrong"] == []
    assert outcomes["failed"] == ["session_commands/insert_overflow_error"]  # it gives another error than Spark's
    assert len(outcomes["match"]) > 15 * len(outcomes["refused"] + outcomes["failed"]), outcomes["refused"]


@pytest.mark.usefixtures("one_executor")
def test_all_recorded_frames(endpoint):
    names = ["avro_files", "caching", "scripts", "xml_files"]
    outcomes = conform.outcomes(endpoint, *[conform.HERE / "cases" / "frame" / f"{name}.py" for name in names])
    assert outcomes["wrong"] + outcomes["failed"] == []
    refused = [name for name in outcomes["refused"] if not name.startswith("avro_files/")]  # pyspark comes without Avro
    assert len(outcomes["match"]) > 15 * len(refused), refused
