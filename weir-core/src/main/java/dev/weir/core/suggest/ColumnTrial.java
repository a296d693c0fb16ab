package dev.weir.core.suggest;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Json;
import dev.weir.core.Lists;
import dev.weir.core.WeirException;
import dev.weir.core.config.JsonConfigParser;
import dev.weir.core.contract.ColumnSpec;
import dev.weir.core.contract.ContractReader;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.Materialized;
import dev.weir.core.engine.Row;
import dev.weir.core.input.ColumnShape;
import dev.weir.core.input.PlainValues;
import dev.weir.core.input.Records;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.core.typing.RecordTyper;
import dev.weir.core.typing.SpellingMemory;
import dev.weir.core.typing.TargetColumn;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Types the distinct values of one column under readings that a contract could declare. It uses the
 * gate's own typing, so that what passes here passes there.
 */
public final class ColumnTrial {
  private static final String NAME = "value";
  private static final int SAMPLE = 500;

  private final EngineSession session;
  private final Records values;
  private final Field field;
  private final SpellingMemory memory;
  private final Map<ColumnReading, Result> results = new HashMap<>();

  /**
   * Holds what one reading made of the values.
   *
   * @param typed null if a contract cannot declare that reading
   * @param invalid how many different values it does not read, which is all if it is ambiguous
   */
  record Result(RecordTyper.@Nullable Typed typed, long invalid) {
    Optional<Type> type() {
      return Optional.ofNullable(typed).map(found -> found.schema().fields().get(0).type());
    }

    /** Returns the spelling that the values showed, unless that is the plain one. */
    Optional<String> spelling() {
      return Optional.ofNullable(typed).map(found -> found.readAs().get(NAME));
    }
  }

  private ColumnTrial(EngineSession session, Records values, SpellingMemory memory) {
    this.session = session;
    this.values = values;
    this.field = values.schema().fields().get(0);
    this.memory = memory;
  }

  /** Takes a delivered column, without the texts that stand for null in the whole table. */
  static ColumnTrial of(
      EngineSession session, Records records, Field column, List<String> missing) {
    return of(
        session,
        distinct(records, column, missing),
        column,
        records.untyped(),
        records.shape(column.name()));
  }

  private static Relation distinct(Records records, Field column, List<String> missing) {
    PlainValues plain = records.shape(column.name()).plain();
    List<String> kept =
        plain == null ? List.of(column.name()) : List.of(column.name(), plain.column().name());
    return records
        .rows()
        .where(without(column, missing).isNotNull())
        .select(Sql.keep(kept), Sql.min(Position.VALUE).as("_weir_first"))
        .groupBy(Sql.columns(kept))
        .columns(kept, Sql.column("_weir_first").as(Position.COLUMN));
  }

  /** Takes a column of text from rows that have a {@link Position}. */
  public static ColumnTrial ofText(EngineSession session, Relation rows, Field column) {
    Records records = Records.typed(rows, Schema.of(column), 0);
    return of(
        session, distinct(records, column, List.of()), column, true, ColumnShape.empty(false));
  }

  /** Takes texts that are not in a file, such as parts of paths. There must be at least one. */
  public static ColumnTrial ofTexts(EngineSession session, Collection<String> texts) {
    List<Expr> cells = new ArrayList<>();
    for (String text : new LinkedHashSet<>(texts)) {
      cells.add(
          new Expr.Struct(
              List.of("place", NAME), List.of(Sql.literal(cells.size()), Sql.literal(text))));
    }
    Expr cell = Sql.column("cell");
    Relation rows =
        Position.NONE
            .select(Sql.COUNT_ROWS.as("one_row"))
            .select(Sql.call(Fn.EXPLODE, new Expr.Call(Fn.LIST, cells)).as("cell"))
            .select(
                Sql.field(cell, "place").cast(Type.BIGINT).as(Position.COLUMN),
                Sql.field(cell, NAME).as(NAME));
    return of(session, rows, new Field(NAME, Type.TEXT), true, ColumnShape.empty(false));
  }

  private static ColumnTrial of(
      EngineSession session, Relation rows, Field column, boolean untyped, ColumnShape shape) {
    Materialized kept = session.materialize(rows);
    Records typed = Records.typed(kept.rows(), Schema.of(column), kept.count());
    Records values =
        new Records(
            kept.rows(),
            typed.schema(),
            kept.count(),
            Records.NONE_MALFORMED,
            0,
            untyped,
            List.of(),
            typed.rawText(),
            Map.of(column.name(), shape));
    return new ColumnTrial(session, values, SpellingMemory.NONE);
  }

