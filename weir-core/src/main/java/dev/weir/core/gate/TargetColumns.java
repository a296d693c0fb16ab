package dev.weir.core.gate;

import dev.weir.core.Lists;
import dev.weir.core.check.CheckScope;
import dev.weir.core.check.Ref;
import dev.weir.core.contract.ColumnSpec;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.input.ColumnShape;
import dev.weir.core.input.Records;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.core.typing.JsonNumberSpelling;
import dev.weir.core.typing.RecordErrors;
import dev.weir.core.typing.RecordTyper;
import dev.weir.core.typing.Spelling;
import dev.weir.core.typing.SpellingMemory;
import dev.weir.core.typing.TargetColumn;
import dev.weir.core.typing.ValueAdjustment;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Decides from which value, and to which type, each column of a batch is converted. */
final class TargetColumns {
  private final EngineSession session;
  private final Contract contract;
  private final Records records;
  private final ReadContext context;
  private final PandasReading pandas;
  private final Set<String> readAsText;

  /** By column, one target for each delivered column that fills it. The first has its name. */
  private final Map<String, List<TargetColumn>> targets = new LinkedHashMap<>();

  /**
   * Holds the typed columns.
   *
   * @param conversion says how the values were read
   * @param spelled the columns whose delivered text is kept beside their values, for checks
   */
  record Result(TypedRows rows, RecordTyper.Typed conversion, Set<String> spelled) {}

  TargetColumns(EngineSession session, Contract contract, Records records, ReadContext context) {
    this.session = session;
    this.contract = contract;
    this.records = records;
    this.context = context;
    this.pandas = PandasReading.of(session.engine(), contract, records);
    this.readAsText =
        contract.checks().stream()
            .flatMap(check -> check.refs(Ref.Column.class).stream())
            .filter(Ref.Column::asText)
            .map(Ref.Column::name)
            .collect(Collectors.toSet());
  }

  /** Adds a column of the table, which takes the values of these delivered ones, or is null. */
  void add(String matched, List<Field> sources) {
    String name = pandas.name(matched);
    ColumnSpec spec = contract.column(name).orElseGet(() -> ColumnSpec.of(name, null));
    if (spec.isComputed()) {
      spec = new ComputeInput(session.engine(), contract, context).of(spec);
    }
    Type type = spec.type() != null ? spec.type() : context.knownType(name).orElse(null);
    List<TargetColumn> each = new ArrayList<>();
    for (Field source : sources) {
      if (!records.shape(source.name()).isAllNull()) {
        each.add(target(each.isEmpty() ? name : source.name(), spec, source, type));
      }
    }
    if (each.isEmpty()) {
      // A table keeps a column without a type as text, which gives way to its first values.
      Type own = sources.isEmpty() || context.isStored() ? Type.TEXT : sources.get(0).type();
      Type any = type == null ? own : type;
      each.add(
          new TargetColumn(
              name,
              Sql.NULL.cast(any),
              any,
              any,
              null,
              ValueAdjustment.NONE,
              ColumnShape.empty(false),
              List.of(),
              name,
              SpellingMemory.NONE));
    }
    targets.put(name, each);
  }

  private TargetColumn target(String name, ColumnSpec spec, Field source, @Nullable Type wanted) {
    List<String> missing =
        pandas.missingIn(source.name(), Sql.concat(contract.missing(), spec.missing()));
    ColumnShape shape = records.shape(source.name());
    Type type =
        wanted != null
            ? wanted
            : shape
                .type()
                .map(context::undeclared)
                .orElse(records.untyped() ? null : context.undeclared(source.type()));
    Expr value = new MissingValues(missing).in(Sql.column(source.name()), source.type(), type);
    boolean areMessages = context.purpose() == ReadContext.Purpose.LOAD_MESSAGES;
    return new TargetColumn(
        name,
        pandas.unpadded(source.name(), value),
        source.type(),
        type,
        spec.spelling() == null && areMessages ? plainSpelling(type) : spec.spelling(),
        spec.adjustment(),
        shape,
        missing,
        name,
        name.equals(spec.name()) ? context.memory() : memoryOf(spec.name(), name));
  }

  /** What the table remembers of a column also holds for its values under another name. */
  private SpellingMemory memoryOf(String column, String other) {
    SpellingMemory.Entry entry = context.memory().columns().get(column);
    return entry == null ? SpellingMemory.NONE : new SpellingMemory(Map.of(other, entry));
  }

