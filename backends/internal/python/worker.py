"""Runs clients' functions on Arrow batches. worker.go has the other end.

A call is N with the function's name and the partition, and R with its rows. It is answered by R with the results or E with an error.
A call that streams is N and S. Then any number of R come in, and Z; any number of P go out, and an empty R or an E.
Before its first call, a function is defined by three D frames. F names one to forget.
"""

from __future__ import annotations

import contextlib
import datetime
import decimal
import functools
import importlib
import inspect
import json
import math
import os
import pickle
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from incql_frames import receive, send

MISSING: ImportError | None = None
try:
    import pandas as pd
    import pyarrow as pa
    import pyspark
    from pyspark.sql import types as T
    from pyspark.sql.pandas.types import _create_converter_from_pandas, _create_converter_to_pandas
except ImportError as error:
    MISSING = error

BATCH_ROWS = 10_000
# The results that from_python leaves as they are.
PLAIN_RESULTS = {"string": str, "boolean": bool, "double": float, "float": float, "long": int, "integer": int}


def to_python(value: Any, t: Any) -> Any:
    """What a plain UDF is given for a value of pyarrow's."""
    if value is None:
        return None
    if isinstance(t, T.TimestampType):
        return value.astimezone().replace(tzinfo=None)
    if isinstance(t, T.ArrayType):
        return [to_python(item, t.elementType) for item in value]
    if isinstance(t, T.MapType):
        return {to_python(key, t.keyType): to_python(item, t.valueType) for key, item in value}
    if isinstance(t, T.StructType):
        return T._create_row(t.names, [to_python(item, field.dataType) for item, field in zip(value.values(), t.fields, strict=True)])
    return t.fromInternal(value) if t.typeName() == "variant" else value


def java_text(value: Any) -> str:
    """What the JVM makes of an object that is returned for a string."""
    if value is None or isinstance(value, bool):
        return json.dumps(value)
    if isinstance(value, float) and not math.isfinite(value):
        return json.dumps(value)
    if isinstance(value, float) and value and not 1e-3 <= abs(value) < 1e7:
        digits, exponent = f"{decimal.Decimal(repr(value)).normalize():E}".split("E")
        return f"{digits if '.' in digits else digits + '.0'}E{int(exponent)}"
    if isinstance(value, list):
        return "[" + ", ".join(map(java_text, value)) + "]"
    if isinstance(value, (str, int, float, decimal.Decimal)):
        return str(value)
    raise TypeError(f"the UDF returns strings, and gave a {type(value).__name__}")


def from_python(value: Any, t: Any) -> Any:
    """What pyarrow is given for the result of a plain UDF. As in Spark, a value of another type is null."""
    if value is None:
        return None
    if type(value).__module__ == "numpy":
        raise TypeError(f"a UDF cannot return a numpy.{type(value).__name__}; convert it with .item() or .tolist()")
    if isinstance(t, T.StringType):
        return java_text(value)
    if isinstance(t, T.IntegralType):
        half = 1 << {"byte": 7, "short": 15, "integer": 31, "long": 63}[t.typeName()]
        fits = isinstance(value, int) and not isinstance(value, bool) and -(1 << 63) <= value < 1 << 63
        return (value + half) % (2 * half) - half if fits else None
    if isinstance(t, T.DecimalType):
        context = decimal.Context(prec=t.precision, rounding=decimal.ROUND_HALF_UP)
        return context.quantize(value, decimal.Decimal(1).scaleb(-t.scale)) if isinstance(value, decimal.Decimal) else None
    if isinstance(t, (T.ArrayType, T.MapType, T.StructType)):
        return nested_from_python(value, t, from_python)
    if t.needConversion():
        return t.toInternal(value)
    taken = {"boolean": bool, "float": float, "double": float, "binary": (bytes, bytearray, str)}.get(t.typeName(), ())
    return value if isinstance(value, taken) else None  # type: ignore[arg-type]


def nested_from_python(value: Any, t: Any, convert: Callable[[Any, Any], Any]) -> Any:
    if isinstance(t, T.ArrayType):
        return [convert(item, t.elementType) for item in value] if isinstance(value, (list, tuple)) else None
    if isinstance(t, T.MapType):
        return [(convert(k, t.keyType), convert(v, t.valueType)) for k, v in value.items()] if isinstance(value, dict) else None
    if not isinstance(value, (list, tuple)):
        value = [(value if isinstance(value, dict) else vars(value)).get(name) for name in t.names]
    if len(value) != len(t.fields):
        raise ValueError(f"the UDF returns structs of {len(t.fields)} fields, and gave {len(value)}")
    return tuple(convert(item, field.dataType) for item, field in zip(value, t.fields, strict=True))


