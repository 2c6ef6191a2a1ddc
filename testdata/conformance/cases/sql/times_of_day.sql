SET spark.sql.timeType.enabled = true;
CREATE TEMPORARY VIEW clock AS SELECT s, try_to_time(s) AS t FROM VALUES ('00:00:00'), ('9:08:01.987654'), ('23:59:59.5'), ('25:00'), (NULL) v(s);
-- case: fields
SELECT hour(t), minute(t), second(t), extract(SECOND FROM t), extract(SECOND FROM CAST(t AS TIME(1))) FROM clock;
-- case: truncated
SELECT CAST(time_trunc('minute', t) AS STRING) AS a, CAST(time_trunc('MILLISECOND', t) AS STRING) AS b FROM clock;
-- case: no_such_unit
SELECT time_trunc('DAY', t) FROM clock;
-- case: differences
SELECT time_diff('HOUR', TIME'12:00', t) AS a, time_diff('second', t, TIME'12:00') AS b, t - TIME'12:00' AS c FROM clock;
-- case: made
SELECT CAST(make_time(h, 2, 3.25) AS STRING) AS t FROM VALUES (0), (23), (NULL) v(h);
-- case: made_out_of_range
SELECT make_time(h, 2, 3) FROM VALUES (24) v(h);
-- case: by_a_pattern
SELECT CAST(try_to_time(s, 'HH.mm') AS STRING) AS t FROM VALUES ('07.30'), ('7:30'), (NULL) v(s);
-- case: unreadable
SELECT to_time(s) FROM clock;
-- case: sorted_ordered
SELECT s FROM clock WHERE t > TIME'01:00' ORDER BY t DESC;
-- case: now
SELECT typeof(current_time(3)) AS a, current_time IS NOT NULL AS b;
-- case: a_literal_while_turned_off
SET spark.sql.timeType.enabled = false;
SELECT TIME'12:00' IS NULL;
-- case: a_column_while_turned_off
SET spark.sql.timeType.enabled = false;
SELECT TIME'12:00';

-- case: no_time_from_text
SET spark.sql.timeType.enabled = true;
SELECT time_trunc('hour', '10:01:00');
