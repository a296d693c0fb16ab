package dev.weir.core.gate;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.WeirException;
import dev.weir.core.check.CheckScope;
import dev.weir.core.contract.ColumnSpec;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.Materialized;
import dev.weir.core.input.ColumnShape;
import dev.weir.core.input.Records;
import dev.weir.core.input.StagingWriter;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.core.typing.RecordErrors;
import dev.weir.core.typing.RecordTyper;
import dev.weir.core.typing.SpellingMemory;
import dev.weir.core.typing.TargetColumn;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Puts the {@link RecordEdits} of a delivery into its typed records. */
record RecordEditor(EngineSession session, Contract contract, RecordEdits edits) {
  private static final String NEW_ERRORS = Position.RESERVED_PREFIX + "new_errors";

  /** Makes each corrected record that was malformed a record of nulls, for its cells to fill. */
  Records withMalformedMended(Records records) {
    if (edits.isEmpty() || records.malformedCount() == 0) {
      return records;
    }
    Expr isEdited =
        Position.isIn(BatchPart.positions(session, edits.latest(name -> name).keySet()));
    Materialized mended = session.materialize(records.malformed().where(isEdited));
    if (mended.count() == 0) {
      return records;
    }
    Relation sound = records.rows().columns(records.allColumns());
    List<Select.Item> nulls =
        Lists.map(
            session.engine().describe(sound).fields(),
            field ->
                field.name().equals(Position.COLUMN)
                    ? Position.ITEM
                    : Sql.NULL.cast(field.type()).as(field.name()));
    Records.RawText ofSound = records.rawText();
    Relation texts = mended.rows().columns(List.of(Position.COLUMN, Records.RAW));
    return new Records(
        Sql.union(sound, mended.rows().select(nulls)),
        records.schema(),
        records.count() + mended.count(),
        computed(records.malformed().where(Sql.not(isEdited))),
        records.malformedCount() - mended.count(),
        records.untyped(),
        records.notes(),
        wanted ->
            Sql.union(
                computed(
                    ofSound
                        .of(computed(wanted).where(Sql.not(Position.isIn(texts))))
                        .columns(List.of(Position.COLUMN, Records.RAW))),
                computed(texts.where(Position.isIn(wanted)))),
        records.shapes(),
        records.suggestions());
  }

  /**
   * Returns the rows with the corrected cells. A record is rejected for the errors of its other
   * cells, and for those of its new values.
   */
  TypedRows applyTo(TypedRows rows, ReadContext context, SpellingMemory memory) {
    TypedRows edited = rows;
    for (var reading : List.of(RecordEdits.Reading.SPELLED, RecordEdits.Reading.PLAIN)) {
      Map<Long, Map<String, RecordEdits.Cell>> cells = edits.latest(this::todaysName);
      cells.values().forEach(own -> own.values().removeIf(cell -> cell.reading() != reading));
      cells.values().forEach(own -> own.keySet().retainAll(rows.schema().names()));
      cells.values().removeIf(Map::isEmpty);
      List<Field> columns =
          Lists.filter(
              rows.schema().fields(),
              field -> cells.values().stream().anyMatch(own -> own.containsKey(field.name())));
      if (!columns.isEmpty()) {
        List<TargetColumn> targets =
            Lists.map(columns, field -> target(field, reading, context, memory));
        edited = merged(edited, computed(typed(cells, targets)), new Schema(columns).names());
      }
    }
    return edited;
  }

  /** A column that was renamed since has its old name among its aliases. */
  private String todaysName(String column) {
    return contract
        .column(column)
        .or(
            () ->
                Lists.find(
                    contract.columns(), spec -> !Names.matching(column, namesOf(spec)).isEmpty()))
        .map(ColumnSpec::name)
        .orElse(column);
  }

  private static List<String> namesOf(ColumnSpec spec) {
    return Sql.concat(List.of(spec.name()), spec.aliases());
  }

  private ColumnSpec specOf(String column) {
    return contract.column(column).orElseGet(() -> ColumnSpec.of(column, null));
  }

  private TargetColumn target(
      Field field, RecordEdits.Reading reading, ReadContext context, SpellingMemory memory) {
    ColumnSpec declared = specOf(field.name());
    ColumnSpec spec =
        declared.isComputed()
            ? new ComputeInput(session.engine(), contract, context).of(declared)
            : declared;
    boolean isPlain = reading == RecordEdits.Reading.PLAIN;
    List<String> missing = Sql.concat(contract.missing(), spec.missing());
    return new TargetColumn(
        field.name(),
        new MissingValues(missing).in(Sql.column(field.name()), Type.TEXT, field.type()),
        Type.TEXT,
        field.type(),
        isPlain ? TargetColumns.plainSpelling(field.type()) : spec.spelling(),
        spec.adjustment(),
        ColumnShape.empty(false),
        missing,
        field.name(),
        isPlain ? SpellingMemory.NONE : memory);
  }

