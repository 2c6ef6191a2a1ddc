"""Benchmarks IncQL beside its peers. docs/performance.md describes the rows."""

import argparse
import contextlib
import importlib.metadata
import logging
import os
import pathlib
import platform
import sys

import checking
import functions
import growth
import lake
import latency
import planning
import steps
import throughput
from context import Context
from servers import SAIL, SPARK

ROWS = {
    "plans": planning.plans,
    "compile": latency.compile_one,
    "launch": latency.launch,
    "memory": latency.memory,
    "evidence": latency.evidence,
    "growth": growth.growth,
    "check": checking.check,
    "small": latency.small,
    "schemas": latency.schemas,
    "arrow": throughput.arrow,
    "tpch1": throughput.tpch1,
    "functions": functions.functions,
    "pipelines": steps.pipelines,
    "pipelines10": steps.pipelines10,
    "delta": lake.delta,
    "tpch10": throughput.tpch10,
}
PACKAGES = ("pyspark", "pysail", "datafusion", "sqlglot", "duckdb", "tpchgen-cli")


def names(text: str) -> list[str]:
    return [name for name in text.split(",") if name]


def main() -> None:
    cache = pathlib.Path(os.environ.get("XDG_CACHE_HOME", pathlib.Path.home() / ".cache"), "incql-bench")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=names, default=[], help=f"some of {','.join(ROWS)}; all by default")
    parser.add_argument("--peers", type=names, default=[SAIL, SPARK], help="the servers to compare with")
    parser.add_argument("--conformance", type=pathlib.Path, required=True, help="the folder with public/, data/ and stress.py")
    parser.add_argument("--cache", type=pathlib.Path, default=cache, help="where generated data is kept")
    parser.add_argument("--port", type=int, default=15250, help="the first of ten loopback ports")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--slow-rounds", type=int, default=3, help="for work that takes a contender many seconds")
    parser.add_argument("--delta-jars", type=pathlib.Path, help="a folder with Delta Lake's jars; without it Spark fetches them")
    parser.add_argument("--delta-scale", type=float, default=1, help="the size of the row delta, as a share of its full size")
    args = parser.parse_args()
    if unknown := (set(args.rows) - set(ROWS)) | (set(args.peers) - {SAIL, SPARK}):
        parser.error(f"unknown: {', '.join(sorted(unknown))}")
    args.cache.mkdir(parents=True, exist_ok=True)
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")
    print(", ".join(f"{name} {importlib.metadata.version(name)}" for name in PACKAGES))
    print("A ratio is the peer's figure divided by ours.")
    with contextlib.ExitStack() as cleanup:
        ports = range(args.port, args.port + 10)
        folders, jars = (args.conformance.resolve(), args.cache.resolve()), args.delta_jars and args.delta_jars.resolve()
        c = Context(*folders, ports, args.peers, args.rounds, args.slow_rounds, jars, args.delta_scale, cleanup)
        for row in args.rows or ROWS:
            ROWS[row](c)


if __name__ == "__main__":
    os.environ["SPARK_CONNECT_MODE_ENABLED"] = "1"
    logging.disable(logging.CRITICAL)
    main()
    sys.stdout.flush()
    os._exit(0)  # at exit the client would call the servers, which are gone
