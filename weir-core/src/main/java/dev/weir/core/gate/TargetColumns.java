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
import dev.weir.core.typing.RecordTyper;
import dev.weir.core.typing.Spelling;
import dev.weir.core.typing.SpellingMemory;
import dev.weir.core.typing.TargetColumn;
import dev.weir.core.typing.ValueAdjustment;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Decides from which value, and to which type, each column of a batch is converted. */
final class TargetColumns {
  private final EngineSession session;
  private final Contract contract;
  private final Records records;
  private final Schema known;
  private final UnaryOperator<Type> undeclared;
  private final SpellingMemory memory;
  private final boolean areMessages;
  private final PandasReading pandas;
  private final Set<String> readAsText;
  private final List<TargetColumn> columns = new ArrayList<>();
  private final Map<String, Select.Item> texts = new LinkedHashMap<>();

  /**
   * A column has the type that the contract declares, or else the one in {@code known}, or else
   * what {@code undeclared} makes of its type in the file.
   */
  TargetColumns(
      EngineSession session,
      Contract contract,
      Records records,
      Schema known,
      UnaryOperator<Type> undeclared,
      SpellingMemory memory,
      boolean areMessages) {
    this.session = session;
    this.contract = contract;
    this.records = records;
    this.known = known;
    this.undeclared = undeclared;
    this.memory = memory;
    this.areMessages = areMessages;
    this.pandas = PandasReading.of(session.engine(), contract, records);
    this.readAsText =
        contract.checks().stream()
            .flatMap(check -> check.refs(Ref.Column.class).stream())
            .filter(Ref.Column::asText)
            .map(Ref.Column::name)
            .collect(Collectors.toSet());
  }

  /** Adds a column of the table, which takes the values of a delivered one. */
  void add(String matched, Field source) {
    String name = pandas.name(matched);
    List<String> missing = pandas.missingIn(source.name(), contract.missing());
    Optional<ColumnSpec> spec = contract.column(name);
    ColumnShape shape = records.shape(source.name());
    Type type =
        spec.map(ColumnSpec::type)
            .or(() -> known.find(name).map(Field::type))
            .or(() -> shape.type().map(undeclared))
            .orElse(records.untyped() ? null : undeclared.apply(source.type()));
    Expr value = pandas.unpadded(source.name(), present(source, missing));
    columns.add(
        new TargetColumn(
            name,
            value,
            source.type(),
            type,
            spec.map(ColumnSpec::spelling).orElse(areMessages ? plainSpelling(type) : null),
            spec.map(ColumnSpec::adjustment).orElse(ValueAdjustment.NONE),
            shape,
            missing,
            name,
            memory));
    if (records.untyped() && readAsText.contains(name) && spec.map(ColumnSpec::type).isEmpty()) {
      texts.put(name, value.as(CheckScope.textColumn(name)));
    }
  }

  RecordTyper.Typed type() {
    return RecordTyper.type(session, records, columns, List.copyOf(texts.values()));
  }

  /** Returns the columns whose delivered text is kept beside their typed values, for checks. */
  Set<String> spelled(Schema typed) {
    Set<String> spelled = new HashSet<>(texts.keySet());
    typed.fields().stream()
        .filter(field -> field.type().isText())
        .forEach(field -> spelled.remove(field.name()));
    return spelled;
  }

  List<String> notes() {
    return pandas.notes();
  }

  /**
   * Messages always get the plain spelling, because one found in the data would depend on which
   * messages share a batch.
   */
  private static @Nullable Spelling plainSpelling(@Nullable Type type) {
    return type == null || type.isText() || type.isNested()
        ? null
        : type.isExact() ? new JsonNumberSpelling() : Spelling.plain(type);
  }

  private static Expr present(Field source, List<String> missing) {
    Expr value = Sql.column(source.name());
    return !source.type().isText() || missing.isEmpty()
        ? value
        : value.onlyIf(Sql.not(Sql.in(value, Lists.map(missing, Sql::literal))));
  }
}
