"""Avro files and functions. Recording them needs a Spark with the package spark-avro."""

import bz2
import json
import random
import struct
import zlib

from pyspark.sql import functions as F
from pyspark.sql.avro.functions import from_avro, to_avro

MARKER = b"0123456789abcdef"
EVERY_TYPE = """SELECT id, id = 1 AS flag, int(id) AS i, float(id / 3) AS f, id / 7D AS d, concat('é', id) AS s, binary('ab') AS b,
    DATE'2024-02-29' AS day, TIMESTAMP'1969-12-31 23:59:59.123456' AS ts, TIMESTAMP_NTZ'2024-01-01 01:02:03' AS wall,
    cast(id - 1.28 AS DECIMAL(5, 2)) AS small, cast(-1e30 * id AS DECIMAL(38, 4)) AS big, INTERVAL '1' DAY AS span, NULL AS nothing,
    array(id, NULL) AS xs, map('k', id) AS m, if(id = 0, NULL, named_struct('a', 1.5, 'in', array(named_struct('z', id)))) AS nested
    FROM range(0, 3, 1, 1)"""


def long(n):
    n, out = (n << 1) ^ (n >> 63), b""
    while n > 127:
        n, out = n >> 7, out + bytes([n & 127 | 128])
    return out + bytes([n])


def text(data):
    data = data.encode() if isinstance(data, str) else data
    return long(len(data)) + data


def record(record_name="r", /, **fields):
    """A field is its type, or a tuple of that and its other properties."""
    listed = [{"name": k, "type": v[0], **v[1]} if isinstance(v, tuple) else {"name": k, "type": v} for k, v in fields.items()]
    return {"type": "record", "name": record_name, "fields": listed}


def logical(kind, name, /, **more):
    return {"type": kind, "logicalType": name, **more}


def enum(*symbols, **more):
    return {"type": "enum", "name": "e", "symbols": symbols, **more}


def save(path, schema, rows, codec="null", header=None):
    pairs = {"avro.schema": json.dumps(schema), "avro.codec": codec, **(header or {})}
    block = {"null": bytes, "bzip2": bz2.compress, "deflate": lambda data: zlib.compress(data)[2:-4]}[codec](b"".join(rows))
    start = b"Obj\1" + long(len(pairs)) + b"".join(text(k) + text(v) for k, v in pairs.items()) + b"\0" + MARKER
    path.write_bytes(start + long(len(rows)) + text(block) + MARKER)


def read(spark, tmp, written, rows, schema=None, codec="null", header=None, expected=None, **options):
    save(tmp / "data.avro", written, rows, codec, header)
    if expected:
        options["avroSchema"] = json.dumps(expected)
    return spark.read.load(str(tmp / "data.avro"), "avro", schema, **options)


def as_text(frame):
    return [frame.schema.simpleString(), frame.select(F.struct("*").cast("string")).collect()]


def write(frame, tmp, **options):
    frame.write.save(str(tmp / "out"), "avro", "overwrite", **options)
    return frame.sparkSession.read.load(str(tmp / "out"), "avro")


def stored(tmp):
    """The ending, the schema and the bytes of the blocks of the one file that was written."""
    (path,) = (tmp / "out").glob("part-*")
    data = path.read_bytes()
    header, *blocks = data.split(data[-16:])
    start = header.index(b'{"type"')
    return [path.suffixes, json.JSONDecoder().raw_decode(header[start:].decode("latin-1"))[0], [block.hex() for block in blocks]]


def case_every_type_comes_back(spark, tmp):
    return write(spark.sql(EVERY_TYPE), tmp)


def case_the_schema_and_the_bytes_of_every_type(spark, tmp):
    frame = spark.sql(EVERY_TYPE).selectExpr("*", "1Y AS y", "2S AS h", "INTERVAL '1-2' YEAR TO MONTH AS ym")
    write(frame, tmp, compression="uncompressed")
    return stored(tmp)


def case_record_name_and_namespace(spark, tmp):
    write(spark.sql("SELECT named_struct('a', 1.5) AS s"), tmp, compression="uncompressed", recordName="Sale", recordNamespace="shop.v1")
    return stored(tmp)


