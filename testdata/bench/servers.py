"""Starts and stops the Spark Connect servers, all on loopback."""

import contextlib
import os
import pathlib
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence

import psutil
import pyspark
from pyspark.sql.connect.client import DefaultChannelBuilder
from pyspark.sql.connect.session import SparkSession
from timing import US

ROOT = pathlib.Path(__file__).resolve().parents[2]
INCQLC = str(ROOT / "bin" / "incqlc")
TOOLS = pathlib.Path(sys.executable).parent
HOST = "127.0.0.1"
SAIL, SPARK = "Sail", "Spark"
SPARK_HOME = os.path.dirname(pyspark.__file__)
ENVIRONMENT = os.environ | {
    "TZ": "UTC",
    "SPARK_LOCAL_IP": HOST,
    "SPARK_HOME": SPARK_HOME,
    "PYSPARK_PYTHON": sys.executable,
    "RUST_LOG": "error",
}

# Collecting a session stops a thread pool that all of them share.
sessions: list[SparkSession] = []


def command(name: str, port: int, flags: Sequence[str]) -> list[str]:
    if name == US:
        return [INCQLC, "serve", "--temporary", "--python", sys.executable, "--listen", f"{HOST}:{port}", *flags]
    if name == SAIL:
        return [str(TOOLS / "sail"), "spark", "server", "--ip", HOST, "--port", str(port), *flags]
    settings = {
        "connect.grpc.binding.address": HOST,
        "connect.grpc.binding.port": port,
        "driver.host": HOST,
        "driver.bindAddress": HOST,
        "ui.enabled": "false",
        "sql.shuffle.partitions": os.cpu_count(),
        "log.level": "ERROR",
    }
    return [
        f"{SPARK_HOME}/bin/spark-submit",
        "--class=org.apache.spark.sql.connect.service.SparkConnectServer",
        "--master=local[*]",
        "--driver-memory=4g",
        *(f"--conf=spark.{key}={value}" for key, value in settings.items()),
        *flags,
        "spark-internal",
    ]


def listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0


class Server:
    def __init__(self, process: subprocess.Popen[bytes], port: int) -> None:
        self.process, self.url = psutil.Process(process.pid), f"sc://{HOST}:{port}"

    def connect(self) -> SparkSession:
        # A shared connection might still be backing off from the last server on this port.
        channel = DefaultChannelBuilder(self.url, [("grpc.use_local_subchannel_pool", 1)])
        sessions.append(spark := SparkSession.builder.channelBuilder(channel).create())
        SparkSession._active_session.session = spark  # column functions ask the active session, whose server must still run
        spark.client.set_retry_policies([])
        return spark

    def session(self, statements: Sequence[str] = ()) -> SparkSession:
        spark = self.connect()
        spark.conf.set("spark.sql.ansi.enabled", "true")
        spark.conf.set("spark.sql.session.timeZone", "UTC")
        for statement in statements:
            spark.sql(statement)
        return spark

    def resident(self) -> int:
        return sum(p.memory_info().rss for p in [self.process, *self.process.children(recursive=True)])

    def peak(self) -> int:
        """The most that was ever resident, as Linux counts it."""
        status = pathlib.Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) * 1024


@contextlib.contextmanager
def start(name: str, ports: range, flags: Sequence[str] = ()) -> Iterator[Server]:
    """Yields as soon as the server accepts connections."""
    port = next(port for port in ports if not listening(port))
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as log:
        process = subprocess.Popen(command(name, port, flags), cwd=folder, env=ENVIRONMENT, stdout=log, stderr=log)
        try:
            while not listening(port):
                if process.poll() is not None:
                    log.seek(0)
                    raise RuntimeError(f"{name} did not start: {log.read().decode()[-2000:]}")
                time.sleep(0.002)
            yield Server(process, port)
        finally:
            process.kill()
            process.wait()
