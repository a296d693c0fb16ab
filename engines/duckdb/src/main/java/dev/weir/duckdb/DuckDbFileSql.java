package dev.weir.duckdb;

import static dev.weir.duckdb.DuckDbDialect.text;

import dev.weir.core.sql.Dialect;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.StoredSchema;
import dev.weir.core.sql.TableScan;
import java.nio.file.Path;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Prints DuckDB's SQL for reading files, and the field ids for the files that it writes. */
record DuckDbFileSql(Dialect dialect, Function<Relation, Schema> describer, ScanVerifier scans) {
  private static final String POSITION = '"' + Position.COLUMN + '"';
  private static final String FILE_START =
      "file_index::BIGINT * " + Position.LINES_PER_FILE + " + ";
  private static final String ROW_AS_POSITION = "file_row_number + 1 AS " + POSITION;

  String parquetFiles(Relation.ParquetFiles parquet) {
    boolean several = parquet.files().size() > 1;
    // Without union_by_name, later files would be cast to the first one's types, with rounding.
    String scan =
        " FROM read_parquet("
            + paths(parquet.files())
            + ", hive_partitioning = false"
            + (several ? ", union_by_name = true)" : ")");
    // DuckDB has no setting to ignore statistics. But it knows none of an expression inside TRY, so
    // it neither skips row groups nor answers from the footer.
    String select = parquet.outside() ? "SELECT TRY(COLUMNS(*))" : "SELECT *";
    if (!parquet.numbered()) {
      return select + scan;
    }
    Schema schema =
        describer.apply(new Relation.ParquetFiles(parquet.files(), false, parquet.outside()));
    if (schema.names().stream().anyMatch(name -> name.matches("(?i)file_row_number|file_index"))) {
      // The files' own columns hide DuckDB's of the same name.
      StringJoiner each = new StringJoiner(" UNION ALL BY NAME ");
      for (int i = 0; i < parquet.files().size(); i++) {
        var one =
            new Relation.ParquetFiles(List.of(parquet.files().get(i)), false, parquet.outside());
        each.add(
            "SELECT *, %s + row_number() OVER () AS %s FROM (%s)"
                .formatted(Position.of(parquet.indexes().get(i), 0), POSITION, parquetFiles(one)));
      }
      return each.toString();
    }
    return select + ", " + fileStart(parquet.indexes()) + ROW_AS_POSITION + scan;
  }

  /** Prints the first term of a row's position. The indexes rise. */
  private static String fileStart(List<Integer> indexes) {
    if (indexes.get(indexes.size() - 1) >= indexes.size()) {
      return indexes + "[file_index::BIGINT + 1]::BIGINT * " + Position.LINES_PER_FILE + " + ";
    }
    return indexes.size() > 1 ? FILE_START : "";
  }

  String dataFiles(TableScan stored) {
    String prefix = scans.open(stored);
    StringJoiner columns = new StringJoiner(", ");
    StringJoiner items = new StringJoiner(", ");
    for (Field field : stored.schema().schema().fields()) {
      // Columns are named by id, because a column's own name could hide DuckDB's file_index.
      int id = stored.schema().id(List.of(field.name()));
      String type = text(dialect.type(field.type()));
      columns.add(id + ": {name: '" + prefix + id + "', type: " + type + ", default_value: NULL}");
      items.add(prefix + id + " AS " + dialect.name(field.name()));
    }
    if (stored.numbered()) {
      items.add(FILE_START + ROW_AS_POSITION);
    }
    return "SELECT %s FROM read_parquet(%s, hive_partitioning = false, schema = MAP {%s})"
        .formatted(items, paths(stored.fetch()), columns);
  }

  String textFile(Relation.TextFile file) {
    String columns =
        file.columns().stream()
            .map(column -> ", " + text(column) + ": 'VARCHAR'")
            .collect(Collectors.joining());
    return "SELECT * FROM read_csv("
        + paths(List.of(file.file()))
        + ", auto_detect = false, header = false, hive_partitioning = false, new_line = '\\n"
        + "', quote = '\"', escape = '\"', delim = "
        + text(String.valueOf(file.delimiter()))
        + ", max_line_size = "
        + Relation.TextFile.MAX_RECORD_BYTES
        + ", buffer_size = "
        + 2 * Relation.TextFile.MAX_RECORD_BYTES
        // A parallel scan can mistake text after a quoted line break for a record.
        + ", parallel = "
        + !file.multiline()
        + ", columns = {"
        + text(Position.COLUMN)
        + ": 'BIGINT'"
        + columns
        + "})";
  }

  /** DuckDB reads every path as a pattern. */
  static String paths(List<Path> files) {
    return files.stream()
        .map(file -> text(file.toString().replaceAll("[*?\\[]", "[$0]")))
        .collect(Collectors.joining(", ", "[", "]"));
  }

  String fieldIds(StoredSchema stored) {
    return "{" + fieldIds(stored, List.of(), stored.schema().fields()) + "}";
  }

  private String fieldIds(StoredSchema stored, List<String> parent, List<Field> fields) {
    StringJoiner ids = new StringJoiner(", ");
    for (Field field : fields) {
      List<String> path = Sql.concat(parent, List.of(field.name()));
      int id = stored.id(path);
      String members = fieldIds(stored, path, field.type().members());
      ids.add(
          dialect.name(field.name())
              + ": "
              + (field.type().isNested()
                  ? "{__duckdb_field_id: " + id + ", " + members + "}"
                  : id));
    }
    return ids.toString();
  }
}