def case_codecs(spark, tmp):
    frame = spark.range(0, 20000, 1, 1)
    return [[write(frame, tmp, compression=c).groupBy().sum().collect(), stored(tmp)[0]] for c in ("SNAPPY", "deflate", "zstandard")]


def case_the_codec_of_the_session(spark, tmp):
    spark.conf.set("spark.sql.avro.compression.codec", "deflate")
    write(spark.range(0, 1, 1, 1), tmp)
    return stored(tmp)[0]


def case_an_unknown_codec(spark, tmp):
    return write(spark.range(1), tmp, compression="gzip")


def case_codecs_of_other_writers(spark, tmp):
    return [read(spark, tmp, record(a="long"), [long(7)] * 3, codec=codec).collect() for codec in ("bzip2", "deflate")]


def case_no_rows(spark, tmp):
    return write(spark.range(0), tmp)


def case_partitions(spark, tmp):
    frame = spark.range(6).selectExpr("id", "id % 2 AS p", "string(id) AS s")
    return write(frame, tmp, partitionBy="p").where("p = 1").select("p", "s", "id")


def case_a_count_reads_no_column(spark, tmp):
    return write(spark.range(9000), tmp).count()


def case_a_table_and_a_path_in_sql(spark, tmp):
    spark.sql(f"CREATE TABLE avro_sales (id INT, day DATE) USING avro PARTITIONED BY (day) LOCATION '{tmp}/t'")
    try:
        spark.sql("INSERT INTO avro_sales VALUES (1, DATE'2024-01-01'), (2, NULL)")
        return spark.sql(f"SELECT * FROM avro_sales UNION ALL SELECT * FROM avro.`{tmp}/t` ORDER BY id").collect()
    finally:
        spark.sql("DROP TABLE avro_sales")


def case_a_name_that_avro_lacks(spark, tmp):
    return write(spark.range(1).selectExpr("id + 1"), tmp)


def case_a_map_with_other_keys(spark, tmp):
    return write(spark.sql("SELECT map(1, 2) AS m"), tmp)


def case_a_variant(spark, tmp):
    return write(spark.sql("SELECT parse_json('1') AS v"), tmp)


def case_writing_by_a_schema(spark, tmp):
    frame = spark.sql("""SELECT 'B' AS e, X'0102' AS FIX, -1.28 AS d, TIMESTAMP'1969-12-31 23:59:59.9995' AS ms, 5L AS wide,
        named_struct('member0', int(NULL), 'member1', 'x') AS u""")
    schema = record(
        u=["null", "int", "string"],
        extra=["string", "null"],
        e=["null", enum("A", "B")],
        fix={"type": "fixed", "name": "f", "size": 2},
        d=logical("bytes", "decimal", precision=3, scale=2),
        ms=logical("long", "timestamp-millis"),
        wide=["int", "long"],
    )
    return [as_text(write(frame, tmp, avroSchema=json.dumps(schema), compression="uncompressed")), stored(tmp)]


def case_writing_by_position(spark, tmp):
    schema = json.dumps(record(b="int", a="string"))
    return write(spark.sql("SELECT 1 AS a, 'x' AS b"), tmp, avroSchema=schema, positionalFieldMatching=True)


def case_writing_a_null_where_none_may_be(spark, tmp):
    return write(spark.sql("SELECT int(NULL) AS a"), tmp, avroSchema=json.dumps(record(a="int")))


def case_writing_an_unknown_symbol(spark, tmp):
    return write(spark.sql("SELECT 'C' AS a"), tmp, avroSchema=json.dumps(record(a=enum("A"))))


def case_writing_another_type(spark, tmp):
    return write(spark.sql("SELECT 1 AS a"), tmp, avroSchema=json.dumps(record(a="long")))


def case_writing_too_few_fields(spark, tmp):
    return write(spark.sql("SELECT 1 AS a"), tmp, avroSchema=json.dumps(record(a="int", b=("int", {"default": 1}))))