def leniently_from_python(value: Any, t: Any) -> Any:
    """The same for a UDF with useArrow, which leaves other types to a cast."""
    if value is not None and isinstance(t, (T.ArrayType, T.MapType, T.StructType)):
        return nested_from_python(value, t, leniently_from_python)
    if value is not None and isinstance(t, T.StringType):
        return json.dumps(value) if isinstance(value, bool) else str(value)
    return from_python(value, t) if isinstance(value, (datetime.date, decimal.Decimal)) and not isinstance(t, T.DoubleType) else value


def check_nulls(value: Any, t: Any, nullable: bool) -> None:
    """Raises if a table function's converted value has a null that its type rules out."""
    if value is None:
        if not nullable:
            raise ValueError("[UDTF_EXEC_ERROR] the table function gave None for a value that is declared not null")
    elif isinstance(t, T.ArrayType):
        for item in value:
            check_nulls(item, t.elementType, t.containsNull)
    elif isinstance(t, T.MapType):
        for _, item in value:
            check_nulls(item, t.valueType, t.valueContainsNull)
    elif isinstance(t, T.StructType):
        for item, field in zip(value, t.fields, strict=True):
            check_nulls(item, field.dataType, field.nullable)


def enter(environment: dict[str, Any]) -> None:
    """Makes a session's files available. The server gives a worker to one such session at most."""
    folder = environment["folder"]
    own = [*(os.path.join(folder, name) for name in environment["packages"] or ()), folder] if folder else []
    entries = [os.path.abspath(entry) for entry in [*own, *(environment["shared"] or ())]]
    if entries:
        sys.path[:] = entries + [entry for entry in sys.path if entry not in entries]
        importlib.invalidate_caches()
    if folder and (files := getattr(pyspark, "SparkFiles", None)):  # which pyspark-client lacks
        files._is_running_on_worker, files._root_directory = True, folder


def start_task(stage: int, partition: int, properties: dict[str, str]) -> None:
    """Sets what TaskContext.get() returns. A task is the rows of one partition in one query."""

    def unknown() -> int:
        raise NotImplementedError(
            "[INCQL_UNSUPPORTED] the partition is known only to a function that names TaskContext in its own code, and is no aggregate"
        )

    task = object.__new__(pyspark.TaskContext)
    vars(task).update(_stageId=stage, _partitionId=partition, _attemptNumber=0, _taskAttemptId=(stage << 31) + partition)
    vars(task).update(_localProperties=properties, _cpus=1, _resources={})
    if partition < 0:
        vars(task).update(partitionId=unknown, taskAttemptId=unknown)
    pyspark.TaskContext._setTaskContext(task)


class Feed:
    """The input of an iterator UDF, which gets one batch at a time, so that the UDF's set-up runs once for many."""

    def __init__(self) -> None:
        self.waiting: list[Any] = []
        self.ran_dry = False

    def __iter__(self) -> Feed:
        return self

    def __next__(self) -> Any:
        if not self.waiting:
            self.ran_dry = True
            raise StopIteration
        return self.waiting.pop()


