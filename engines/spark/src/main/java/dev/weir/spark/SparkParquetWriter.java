package dev.weir.spark;

import static dev.weir.core.engine.TableWriteSpec.PARTITION;
import static org.apache.spark.sql.functions.col;

import dev.weir.core.Scratch;
import dev.weir.core.WeirException;
import dev.weir.core.engine.EngineWriter;
import dev.weir.core.engine.TableWriteSpec;
import dev.weir.core.engine.WrittenFile;
import dev.weir.core.parquet.ParquetFooter;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.StoredSchema;
import dev.weir.core.sql.Type;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import org.apache.parquet.format.SchemaElement;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Has the executors write Parquet. Spark's commit keeps out the files of tasks that failed. */
record SparkParquetWriter(SparkEngine engine, Scratch scratch) implements EngineWriter {

  /** A working file is a folder of parts. */
  @Override
  public WrittenFile writeWorkingFile(Relation relation) {
    Path folder = scratch.newFile("kept.parquet");
    List<ParquetFooter> parts = engine.with(relation, rows -> save(rows.write(), folder));
    return new WrittenFile(folder, parts.stream().mapToLong(ParquetFooter::rows).sum());
  }

  @Override
  public List<WrittenFile> writeTable(Relation relation, TableWriteSpec files) {
    List<ParquetFooter> parts =
        engine.with(relation, rows -> save(writerOf(rows, files), files.folder()));
    List<ParquetFooter> filled = parts.stream().filter(file -> file.rows() > 0).toList();
    filled.forEach(file -> writeIds(file, files.ids()));
    return filled.stream().map(file -> new WrittenFile(file.file(), file.rows())).toList();
  }

  private static DataFrameWriter<Row> writerOf(Dataset<Row> rows, TableWriteSpec files) {
    return files.partitioned()
        ? rows.repartition(col(PARTITION)).write().partitionBy(PARTITION)
        : (files.isLarge() ? rows : rows.coalesce(1)).write();
  }

  private static List<ParquetFooter> save(DataFrameWriter<Row> writer, Path folder) {
    writer.parquet("file:" + folder);

    return SparkParquetReader.parts(folder).stream().map(SparkParquetReader::footerOf).toList();
  }

  /** Gives every field its id. Spark's writer has no way to give one to a list's elements. */
  private static void writeIds(ParquetFooter footer, StoredSchema ids) {
    Iterator<SchemaElement> elements = footer.content().getSchema().listIterator(1);
    ids.schema()
        .fields()
        .forEach(field -> setIds(elements, List.of(field.name()), field.type(), ids));
    try {
      footer.write();
    } catch (IOException e) {
      throw WeirException.cannot("write " + footer.file(), e);
    }
  }

  private static void setIds(
      Iterator<SchemaElement> elements, List<String> path, Type type, StoredSchema ids) {
    elements.next().setField_id(ids.id(path));
    if (type.kind() == Type.Kind.LIST) {
      // Skips the repeated group between a list and its element.
      elements.next();
    }
    for (Field member : type.members()) {
      setIds(elements, Sql.concat(path, List.of(member.name())), member.type(), ids);
    }
  }
}