UNIONS = record(a=["int", "long"], b=["null", "float", "double"], c=["string", "null", record("x.y.P", n="int"), "int"], d=["null"])
UNION_ROWS = [
    long(0) + long(1) + long(1) + struct.pack("<f", 0.1) + long(2) + long(5) + long(0),
    long(1) + long(2**40) + long(0) + long(0) + text("s") + long(0),
    long(0) + long(3) + long(2) + struct.pack("<d", 0.1) + long(1) + long(0),
]


def case_unions(spark, tmp):
    return read(spark, tmp, UNIONS, UNION_ROWS)


def case_stable_names_in_unions(spark, tmp):
    return read(spark, tmp, UNIONS, UNION_ROWS, enableStableIdentifiersForUnionType=True, stableIdentifierPrefixForUnionType="as_")


def case_logical_types(spark, tmp):
    longs = ["timestamp-millis", "local-timestamp-millis", "timestamp-nanos", "time-micros", "unknown", "date"]
    schema = record(
        **{name.replace("-", "_"): logical("long", name) for name in longs},
        time=logical("int", "time-millis"),
        beside=("long", {"logicalType": "timestamp-millis"}),
        uuid=logical("string", "uuid"),
        price=logical("bytes", "decimal", precision=4, scale=1),
        whole=logical("bytes", "decimal", precision=4),
    )
    return read(spark, tmp, schema, [long(-1500) * 8 + text("u") + text(b"\xff\x00") * 2])


def case_a_decimal_that_its_bytes_cannot_hold(spark, tmp):
    schema = record(b=logical("fixed", "decimal", name="f", size=1, precision=9))
    return read(spark, tmp, schema, [b"\2"])


def case_a_named_type_is_used_again(spark, tmp):
    schema = {**record(a=record("P", n="int"), b="P", c={"type": "array", "items": "shop.P"}), "namespace": "shop"}
    return read(spark, tmp, schema, [long(1) + long(2) + long(-1) + long(1) + long(3) + long(1) + long(4) + long(0)])


def case_a_default_of_another_type(spark, tmp):
    return read(spark, tmp, record(a=("string", {"default": None}), b=(["int", "null"], {"default": None})), [text("x") + long(1)])


def case_other_defaults_that_do_not_fit(spark, tmp):
    return read(spark, tmp, record(a=("int", {"default": "x"})), [long(1)])


def case_names_that_only_a_file_may_have(spark, tmp):
    return read(spark, tmp, record(**{"a-b": "int", "é": "int"}), [long(1) + long(2)])


CHAIN = record("Node", n="int", next=["null", "Node"], all={"type": "array", "items": "Node"})
CHAIN_ROW = long(1) + long(1) + long(2) + long(1) + long(3) + long(0) + long(0) * 3


def case_a_recursive_record(spark, tmp):
    return read(spark, tmp, CHAIN, [CHAIN_ROW])


def case_a_recursive_record_to_a_depth(spark, tmp):
    return [as_text(read(spark, tmp, CHAIN, [CHAIN_ROW], recursiveFieldMaxDepth=depth)) for depth in (1, 2, 3)]


def case_a_depth_past_the_limit(spark, tmp):
    return read(spark, tmp, CHAIN, [CHAIN_ROW], recursiveFieldMaxDepth=16)


def random_keys(seed):
    draw = random.Random(seed)
    return [["".join(draw.choices("abcXYé😀_", k=draw.randint(0, 11))) for _ in range(size)] for size in range(0, 40, 3)]


def case_the_order_of_a_map_that_is_read(spark, tmp):
    rows = [(long(len(keys)) if keys else b"") + b"".join(text(k) + long(i) for i, k in enumerate(keys)) + b"\0" for keys in random_keys(1)]
    plain = {"type": "map", "values": "int"}
    frame = read(spark, tmp, record(m=plain, n={**plain, "avro.java.string": "String"}), [row * 2 for row in rows])
    return frame.selectExpr("size(m)", "md5(string(m))", "md5(string(n))")


def case_the_order_of_a_map_that_is_written(spark):
    sizes = [keys[:size] for keys in random_keys(2)[-1:] for size in range(20)]
    frame = spark.createDataFrame([(list(dict.fromkeys(keys)),) for keys in sizes], "keys array<string>")
    return frame.select(F.size("keys"), F.md5(to_avro(F.map_from_arrays("keys", "keys"))).alias("digest"))