class Function:
    """One function of one query. Each method that FORMS names takes a batch of arguments, and returns an array of as many results."""

    def __init__(self, description: bytes, command: bytes, layout: bytes, partition: int) -> None:
        about, ours = json.loads(description), "{}.{}".format(*sys.version_info)
        if MISSING:
            raise ImportError(f"{sys.executable}, which runs UDFs, needs pyspark-client, pandas and pyarrow: {MISSING}")
        if about["version"] != ours:
            raise RuntimeError(f"[PYTHON_VERSION_MISMATCH] the client has Python {about['version']}, and {sys.executable} is {ours}")
        self.stage, self.properties = about["stage"], about["environment"]["properties"] or {}
        enter(about["environment"])
        start_task(self.stage, partition, self.properties)
        code = pickle.loads(command)
        self.code = code[0] if isinstance(code, tuple) else code  # a table function's class comes without its type
        self.keywords, self.safe, self.zone = about["keywords"], about["safe"], about["zone"]
        self.argument_types = [field.dataType for field in T.StructType.fromJson(about["arguments"])]
        self.result_type = T.StructType.fromJson(about["result"])[0].dataType
        self.arrow_type = pa.ipc.open_stream(layout).schema[0].type
        method, self.pandas = FORMS[about["form"]]
        self.apply = functools.partial(method, self)
        self.is_map = method is Function.map
        # Converters, by the id of a part of those types.
        self.to_pandas: dict[int, Any] = {}
        self.from_pandas: dict[int, Any] = {}
        self.feed = Feed()
        self.yielded: Iterator[Any] | None = None

    def call(self, values: Any, method: Any = None) -> Any:
        positional = len(values) - len(self.keywords)
        return (method or self.code)(*values[:positional], **dict(zip(self.keywords, values[positional:], strict=True)))

    def each_row(self, batch: Any) -> list[Any]:
        columns = [python_values(*pair) for pair in zip(batch.columns, self.argument_types, strict=True)]
        rows, code = zip(*columns, strict=True) if columns else [()] * batch.num_rows, self.code
        return [self.call(row) for row in rows] if self.keywords else [code(*row) for row in rows]

    def rows(self, batch: Any) -> Any:
        values = self.each_row(batch)
        if set(map(type, values)) <= {PLAIN_RESULTS.get(self.result_type.typeName()), type(None)}:
            with contextlib.suppress(OverflowError, pa.ArrowInvalid):  # an integer may have to wrap around
                return pa.array(values, self.arrow_type)
        return pa.array([from_python(value, self.result_type) for value in values], self.arrow_type)

    def rows_through_cast(self, batch: Any) -> Any:
        values = [leniently_from_python(value, self.result_type) for value in self.each_row(batch)]
        try:
            return pa.array(values, self.arrow_type)
        except pa.ArrowInvalid:
            return pa.array(values).cast(self.arrow_type, safe=self.safe)

    def series(self, array: Any, t: Any) -> Any:
        if id(t) not in self.to_pandas:
            options = {"timezone": self.zone, "struct_in_pandas": "dict", "error_on_duplicated_field_names": True}
            self.to_pandas[id(t)] = _create_converter_to_pandas(t, True, **options)
        # Looking for equal strings pays in a group, which repeats its keys.
        series = array.to_pandas(date_as_object=True, coerce_temporal_nanoseconds=True, deduplicate_objects=not self.is_map)
        return self.to_pandas[id(t)](series)

    def frame(self, structs: Any, t: Any) -> Any:
        columns = [self.series(array, field.dataType) for array, field in zip(structs.flatten(), t.fields, strict=True)]
        for column, name in zip(columns, t.names, strict=True):
            column.name = name  # rename would copy it
        return pd.concat(columns, axis=1) if columns else pd.DataFrame(index=range(len(structs)))

    def vector(self, array: Any, t: Any) -> Any:
        """An argument of a vectorized UDF."""
        if not self.pandas:
            return array
        return self.frame(array, t) if isinstance(t, T.StructType) else self.series(array, t)

    def from_series(self, series: Any, t: Any, arrow_type: Any) -> Any:
        if isinstance(series.dtype, pd.CategoricalDtype):
            series = series.astype(series.dtype.categories.dtype)
        if id(t) not in self.from_pandas:
            self.from_pandas[id(t)] = _create_converter_from_pandas(t, timezone=self.zone, error_on_duplicated_field_names=False)
        series = self.from_pandas[id(t)](series)
        knows_nulls = hasattr(series.array, "__arrow_array__") or isinstance(t, (T.StringType, T.DoubleType))
        mask = None if knows_nulls else series.isnull()
        try:
            array = pa.Array.from_pandas(series, mask=mask, type=arrow_type, safe=self.safe)
        except pa.ArrowInvalid:
            array = pa.Array.from_pandas(series, mask=mask)
        return self.from_arrow(array, arrow_type)

    def from_arrow(self, array: Any, arrow_type: Any) -> Any:
        array = array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array
        return array if array.type == arrow_type and not arrow_type.num_fields else array.cast(arrow_type, safe=self.safe)

    def structs(self, table: Any, t: Any, arrow_type: Any) -> Any:
        """The rows of a pandas DataFrame, or of an Arrow table or batch. Columns match by name if they have names."""
        if not isinstance(table, pd.DataFrame if self.pandas else (pa.Table, pa.RecordBatch)):
            raise TypeError(
                f"the UDF must return a {'pandas.DataFrame' if self.pandas else 'pyarrow table'}, and gave a {type(table).__name__}"
            )
        names = list(table.columns) if self.pandas else table.schema.names
        if not names and not len(table):
            return pa.array([], arrow_type)
        by_name = any(isinstance(name, str) for name in names) and not (self.is_map and not self.pandas)
        if by_name and not (set(t.names) <= set(names) if self.is_map else set(t.names) == set(names)):
            raise ValueError(f"[RESULT_COLUMNS_MISMATCH_FOR_PANDAS_UDF] the schema has the columns {t.names}, and the UDF returned {names}")
        if not by_name and (len(names) < len(t.names) or len(names) > len(t.names) and not self.is_map):
            raise ValueError(
                f"[RESULT_LENGTH_MISMATCH_FOR_PANDAS_UDF] the schema has {len(t.names)} columns, and the UDF returned {len(names)}"
            )
        arrays = []
        for i, (field, arrow_field) in enumerate(zip(t.fields, arrow_type, strict=True)):
            at = names.index(field.name) if by_name else i
            if self.pandas:
                arrays.append(self.from_series(table.iloc[:, at], field.dataType, arrow_field.type))
            else:
                arrays.append(self.from_arrow(table.column(at), arrow_field.type))
        return pa.StructArray.from_arrays(arrays, fields=list(arrow_type))

    def from_vector(self, result: Any) -> Any:
        if self.pandas and isinstance(self.result_type, T.StructType):
            return self.structs(result, self.result_type, self.arrow_type)
        if not isinstance(result, pd.Series if self.pandas else (pa.Array, pa.ChunkedArray)):
            raise TypeError(
                f"the UDF must return a {'pandas.Series' if self.pandas else 'pyarrow.Array'}, and gave a {type(result).__name__}"
            )
        return self.from_series(result, self.result_type, self.arrow_type) if self.pandas else self.from_arrow(result, self.arrow_type)

    def vectors(self, batch: Any) -> Any:
        return self.from_vector(self.call([self.vector(*pair) for pair in zip(batch.columns, self.argument_types, strict=True)]))

    def vector_iterator(self, batch: Any) -> Any:
        arguments = tuple(self.vector(*pair) for pair in zip(batch.columns, self.argument_types, strict=True))
        if self.feed.ran_dry:  # the function read ahead, and so has ended
            self.feed, self.yielded = Feed(), None
        self.feed.waiting.append(arguments[0] if len(arguments) == 1 else arguments)
        self.yielded = self.yielded or iter(self.code(self.feed))
        arrays = [pa.array([], self.arrow_type)]
        for result in self.yielded:
            arrays.append(self.from_vector(result))
            if sum(map(len, arrays)) >= batch.num_rows:
                break
        return pa.concat_arrays(arrays)

    def aggregate(self, batch: Any) -> Any:
        types, results = [field.dataType for field in self.argument_types[0].elementType], []
        previous = None
        for group in batch.column(0):
            rows = rows_of(group)
            if previous is None or not rows.equals(previous):  # the rows of a window often share one frame
                convert = self.series if self.pandas else self.vector
                result = self.call([convert(*pair) for pair in zip(rows.flatten(), types, strict=True)])
            previous = rows
            results.append(result)
        if self.pandas:
            return self.from_series(pd.Series(results), self.result_type, self.arrow_type)
        return pa.array([value.as_py() if isinstance(value, pa.Scalar) else value for value in results]).cast(self.arrow_type)

    def table(self, rows: Any, t: Any) -> Any:
        return self.frame(rows, t) if self.pandas else pa.Table.from_batches([pa.RecordBatch.from_struct_array(rows)])

    def batches(self, rows: Any, t: Any) -> Iterator[Any]:
        for start in range(0, len(rows), BATCH_ROWS):
            part = rows.slice(start, BATCH_ROWS)
            yield self.frame(part, t) if self.pandas else pa.RecordBatch.from_struct_array(part)

    def each_group(self, batch: Any, sides: int, present: Callable[[Any, Any], Any], is_iterator: bool) -> Any:
        """The arguments are the rows of each side, and then the keys. The result is an array of rows for each group."""
        pairs = list(zip(batch.columns, self.argument_types, strict=True))
        wants_key = len(inspect.getfullargspec(self.code).args) == sides + 1 and not self.is_map
        parts, offsets = [pa.array([], self.arrow_type.value_type)], [0]
        for i in range(batch.num_rows):
            groups, count = [(rows_of(array[i]), t.elementType) for array, t in pairs[:sides]], 0
            is_empty_partition = self.is_map and not batch.column(0)[i].is_valid
            if is_empty_partition or any(len(rows) for rows, _ in groups):
                arguments = [present(*group) for group in groups]
                if wants_key:  # converted alone, since a null in another group would turn an integer into a float
                    arguments.insert(0, tuple(self.series(key.slice(i, 1), t)[0] if self.pandas else key[i] for key, t in pairs[sides:]))
                result = self.code(*arguments)
                for table in result if is_iterator else [result]:
                    parts.append(self.structs(table, self.result_type.elementType, self.arrow_type.value_type))
                    count += len(parts[-1])
            offsets.append(offsets[-1] + count)
        return pa.ListArray.from_arrays(offsets, pa.concat_arrays(parts), self.arrow_type)

    def groups(self, batch: Any) -> Any:
        return self.each_group(batch, 1, self.table, is_iterator=False)

    def cogroups(self, batch: Any) -> Any:
        return self.each_group(batch, 2, self.table, is_iterator=False)

    def group_iterator(self, batch: Any) -> Any:
        return self.each_group(batch, 1, self.batches, is_iterator=True)

    def map(self, batch: Any) -> Any:
        return self.group_iterator(batch)

    def stream(self, batches: Iterator[Any]) -> Iterator[Any]:
        """The same for one partition, whose rows are never all there."""
        row_type = self.argument_types[0].elementType
        for table in self.code(part for rows in batches for part in self.batches(rows, row_type)):
            yield self.structs(table, self.result_type.elementType, self.arrow_type.value_type)

    def each_partition(self, batch: Any, present: Callable[[Any, Any], Any], convert: Callable[[Any, Any], list[Any]]) -> Any:
        """Runs a table function. The one argument is a partition's rows, and the result has the rows that each makes."""
        types = [field.dataType for field in self.argument_types[0].elementType][:-1]  # the last field is padding
        row_type = self.result_type.elementType.elementType
        restricted = "false" in row_type.json()  # else every value may be null

        def rows(item: Any) -> list[Any]:
            made = convert(item, row_type)
            for row in made if restricted else ():
                check_nulls(row, row_type, nullable=False)
            return made

        partitions = []
        for group in map(rows_of, batch.column(0)):
            columns = [present(column, t) for column, t in zip(group.flatten(), types, strict=False)]
            inputs = list(zip(*columns, strict=True)) if columns else [()] * len(group)
            partitions.append(self.instance(inputs, rows) if inputs else [])
        return pa.array(partitions, self.arrow_type)

    def instance(self, inputs: list[Any], rows: Callable[[Any], list[Any]]) -> list[list[Any]]:
        """As in Spark, the rows of terminate go with the last input."""
        handler = self.code()
        made: list[list[Any]] = [[] for _ in inputs]
        skip = getattr(importlib.import_module("pyspark.sql.udtf"), "SkipRestOfInputTableException", ())
        try:
            for at, values in enumerate(inputs):
                try:
                    for item in iterable(self.call(values, handler.eval)):
                        made[at] += rows(item)
                except skip:
                    break
            if hasattr(handler, "terminate"):
                for item in iterable(handler.terminate()):
                    made[-1] += rows(item)
        finally:
            if hasattr(handler, "cleanup"):
                handler.cleanup()
        return made

    def table_rows(self, batch: Any) -> Any:
        return self.each_partition(batch, python_values, lambda row, t: [table_row(row, t, from_python)])

    def table_rows_through_arrow(self, batch: Any) -> Any:
        def convert(row: Any, t: Any) -> list[Any]:
            return [table_row((row,) if len(t) == 1 and not isinstance(row, tuple) else row, t, leniently_from_python)]

        return self.each_partition(batch, python_values, convert)

    def arrow_tables(self, batch: Any) -> Any:
        def convert(table: Any, t: Any) -> list[Any]:
            return [as_tuples(row) for row in self.structs(table, t, self.arrow_type.value_type.value_type)]

        return self.each_partition(batch, lambda column, _: [column.slice(i, 1) for i in range(len(column))], convert)


