package dev.weir.interop.export;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Names;
import dev.weir.core.WeirException;
import dev.weir.core.check.Bounds;
import dev.weir.core.check.Check;
import dev.weir.core.config.Node;
import dev.weir.core.contract.Contract;
import dev.weir.core.origin.Load;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** The checks of a contract that an export has yet to express, and its notes on what it cannot. */
final class ChecksToExport {
  /** What Python's regular expressions have and ECMA-262's lack. */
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

  /** For a schema of single records, which may say only what is true of every loaded one. */
  static ChecksToExport ofRecords(Contract contract) {
    if (contract.columns().isEmpty()) {
      throw WeirException.invalid(
          "The contract '"
              + contract.table()
              + "' declares no columns, so it has no schema. Declare them; weir profile drafts them"
              + " from data.");
    }
    return new ChecksToExport(contract, check -> check.isStrict() || check.onFail().setsAside());
  }

  /** Expresses the first check of this kind on exactly these columns that {@code as} can. */
  <T> Optional<T> take(String kind, List<String> columns, Function<Check, Optional<T>> as) {
    for (Check check : checks) {
      Optional<T> expressed =
          check.is(kind)
                  && check.isUnconditional()
                  && check.columns().equals(columns)
                  && isExpressible.test(check)
              ? as.apply(check)
              : Optional.empty();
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

  /** Whether a value is there wherever what holds it is. A field needs its struct. */
  boolean takePresence(String path) {
    return take("not_null", List.of(path))
        || (contract.load().mode() == Load.Mode.MERGE && contract.load().key().contains(path))
        || checks.stream()
            .anyMatch(
                check ->
                    check.is("not_null")
                        && check.isUnconditional()
                        && isExpressible.test(check)
                        && contract.column(check.columns().get(0)).isEmpty()
                        && check.columns().get(0).matches(Pattern.quote(path) + "\\.[^\\[]+"));
  }

  /** One regular expression that other languages read too. */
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

  /** The keywords of JSON Schema for a range, which ODCS shares; {@code as} spells a bound. */
  Map<String, Object> takeRange(String path, Function<Node, Optional<?>> as) {
    return take(
            "between",
            List.of(path),
            check -> {
              Bounds range = Bounds.of(check.args());
              Map<String, Optional<?>> ends = new LinkedHashMap<>();
              if (range.min() != null) {
                ends.put(range.strictMin() ? "exclusiveMinimum" : "minimum", as.apply(range.min()));
              }
              if (range.max() != null) {
                ends.put(range.strictMax() ? "exclusiveMaximum" : "maximum", as.apply(range.max()));
              }
              Map<String, Object> keywords = new LinkedHashMap<>();
              ends.forEach(
                  (keyword, bound) -> bound.ifPresent(value -> keywords.put(keyword, value)));
              return Optional.of(keywords).filter(found -> found.size() == ends.size());
            })
        .orElse(Map.of());
  }

  /** The keywords {@code min} and {@code max} with this ending, such as Length. */
  Map<String, Object> takeLength(String path, String ending) {
    return take(
            "length",
            List.of(path),
            check -> {
              Bounds range = Bounds.of(check.args()).numeric();
              Map<String, Object> keywords = new LinkedHashMap<>();
              if (range.min() != null) {
                keywords.put("min" + ending, range.nearest(true, 0).max(BigDecimal.ZERO));
              }
              if (range.max() != null) {
                keywords.put("max" + ending, range.nearest(false, 0));
              }
              return Optional.of(keywords)
                  .filter(found -> range.max() == null || range.nearest(false, 0).signum() >= 0);
            })
        .orElse(Map.of());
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

  /** The notes, and one for each check and key that a schema of single records leaves out. */
  List<String> notesOnRecords() {
    checks.forEach(
        check ->
            note(
                "left out "
                    + check.name()
                    + ": "
                    + check.sentence()
                    + (isExpressible.test(check)
                        ? ""
                        : ", because rows that fail it may be loaded")));
    contract.columns().stream()
        .filter(column -> Boolean.TRUE.equals(column.sensitive()))
        .forEach(column -> note("left out that " + column.name() + " is sensitive"));
    if (!contract.missing().isEmpty()) {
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