def case_a_schema_of_wider_types(spark, tmp):
    written = record(
        a="int", b="int", c="float", d=logical("int", "date"), e="long", f="long", g=logical("bytes", "decimal", precision=4, scale=2)
    )
    row = long(1) + long(2) + struct.pack("<f", 0.1) + long(3) + long(86_400_000) * 2 + text(b"\x7d")
    schema = "missing int, G decimal(9, 1), a bigint, b double, c double, d timestamp_ntz, e timestamp, f date"
    return read(spark, tmp, written, [row], schema)


def case_a_schema_of_a_narrower_type(spark, tmp):
    return read(spark, tmp, record(a="long"), [long(1)], "a int")


def case_a_schema_of_a_narrower_decimal(spark, tmp):
    return read(spark, tmp, record(a=logical("bytes", "decimal", precision=4, scale=0)), [text(b"\1")], "a decimal(3, 0)")


def case_a_tinyint_is_not_read(spark, tmp):
    return read(spark, tmp, record(a="int"), [long(1)], "a tinyint")


def case_reading_by_position(spark, tmp):
    return read(spark, tmp, record(a="int", b="string"), [long(1) + text("x")], "b int, a string, c int", positionalFieldMatching=True)


def case_evolution(spark, tmp):
    written = record(gone="string", old="int", n="int", e=enum("A", "B"), s="string", u=["null", "int"], p=record("P", x="int"))
    expected = record(
        p=["null", record("P", x="float", y=({"type": "array", "items": "int"}, {"default": [1, 2]}))],
        new=("long", {"aliases": ["old"]}),
        n=["null", "string", "double"],
        e=enum("Z", "A", default="Z"),
        s="bytes",
        u="long",
        day=(logical("int", "date"), {"default": 3}),
        note=(["null", "string"], {"default": None}),
        pair=(record("Q", k="string", d=logical("bytes", "decimal", precision=3, scale=1)), {"default": {"k": "v", "d": "\u00ff"}}),
    )
    row = text("g") + long(1) + long(2) + long(1) + text("s") + long(1) + long(4) + long(2**24 + 1)
    return read(spark, tmp, written, [row], expected=expected)


def case_an_alias_needs_the_name_of_its_record(spark, tmp):
    expected = record("other", new=("int", {"aliases": ["old"], "default": 0}))
    return read(spark, tmp, record(old="int"), [long(1)], expected=expected)


def case_evolution_without_a_default(spark, tmp):
    return read(spark, tmp, record(a="int"), [long(1)], expected=record(a="int", b=["null", "int"]))


def case_evolution_meets_a_null(spark, tmp):
    return read(spark, tmp, record(a=["null", "int"]), [long(0)], expected=record(a="int"))


def case_each_file_has_its_own_schema(spark, tmp):
    save(tmp / "1.avro", record(a="int", b="string"), [long(1) + text("x")])
    save(tmp / "2.avro", record(c="int", A="long"), [long(2) + long(3)])
    return spark.read.load(str(tmp), "avro", "a bigint, b string")


def case_endings(spark, tmp):
    save(tmp / "1.avro", record(a="int"), [long(1)])
    save(tmp / "2", record(a="int"), [long(2)])
    return [spark.read.load(str(tmp), "avro", ignoreExtension=flag).count() for flag in (True, False)]


def case_no_avro_file(spark, tmp):
    (tmp / "data.avro").write_text("a,b\n1,2\n")
    return spark.read.load(str(tmp), "avro", "a int")


OLD = record(d=logical("int", "date"), t=logical("long", "timestamp-micros"))
OLD_ROW = long(-354_000) + long(-354_000 * 86_400_000_000)
OLD_VALUES = "SELECT DATE'1000-03-01' AS d, TIMESTAMP'1000-03-01 12:00:00' AS t"


