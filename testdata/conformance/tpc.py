#!/usr/bin/env python3
"""Compiles and runs the TPC-H and TPC-DS queries with incqlc, and compares the results with Spark's recorded ones."""

import argparse
import collections
import dataclasses
import datetime
import decimal
import importlib
import itertools
import json
import math
import pathlib
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from typing import Any

import jsonschema
import pyarrow as pa

ROOT = pathlib.Path(__file__).resolve().parents[2]
SPARK_TYPES = {"bool": "boolean", "int8": "tinyint", "int16": "smallint", "int32": "int", "int64": "bigint", "date32[day]": "date"}
# The validator knows Substrait 0.57, which named extensions by URI. Since 0.85 there are only URNs.
VALIDATOR_LAG = r"\.extension_uri_reference: failed to resolve anchor: URI anchor 0 does not exist \(code 3001\)$"
ORDER_KEY = re.compile(r"(?:\w+\.)?(\w+|`[^`]+`)(?:\s+(asc|desc))?(?:\s+nulls\s+(first|last))?", re.IGNORECASE)


class MismatchError(Exception):
    """A query did not compile, did not run, or differs from Spark."""


@dataclasses.dataclass
class Query:
    suite: str
    name: str
    text: str
    recorded: dict[str, Any]


def queries(public: pathlib.Path) -> Iterator[Query]:
    for suite in ("tpch", "tpcds"):
        recorded = {r["case"]: r for r in map(json.loads, (public / f"{suite}.jsonl").read_text().splitlines())}
        _, *parts = re.split(r"^-- case: *(\S+) *\n", (public / f"{suite}.sql").read_text(), flags=re.MULTILINE)
        for name, text in zip(parts[::2], parts[1::2], strict=True):
            yield Query(suite, name, text, recorded[name])


def plain(value: Any) -> Any:
    if isinstance(value, (decimal.Decimal, datetime.date)):
        return {type(value).__name__.lower(): str(value)}
    return {"float": repr(value)} if isinstance(value, float) and not math.isfinite(value) else value


def sort_key(row: Any) -> str:
    return json.dumps(json.loads(json.dumps(row), parse_float=lambda f: f"{float(f):.5e}"))


def same(a: Any, b: Any) -> bool:
    if isinstance(a, float) and isinstance(b, float):
        return math.isclose(a, b, rel_tol=1e-9, abs_tol=1e-12)
    return type(a) is type(b) and bool(a == b)


def spark_type(arrow: pa.DataType) -> str:
    return f"decimal({arrow.precision},{arrow.scale})" if pa.types.is_decimal(arrow) else SPARK_TYPES.get(str(arrow), str(arrow))


def order_keys(text: str, names: list[str]) -> Iterator[tuple[int, bool, bool]]:
    """The column, descending and nulls first of each key of the last ORDER BY, up to the first that is no output column."""
    clause = re.split(r"\border\s+by\b", text, flags=re.IGNORECASE)[1:]
    if not clause or clause[-1].count(")") > clause[-1].count("("):
        return
    for key in re.split(r"\blimit\b|;", clause[-1], flags=re.IGNORECASE)[0].split(","):
        match = ORDER_KEY.fullmatch(key.strip())
        name = match[1].strip("`").lower() if match else ""
        if not match or not (name.isdigit() or names.count(name) == 1):
            return
        descending = (match[2] or "").lower() == "desc"
        yield (
            int(name) - 1 if name.isdigit() else names.index(name),
            descending,
            match[3].lower() == "first" if match[3] else not descending,
        )


def check_order(query: Query, names: list[str], rows: list[tuple[Any, ...]]) -> None:
    keys = list(order_keys(query.text, [name.lower() for name in names]))
    for before, after in itertools.pairwise(rows):
        for column, descending, nulls_first in keys:
            a, b = before[column], after[column]
            if a == b:
                continue
            if (a is None) != nulls_first if a is None or b is None else (a > b) != descending:
                raise MismatchError(f"{before} comes before {after}, against the ORDER BY")
            break


def check_result(query: Query, table: pa.Table) -> None:
    columns = [[field.name, spark_type(field.type)] for field in table.schema]
    if columns != query.recorded["columns"]:
        raise MismatchError(f"the columns are {columns}, not {query.recorded['columns']}")
    values = list(zip(*(column.to_pylist() for column in table.columns), strict=True))
    check_order(query, table.column_names, values)
    rows = [[plain(value) for value in row] for row in values]
    if not query.name.endswith("_ordered"):
        rows.sort(key=sort_key)
    for got, want in itertools.zip_longest(rows, query.recorded["rows"]):
        if got is None or want is None or not all(map(same, got, want)):
            raise MismatchError(f"a row is {got}, not {want}")


