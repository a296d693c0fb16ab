package dev.weir.spark;

import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.substring;

import dev.weir.core.Lists;
import dev.weir.core.Scratch;
import dev.weir.core.WeirException;
import dev.weir.core.engine.EngineException;
import dev.weir.core.engine.TableWriteSpec;
import dev.weir.core.parquet.ParquetFooter;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.TableScan;
import dev.weir.core.sql.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.parquet.format.SchemaElement;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/**
 * Reads Parquet files through links, each named after the position of its first row. So Spark takes
 * no name for a pattern, a partition or a hidden file, and each row's position is known.
 */
final class SparkParquetReader {
  private static final int POSITION_DIGITS = 19;
  private static final String PART =
      "(" + TableWriteSpec.PARTITION + "=[^/]*/)?part-[^/]*[.]parquet";

  /** Keeps Parquet's reader from skipping row groups and pages on the word of a file's writer. */
  private static final Map<String, String> NO_STATISTICS =
      Stream.of("stats", "columnindex", "bloom", "dictionary")
          .collect(
              Collectors.toMap(kind -> "parquet.filter." + kind + ".enabled", kind -> "false"));

  private final SparkSession spark;
  private final Scratch scratch;
  private final Map<List<SchemaElement>, StructType> sparkSchemas = new HashMap<>();

  /** Groups files of one schema. Spark cannot read others with them, not even narrower ones. */
  private record Group(Path links, ParquetFooter first) {}

  SparkParquetReader(SparkSession spark, Scratch scratch) {
    this.spark = spark;
    this.scratch = scratch;
  }

  /** Spark reads every path as a pattern. */
  private static String pattern(Path path) {
    return "file:" + path.toString().replaceAll("[*?\\[\\]{}\\\\]", "\\\\$0");
  }

  /** Lists the files of a folder that Spark wrote, in row order. A file lists as itself. */
  static List<Path> parts(Path path) {
    if (!Files.isDirectory(path)) {
      return List.of(path);
    }
    try (Stream<Path> all = Files.walk(path)) {
      return all.filter(part -> path.relativize(part).toString().matches(PART)).sorted().toList();
    } catch (IOException e) {
      throw WeirException.cannot("read " + path, e);
    }
  }

  static ParquetFooter footerOf(Path file) {
    try {
      return ParquetFooter.read(file);
    } catch (IOException e) {
      throw new EngineException(
          EngineException.Fault.DATA, "cannot read " + file + ": " + e.getMessage(), e);
    }
  }

  Dataset<Row> read(Relation.ParquetFiles files) {
    return read(
        files.files(),
        files.indexes()::get,
        files.numbered(),
        files.outside() ? NO_STATISTICS : Map.of(),
        footer ->
            Lists.map(footer.columns(), column -> expr(value(column)).as(column.top().getName())));
  }

  Dataset<Row> read(TableScan files) {
    List<Path> fetched = files.fetch();
    files.storage().verify(fetched);
    return read(
        fetched,
        index -> index,
        files.numbered(),
        Map.of(),
        footer -> {
          Map<Integer, String> byId = new HashMap<>();
          footer.columns().forEach(column -> byId.put(column.top().getField_id(), value(column)));
          List<Column> columns = new ArrayList<>();
          for (Field field : files.schema().schema().fields()) {
            String value = byId.getOrDefault(files.schema().id(List.of(field.name())), "NULL");
            columns.add(
                expr("CAST(" + value + " AS " + SparkCasts.type(field.type()) + ")")
                    .as(field.name()));
          }
          return columns;
        });
  }