def iterable(result: Any) -> Iterable[Any]:
    if result is not None and not isinstance(result, Iterable):
        raise TypeError(f"[UDTF_RETURN_NOT_ITERABLE] the table function must yield rows, and returned a {type(result).__name__}")
    return () if result is None else result


def python_values(column: Any, t: Any) -> list[Any]:
    if isinstance(t, (T.StringType, T.BooleanType)) or isinstance(t, T.NumericType) and not column.null_count:
        return column.to_numpy(zero_copy_only=False).tolist()  # type: ignore[no-any-return]  # far sooner than to_pylist
    return [to_python(value, t) for value in column.to_pylist()]


def table_row(row: Any, t: Any, convert: Callable[[Any, Any], Any]) -> Any:
    if row is None:
        return (None,) * len(t)
    if not isinstance(row, (list, tuple, dict)) and not hasattr(row, "__dict__"):
        raise TypeError(f"[UDTF_INVALID_OUTPUT_ROW_TYPE] the table function must yield tuples, and gave a {type(row).__name__}")
    return convert(row, t)


def as_tuples(scalar: Any) -> Any:
    """An Arrow value in the form that from_python gives."""
    if not scalar.is_valid:
        return None
    if isinstance(scalar, pa.StructScalar):
        return tuple(as_tuples(scalar[i]) for i in range(len(scalar)))
    return [as_tuples(item) for item in scalar.values] if isinstance(scalar, pa.ListScalar) else scalar.as_py()


