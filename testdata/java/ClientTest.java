import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.sum;

import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalog.Catalog;
import org.apache.spark.sql.types.StructType;

/** Spark's JVM client against a server. The arguments are its address and an empty folder. */
public class ClientTest {
  interface Step {
    void run() throws Exception;
  }

  static SparkSession spark;
  static int failures;

  public static void main(String[] args) throws Exception {
    spark = SparkSession.builder().remote(args[0]).getOrCreate();
    step("a query", ClientTest::query);
    step("typed errors", ClientTest::errors);
    step("catalog calls", ClientTest::catalog);
    step("a write", () -> write(args[1]));
    step("an interrupt", ClientTest::interrupt);
    spark.close();
    System.exit(failures);
  }

  static void step(String name, Step step) {
    try {
      step.run();
      System.out.println("passed: " + name);
    } catch (Exception | AssertionError e) {
      failures++;
      e.printStackTrace(System.out);
    }
  }

  static void expect(Object want, Object got) {
    if (!Objects.equals(want, got)) {
      failures++;
      System.out.println("line " + new Throwable().getStackTrace()[1].getLineNumber() + ": want " + want + ", got " + got);
    }
  }

  static void query() {
    var totals = spark.range(5).groupBy(col("id").mod(2).as("odd")).agg(sum("id").as("total")).orderBy("odd");
    expect(List.of(RowFactory.create(0L, 6L), RowFactory.create(1L, 4L)), totals.collectAsList());
    expect(2L, totals.count());
    var rows = List.of(RowFactory.create(1, "é"), RowFactory.create(2, null));
    expect(rows, spark.createDataFrame(rows, StructType.fromDDL("n INT, s STRING")).collectAsList());
    expect(List.of("a"), spark.createDataset(List.of("a", "b"), Encoders.STRING()).filter("value < 'b'").collectAsList());
    expect(3, spark.sql("SELECT ? + 1", new Object[] {2}).first().getInt(0));
    Row nested = spark.sql("SELECT array(1.50), map('k', DATE'2024-02-29'), struct(1, NULL), X'00', INTERVAL 1 DAY").first();
    expect("[1.50] {k=2024-02-29} [1,null] PT24H", nested.getList(0) + " " + nested.getJavaMap(1) + " " + nested.get(2) + " " + nested.get(4));
    totals.show();
  }

  /** Returns the class and the condition of what a step throws. */
  static String thrown(Step step) {
    try {
      step.run();
      return "nothing";
    } catch (Exception e) {
      return e.getClass().getSimpleName() + " " + (e instanceof SparkThrowable t ? t.getCondition() : e);
    }
  }

  static String thrown(String sql) {
    return thrown(() -> spark.sql(sql).collectAsList());
  }

  static void errors() {
    expect("ParseException PARSE_SYNTAX_ERROR", thrown("SELEC 1"));
    expect("AnalysisException UNRESOLVED_COLUMN.WITH_SUGGESTION", thrown("SELECT m FROM range(1)"));
    expect("SparkArithmeticException DIVIDE_BY_ZERO", thrown("SELECT 1 / id FROM range(1)"));
    expect("SparkNumberFormatException CAST_INVALID_INPUT", thrown("SELECT int('x' || id) FROM range(1)"));
    expect("SparkArrayIndexOutOfBoundsException INVALID_ARRAY_INDEX", thrown("SELECT array(1)[id + 1] FROM range(1)"));
    expect("SparkDateTimeException CANNOT_PARSE_TIMESTAMP", thrown("SELECT to_timestamp('x' || id, 'yyyy') FROM range(1)"));
    expect("SparkRuntimeException USER_RAISED_EXCEPTION", thrown("SELECT raise_error('<stop>')"));
    expect("NoSuchNamespaceException SCHEMA_NOT_FOUND", thrown("USE DATABASE nowhere"));
    expect("NamespaceAlreadyExistsException SCHEMA_ALREADY_EXISTS", thrown("CREATE DATABASE default"));
    expect("NoSuchTableException TABLE_OR_VIEW_NOT_FOUND", thrown("DROP TABLE nothing"));
    expect("SparkException INCQL_UNSUPPORTED", thrown("SELECT reflect('java.util.UUID', 'randomUUID')"));
    spark.sql("CREATE TABLE twice (n INT) USING parquet");
    expect("TableAlreadyExistsException TABLE_OR_VIEW_ALREADY_EXISTS", thrown("CREATE TABLE twice (n INT) USING parquet"));
    spark.sql("DROP TABLE twice");
  }

  static void catalog() throws Exception {
    Catalog catalog = spark.catalog();
    spark.sql("CREATE DATABASE shop COMMENT 'the shop'");
    spark.sql("CREATE TABLE shop.t (n INT, p STRING) USING parquet PARTITIONED BY (p)");
    catalog.setCurrentDatabase("shop");
    expect("spark_catalog.shop", catalog.currentCatalog() + "." + catalog.currentDatabase());
    expect(true, catalog.databaseExists("shop"));
    expect(true, catalog.tableExists("t"));
    expect(false, catalog.tableExists("default", "t"));
    expect(true, catalog.functionExists("abs"));
    expect(false, catalog.isCached("t"));
    expect("the shop", catalog.getDatabase("shop").description());
    expect("MANAGED", catalog.getTable("t").tableType());
    expect("abs", catalog.getFunction("abs").name());
    expect(List.of("default", "shop"), catalog.listDatabases().collectAsList().stream().map(d -> d.name()).toList());
    expect(List.of("shop.t"), catalog.listTables().collectAsList().stream().map(t -> t.database() + "." + t.name()).toList());
    expect(List.of(false, true), catalog.listColumns("t").collectAsList().stream().map(c -> c.isPartition()).toList());
    expect("spark_catalog", catalog.listCatalogs().first().name());
    spark.range(1).createTempView("v");
    expect(true, catalog.dropTempView("v"));
    expect(false, catalog.dropTempView("v"));
    expect(false, catalog.dropGlobalTempView("v"));
    catalog.refreshTable("t");
    catalog.clearCache();
    catalog.setCurrentDatabase("default");
    spark.sql("DROP DATABASE shop CASCADE");
  }

  static void write(String folder) throws Exception {
    var rows = spark.range(4).withColumn("odd", col("id").mod(2));
    rows.write().partitionBy("odd").parquet(folder + "/rows");
    expect(2L, spark.read().parquet(folder + "/rows").where("odd = 1").count());
    expect("AnalysisException PATH_ALREADY_EXISTS", thrown(() -> rows.write().parquet(folder + "/rows")));
    rows.writeTo("kept").using("parquet").create();
    rows.write().mode("append").saveAsTable("kept");
    expect(8L, spark.table("kept").count());
    spark.sql("DROP TABLE kept");
  }

  static void interrupt() throws Exception {
    var endless = CompletableFuture.supplyAsync(() -> thrown("SELECT max(hash(id)) FROM range(1000000000000)"));
    while (!endless.isDone()) {
      Thread.sleep(300);
      spark.interruptAll();
    }
    expect("SparkException OPERATION_CANCELED", endless.get(1, TimeUnit.SECONDS));
    expect(1L, spark.range(1).count());
  }
}
