"""SQL scripts, whose semicolons do not suit a file of SQL cases."""


def case_loops_and_branches(spark):
    return spark.sql("""
        BEGIN
          DECLARE n, total INT DEFAULT 0;
          counting: WHILE true DO
            SET n = n + 1;
            IF n > 6 THEN LEAVE counting; ELSEIF n % 2 = 0 THEN ITERATE counting; END IF;
            CASE n WHEN 1 THEN SET total = total + 100; ELSE SET total = total + n; END CASE;
          END WHILE counting;
          REPEAT SET n = n * 2; UNTIL n > 20 END REPEAT;
          once: LOOP LEAVE once; END LOOP;
          SELECT 'not the last';
          SELECT n, total;
        END""")


def case_scopes(spark):
    spark.sql("DECLARE x = 'session'")
    return spark.sql("""
        BEGIN
          around: BEGIN
            DECLARE x = 'around';
            BEGIN
              DECLARE x = 'within';
              SET around.x = around.x || '!';
              SELECT x AS a, around.x AS b, session.x AS c;
            END;
          END;
        END""")


def case_a_variable_ends_with_its_script(spark):
    spark.sql("BEGIN DECLARE x = 1; END")
    return spark.sql("SELECT x")


def case_a_script_sets_a_session_variable(spark):
    spark.sql("DECLARE x = 1")
    spark.sql("BEGIN SET x = x + 1; END")
    return spark.sql("SELECT x")


def case_rows_drive_writes(spark):
    spark.sql("DROP TABLE IF EXISTS scripted")
    return spark.sql("""
        BEGIN
          DECLARE target = 'scripted';
          CREATE TABLE IDENTIFIER(target) (n BIGINT) USING parquet;
          FOR row AS SELECT id FROM range(3) ORDER BY id DO
            INSERT INTO IDENTIFIER(target) SELECT row.id * 10 + id + (SELECT count(*) FROM scripted);
          END FOR;
          SELECT * FROM scripted;
        END""")


def case_the_most_exact_handler_ends_its_block(spark):
    return spark.sql("""
        BEGIN
          DECLARE seen = '';
          BEGIN
            DECLARE EXIT HANDLER FOR SQLEXCEPTION SET seen = seen || 'any ';
            DECLARE EXIT HANDLER FOR DIVIDE_BY_ZERO BEGIN SET seen = seen || 'zero '; END;
            BEGIN SELECT 1 / 0; END;
            SET seen = 'not reached';
          END;
          BEGIN
            DECLARE EXIT HANDLER FOR SQLSTATE '42P01' SET seen = seen || 'missing';
            SELECT * FROM no_such_table;
          END;
          SELECT seen;
        END""")


def case_an_error_that_no_handler_takes(spark):
    return spark.sql("BEGIN DECLARE EXIT HANDLER FOR SQLSTATE '42P01' SELECT 1; SELECT 1 / 0; END")


def case_a_null_condition(spark):
    return spark.sql("BEGIN IF CAST(NULL AS BOOLEAN) THEN SELECT 1 AS n; ELSE SELECT 2 AS n; END IF; END")


def case_no_branch_fits(spark):
    return spark.sql("BEGIN SELECT 1 AS n; CASE 3 WHEN 2 THEN SELECT 2 AS n; END CASE; END")


def case_a_condition_that_is_a_number(spark):
    return spark.sql("BEGIN IF 1 THEN SELECT 1; END IF; END")


def case_no_query(spark):
    return spark.sql("BEGIN DECLARE x = 1; SHOW CATALOGS; END")


def case_parameters(spark):
    return spark.sql("BEGIN DECLARE x INT; SET x = :start + 1; SELECT x; END", args={"start": 4})


def case_execute_immediate(spark):
    return spark.sql("BEGIN DECLARE x = 2; EXECUTE IMMEDIATE 'SELECT ? * 2' INTO x USING x; EXECUTE IMMEDIATE 'SELECT ? AS n' USING x; END")


def case_a_late_declaration(spark):
    return spark.sql("BEGIN SELECT 1; DECLARE x = 1; END")


def case_labels_that_differ(spark):
    return spark.sql("BEGIN a: BEGIN SELECT 1; END b; END")


def case_a_jump_to_nowhere(spark):
    return spark.sql("BEGIN LEAVE nowhere; END")