def rows_of(group: Any) -> Any:
    return group.values if group.is_valid else pa.array([], group.type.value_type)


# For each of PySpark's eval types: the method, and whether the function works on pandas rather than on Arrow.
FORMS: dict[int, tuple[Callable[[Function, Any], Any], bool]] = {
    100: (Function.rows, False),
    101: (Function.rows_through_cast, False),
    200: (Function.vectors, True),
    201: (Function.groups, True),
    202: (Function.aggregate, True),
    204: (Function.vector_iterator, True),
    205: (Function.map, True),
    206: (Function.cogroups, True),
    207: (Function.map, False),
    209: (Function.groups, False),
    210: (Function.cogroups, False),
    215: (Function.group_iterator, False),
    216: (Function.group_iterator, True),
    250: (Function.vectors, False),
    251: (Function.vector_iterator, False),
    252: (Function.aggregate, False),
    300: (Function.table_rows, False),
    301: (Function.table_rows_through_arrow, False),
    302: (Function.arrow_tables, False),
}


def encoded(array: Any) -> Any:
    result, sink = pa.record_batch([array], ["result"]), pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, result.schema) as writer:
        writer.write_batch(result)
    return memoryview(sink.getvalue())


def incoming() -> Iterator[bytes]:
    while (frame := receive())[0] == b"R":
        yield frame[1]