def repeat_keys_inline(message: Any) -> None:
    """The validator checks only the older form of grouping keys."""
    if message.DESCRIPTOR.name == "AggregateRel":
        for grouping in message.groupings:
            grouping.grouping_expressions.extend(message.grouping_expressions[i] for i in grouping.expression_references)
    for field, value in message.ListFields():
        if field.message_type:
            for part in [value] if hasattr(value, "ListFields") else value:
                repeat_keys_inline(part)


def validate(plan: pathlib.Path) -> None:
    """Fails on each error of substrait-validator that is not a listed lag of that tool."""
    # Its command line cannot load the report of a deep plan, so the report is taken as text. This way it fetches no URI either.
    validator = importlib.import_module("substrait_validator")
    message = validator.load_plan(plan.read_bytes())
    repeat_keys_inline(message)
    report = validator.plan_to_diagnostics_str(message.SerializeToString())
    errors = [line for line in report.splitlines() if line.startswith("Error") and not re.search(VALIDATOR_LAG, line)]
    if errors:
        raise MismatchError("the validator says: " + "\n".join(errors[:3]))


def check_inspection(text: bytes, again: bytes) -> None:
    if text != again:
        raise MismatchError("two inspections differ")
    inspection = json.loads(text)
    schema = json.loads((ROOT / "docs/reference/inspection.schema.json").read_text())
    for error in jsonschema.Draft202012Validator(schema).iter_errors(inspection):
        raise MismatchError(f"the inspection does not fit its schema at {error.json_path}: {error.message[:200]}")
    lineage = inspection["lineage"]
    if inspection["status"] != "complete" or any(edge["confidence"] != "exact" for edge in lineage["edges"]):
        raise MismatchError("its lineage is not exact")


def check_reread(query: Query, table: pa.Table, lineage_of_query: bytes, lineage_of_plan: bytes) -> None:
    """A compiled plan that is read back must have the query's rows, schema and lineage."""
    check_result(query, table)
    if (nullable := [field.nullable for field in table.schema]) != query.recorded["nullable"]:
        raise MismatchError(f"the plan's columns are nullable as {nullable}, not {query.recorded['nullable']}")
    want, got = (set(text.decode().splitlines()) for text in (lineage_of_query, lineage_of_plan))
    if want != got:
        raise MismatchError(f"the plan's lineage lacks {sorted(want - got)}, and adds {sorted(got - want)}")


def check(query: Query, args: argparse.Namespace, scratch: pathlib.Path) -> None:
    source, plan = scratch / f"{query.name}.sql", scratch / "plan.binpb"
    source.write_text(query.text)

    def incqlc(*words: str, of: pathlib.Path = source) -> bytes:
        command = [str(args.incqlc), *words, "--catalog", str(args.conformance / "data" / query.suite), str(of)]
        done = subprocess.run(command, capture_output=True, check=False)
        if done.returncode:
            raise MismatchError(f"incqlc {words[0]}: {done.stderr.decode()[:600]}")
        return done.stdout

    def run(of: pathlib.Path) -> pa.Table:
        return pa.ipc.open_stream(
            incqlc("run", "--format", "arrow", "--backend", args.backend, "--python", sys.executable, of=of)
        ).read_all()

    if "run" in args.steps:
        check_result(query, run(source))
    if "inspect" in args.steps:
        check_inspection(incqlc("inspect", "--format", "json"), incqlc("inspect", "--format", "json"))
    if any(step in args.steps for step in ("compile", "validate", "reread")):
        incqlc("compile", "-o", str(plan))
    if "validate" in args.steps:
        validate(plan)
    if "reread" in args.steps:
        check_reread(query, run(plan), *(incqlc("lineage", "--format", "csv", of=of) for of in (source, plan)))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--conformance", type=pathlib.Path, default=ROOT.parent / "shared/conformance", help="holds public/ and data/")
    parser.add_argument("--incqlc", type=pathlib.Path, default=ROOT / "bin/incqlc")
    parser.add_argument("--only", default="", help="regular expression over SUITE/QUERY")
    parser.add_argument(
        "--steps",
        default="compile,run,inspect",
        help="any of compile, validate (with substrait-validator), reread (the compiled plan), run and inspect",
    )
    parser.add_argument("--backend", default="duckdb", help="what the queries run on")
    args = parser.parse_args()
    counts: collections.Counter[bool] = collections.Counter()
    with tempfile.TemporaryDirectory() as scratch:
        for query in queries(args.conformance / "public"):
            if re.search(args.only, f"{query.suite}/{query.name}"):
                try:
                    check(query, args, pathlib.Path(scratch))
                    counts[True] += 1
                except MismatchError as error:
                    counts[False] += 1
                    print(f"{query.suite}/{query.name}: {error}", flush=True)
    print(f"{counts[True]} of {counts.total()} queries pass")
    return 0 if counts[True] and not counts[False] else 1


if __name__ == "__main__":
    sys.exit(main())
