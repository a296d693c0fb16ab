package dev.weir.core.typing;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Lists;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.input.PlainValues;
import dev.weir.core.input.Records;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.core.typing.SpellingMemory.Shown;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Types records, the same way for every format and engine. The result is always what all rows give,
 * in any order. The first rows are a shortcut only where no later value could change their decision
 * without failing to convert, and such a failure has all rows decide again.
 */
public final class RecordTyper {
  private final EngineSession session;
  private final Records records;
  private final List<TargetColumn> columns;
  private final Map<String, Conversion> conversions = new HashMap<>();
  private final Map<String, String> doubts = new LinkedHashMap<>();
  private final Map<String, Map<String, Shown>> shown = new HashMap<>();
  // The rows seen so far do not settle these columns.
  private final Set<String> unsettled = new HashSet<>();

  /**
   * Holds the typed records.
   *
   * @param rows {@link Position#COLUMN}, the schema's columns, and the extra ones asked for
   * @param rejects the records that did not convert, in those columns and {@link
   *     RecordErrors#COLUMN}
   * @param doubts a sentence for each column whose spelling is ambiguous
   * @param shown the spellings that the values or the contract settled, by {@link
   *     TargetColumn#path}
   */
  public record Typed(
      Relation rows,
      Schema schema,
      Relation rejects,
      long rejected,
      Map<String, String> readAs,
      Map<String, String> doubts,
      Map<String, Shown> shown) {
    /** Returns what a table remembers once it has loaded these records. */
    public SpellingMemory after(SpellingMemory memory) {
      return memory.with(shown);
    }
  }

  private RecordTyper(EngineSession session, Records records, List<TargetColumn> columns) {
    this.session = session;
    this.records = records;
    this.columns = columns;
  }

  /** Types the columns. Each extra item is a column's source, kept unless it stays text. */
  public static Typed type(
      EngineSession session, Records records, List<TargetColumn> columns, List<Select.Item> extra) {
    return new RecordTyper(session, records, columns)
        .type(Sql.concat(List.of(Position.ITEM), extra));
  }

  private Typed type(List<Select.Item> carried) {
    List<TargetColumn> open = new ArrayList<>();
    for (TargetColumn column : columns) {
      if (!column.isNested() && !column.isSpelled()) {
        conversions.put(
            column.name(),
            new TypedConverter(column.adjustment())
                .of(column.source(), column.sourceType(), requireNonNull(column.type())));
      } else {
        Optional<TypingDecision> known =
            column.isNested() ? Optional.empty() : TypingDecision.withoutRows(column);
        known.ifPresentOrElse(decision -> take(column, decision), () -> open.add(column));
      }
    }
    if (records.count() <= FirstRows.COUNT || open.isEmpty()) {
      decide(open, records.rows());
      settleMarks(Set.of());
      return convert(carried);
    }
    decide(open, session.materialize(FirstRows.of(records)).rows());
    List<TargetColumn> fromAll = new ArrayList<>();
    for (TargetColumn column : open) {
      if (unsettled.contains(column.name()) && !inferFromLongerFractions(column)) {
        fromAll.add(column);
      }
    }
    open.removeIf(column -> unsettled.contains(column.name()));
    decide(fromAll, records.rows());
    // A column that the first rows settled gets here again if a later value does not fit it.
    List<TargetColumn> byMarks =
        settleMarks(
            open.stream()
                .map(TargetColumn::name)
                .filter(this::hasShownSpelling)
                .collect(Collectors.toSet()));
    Typed first = convert(carried);
    List<TargetColumn> contested =
        first.rejected() == 0 || open.isEmpty() ? List.of() : contested(open, first.rejects());
    if (contested.isEmpty()) {
      return first;
    }
    decide(Sql.concat(contested, byMarks).stream().distinct().toList(), records.rows());
    settleMarks(Set.of());
    return convert(carried);
  }

  private boolean hasShownSpelling(String column) {
    return !shown.getOrDefault(column, Map.of()).isEmpty();
  }

  /** Lets the file's decimal marks decide the columns that could have either, and returns those. */
  private List<TargetColumn> settleMarks(Set<String> passedOver) {
    DecimalMarks marks =
        DecimalMarks.of(
            shown.entrySet().stream()
                .filter(each -> !doubts.containsKey(each.getKey()))
                .flatMap(each -> each.getValue().values().stream())
                .toList());
    // A point is what a column is taken to have anyway, unless it is in doubt.
    List<TargetColumn> open =
        columns.stream()
            .filter(
                column -> shown.containsKey(column.name()) && !passedOver.contains(column.name()))
            .filter(
                column ->
                    marks.hasComma()
                        ? mayBeNumbers(column)
                        : marks.hasPoint() && doubts.containsKey(column.name()))
            .toList();
    TextValueCounter counter = new TextValueCounter(session.engine(), records.rows());
    if (marks.equals(DecimalMarks.NONE)) {
      return takeAll(
          DecimalMarks.suspect(
              counter, Lists.filter(columns, this::hasAssumedPoint), records.schema()));
    }
    Map<String, TypingDecision> decisions =
        marks.settle(counter, Lists.filter(open, column -> !column.isNested()));
    for (TargetColumn column : Lists.filter(open, TargetColumn::isNested)) {
      decisions.put(
          column.name(), NestedColumnTyper.decide(session, records.rows(), column, marks));
    }
    return takeAll(decisions);
  }