def answer(functions: dict[bytes, Function], call: bytes, rows: bytes | Iterator[bytes], definition: list[bytes]) -> Any:
    name, partition = call.split()
    function = Function(definition[0], definition[1], definition[2], int(partition)) if definition else functions[name]
    start_task(function.stage, int(partition), function.properties)
    if isinstance(rows, bytes):
        result = encoded(function.apply(pa.ipc.open_stream(rows).read_next_batch()))
    else:
        result = b""
        for part in function.stream(pa.ipc.open_stream(batch).read_next_batch().column(0) for batch in rows):
            send(b"P", encoded(part))
    functions[name] = function  # only now, since the server never has us forget one whose first call failed
    return result


def describe(error: BaseException) -> bytes:
    """The traceback without this file's own frames."""
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [frame for frame in report.stack if frame.filename != "<string>"]
    return "".join(report.format()).encode(errors="replace")


def serve() -> None:
    functions: dict[bytes, Function] = {}
    name = b""
    definition: list[bytes] = []
    while True:
        kind, payload = receive()
        if kind == b"F":
            del functions[payload]
        elif kind == b"D":
            definition.append(payload)
        elif kind == b"N":
            name = payload
        else:
            batches = incoming() if kind == b"S" else None
            try:
                response = b"R", answer(functions, name, batches or payload, definition)
            except BaseException as error:  # also sys.exit in a function
                response = b"E", describe(error)
            definition = []
            with contextlib.suppress(OSError, ValueError):
                sys.stdout.flush()
            send(*response)
            for _ in batches or ():  # which the function left unread
                pass


serve()
