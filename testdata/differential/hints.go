package main

import (
	"regexp"

	"github.com/incql/incql/ir/types"
)

// notDrawn are the functions whose answer Spark leaves open, as among ties, or which need a syntax or a query of their
// own. Those of Avro need a package that Spark does not come with.
var notDrawn = []string{
	"mode", "approx_top_k", "version", "aes_encrypt", "window", "window_time", "percentile_cont", "percentile_disc",
	"grouping", "grouping_id", "named_struct", "raise_error", "current_time", "from_avro", "to_avro",
	"schema_of_avro",
}

// inexact matches the functions whose last digits depend on the math library, or on the order of a sum.
var inexact = regexp.MustCompile(
	`^(a?(sin|cos|tan)|atan2|cot|sec|csc|power|hypot|cbrt|(try_)?(sum|avg)|(var|stddev|covar|regr)_.*|corr|skewness|kurtosis)$`)

// hint is the values that a parameter takes: those that mean something to it, or that keep its result small.
type hint struct {
	place  *regexp.Regexp // over "function.parameter:type"
	values []string
}

func at(place, template, texts string) hint {
	return hint{regexp.MustCompile("^(" + place + ")"), each(template, texts)}
}

const (
	jsonTexts = `{"a":1,"b":"x"}¦{"a":[1,{"b":null}],"b":{"c":1.50}}¦{"a":"1","b":2e3}¦[1,2]¦[{"a":1},{"a":true}]¦{}¦[]¦¦null¦"é"¦{"a":¦{"a":12345678901}`
	xmlTexts  = `<a><b>1</b><b k="x">2.5</b></a>¦<a/>¦<r><a>7</a><b>é &amp; x</b></r>¦<a>text</a>`
)