def case_calendars(spark, tmp):
    version, zone = "org.apache.spark.version", {"org.apache.spark.timeZone": "America/Los_Angeles"}
    headers = [{}, {version: "2.4.5", **zone}, {version: "3.5.0"}, {version: "3.5.0", "org.apache.spark.legacyDateTime": "", **zone}]
    modes = ("CORRECTED", "LEGACY")
    return [as_text(read(spark, tmp, OLD, [OLD_ROW], header=h, datetimeRebaseMode=mode)) for h in headers for mode in modes]


def case_an_unknown_calendar(spark, tmp):
    spark.conf.set("spark.sql.avro.datetimeRebaseModeInRead", "EXCEPTION")
    return read(spark, tmp, OLD, [OLD_ROW]).selectExpr("string(d)")


def case_writing_the_legacy_calendar(spark, tmp):
    spark.conf.set("spark.sql.avro.datetimeRebaseModeInWrite", "LEGACY")
    return [as_text(write(spark.sql(OLD_VALUES), tmp, compression="uncompressed")), stored(tmp)]


def case_writing_no_old_date(spark, tmp):
    spark.conf.set("spark.sql.avro.datetimeRebaseModeInWrite", "EXCEPTION")
    return write(spark.sql(OLD_VALUES), tmp)


def case_to_avro_of_each_column(spark):
    frame = spark.sql(EVERY_TYPE)
    return frame.select(*map(to_avro, frame.columns), to_avro(F.struct("id", "s")), to_avro(F.lit(float("nan"))))


def case_to_avro_and_back(spark):
    schema = json.dumps(record(id="long", e=["null", enum("A", "B")]))
    frame = spark.range(3).selectExpr("named_struct('id', id, 'e', elt(id % 2 + 1, 'A', 'B')) AS s")
    return frame.select(from_avro(to_avro("s", schema), schema))


def case_to_avro_by_another_type(spark):
    return spark.range(1).select(to_avro("id", '"string"'))


def decoded(spark, values, schema, **options):
    frame = spark.createDataFrame([(value,) for value in values], "v binary")
    return frame.select(from_avro("v", json.dumps(schema), options).alias("x"))


def case_from_avro_of_what_is_malformed(spark):
    values = [long(1) + text("a"), long(1) + text("a") + b"more", long(1) + long(9), b"", None, b"\xff" * 11, long(1) + long(-1)]
    return decoded(spark, values, record(a="int", b="string"), mode="PERMISSIVE")


def case_from_avro_fails_by_default(spark):
    return decoded(spark, [b""], record(a="int"))


def case_from_avro_drops_nothing(spark):
    return decoded(spark, [b"\0"], record(a="int"), mode="DROPMALFORMED")


def case_from_avro_of_other_types(spark):
    array = {"type": "array", "items": "int"}
    found = [decoded(spark, [long(1) + long(2) + long(0), b""], s, mode="PERMISSIVE") for s in ("long", ["null", "int"], array)]
    return [as_text(frame) for frame in found]


def case_from_avro_of_a_union_with_a_record(spark):
    return decoded(spark, [long(1) + long(2)], ["null", record(a="int")], mode="PERMISSIVE")


def case_from_avro_evolves(spark):
    expected = json.dumps(record(a="double", b=("string", {"default": "x"})))
    return decoded(spark, [long(1)], record(a="int"), avroSchema=expected)


def case_from_avro_rebases(spark):
    return as_text(decoded(spark, [OLD_ROW], OLD, datetimeRebaseMode="LEGACY"))


def case_from_avro_with_a_schema_in_a_column(spark):
    return spark.sql("SELECT from_avro(X'00', string(id)) FROM range(1)")


def case_from_avro_with_other_options(spark):
    return spark.sql("""SELECT from_avro(X'00', '"int"', 1)""")


def case_from_avro_with_no_schema(spark):
    return spark.sql("SELECT from_avro(X'00', '{')")


def case_the_functions_in_sql(spark):
    schema = json.dumps(UNIONS)
    return spark.sql(f"""SELECT schema_of_avro('{schema}'), schema_of_avro('{schema}', map('mode', 'PERMISSIVE')),
        from_avro(X'02', '"int"', map()), from_avro(X'02', '"int"', NULL), to_avro(1, NULL), to_avro(NULL),
        to_avro(1, '["null", "int"]')""")
