package dev.weir.core.sql;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/** Describes rows that an engine can produce. Building a relation reads nothing. */
public sealed interface Relation
    permits Select,
        Relation.Union,
        Relation.LeftJoin,
        Relation.ParquetFiles,
        TableScan,
        Relation.TextFile,
        Relation.UserQuery,
        Relation.Empty {
  <T> T accept(Visitor<T> visitor);

  /** It has no default methods, so that a new node stops each dialect from compiling. */
  interface Visitor<T> {
    T select(Select select);

    T union(Union union);

    T leftJoin(LeftJoin join);

    T parquetFiles(ParquetFiles files);

    T tableScan(TableScan scan);

    T textFile(TextFile file);

    T userQuery(UserQuery query);

    T empty(Empty empty);
  }

  /** Has all rows of its parts, whose columns agree by position. */
  record Union(List<Relation> parts) implements Relation {
    @Override
    public <T> T accept(Visitor<T> visitor) {
      return visitor.union(this);
    }
  }

  /** Joins on equal values in the named columns, which the result has once. */
  record LeftJoin(Relation left, Relation right, List<String> using) implements Relation {
    @Override
    public <T> T accept(Visitor<T> visitor) {
      return visitor.leftJoin(this);
    }
  }

  /**
   * Reads loose Parquet files, such as a delivery or working files, whose columns match by name.
   * The files of a table are read by a {@link TableScan}.
   *
   * @param numbered whether to add {@link Position#COLUMN}, counting each file's rows from 1
   * @param outside whether someone else wrote them, so that no result may rest on their statistics
   * @param indexes the index of each file in its batch, which its positions hold
   */
  record ParquetFiles(List<Path> files, boolean numbered, boolean outside, List<Integer> indexes)
      implements Relation {
    /** Reads all the files of a batch. */
    public ParquetFiles(List<Path> files, boolean numbered, boolean outside) {
      this(files, numbered, outside, IntStream.range(0, files.size()).boxed().toList());
    }

    /** Reads files that Weir wrote. */
    public ParquetFiles(List<Path> files, boolean numbered) {
      this(files, numbered, false);
    }

    @Override
    public <T> T accept(Visitor<T> visitor) {
      return visitor.parquetFiles(this);
    }
  }

  /**
   * Reads delimited text that we wrote, and that is therefore sound: UTF-8, LF, no header, no blank
   * lines, quotes as in RFC 4180. Each record is its {@link Position} and then one field for each
   * column. The columns are text, and an empty field, quoted or not, is null.
   *
   * @param multiline whether any field holds CR or LF
   */
  record TextFile(Path file, char delimiter, List<String> columns, boolean multiline)
      implements Relation {
    /** Engines must take records of up to so many bytes. */
    public static final int MAX_RECORD_BYTES = 8 << 20;

    @Override
    public <T> T accept(Visitor<T> visitor) {
      return visitor.textFile(this);
    }
  }

  /** Holds a query that a user wrote, in their engine's dialect, over tables bound by name. */
  record UserQuery(String text) implements Relation {
    @Override
    public <T> T accept(Visitor<T> visitor) {
      return visitor.userQuery(this);
    }
  }

  record Empty(Schema schema) implements Relation {
    @Override
    public <T> T accept(Visitor<T> visitor) {
      return visitor.empty(this);
    }
  }

  /** Tells whether it is known to have no rows, without reading any. */
  default boolean isKnownEmpty() {
    return this instanceof Empty;
  }

  default Relation where(Expr condition) {
    return condition.equals(Sql.TRUE) ? this : Select.from(this).filter(condition);
  }

  default Select select(List<Select.Item> items, Select.Item... more) {
    return Select.from(this).withItems(Sql.concat(items, List.of(more)));
  }

  default Select select(Select.Item... items) {
    return select(List.of(items));
  }

  /** Selects only the named columns. */
  default Select columns(List<String> names) {
    return select(Sql.keep(names));
  }

  /** Selects the named columns, and then one that is computed. */
  default Select columns(List<String> names, Select.Item computed) {
    return select(Sql.keep(names), computed);
  }
}
