import os
import pathlib
import re
import subprocess
import sys
import time

import pytest

ROOT = pathlib.Path(__file__).resolve().parents[2]
# Servers and the client take the machine's zone, and the recorded answers are those of UTC.
os.environ["TZ"] = "UTC"
time.tzset()
for name in [name for name in os.environ if name.startswith("OPENLINEAGE_")]:  # no test may post to a real collector
    del os.environ[name]
INCQLC = os.environ.get("INCQLC", str(ROOT / "bin" / "incqlc"))
sys.path.insert(0, str(ROOT / "testdata" / "conformance"))


@pytest.fixture(scope="session", autouse=True)
def clients_that_do_not_hang():
    from pyspark.sql.connect.client import SparkConnectClient
    from pyspark.sql.connect.client.reattach import ExecutePlanResponseReattachableIterator

    # At exit each open client calls its server, which is gone by then, and tries again for ten minutes.
    SparkConnectClient._cleanup_ml_cache = lambda _: None
    # Closing or collecting a session joins a thread pool that all of them share, on which the client can deadlock.
    ExecutePlanResponseReattachableIterator.shutdown = classmethod(lambda _: None)


@pytest.fixture(scope="session")
def incqlc():
    """Runs the command line, and returns what it printed."""
    return lambda *args: subprocess.run([INCQLC, *map(str, args)], check=True, stdout=subprocess.PIPE, text=True).stdout


@pytest.fixture(scope="session")
def serve():
    """Starts a server with the given flags on a free port, and returns its URL."""
    servers = []

    def start(*flags):
        command = [INCQLC, "serve", "--listen", "127.0.0.1:0", "--temporary", *map(str, flags)]
        servers.append(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        return re.search(r"sc://[\d.:]+", servers[-1].stdout.readline())[0]

    yield start
    for server in servers:
        server.terminate()
    assert [server.wait(30) for server in servers] == [0] * len(servers)


@pytest.fixture(scope="session")
def url(serve):
    return serve("--python", sys.executable)


@pytest.fixture
def spark(url):
    from pyspark.sql import SparkSession
    from pyspark.sql.connect import session as remote

    # Else getOrCreate would return a session that another test left open, on another server.
    remote.SparkSession._default_session = remote.SparkSession._active_session.session = None
    session = SparkSession.builder.remote(url).getOrCreate()
    if hasattr(session.client, "set_retry_policies"):  # since 4.0
        session.client.set_retry_policies([])
    yield session
    session.stop()
