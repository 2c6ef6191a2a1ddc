"""XML files, and the functions that share their code."""

import gzip
import hashlib
import random

from pyspark.sql import functions as F

BOOKS = """<?xml version="1.0"?>
<!DOCTYPE shelf SYSTEM "shelf.dtd">
<shelf xmlns:x="urn:x">
  <!-- <book id="0"/> -->
  <book id="1" x:lang="en">
    <title>A &amp; B<![CDATA[ <c> ]]></title><price unit="EUR">12.50</price><tag>a</tag><tag>b</tag>
    <day>2024-01-31</day><x:sold>2024-01-31T10:00:00Z</x:sold><new>true</new>
  </book>
  <box><book id="2"><Title> é </Title><price>7</price><tag/><author><name>N</name>and others</author></book></box>
  <book/>
</shelf>
"""
EVERY_TYPE = """SELECT id AS _id, 'a"<\\n' AS _note, DATE'1970-01-03' AS _days, id = 1 AS flag, id / 3 AS d, 1.50 AS price, '' AS empty,
    'é<&>]]>\\r' AS s, binary('ab') AS b, DATE'2024-02-29' AS day, TIMESTAMP'2024-01-01 01:02:03.5' AS ts, NULL AS nothing,
    TIMESTAMP_NTZ'2024-01-01 01:02:03' AS wall, array(id, NULL) AS xs, array(array(1, 2), array()) AS grid, map('k', id, '_a', 2) AS m,
    if(id = 0, NULL, named_struct('_VALUE', 'text', '_u', 1, 'in', named_struct('z', int(NULL)))) AS nested FROM range(0, 2, 1, 1)"""
FLAT = "a int, b string, _corrupt_record string"
MISFIT = "<t><r><a>1</a></r><r><b>early</b><a>x</a><b>late</b></r><r><a>3</a></r></t>"
UNCLOSED = "<t><r><a>1</a></r><r><b>x</r><r><a>3</a></r></t>"
MODES = ("PERMISSIVE", "DROPMALFORMED")


