package dev.weir.duckdb;

import dev.weir.core.Progress;
import dev.weir.core.Scratch;
import dev.weir.core.config.JsonConfigParser;
import dev.weir.core.engine.ClockUse;
import dev.weir.core.engine.ColumnScanner;
import dev.weir.core.engine.Engine;
import dev.weir.core.engine.EngineWriter;
import dev.weir.core.engine.Materialized;
import dev.weir.core.engine.QueryReferences;
import dev.weir.core.engine.Row;
import dev.weir.core.engine.SqlLog;
import dev.weir.core.engine.TableName;
import dev.weir.core.engine.TableWriteSpec;
import dev.weir.core.engine.WrittenFile;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.duckdb.DuckDBPreparedStatement;

/** Runs the SQL tree on an embedded DuckDB. */
final class DuckDbEngine implements Engine, EngineWriter, ColumnScanner {

  private static final int PAGE_ROWS = 122_880;

  private final Map<Relation, Schema> fileSchemas = new ConcurrentHashMap<>();
  private final DuckDbConnectionPool connections;
  private final DuckDbJavaFunctions functions;
  private final ScanVerifier scans = new ScanVerifier();
  private final DuckDbDialect dialect;
  private final Scratch scratch;
  private final Progress progress;
  private final DuckDbClock clock = new DuckDbClock(this::execute);

  DuckDbEngine(Scratch scratch, long memoryBytes, Progress progress) {
    this.connections = new DuckDbConnectionPool(scratch, memoryBytes, progress != Progress.NONE);
    this.functions = new DuckDbJavaFunctions(connections);
    this.dialect = new DuckDbDialect(functions, this::describe, scans);
    this.scratch = scratch;
    this.progress = progress;
  }

  @Override
  public void bind(TableName name, Relation relation) {
    String schema = dialect.name(name.namespace().isEmpty() ? "main" : name.namespace());
    String query = dialect.print(relation);
    scans.bind(query);
    execute(
        "CREATE SCHEMA IF NOT EXISTS %s; CREATE OR REPLACE VIEW %<s.%s AS %s"
            .formatted(schema, dialect.name(name.name()), query));
  }

  /** Prints a query that is about to run, and verifies the stored bytes that it will read. */
  private String verified(Relation relation) {
    String query = dialect.print(relation);
    scans.verify(query, sql -> text("EXPLAIN (FORMAT json) " + sql, "explain_value"));
    return query;
  }

  private String text(String query, String column) {
    StringBuilder text = new StringBuilder();
    read(query, row -> text.append(row.get(column)));
    return text.toString();
  }

  @Override
  public Optional<Expr> nullOnError(Expr value) {
    return Optional.of(new Expr.UserSql("TRY(" + dialect.print(value) + ")"));
  }

  @Override
  public Optional<SettableClock> sqlClock() {
    return Optional.of(clock::set);
  }

  @Override
  public Optional<EngineWriter> writer() {
    return Optional.of(this);
  }

  @Override
  public Optional<ColumnScanner> columnScanner() {
    return Optional.of(this);
  }

  @Override
  public Schema describe(Relation relation) {
    return relation instanceof Relation.ParquetFiles files && !files.numbered()
        ? fileSchemas.computeIfAbsent(relation, this::prepare)
        : prepare(relation);
  }

  private Schema prepare(Relation relation) {
    return prepared(
        dialect.print(relation),
        statement -> {
          ResultSetMetaData columns = statement.getMetaData();
          List<Field> fields = new ArrayList<>();
          for (int i = 1; i <= columns.getColumnCount(); i++) {
            fields.add(
                new Field(
                    columns.getColumnName(i), DuckDbTypes.read(columns.getColumnTypeName(i))));
          }
          return new Schema(fields);
        });
  }

  /** Pages through a table that can spill. The driver's stream takes a late error for the end. */
  @Override
  public void query(Relation relation, Consumer<Row> rows) {
    List<String> names = describe(relation).names();
    List<String> slots = IntStream.range(0, names.size()).mapToObj(i -> "c" + i).toList();
    String columns =
        IntStream.range(0, names.size())
            .mapToObj(i -> slots.get(i) + " AS " + dialect.name(names.get(i)))
            .collect(Collectors.joining(", "));
    execute(
        "CREATE OR REPLACE TABLE _weir_result AS SELECT * FROM (%s) AS t(%s)"
            .formatted(verified(relation), String.join(", ", slots)));
    long count = count(new Relation.UserQuery("FROM _weir_result"));
    String page = "SELECT " + columns + " FROM _weir_result AS r WHERE r.rowid >= ";
    for (long first = 0; first < count; first += PAGE_ROWS) {
      read(page + first + " AND r.rowid < " + (first + PAGE_ROWS), rows);
    }
    execute("DROP TABLE _weir_result");
  }

