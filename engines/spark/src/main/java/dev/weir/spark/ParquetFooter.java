package dev.weir.spark;

import dev.weir.core.WeirException;
import dev.weir.core.engine.EngineException;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.StoredSchema;
import dev.weir.core.sql.Type;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;

/**
 * What a Parquet file says of itself, which is all that the driver reads of it.
 *
 * @param start where the footer starts in the file
 */
record ParquetFooter(Path file, FileMetaData content, long start) {
  private static final int MAGIC = 0x50415231;
  private static final int TAIL_BYTES = 2 * Integer.BYTES;

  /** A top-level column, with all elements of the schema that belong to it. */
  record Column(SchemaElement top, List<SchemaElement> elements) {}

  static ParquetFooter of(Path file) {
    try (RandomAccessFile in = new RandomAccessFile(file.toFile(), "r")) {
      in.seek(in.length() - TAIL_BYTES);
      int length = Integer.reverseBytes(in.readInt());
      long start = in.length() - TAIL_BYTES - length;
      if (in.readInt() != MAGIC || length < 0 || start < 0) {
        throw new IOException("it does not end as Parquet does");
      }
      byte[] bytes = new byte[length];
      in.seek(start);
      in.readFully(bytes);
      return new ParquetFooter(file, Util.readFileMetaData(new ByteArrayInputStream(bytes)), start);
    } catch (IOException e) {
      throw new EngineException(
          EngineException.Fault.DATA, "cannot read " + file + ": " + e.getMessage(), e);
    }
  }

  long rows() {
    return content.getNum_rows();
  }

  List<Column> columns() {
    List<SchemaElement> all = content.getSchema();
    List<Column> columns = new ArrayList<>();
    int next = 1;
    while (next < all.size()) {
      int first = next;
      for (int open = 1; open > 0; next++) {
        open += all.get(next).getNum_children() - 1;
      }
      columns.add(new Column(all.get(first), all.subList(first, next)));
    }
    return columns;
  }

  /** Gives every field its id. Spark's writer has no way to give one to a list's elements. */
  void writeIds(StoredSchema ids) {
    Iterator<SchemaElement> elements = content.getSchema().listIterator(1);
    ids.schema()
        .fields()
        .forEach(field -> setIds(elements, List.of(field.name()), field.type(), ids));
    try (RandomAccessFile out = new RandomAccessFile(file.toFile(), "rw")) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      Util.writeFileMetaData(content, bytes);
      out.setLength(start);
      out.seek(start);
      out.write(bytes.toByteArray());
      out.writeInt(Integer.reverseBytes(bytes.size()));
      out.writeInt(MAGIC);
    } catch (IOException e) {
      throw WeirException.cannot("write " + file, e);
    }
  }

  private static void setIds(
      Iterator<SchemaElement> elements, List<String> path, Type type, StoredSchema ids) {
    elements.next().setField_id(ids.id(path));
    if (type.kind() == Type.Kind.LIST) {
      // The repeated group between a list and its element.
      elements.next();
    }
    type.members()
        .forEach(
            member ->
                setIds(elements, Sql.concat(path, List.of(member.name())), member.type(), ids));
  }
}