def read(spark, tmp, content, schema=None, name="data.xml", **options):
    (tmp / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return spark.read.load(str(tmp / name), "xml", schema, **{"rowTag": "r", **options})


def shown(frame):
    return [frame.schema.simpleString(), frame.select(F.struct("*").cast("string")).collect()]


def written(frame, tmp, **options):
    frame.write.save(str(tmp / "out"), "xml", "overwrite", **{"rowTag": "r", **options})
    return [[path.suffixes, path.read_bytes().decode("latin-1")] for path in (tmp / "out").glob("part-*")]


def case_inference(spark, tmp):
    return read(spark, tmp, BOOKS, rowTag="book")


def case_options_of_inference(spark, tmp):
    all_options = [
        {"inferSchema": False},
        {"prefersDecimal": True},
        {"excludeAttribute": True},
        {"ignoreNamespace": True},
        {"ignoreSurroundingSpaces": False},
        {"attributePrefix": "", "valueTag": "#text"},
        {"nullValue": "1"},
        {"dateFormat": "yyyy-dd-MM", "timestampFormat": "yyyy-MM-dd"},
    ]
    return [shown(read(spark, tmp, BOOKS, rowTag="book", **options)) for options in all_options]


def case_names_keep_their_case(spark, tmp):
    spark.conf.set("spark.sql.caseSensitive", "true")
    return read(spark, tmp, BOOKS, rowTag="book")


def case_a_schema(spark, tmp):
    schema = "_id int, price struct<_VALUE: decimal(4, 1), _unit: string>, author string, tag string, xs_any array<string>"
    return read(spark, tmp, BOOKS, schema, rowTag="book")


def case_the_outermost_element_is_the_row(spark, tmp):
    return read(spark, tmp, "<r a='1'>x<r>2</r>y</r>")


def case_no_row_tag(spark, tmp):
    (tmp / "data.xml").write_text("<r/>")
    return spark.read.xml(str(tmp / "data.xml"))


def case_no_rows(spark, tmp):
    return [shown(read(spark, tmp, content, "a int")) for content in ("", " ", "<t/>")]


def case_a_value_that_does_not_fit(spark, tmp):
    return [read(spark, tmp, MISFIT, FLAT, mode=mode).collect() for mode in MODES]


def case_a_column_that_is_not_read_need_not_fit(spark, tmp):
    return read(spark, tmp, MISFIT, FLAT, mode="FAILFAST").select("b")


def case_failfast(spark, tmp):
    return read(spark, tmp, MISFIT, FLAT, mode="FAILFAST")


def case_an_attribute_of_the_row_must_fit(spark, tmp):
    return read(spark, tmp, "<r a='x'/>", "_a int")


def case_only_the_corrupt_column(spark, tmp):
    return read(spark, tmp, MISFIT, FLAT).select("_corrupt_record")


def case_documents_that_are_not_well_formed(spark, tmp):
    documents = [
        UNCLOSED,
        "<t><r><a>1</a></r><r><a>2</a><b>x & y</b></r><r><a>3</a></r></t>",
        "<t><r><a>1</a></r><r><a>2</a><b>x",
        "<t><r><a>1</a></r><r",
        "<r><a>1</a></r><r><a>2</a></r>",
        " <?xml version='1.0'?><r><a>1</a></r>",
        "<!DOCTYPE r [<!ENTITY e 'inner'>]><r><b>&e;</b></r>",
        "<!DOCTYPE r [<!ENTITY e SYSTEM 'data.xml'>]><r><b>&e;</b></r>",
        "<t><r><b>&nbsp;x</b></r><r><a>3</a></r></t>",
        "a,b",
    ]
    return [read(spark, tmp, content, FLAT, mode=mode).collect() for content in documents for mode in MODES]


def case_inference_stops_where_a_document_breaks(spark, tmp):
    return [shown(read(spark, tmp, UNCLOSED, mode=mode, columnNameOfCorruptRecord="bad")) for mode in MODES]


def case_inference_fails_fast(spark, tmp):
    return read(spark, tmp, UNCLOSED, mode="FAILFAST")


def case_files_as_they_are_saved(spark, tmp):
    body = "<t>\n<r k='a\nb'><s>é€\nx</s></r>\n</t>\n"
    declared = "<?xml version='1.0' encoding='{}'?>\n" + body
    contents = [
        body.encode("utf-8-sig"),
        body.replace("\n", "\r\n"),
        body.replace("\n", "\r"),
        body.encode("utf-16"),
        b"\xfe\xff" + declared.format("UTF-16").encode("utf-16-be"),
        declared.format("windows-1252").encode("cp1252"),
        declared.format("iso-8859-15").encode("iso-8859-15"),
        declared.format("us-ascii").encode("ascii", "xmlcharrefreplace"),
    ]
    found = [read(spark, tmp, content).collect() for content in contents]
    return [*found, read(spark, tmp, gzip.compress(body.encode()), name="data.xml.gz").collect()]


def case_an_encoding_that_is_not_declared(spark, tmp):
    return read(spark, tmp, "<r><s>é</s></r>".encode("latin-1"), "s string", encoding="ISO-8859-1")


def case_writing(spark, tmp):
    return written(spark.sql(EVERY_TYPE), tmp)


def case_options_of_writing(spark, tmp):
    frame = spark.sql(EVERY_TYPE).where("_id = 1")
    all_options = [
        {"indent": "", "declaration": "", "rootTag": "all a='1' b=\"c\""},
        {"indent": "\t", "nullValue": "?", "arrayElementName": "cell", "dateFormat": "d.M.y", "timestampFormat": "H:mm"},
        {"attributePrefix": "@", "valueTag": "z", "encoding": "ISO-8859-1"},
    ]
    return [written(frame, tmp, **options) for options in all_options]


def case_characters_that_an_encoding_lacks(spark, tmp):
    frame = spark.sql("SELECT 'é€' AS s, 'é€' AS _a")
    return [written(frame, tmp, encoding=name) for name in ("US-ASCII", "ISO-8859-1", "UTF-16", "UTF-8")]


def case_writing_no_rows(spark, tmp):
    return written(spark.range(0), tmp)


def case_a_name_that_xml_lacks(spark, tmp):
    return written(spark.sql("SELECT 1 AS `a b`"), tmp)


def case_a_name_with_a_prefix(spark, tmp):
    return written(spark.sql("SELECT 1 AS `a:b`"), tmp)


def case_a_name_that_is_not_checked(spark, tmp):
    return written(spark.sql("SELECT 1 AS `a b`"), tmp, validateName=False)


def case_a_control_character(spark, tmp):
    return written(spark.sql("SELECT chr(1) AS a"), tmp)


def case_partitions(spark, tmp):
    written(spark.range(20000).selectExpr("id", "id % 3 AS p"), tmp, partitionBy="p", compression="gzip")
    return spark.read.xml(str(tmp / "out"), rowTag="r").where("p > 0").groupBy("p").sum("id")


def case_a_table(spark, tmp):
    spark.sql(f"CREATE TABLE xml_sales (id INT, tags ARRAY<STRING>) USING xml OPTIONS (rowTag 'sale') LOCATION '{tmp}/t'")
    try:
        spark.sql("INSERT INTO xml_sales VALUES (1, array('a', 'b')), (2, array())")
        return spark.table("xml_sales").orderBy("id").collect()
    finally:
        spark.sql("DROP TABLE xml_sales")


def case_styles_of_binaries(spark, tmp):
    found, frame = [], spark.sql("SELECT X'41C3A9' AS b, X'' AS e")
    for style in ("UTF-8", "BASIC", "base64", "HEX", "HEX_DISCRETE"):
        spark.conf.set("spark.sql.binaryOutputStyle", style)
        frame.write.csv(str(tmp / "csv"), mode="overwrite")
        row = F.struct("b", "e")
        calls = frame.select(F.to_csv(row), F.from_xml(F.to_xml(row), "b binary, e binary"), row.cast("string")).collect()
        csv = [path.read_text() for path in (tmp / "csv").glob("part-*")]
        found.append([calls, csv, written(frame, tmp), frame.select("b", F.array("b").alias("a"))._show_string()])
    return found


def parsed(spark, texts, schema, **options):
    frame = spark.createDataFrame([(text,) for text in texts], "x string")
    return frame.select("x", F.from_xml("x", schema, options or None).cast("string").alias("row"))


def case_numbers(spark):
    texts = ["1", "+-1", "--1", "-2147483648", "1,234.5 kg", "1e3", "1E3x", ".5.", "1d", "NaN", "-∞", "x", "-0", " ", "0x1p2", ",1"]
    return [parsed(spark, [f"<r><a>{t}</a></r>" for t in texts], f"a {t}").collect() for t in ("int", "tinyint", "float", "decimal(5,1)")]


def case_dates(spark):
    texts = [f"<r><a>{text}</a></r>" for text in ("2024-01-02", "2024-1-2", "2024-01-02 03:04", "2024")]
    return [parsed(spark, texts, "a date", preferDate=flag).collect() for flag in ("true", "false")]


def case_the_order_of_a_map(spark):
    texts = ["<r><m k='0'>" + "".join(f"<k{i % 30}>{i}</k{i % 30}>" for i in range(size)) + "</m></r>" for size in (0, 3, 4, 9, 40)]
    return parsed(spark, texts, "m map<string, int>").select("row")


def case_malformed_texts(spark):
    return parsed(spark, ["", "a", "<r>", "<r><a>1</a></r>more", "<r><a>1</a><b>x</c></r>", "<r><b>b</b><a>x</a></r>"], FLAT)


def case_the_schema_of_a_malformed_text(spark):
    return spark.sql("SELECT schema_of_xml('<r><a>'), schema_of_xml('<r>1<a/>2</r>'), schema_of_xml('<r/>')")


def element(draw, name, depth):
    attributes = "".join(f' {key}="{draw.choice("1 2 x".split())}"' for key in draw.sample("kj", draw.choice([0, 0, 0, 1, 2])))
    parts = ["1", " 2 ", "x", "1.5", "true", "2024-01-02", " ", "<!---->", "<![CDATA[3]]>", "&lt;"]
    count = draw.choice([0, 1, 1, 1, 2, 3] if depth else [2, 3, 4])
    inner = [element(draw, draw.choice("abcA"), depth + 1) if draw.random() > depth / 2.5 else draw.choice(parts) for _ in range(count)]
    return f"<{name}{attributes if depth else ''}>{''.join(inner)}</{name}>"


def digest(frame):
    return hashlib.sha256(repr(shown(frame)).encode()).hexdigest()


def case_random_documents_by_a_schema(spark, tmp):
    draw = random.Random(1)
    content = "<t>" + "".join(element(draw, "r", 0) for _ in range(1500)) + "</t>"
    schemas = [
        "a int, b array<double>, c string",
        "a struct<a: int, b: string, _k: int, _VALUE: array<string>>, b map<string, int>, c array<struct<_VALUE: int, c: boolean>>",
        "a map<string, struct<a: string, b: int>>, b array<map<string, string>>, xs_any string",
    ]
    return [digest(read(spark, tmp, content, schema)) for schema in schemas]


def case_the_schemas_of_random_documents(spark):
    draw = random.Random(2)
    return spark.range(1).select(F.array(*[F.schema_of_xml(element(draw, "r", 0)) for _ in range(60)]).alias("schemas"))


def case_random_texts_are_escaped(spark):
    draw = random.Random(3)
    texts = ["".join(draw.choices(">>]<&a\"'\r\n\t\x85é😀", k=draw.choice([1, 3, 11, 12, 13, 30, 1100]))) for _ in range(200)]
    frame = spark.createDataFrame([(text, text) for text in texts], "a string, _b string")
    return digest(frame.select(F.to_xml(F.struct("a", "_b")).alias("x")))