  Result type() {
    Map<String, Select.Item> texts = texts();
    RecordTyper.Typed typed = convert(texts.values());
    if (giveOneType(typed.schema())) {
      typed = convert(texts.values());
    }
    Schema schema = typed.schema();
    texts.keySet().removeIf(name -> typeIn(schema, name).isText());
    TypedRows rows =
        new TypedRows(
            typed.rows(),
            schema,
            Lists.map(texts.values(), Select.Item::name),
            typed.rejects(),
            typed.rejected());
    return new Result(joined(withoutMissingNumbers(rows)), typed, Set.copyOf(texts.keySet()));
  }

  private RecordTyper.Typed convert(Collection<Select.Item> texts) {
    return RecordTyper.type(session, records, all(), List.copyOf(texts));
  }

  private List<TargetColumn> all() {
    return targets.values().stream().flatMap(List::stream).toList();
  }

  /** A check for text reads an undeclared column as it was delivered. */
  private Map<String, Select.Item> texts() {
    Map<String, Select.Item> texts = new LinkedHashMap<>();
    targets.forEach(
        (name, each) -> {
          if (records.untyped()
              && readAsText.contains(name)
              && contract.column(name).map(ColumnSpec::type).isEmpty()
              && each.get(0).sourceType().isText()) {
            Expr text = each.stream().map(TargetColumn::source).reduce(Expr::orElse).orElseThrow();
            texts.put(name, text.as(CheckScope.textColumn(name)));
          }
        });
    return texts;
  }

  /** Gives the sources of an undeclared column a type that holds all, and tells if any differed. */
  private boolean giveOneType(Schema inferred) {
    boolean differ = false;
    for (List<TargetColumn> each : targets.values()) {
      List<Type> types =
          each.size() == 1 ? List.of() : Lists.map(each, one -> typeIn(inferred, one.name()));
      if (Set.copyOf(types).size() > 1) {
        Type common = holdingAll(types);
        each.replaceAll(
            one ->
                new TargetColumn(
                    one.name(),
                    one.source(),
                    one.sourceType(),
                    common,
                    one.spelling(),
                    one.adjustment(),
                    one.shape(),
                    one.missing(),
                    one.path(),
                    one.memory()));
        differ = true;
      }
    }
    return differ;
  }

  /** Exact numbers stay exact, because a double would change the last digits of a long one. */
  private static Type holdingAll(List<Type> types) {
    Optional<Type> widest =
        Lists.find(types, wide -> types.stream().allMatch(type -> type.widensTo(wide)));
    if (widest.isPresent()) {
      return widest.get();
    }
    if (!types.stream().allMatch(Type::isExact)) {
      return types.stream().allMatch(Type::isNumber) ? Type.DOUBLE : Type.TEXT;
    }
    return Type.decimal(Type.MAX_PRECISION, Collections.max(Lists.map(types, Type::scale)));
  }

  private TypedRows withoutMissingNumbers(TypedRows rows) {
    Map<String, Expr> values = new HashMap<>();
    for (TargetColumn column : all()) {
      if (!column.missing().isEmpty() && column.sourceType().isText()) {
        Expr value = Sql.column(column.name());
        Expr present =
            new MissingValues(column.missing())
                .inNumber(value, typeIn(rows.schema(), column.name()));
        if (!present.equals(value)) {
          values.put(column.name(), present);
        }
      }
    }
    return rows.select(rows.schema(), values);
  }

  /** A column takes whichever of its names has a value. Two different values would lose one. */
  private TypedRows joined(TypedRows rows) {
    List<RecordErrors.Cause> clashes = new ArrayList<>();
    Map<String, Expr> values = new HashMap<>();
    targets.forEach(
        (name, each) -> {
          Expr value = Sql.column(name);
          for (TargetColumn other : each.subList(1, each.size())) {
            Expr second = Sql.column(other.name());
            String reason = "differs from '" + other.name() + "', which fills the same column";
            clashes.add(new RecordErrors.Cause(value.ne(second), name, value, reason));
            value = value.orElse(second);
            values.put(name, value);
          }
        });
    return values.isEmpty()
        ? rows
        : rows.rejecting(session, clashes)
            .select(
                new Schema(
                    Lists.filter(
                        rows.schema().fields(), field -> targets.containsKey(field.name()))),
                values);
  }

  private static Type typeIn(Schema schema, String column) {
    return schema.find(column).orElseThrow().type();
  }

  List<String> notes() {
    return pandas.notes();
  }

  /**
   * Messages and computed text always get the plain spelling, because one found in the data would
   * depend on which records share a batch.
   */
  static @Nullable Spelling plainSpelling(@Nullable Type type) {
    return type == null || type.isText() || type.isNested()
        ? null
        : type.isExact() ? new JsonNumberSpelling() : Spelling.plain(type);
  }
}