  private Dataset<Row> read(
      List<Path> files,
      IntUnaryOperator indexes,
      boolean numbered,
      Map<String, String> options,
      Function<ParquetFooter, List<Column>> columns) {
    List<Dataset<Row>> frames = new ArrayList<>();
    for (Group group : link(files, indexes)) {
      String folder = pattern(group.links());
      StructType schema =
          sparkSchemas.computeIfAbsent(
              group.first().content().getSchema(), unused -> schemaOf(folder));
      Dataset<Row> rows =
          spark
              .read()
              .option("parquet.page.verify-checksum.enabled", true)
              // Unless its footer says otherwise, a file has the calendar of Parquet's
              // specification.
              .option("datetimeRebaseMode", "CORRECTED")
              .option("int96RebaseMode", "CORRECTED")
              .options(options)
              .schema(schema)
              .parquet(folder);
      List<Column> items = new ArrayList<>(columns.apply(group.first()));
      if (numbered) {
        Column file = rows.metadataColumn("_metadata");
        items.add(
            substring(file.getField("file_name"), 1, POSITION_DIGITS)
                .cast("long")
                .plus(file.getField("row_index"))
                .as(Position.COLUMN));
      }
      rows = rows.select(items.toArray(Column[]::new));
      frames.add(group.first().rows() == 0 ? rows.limit(0) : rows);
    }
    return frames.stream().reduce((all, more) -> all.unionByName(more, true)).orElseThrow();
  }

  /** The footer has been read, so what fails here is Spark's limit and not the file's fault. */
  private StructType schemaOf(String folder) {
    try {
      return spark.read().parquet(folder).schema();
    } catch (Exception e) {
      throw WeirException.couldNotRun(
          "Spark cannot read a column of this Parquet file (%s). Use --engine duckdb.",
          SparkErrors.translate(e).getMessage());
    }
  }

  private Collection<Group> link(List<Path> files, IntUnaryOperator indexes) {
    Map<List<SchemaElement>, Group> groups = new LinkedHashMap<>();
    for (int index = 0; index < files.size(); index++) {
      long position = Position.of(indexes.applyAsInt(index), 1);
      for (Path part : parts(files.get(index))) {
        ParquetFooter footer = footerOf(part);
        Group group = groups.get(footer.content().getSchema());
        // An empty file tells only its columns.
        if (group == null || (group.first().rows() == 0 && footer.rows() > 0)) {
          group = new Group(scratch.newFile("links"), footer);
          groups.put(footer.content().getSchema(), group);
        } else if (footer.rows() == 0) {
          continue;
        }
        String name = String.format(Locale.ROOT, "%0" + POSITION_DIGITS + "d.parquet", position);
        try {
          Files.createSymbolicLink(
              Files.createDirectories(group.links()).resolve(name), part.toAbsolutePath());
        } catch (IOException e) {
          throw WeirException.cannot("link to " + part, e);
        }
        position += footer.rows();
      }
    }
    return groups.values();
  }

  /** Spark has no nanoseconds and reads them as a bigint, and it gives the old INT96 a zone. */
  private static String value(ParquetFooter.Column column) {
    SchemaElement top = column.top();
    String name = SparkDialect.quoted(top.getName());
    if (isNanos(top)) {
      String refusal =
          top.getName() + " has times finer than microseconds, " + SparkErrors.BEYOND_SPARK;
      boolean isInstant = top.getLogicalType().getTIMESTAMP().isIsAdjustedToUTC();
      String type = SparkCasts.type(isInstant ? Type.TIMESTAMPTZ : Type.TIMESTAMP);
      return "CAST(timestamp_micros(CASE WHEN %1$s %% 1000 <> 0 THEN raise_error(%2$s) ELSE %1$s DIV 1000 END) AS %3$s)"
          .formatted(name, SparkDialect.text(refusal), type);
    }
    if (column.elements().stream().anyMatch(SparkParquetReader::isNanos)) {
      throw WeirException.couldNotRun(
          "Spark cannot read the nanosecond times inside "
              + top.getName()
              + ". Write them as microseconds, or use --engine duckdb.");
    }
    return top.getType() == org.apache.parquet.format.Type.INT96
        ? "CAST(" + name + " AS TIMESTAMP_NTZ)"
        : name;
  }

  private static boolean isNanos(SchemaElement element) {
    return element.isSetLogicalType()
        && element.getLogicalType().isSetTIMESTAMP()
        && element.getLogicalType().getTIMESTAMP().getUnit().isSetNANOS();
  }
}
