package dev.weir.core.input;

import dev.weir.core.ContractEdit;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Holds every record that a format found in a batch of files, either in {@code rows} or in {@code
 * malformed}.
 *
 * @param rows {@link Position#COLUMN} and the columns of {@code schema}
 * @param schema named as the files name them, and no two equal but for case
 * @param count the number of {@code rows}, counted apart from the engine where the format can
 * @param malformed records that could not be split: {@link Position#COLUMN}, {@link #RAW} and
 *     {@link #REASON}
 * @param untyped whether the columns are text only because the format has no types
 * @param notes what the reader decided or passed over, as short phrases that hold no data values
 * @param shapes by column, what the format knows about text that stands for typed or nested values
 * @param suggestions edits of the contract under which some malformed records would not be so
 */
public record Records(
    Relation rows,
    Schema schema,
    long count,
    Relation malformed,
    long malformedCount,
    boolean untyped,
    List<String> notes,
    RawText rawText,
    Map<String, ColumnShape> shapes,
    List<ContractEdit> suggestions) {
  public static final String RAW = "raw";
  public static final String REASON = "reason";
  public static final Relation NONE_MALFORMED =
      new Relation.Empty(
          Schema.of(Position.FIELD, new Field(RAW, Type.TEXT), new Field(REASON, Type.TEXT)));

  public Records(
      Relation rows,
      Schema schema,
      long count,
      Relation malformed,
      long malformedCount,
      boolean untyped,
      List<String> notes,
      RawText rawText,
      Map<String, ColumnShape> shapes) {
    this(
        rows, schema, count, malformed, malformedCount, untyped, notes, rawText, shapes, List.of());
  }

  /** Whether some records have more fields than others, so values may be in the wrong column. */
  public boolean mayBeShifted() {
    return shapes.values().stream().anyMatch(ColumnShape::mayBeShifted);
  }

  /** Returns the same batch, with its records divided in another way. */
  public Records with(Relation sound, long soundCount, Relation broken, long brokenCount) {
    return new Records(
        sound,
        schema,
        soundCount,
        broken,
        brokenCount,
        untyped,
        notes,
        rawText,
        shapes,
        suggestions);
  }

  /** Returns the same batch with further notes. */
  public Records noting(List<String> more) {
    return new Records(
        rows,
        schema,
        count,
        malformed,
        malformedCount,
        untyped,
        Sql.concat(notes, more),
        rawText,
        shapes,
        suggestions);
  }

  /** Returns {@link Position#COLUMN} and {@link #RAW} for every record, malformed or not. */
  public Relation texts() {
    List<String> columns = List.of(Position.COLUMN, RAW);
    Relation sound = rawText.of(rows.select(Position.ITEM)).columns(columns);
    return malformedCount == 0 ? sound : Sql.union(sound, malformed.columns(columns));
  }

  public ColumnShape shape(String column) {
    return shapes.getOrDefault(column, ColumnShape.empty(false));
  }

  /** Returns the columns of {@code rows}: the position, the schema's, and the parsed values. */
  public List<String> allColumns() {
    List<String> names = new ArrayList<>(List.of(Position.COLUMN));
    names.addAll(schema.names());
    for (String name : schema.names()) {
      PlainValues plain = shape(name).plain();
      if (plain != null) {
        names.add(plain.column().name());
      }
    }
    return names;
  }

  /** Finds records again as they were delivered, which is cheaper than keeping all their text. */
  public interface RawText extends Serializable {
    /** Returns {@link Position#COLUMN} and {@link #RAW} for the positions in the given relation. */
    Relation of(Relation positions);
  }

  /** Wraps rows that already have types. Their raw text is each row as JSON. */
  public static Records typed(Relation rows, Schema schema, long count) {
    return typed(rows, schema, count, Map.of());
  }

  public static Records typed(
      Relation rows, Schema schema, long count, Map<String, ColumnShape> shapes) {
    Expr json =
        Sql.call(Fn.TO_JSON, new Expr.Struct(schema.names(), Sql.columns(schema.names())))
            .cast(Type.TEXT);
    RawText raw = wanted -> rows.where(Position.isIn(wanted)).select(Position.ITEM, json.as(RAW));
    return new Records(rows, schema, count, NONE_MALFORMED, 0, false, List.of(), raw, shapes);
  }

  /** Returns the schema of a format that has only text. */
  public static Schema textColumns(List<String> names) {
    return new Schema(names.stream().map(name -> new Field(name, Type.TEXT)).toList());
  }
}