  private boolean hasAssumedPoint(TargetColumn column) {
    Shown own = shown.getOrDefault(column.name(), Map.of()).get(column.name());
    return own != null && own.isAssumed();
  }

  private List<TargetColumn> takeAll(Map<String, TypingDecision> decisions) {
    List<TargetColumn> changed =
        Lists.filter(columns, column -> decisions.containsKey(column.name()));
    changed.forEach(column -> take(column, requireNonNull(decisions.get(column.name()))));
    return changed;
  }

  private boolean mayBeNumbers(TargetColumn column) {
    Type type = conversionOf(column).type();
    return type.leaves().stream().anyMatch(Type::isNumber)
        || (column.type() == null && type.isText() && unsettled.contains(column.name()));
  }

  /**
   * A few numbers with more places than those that the format parsed, such as float noise, decide
   * an undeclared column's type by themselves. That spares counting all the rest.
   */
  private boolean inferFromLongerFractions(TargetColumn column) {
    PlainValues plain = column.shape().plain();
    if (column.type() != null
        || column.isNested()
        || column.expectsDecimalComma()
        || plain == null
        || !plain.column().type().isExact()) {
      return false;
    }
    Relation rest = records.rows().where(Sql.column(plain.column().name()).isNull());
    TypingDecision decision =
        requireNonNull(
            TypingDecision.of(new TextValueCounter(session.engine(), rest), List.of(column))
                .get(column.name()));
    Conversion found = decision.converter().of(column.text());
    if (found.note() != null || found.type().kind() != Type.Kind.DECIMAL) {
      return false;
    }
    Optional<Conversion> wider =
        Stream.of(found.type(), Type.decimal(Type.MAX_PRECISION, found.type().scale()))
            .filter(plain::fitsIn)
            .findFirst()
            .map(
                type -> Conversion.spelled(column.text(), Spelling.plain(type), type).using(plain));
    if (wider.isEmpty()) {
      return false;
    }
    Expr value = wider.get().value().apply(wider.get().attempt());
    // Once those few convert, no second copy of the rows is needed to hold errors.
    if (session.engine().count(rest.where(wider.get().failed(value))) > 0) {
      return false;
    }
    take(column, decision);
    conversions.put(
        column.name(), Conversion.total(wider.get().type(), wider.get().source(), value));
    return true;
  }

  private void decide(List<TargetColumn> open, Relation rows) {
    Map<String, TypingDecision> flat =
        TypingDecision.of(
            new TextValueCounter(session.engine(), rows),
            open.stream().filter(column -> !column.isNested()).toList());
    for (TargetColumn column : open) {
      TypingDecision decision =
          column.isNested()
              ? NestedColumnTyper.decide(session, rows, column, DecimalMarks.NONE)
              : requireNonNull(flat.get(column.name()));
      take(column, decision);
    }
  }

  private void take(TargetColumn column, TypingDecision decision) {
    conversions.put(column.name(), decision.converter().of(column.text()));
    doubts.compute(column.name(), (name, earlier) -> decision.doubt());
    shown.put(column.name(), decision.shown());
    if (!decision.settled()) {
      unsettled.add(column.name());
    }
  }

  /** Returns the columns with rejected values that another type or spelling might have read. */
  private List<TargetColumn> contested(List<TargetColumn> open, Relation rejects) {
    Set<String> rejected = RecordErrors.columns(session.engine(), rejects);
    TextValueCounter counter = new TextValueCounter(session.engine(), RecordErrors.each(rejects));
    return open.stream()
        .filter(each -> rejected.contains(each.name()))
        .filter(
            each ->
                each.type() == null || each.isNested() || fitsAnother(counter, each, each.type()))
        .toList();
  }

  private boolean fitsAnother(TextValueCounter rejected, TargetColumn column, Type type) {
    Expr fitsPresent =
        conversionOf(column).note() == null
            ? column.plain().fits(TextValueCounter.TEXT)
            : Sql.FALSE;
    Expr fitsAny =
        Sql.or(Spelling.candidates(type).stream().map(each -> each.fits(TextValueCounter.TEXT)));
    Expr count = Sql.countIf(Sql.and(Sql.not(fitsPresent), fitsAny));
    Expr isOwn = RecordErrors.FAILED_COLUMN.eq(Sql.literal(column.name()));
    return rejected.count(RecordErrors.VALUE.onlyIf(isOwn), List.of(count)).of(count) > 0;
  }

  private Conversion conversionOf(TargetColumn column) {
    return requireNonNull(conversions.get(column.name()));
  }

  private Typed convert(List<Select.Item> extra) {
    List<Conversion> chosen =
        Lists.map(columns, column -> conversionOf(column).using(column.shape().plain()));
    Map<String, String> notes = new LinkedHashMap<>();
    for (TargetColumn column : columns) {
      String note = conversionOf(column).note();
      if (note != null && !doubts.containsKey(column.name())) {
        notes.put(column.name(), note);
      }
    }
    Map<String, Shown> spellings = new HashMap<>();
    shown.values().forEach(spellings::putAll);
    RecordConverter.Converted converted =
        new RecordConverter(session, records, columns).convert(chosen, extra);
    return new Typed(
        converted.rows(),
        converted.schema(),
        converted.rejects(),
        converted.rejected(),
        notes,
        new LinkedHashMap<>(doubts),
        spellings);
  }
}