var hints = []hint{
	at(`sequence.(start|stop)`, "#", "0¦1¦5¦-3¦10L"),
	// Whether moments that overflow end as NaN or as null depends on how Spark merges partitions.
	at(`((var|stddev|covar|regr)_.*|corr|skewness|kurtosis)\..:`, "double('#')", "0¦-0.0¦1¦1¦0.1¦-3.5¦1234.5678¦1e7¦NaN"),
	// Which of 0.0 and -0.0 lies in the middle is a tie.
	at(`(median|percentile.*)\.x:(double|float)`, "double('#')",
		"-0.0¦1¦1¦-1¦0.1¦-3.5¦1e-5¦9.3e18¦1.7976931348623157E308¦4.9E-324¦NaN¦Infinity¦-Infinity"),
	// Whether a sum overflows on its way depends on the order of its terms, unless they have one sign.
	at(`(try_)?(sum|avg).x:bigint`, "#L", "0¦1¦65¦9007199254740993¦9223372036854775807"),
	at(`(try_)?(sum|avg).x:interval year`, "INTERVAL '#' YEAR TO MONTH", "0-0¦0-1¦100-6¦178956970-7"),
	at(`(try_)?(sum|avg).x:decimal.38`, "CAST('#' AS DECIMAL(38,18))",
		"0¦1¦12.345¦0.000000000000000001¦99999999999999999999.999999999999999999"),
	at(`approx_count_distinct.deviation`, "#", "0.05¦0.3D¦0.01¦0.5"),
	at(`sequence.step`, "#", "1¦2¦-1¦0"),
	at(`(repeat|space|[lr]pad|array_repeat|array_insert|stack|ntile|nth_value|lag|lead|histogram_numeric).(n|length|count|position|groups|offset|bins):`, "#", "1¦2¦3¦7¦0¦-1¦-4"),
	at(`.*\.digits:int`, "#", "0¦1¦2¦5¦20¦-1¦-2¦-20"),
	at(`percentile.frequency`, "#", "1L¦2L¦0L"),
	at(`percentile.*\.fraction`, "#", "0¦0.5¦0.25¦1¦array(0.1, 0.9)"),
	at(`percentile.*\.accuracy`, "#", "100¦10000"),
	at(`conv.(from|to)`, "#", "2¦10¦16¦36¦-10¦1"),
	at(`sha2.bits`, "#", "0¦224¦256¦384¦512¦1"),
	at(`.*\.group:`, "#", "0¦1¦2"),
	at(`date_(add|sub).days`, "#", "0¦1¦-31¦366¦1Y"),
	at(`.*make_(date|timestamp.*)\.(month|day|hour|minute):`, "#", "1¦2¦3¦10¦11¦12¦2¦30¦0"),
	at(`.*make_(date|timestamp.*)\.year`, "#", "2024¦2023¦1970¦1¦-1¦9999"),
	at(`.*\.(regexp|entry_end|key_end):`, "'#'",
		`a¦¦,¦(a)(b)?¦\\s+¦^.¦.$¦[a-c]*¦(?i)(A|É)¦\\d+(\\.\\d+)?¦\\b¦(?<=a).¦(.)\\1¦\\W¦(`),
	at(`regexp_replace.replacement`, "'#'", `¦x¦$0$0¦[$1]¦\\$`),
	at(`i?like.pattern`, "'#'", `%¦_¦a%¦%B%¦¦_b_¦\\%%¦%\\¦é¦%_%_`),
	at(`i?like.escape`, "'#'", `\\¦/`),
	at(`.*\.charset`, "'#'", "UTF-8¦utf-16¦ISO-8859-1¦US-ASCII¦UTF-16LE¦UTF-32¦x"),
	at(`.*to_binary.format`, "'#'", "hex¦base64¦utf-8"),
	at(`(try_)?to_number.str`, "'#'", "1¦123¦1,234¦12.5¦-12¦$12¦12-¦<12>¦ 1¦"),
	at(`(to_char|.*to_number).format`, "'#'", "999¦000¦9,999¦99.99¦S999¦$99D9¦999MI¦99PR"),
	at(`format_number.pattern`, "'#'", "0¦0.00¦000.0"),
	at(`format_string.format`, "'#'", "%s¦%5s|%-5s¦%d¦%05d¦%.2f¦%x¦%e¦%b¦%%¦%,d"),
	at(`.*(date|time).*\.pattern`, "'#'",
		`yyyy-MM-dd¦yyyy-MM-dd HH:mm:ss¦y-M-d¦dd/MM/yy¦yyyyMMdd¦HH:mm:ss.SSS¦EEE, d MMM yyyy¦D Q a h¦yyyy-MM-dd HH:mm:ssXXX¦`),
	at(`((try_)?to_(date|timestamp.*)|unix_timestamp).x:string`, "'#'",
		instants+"¦2024-02-29¦2023-02-29¦29/02/24¦20240229¦2024-1-5¦¦2024-01-01 00:00:00+05:30"),
	at(`(date_)?trunc.unit`, "'#'", "year¦MM¦week¦quarter¦DAY¦hour¦minute¦second¦millisecond¦x"),
	at(`timestamp(add|diff).unit`, "'#'", "YEAR¦QUARTER¦MONTH¦WEEK¦DAY¦HOUR¦MINUTE¦SECOND¦MILLISECOND¦MICROSECOND"),
	at(`slice.length`, "#", "0¦1¦2¦100¦-1"), // on one that overflows, Spark's interpreter and its compiled code disagree
	at(`levenshtein.threshold`, "#", "0¦1¦3¦-1"),
	at(`extract.field`, "'#'", "year¦yearofweek¦quarter¦month¦week¦day¦dow¦dow_iso¦doy¦hour¦minute¦second"),
	at(`time_(trunc|diff).unit`, "'#'", "HOUR¦minute¦SECOND¦MILLISECOND¦microsecond¦DAY"),
	at(`(try_)?to_time.str`, "'#'", "00:00:00¦9:08:01.5¦23:59:59.999999¦24:00:00¦12:30¦ 1:2:3 ¦x"),
	at(`(try_)?to_time.pattern`, "'#'", "HH:mm:ss¦H:mm:ss.S¦HH:mm¦hh:mm:ss"),
	at(`collate.collation`, "'#'", "UTF8_LCASE¦unicode_ci¦UTF8_BINARY_RTRIM¦de_AI¦abc"),
	at(`next_day.day`, "'#'", "mon¦SU¦Friday¦ tu¦x"),
	at(`.*\.zone|convert_timezone.(source|target)`, "'#'", "UTC¦America/New_York¦Asia/Kolkata¦+05:45¦PST¦Europe/London"),
	at(`.*\.json:`, "'#'", jsonTexts),
	at(`json_tuple.keys`, "'#'", "a¦b¦c"),
	at(`(get_json_object|.*variant_get).path`, "'#'", "$¦$.a¦$.a[1]¦$.b.c¦$[0]¦$[*].a¦a"),
	at(`.*variant_get.target`, "'#'", "int¦string¦double¦boolean¦decimal(5,1)¦array<string>¦timestamp"),
	at(`from_(json|csv|xml).schema`, "'#'", "a INT, b STRING¦a STRING, b DOUBLE¦a BOOLEAN¦a DECIMAL(5,2), b DATE"),
	at(`.*\.options`, "map(#)", "'mode', 'PERMISSIVE'¦'mode', 'FAILFAST'¦'dateFormat', 'd/M/y'¦'timeZone', 'Asia/Tokyo'"),
	at(`.*\.csv:`, "'#'", `1,a¦1¦¦,¦"1","a,b"¦x,2.5¦1.5,2024-02-29¦true¦1,2,3¦ 1 , a `),
	at(`.*\.xml:`, "'#'", xmlTexts),
	at(`xpath.*\.path`, "'#'", "a/b¦//b/text()¦sum(//b)¦//@k¦a/b[2]¦count(//*) > 1¦/"),
	at(`.*parse_url.url`, "'#'", "https://u@a.example:1/p?a=1&b=é#f¦/p?a¦a b¦¦mailto:a@b.example"),
	at(`.*parse_url.part`, "'#'", "HOST¦PATH¦QUERY¦REF¦PROTOCOL¦FILE¦AUTHORITY¦USERINFO"),
	at(`.*parse_url.key`, "'#'", "a¦b¦"),
}

func hintFor(function, param string, t *types.Type) []string {
	for _, h := range hints {
		if h.place.MatchString(function + "." + param + ":" + t.String()) {
			return h.values
		}
	}
	return nil
}
