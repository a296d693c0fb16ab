package dev.weir.interop.export;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Names;
import dev.weir.core.WeirException;
import dev.weir.core.check.Bounds;
import dev.weir.core.check.Check;
import dev.weir.core.config.Node;
import dev.weir.core.contract.ColumnSpec;
import dev.weir.core.contract.Contract;
import dev.weir.core.origin.Load;
import dev.weir.core.typing.ValueAdjustment;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Tracks the checks that an export has yet to express, and notes what it cannot express. */
final class ChecksToExport {
  /** Finds syntax that Python's regular expressions have and ECMA-262's lack. */
  private static final Pattern ONLY_PYTHON =
      Pattern.compile("\\\\[AZUNa]|\\(\\?(?![:=!]|<[=!])|\\{,|[*+?}]\\+");

  private final Contract contract;
  private final Predicate<Check> isExpressible;
  private final List<Check> checks;
  private final List<String> notes = new ArrayList<>();

  ChecksToExport(Contract contract, Predicate<Check> isExpressible) {
    this.contract = contract;
    this.isExpressible = isExpressible;
    this.checks = new ArrayList<>(contract.checks());
  }

  /** Returns SQL with its macros expanded, but not their variables, which may be secrets. */
  Node sql(Node sql) {
    if (sql.macros().isEmpty()) {
      return sql;
    }
    String hidden = sql.hideVariables(sql.text());
    if (!hidden.equals(sql.text())) {
      note(
          "a macro in "
              + sql.written().strip().lines().findFirst().orElse("")
              + " reads an environment variable. The export has its name, so put the value in its"
              + " place");
    }
    return sql.withValue(hidden);
  }

  /** Starts a schema of single records, which may say only what is true of every loaded one. */
  static ChecksToExport ofRecords(Contract contract) {
    if (contract.columns().isEmpty()) {
      throw WeirException.invalid(
          "The contract '%s' declares no columns, so it has no schema. Declare them; weir profile"
              + " drafts them from data.",
          contract.table());
    }
    return new ChecksToExport(
        contract,
        check -> check.isStrict() || (check.onFail().setsAside() && !check.mayOnlyWarn()));
  }

  /** Expresses the first check of this kind on exactly these columns that {@code as} can. */
  <T> Optional<T> take(String kind, List<String> columns, Function<Check, Optional<T>> as) {
    for (Check check : checks) {
      boolean isWanted = isPlain(check, kind) && check.columns().equals(columns);
      Optional<T> expressed = isWanted ? as.apply(check) : Optional.empty();
      if (expressed.isPresent()) {
        checks.remove(check);
        return expressed;
      }
    }
    return Optional.empty();
  }

  boolean take(String kind, List<String> columns) {
    return take(kind, columns, Optional::of).isPresent();
  }

  /** Returns whether a value is required. A required field makes its struct required too. */
  boolean takePresence(String path) {
    String field = Pattern.quote(path) + "\\.[^\\[]+";
    return take("not_null", List.of(path))
        || (contract.load().mode() == Load.Mode.MERGE && contract.load().key().contains(path))
        || checks.stream()
            .filter(check -> isPlain(check, "not_null"))
            .map(check -> check.columns().get(0))
            .anyMatch(other -> contract.column(other).isEmpty() && other.matches(field));
  }

  private boolean isPlain(Check check, String kind) {
    return check.is(kind) && check.isUnconditional() && isExpressible.test(check);
  }

  /** Takes a {@code format} check that is among the keys, and returns that key's value. */
  Optional<String> takeFormat(String path, Map<String, String> names) {
    return take(
        "format",
        List.of(path),
        check -> Optional.ofNullable(names.get(argument(check, "format").text())));
  }

  /** Takes a {@code matches} check if it has one pattern, which other languages can read too. */
  Optional<String> takePattern(String path, Predicate<String> isFit) {
    return take(
        "matches",
        List.of(path),
        check ->
            Optional.of(argument(check, "regex").oneOrMore())
                .filter(all -> all.size() == 1)
                .map(all -> all.get(0).text())
                .filter(regex -> !ONLY_PYTHON.matcher(regex).find())
                .filter(isFit));
  }

  /** Takes a range as the keywords that JSON Schema and ODCS share; {@code as} spells a bound. */
  Map<String, Object> takeRange(String path, Function<Node, Optional<?>> as) {
    return take("between", List.of(path), check -> range(Bounds.of(check.args()), as))
        .orElse(Map.of());
  }

  private static Optional<Map<String, Object>> range(Bounds range, Function<Node, Optional<?>> as) {
    Map<String, Object> ends = new LinkedHashMap<>();
    if (range.min() != null) {
      ends.put(
          range.strictMin() ? "exclusiveMinimum" : "minimum", as.apply(range.min()).orElse(null));
    }
    if (range.max() != null) {
      ends.put(
          range.strictMax() ? "exclusiveMaximum" : "maximum", as.apply(range.max()).orElse(null));
    }
    return ends.containsValue(null) ? Optional.empty() : Optional.of(ends);
  }

  /** Takes a {@code length} check as two keywords with this ending, such as minLength. */
  Map<String, Object> takeLength(String path, String ending) {
    return take(
            "length", List.of(path), check -> lengths(Bounds.of(check.args()).numeric(), ending))
        .orElse(Map.of());
  }

  private static Optional<Map<String, Object>> lengths(Bounds range, String ending) {
    BigDecimal min = range.min() == null ? null : range.nearest(true, 0).max(BigDecimal.ZERO);
    BigDecimal max = range.max() == null ? null : range.nearest(false, 0);
    return max != null && max.signum() < 0
        ? Optional.empty()
        : Optional.of(OrderedMap.of("min" + ending, min).with("max" + ending, max));
  }

  static Node argument(Check check, String name) {
    return requireNonNull(check.args().written().get(name), name);
  }

  static List<Node> values(Check check) {
    return argument(check, "values").items().stream().filter(value -> !value.isNull()).toList();
  }

  List<Check> checks() {
    return List.copyOf(checks);
  }

  void note(String text) {
    notes.add(text);
  }

  List<String> notes() {
    return List.copyOf(notes);
  }

  /** Returns the notes, with one for each check and key that a schema of records leaves out. */
  List<String> notesOnRecords() {
    for (Check check : checks) {
      String why = isExpressible.test(check) ? "" : ", because rows that fail it may be loaded";
      note("left out " + check.name() + ": " + check.sentence() + why);
    }
    contract.columns().stream()
        .filter(column -> Boolean.TRUE.equals(column.sensitive()))
        .forEach(column -> note("left out that " + column.name() + " is sensitive"));
    for (ColumnSpec column : contract.columns()) {
      if (!column.aliases().isEmpty()) {
        note("left out the aliases of " + column.name());
      }
      if (!contract.isDelivered(column.name())) {
        note(column.name() + " is described as it is loaded, although senders do not send it");
      } else if (column.isComputed() || !column.adjustment().equals(ValueAdjustment.NONE)) {
        note(column.name() + " is described as it is loaded, after compute, zone and round");
      }
    }
    if (!contract.missing().isEmpty()
        || contract.columns().stream().anyMatch(column -> !column.missing().isEmpty())) {
      note("left out missing: only null means null");
    }
    if (contract.maxInvalid().amount().signum() > 0) {
      note("left out max_invalid: " + contract.maxInvalid());
    }
    if (contract.load().mode() != Load.Mode.APPEND) {
      note("left out load: " + Names.of(contract.load().mode()));
    }
    return notes();
  }
}