  /** Returns for each corrected record its new values, which of them count, and their errors. */
  private Relation typed(
      Map<Long, Map<String, RecordEdits.Cell>> cells, List<TargetColumn> targets) {
    List<String> names = Lists.map(targets, TargetColumn::name);
    List<String> flags = Lists.map(names, RecordEditor::flagOf);
    List<String> staged = Sql.concat(names, flags);
    Relation texts;
    try (StagingWriter writer = new StagingWriter(session.scratch(), staged)) {
      cells.forEach(
          (position, own) -> {
            List<@Nullable String> values = new ArrayList<>();
            names.forEach(
                name ->
                    values.add(
                        own.containsKey(name) ? requireNonNull(own.get(name)).text() : null));
            names.forEach(name -> values.add(own.containsKey(name) ? "edited" : null));
            writer.add(position, values);
          });
      texts = writer.relation();
    }
    Records records =
        new Records(
            texts,
            Records.textColumns(staged),
            cells.size(),
            Records.NONE_MALFORMED,
            0,
            true,
            List.of(),
            wanted -> wanted,
            Map.of());
    RecordTyper.Typed typed = RecordTyper.type(session, records, targets, Sql.keep(flags));
    if (!typed.doubts().isEmpty()) {
      throw WeirException.badData(
          "the corrected values of %s could be read in two ways. Write numbers as 1234.5 and dates"
              + " as 2026-03-04.",
          Names.list(typed.doubts().keySet()));
    }
    List<Select.Item> items = new ArrayList<>(List.of(Position.ITEM));
    names.forEach(name -> items.add(Sql.column(name).as(valueOf(name))));
    items.addAll(Sql.keep(flags));
    return Sql.union(
        typed.rows().select(items, Sql.NULL.cast(RecordErrors.TYPE).as(NEW_ERRORS)),
        typed.rejected() == 0
            ? Position.NONE
            : typed.rejects().select(items, RecordErrors.LIST.as(NEW_ERRORS)));
  }

  private TypedRows merged(TypedRows rows, Relation cells, List<String> edited) {
    List<Select.Item> items = new ArrayList<>(List.of(Position.ITEM));
    Map<String, Expr> texts = new HashMap<>();
    for (String name : rows.schema().names()) {
      Expr isEdited = edited.contains(name) ? Sql.column(flagOf(name)).isNotNull() : Sql.FALSE;
      Expr value =
          edited.contains(name)
              ? Sql.ifElse(isEdited, Sql.column(valueOf(name)), Sql.column(name))
              : Sql.column(name);
      items.add(value.as(name));
      String text = CheckScope.textColumn(name);
      texts.put(text, Sql.column(text).onlyIf(Sql.not(isEdited)).orElse(value.cast(Type.TEXT)));
    }
    rows.carried().forEach(name -> items.add(requireNonNull(texts.get(name)).as(name)));
    Expr standing =
        RecordErrors.without(
            column ->
                Sql.or(
                    edited.stream()
                        .map(
                            name ->
                                Sql.and(
                                    Sql.column(flagOf(name)).isNotNull(),
                                    Sql.in(
                                        column, Lists.map(namesOf(specOf(name)), Sql::literal))))));
    Expr errors = Sql.call(Fn.FLATTEN, Sql.call(Fn.LIST, standing, Sql.column(NEW_ERRORS)));
    Relation touched =
        session
            .materialize(
                new Relation.LeftJoin(
                        computed(rows.withRejects()).where(Position.isIn(cells)),
                        cells,
                        List.of(Position.COLUMN))
                    .select(items, errors.as(RecordErrors.COLUMN)))
            .rows();
    Expr fails = Sql.call(Fn.SIZE, RecordErrors.LIST).gt(Sql.literal(0)).isTrue();
    Expr isOther = Sql.not(Position.isIn(touched));
    List<String> columns = Sql.concat(List.of(Position.COLUMN), rows.schema().names());
    List<String> ofRows = Sql.concat(columns, rows.carried());
    List<String> ofRejects = Sql.concat(columns, List.of(RecordErrors.COLUMN));
    Materialized rejects =
        session.materialize(
            Sql.union(
                touched.where(fails).columns(ofRejects),
                rows.rejected() == 0
                    ? Position.NONE
                    : computed(rows.rejects()).where(isOther).columns(ofRejects)));
    Relation sound =
        Sql.union(
            rows.rows().where(isOther).columns(ofRows),
            touched.where(Sql.not(fails)).columns(ofRows));
    return new TypedRows(
        session.materialize(sound).rows(),
        rows.schema(),
        rows.carried(),
        rejects.count() == 0 ? RecordErrors.NONE : rejects.rows(),
        rejects.count());
  }

  /** Spark cannot plan a union of parts that filter by a subquery, unless they are computed. */
  private Relation computed(Relation rows) {
    return session.materialize(rows).rows();
  }

  private static String flagOf(String column) {
    return Position.RESERVED_PREFIX + "edited_" + column;
  }

  private static String valueOf(String column) {
    return Position.RESERVED_PREFIX + "value_" + column;
  }
}