  /**
   * Returns a trial that knows what a table's earlier deliveries settled for one of its columns.
   */
  ColumnTrial remembering(SpellingMemory table, String column) {
    SpellingMemory.Entry entry = table.columns().get(column);
    return entry == null
        ? this
        : new ColumnTrial(session, values, new SpellingMemory(Map.of(NAME, entry)));
  }

  Optional<String> remembered() {
    return Optional.ofNullable(memory.columns().get(NAME)).map(SpellingMemory.Entry::label);
  }

  EngineSession session() {
    return session;
  }

  boolean hasMatch(String regex) {
    return !texts(text().fullMatch(regex)).isEmpty();
  }

  long count() {
    return values.count();
  }

  /** Tells whether its values are text in the file, and so may have a spelling that none knows. */
  boolean isText() {
    return field.type().isText() && !shape().isNested();
  }

  private ColumnShape shape() {
    return values.shape(field.name());
  }

  Result read(ColumnReading reading) {
    return results.computeIfAbsent(reading, this::type);
  }

  long invalid(ColumnReading reading) {
    return read(reading).invalid();
  }

  private Result type(ColumnReading reading) {
    ColumnSpec spec;
    try {
      String json = Json.compact(Map.of("columns", Map.of(NAME, reading.keys())));
      spec = ContractReader.read(NAME, JsonConfigParser.parse(json, NAME), json).columns().get(0);
    } catch (WeirException refused) {
      return new Result(null, count());
    }
    Type own = values.untyped() ? null : field.type().stored().orElse(field.type());
    TargetColumn column =
        new TargetColumn(
            NAME,
            without(field, reading.missing()),
            field.type(),
            spec.type() != null ? spec.type() : shape().type().orElse(own),
            spec.spelling(),
            spec.adjustment(),
            shape(),
            reading.missing(),
            NAME,
            memory);
    RecordTyper.Typed typed = RecordTyper.type(session, values, List.of(column), List.of());
    return new Result(typed, typed.doubts().isEmpty() ? typed.rejected() : count());
  }

  private static Expr without(Field column, List<String> missing) {
    Expr value = Sql.column(column.name());
    return !column.type().isText() || missing.isEmpty()
        ? value
        : value.onlyIf(Sql.not(Sql.in(value, Lists.map(missing, Sql::literal))));
  }

  /** Returns the first values, trimmed. */
  List<String> sample() {
    return Lists.map(texts(Sql.TRUE), String::strip);
  }

  /** Returns the first values that a reading rejects, trimmed. */
  List<String> rejected(ColumnReading reading) {
    RecordTyper.Typed typed = read(reading).typed();
    return typed == null
        ? sample()
        : Lists.map(texts(Position.isIn(typed.rejects())), String::strip);
  }

  /** Returns the values that are a usual way to write that there is none. */
  List<String> markers() {
    return isText() ? texts(MissingMarkers.has(text())).stream().sorted().toList() : List.of();
  }

  private Expr text() {
    return Sql.column(field.name()).cast(Type.TEXT);
  }

  private List<String> texts(Expr condition) {
    Select first =
        values
            .rows()
            .where(condition)
            .select(Position.ITEM, text().as(NAME))
            .orderBy(Position.KEY)
            .first(SAMPLE);
    return session.engine().rows(first).stream()
        .map(row -> String.valueOf(row.get(NAME)))
        .filter(text -> !text.isBlank())
        .distinct()
        .toList();
  }

  /** Returns the narrowest decimal that holds the numbers which a decimal reading gives. */
  Type narrowest(ColumnReading decimals) {
    RecordTyper.Typed typed = requireNonNull(read(decimals).typed());
    Expr digits = Sql.column(NAME).cast(Type.TEXT);
    Row most =
        session
            .engine()
            .rows(
                typed
                    .rows()
                    .select(
                        Sql.max(digits.without("^-?0*|[.].*").length()).as("whole"),
                        Sql.max(digits.without("^[^.]*[.]?|0*$").length()).as("places")))
            .get(0);
    int places = (int) most.count("places");
    return Type.decimal(Math.max(1, (int) most.count("whole") + places), places);
  }
}