  @Override
  public List<Row> rows(Relation relation) {
    List<Row> rows = new ArrayList<>();
    read(verified(relation), rows::add);
    return rows;
  }

  private void read(String sql, Consumer<Row> rows) {
    var unused =
        prepared(
            sql,
            statement -> {
              try (ResultSet result = statement.executeQuery()) {
                DuckDbValues.read(result, rows);
              }
              return true;
            });
  }

  @Override
  public Materialized materialize(Relation relation) {
    return writeWorkingFile(relation).materialized();
  }

  @Override
  public WrittenFile writeWorkingFile(Relation relation) {
    Path file = scratch.newFile("kept.parquet");
    // A working file is read once or twice, so it is not worth compressing.
    return copy(relation, file, "COMPRESSION uncompressed, DICTIONARY_SIZE_LIMIT 1000").get(0);
  }

  @Override
  public List<WrittenFile> writeTable(Relation relation, TableWriteSpec files) {
    String ids = "FIELD_IDS " + dialect.files().fieldIds(files.ids());
    List<WrittenFile> written;
    if (files.partitioned()) {
      String column = dialect.name(TableWriteSpec.PARTITION);
      written = copy(relation, files.folder(), ids + ", PARTITION_BY (" + column + ")");
    } else if (files.isLarge()) {
      written = copy(relation, files.folder(), ids + ", FILE_SIZE_BYTES '64MB'");
    } else {
      // Only a single file keeps the rows in their order.
      written = copy(relation, Path.of(files.folder() + ".parquet"), ids);
    }
    return written.stream().filter(file -> file.rows() > 0).toList();
  }

  private List<WrittenFile> copy(Relation relation, Path target, String options) {
    return prepared(
        "COPY (%s) TO %s (FORMAT parquet, RETURN_STATS, %s)"
            .formatted(verified(relation), DuckDbDialect.text(target.toString()), options),
        statement -> {
          List<WrittenFile> written = new ArrayList<>();
          try (ResultSet files = statement.executeQuery()) {
            while (files.next()) {
              written.add(
                  new WrittenFile(Path.of(files.getString("filename")), files.getLong("count")));
            }
          }
          return written;
        });
  }

  @Override
  public QueryReferences inspect(String query) {
    return DuckDbQueryInspector.inspect(query, this::parseTree);
  }

  @Override
  public ClockUse clockUse(String query) {
    return ClockUse.atMost(query) == ClockUse.NONE
        ? ClockUse.NONE
        : DuckDbClock.useIn(JsonConfigParser.parse(parseTree(query), "SQL"));
  }

  private String parseTree(String sql) {
    String call = "json_serialize_sql(%s, skip_null := true, skip_empty := true)";
    return text("SELECT " + call.formatted(DuckDbDialect.text(sql)) + " AS tree", "tree");
  }

  @Override
  public String print(Expr expr) {
    return dialect.print(expr);
  }

  @Override
  public void streamLongs(Relation rows, Expr value, LongSink sink) {
    // A function gets the values, because the driver's stream takes a late error for the end.
    String values = verified(rows.select(value.as("v")));
    read("SELECT count(" + functions.nameOf(sink) + "(v)) FROM (" + values + ")", row -> {});
  }

  @Override
  public void close() {
    connections.close();
  }

  private void execute(String sql) {
    var unused = prepared(sql, DuckDBPreparedStatement::execute);
  }

  private <T> T prepared(String sql, DuckDbConnectionPool.Work<DuckDBPreparedStatement, T> work) {
    long started = System.nanoTime();
    try {
      return connections.use(
          connection -> {
            try (DuckDBPreparedStatement statement =
                (DuckDBPreparedStatement) connection.prepareStatement(sql)) {
              progress.track(() -> fractionDone(statement));
              return work.on(statement);
            } catch (SQLException e) {
              throw DuckDbErrors.translate(e, sql);
            }
          });
    } finally {
      progress.track(() -> -1);
      SqlLog.finished(started, "", () -> sql);
    }
  }

  private static double fractionDone(DuckDBPreparedStatement statement) {
    try {
      var done = statement.getQueryProgress();
      return done == null ? -1 : done.getPercentage() / 100;
    } catch (SQLException closedMeanwhile) {
      return -1;
    }
  }
}
