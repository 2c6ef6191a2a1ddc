"""Seeded random lines of quotes, escapes, blanks and delimiters, and an example of each odd rule that they bring out."""

import hashlib
import random

from pyspark.sql import functions as F

ALPHABET = '"""\\,, ab'
COLUMNS = ", ".join(f"c{i} string" for i in range(8))
APART = {"emptyValue": "E", "nullValue": "N"}
TRIM = {"ignoreLeadingWhiteSpace": True, "ignoreTrailingWhiteSpace": True}


def read(spark, tmp, lines, **options):
    (tmp / "data.csv").write_bytes("\n".join(lines).encode())
    return spark.read.options(**options).csv(str(tmp / "data.csv"), COLUMNS)


def scrambled(seed, count=4000):
    draw = random.Random(seed)
    return [f"{n}," + "".join(draw.choices(ALPHABET, k=draw.randint(1, 14))) for n in range(count)]


def digest(frame):
    rows = sorted(repr(tuple(row)) for row in frame.collect())
    return [len(rows), hashlib.sha256("\n".join(rows).encode()).hexdigest()]


def case_a_quote_is_added_at_the_end(spark, tmp):
    return read(spark, tmp, ['1,"a" b"c', '2,"a" b"c,', '3,"a"b"c', '4,"a" ""c', '5,"a" é"'])


def case_an_escape_behind_a_quote_drops_a_delimiter(spark, tmp):
    return read(spark, tmp, ['1,"a"\\b,c",d', '2,"a"\\b"\\c,d,e",f', '3,""\\"\\\\,,"'])


def case_a_wide_character_behind_a_stray_quote(spark, tmp):
    lines = [f'{n},"a"{blank}{ch}{end}' for n, ch in enumerate("xé€😀") for blank in ("", " ") for end in ("\\,b", '"', '"c')]
    return [read(spark, tmp, lines, unescapedQuoteHandling=f"STOP_AT_{place}").collect() for place in ("CLOSING_QUOTE", "DELIMITER")]


def case_a_blank_last_field(spark, tmp):
    lines = ['1,"a", ', '2,"a\\"", ', "3,a, ", '4,"a\\b", ']
    return [read(spark, tmp, lines, **APART, **{name: True}).collect() for name in TRIM]


def case_an_unclosed_quote_raises_nothing(spark, tmp):
    return read(spark, tmp, ['1,"a', '2,"'], unescapedQuoteHandling="RAISE_ERROR")


def case_a_character_that_escapes_the_escape(spark, tmp):
    return read(spark, tmp, ['1,"a#\\"', '2,"a#b",c', '3,"a#\\b",c', '4,"a\\\\b"'], charToEscapeQuoteEscaping="#")


def case_a_long_delimiter(spark, tmp):
    lines = ['1||;12"', "2|||;a||;b", '3||;"a"||;', "4||; ||;a ", '5||;"a" ||;b']
    return read(spark, tmp, lines, sep="||;", ignoreTrailingWhiteSpace=True, **APART)


def case_a_given_line_separator_stays_within_quotes(spark, tmp):
    return read(spark, tmp, ['1,"a\r', 'b"\r', "2,c\r", ""], multiLine=True, lineSep="\r\n")


def case_a_last_line_may_end_otherwise(spark, tmp):
    return read(spark, tmp, ["1,a\r", "2,b", ""], multiLine=True)


def case_a_line_of_ignored_blanks(spark, tmp):
    return read(spark, tmp, ["1", " ", " ,", "2", " "], multiLine=True, ignoreLeadingWhiteSpace=True)


def case_quoting_is_decided_between_the_trims(spark):
    return spark.createDataFrame([("#a",), (" #b",), ("c\n",), ("\nd",)], "s string").select(F.to_csv(F.struct("s")))


def case_random_lines(spark, tmp):
    return digest(read(spark, tmp, scrambled(1)))


def case_random_lines_doubled(spark, tmp):
    return digest(read(spark, tmp, scrambled(2), escape='"', **APART))


def case_random_lines_without_an_escape(spark, tmp):
    return digest(read(spark, tmp, scrambled(3), escape="", **APART))


def case_random_lines_trimmed(spark, tmp):
    return digest(read(spark, tmp, scrambled(4), **TRIM, **APART))


def case_random_lines_until_closed(spark, tmp):
    return digest(read(spark, tmp, scrambled(5), unescapedQuoteHandling="STOP_AT_CLOSING_QUOTE", **APART))


def case_random_lines_in_part(spark, tmp):
    return digest(read(spark, tmp, scrambled(6)).select("c0", "c1"))


def case_random_lines_as_one_text(spark, tmp):
    return [digest(read(spark, tmp, scrambled(7), multiLine=True, escape=escape, **APART)) for escape in '\\"']


def case_random_lines_as_one_text_with_returns(spark, tmp):
    return digest(read(spark, tmp, [line + "\r" for line in scrambled(8)] + [""], multiLine=True, **APART))


def case_random_values(spark):
    return digest(spark.createDataFrame([(line,) for line in scrambled(9)], "s string").select(F.from_csv("s", COLUMNS)))
