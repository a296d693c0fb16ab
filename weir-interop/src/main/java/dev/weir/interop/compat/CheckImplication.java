package dev.weir.interop.compat;

import static dev.weir.interop.compat.ContractVersion.folded;
import static java.util.Objects.requireNonNull;

import dev.weir.core.check.Bounds;
import dev.weir.core.check.Check;
import dev.weir.core.check.ColumnPath;
import dev.weir.core.check.Literals;
import dev.weir.core.check.Param;
import dev.weir.core.check.Ref;
import dev.weir.core.check.RowFilter;
import dev.weir.core.config.Node;
import dev.weir.core.sql.Type;
import dev.weir.core.sql.ValueOrder;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Decides whether one check's demand follows from another's, whatever their rows and limits.
 *
 * @param writer gives the types of the values, and what else is known of them
 */
record CheckImplication(ContractVersion writer, Check wanted) {
  private static final List<String> COLUMNS = List.of("column", "columns");
  private static final String VALUES = "values";
  private static final List<String> BOUNDS = List.of("min", "max", "strict_min", "strict_max");

  /** Returns whether a check skips nulls, and no row can fail it because another is absent. */
  static boolean skipsNulls(Check check) {
    return (check.type().isPerValue() || check.is("unique") || check.is("references"))
        && check.is(check.type().name())
        && !check.args().written().containsKey("skip_if")
        && check.columns().size() == 1;
  }

  /** Returns whether two checks are of the same kind and judge the same columns. */
  static boolean areAlike(Check a, Check b) {
    return a.type().name().equals(b.type().name()) && haveSameColumns(a, b);
  }

  private static boolean haveSameColumns(Check a, Check b) {
    return folded(a.columns()).equals(folded(b.columns()));
  }

  static boolean areSame(Check a, Check b) {
    // A suite's own kinds may hold more than their arguments, which only their wording shows.
    return agree(a, b, List.of()) && (a.is(a.type().name()) || a.sentence().equals(b.sentence()));
  }

  /** Returns whether two checks have the same {@code where} and {@code by}. */
  static boolean haveSameScope(Check a, Check b) {
    return scope(a).equals(scope(b));
  }

  private static List<Object> scope(Check check) {
    return List.of(
        check.where() instanceof RowFilter.InSql filter
            ? new ComparedSql(filter.code().node()).meaning()
            : String.valueOf(check.where()),
        check.by().stream().map(column -> folded(column.name())).collect(Collectors.toSet()));
  }

  static List<String> valuesBeyond(Check check, Check other) {
    Set<String> others = values(other).stream().map(Node::text).collect(Collectors.toSet());
    return values(check).stream().map(Node::text).filter(value -> !others.contains(value)).toList();
  }

  private static List<Node> values(Check check) {
    Node list = check.args().written().get(VALUES);
    return list == null || list.kind() != Node.Kind.LIST
        ? List.of()
        : list.items().stream().filter(value -> !value.isNull()).toList();
  }

  private static boolean agree(Check a, Check b, List<String> except) {
    return a.type().name().equals(b.type().name())
        && a.is(a.type().name()) == b.is(b.type().name())
        && definition(a, except).equals(definition(b, except));
  }

  private static List<Object> definition(Check check, List<String> except) {
    Map<String, Object> args = new HashMap<>();
    check.args().written().forEach((name, value) -> args.put(name, spelled(value)));
    List<String> columns = folded(check.columns());
    COLUMNS.forEach(name -> args.computeIfPresent(name, (unused, written) -> columns));
    args.keySet().removeAll(except);
    check.type().params().stream()
        .filter(param -> param.shape() == Param.Shape.SQL)
        .map(Param::name)
        .forEach(args::remove);
    List<Ref> filter = check.where() == null ? List.of() : check.where().refs();
    return List.of(
        args,
        check.refs(Ref.Code.class).stream()
            .filter(code -> !filter.contains(code))
            .map(code -> new ComparedSql(code.node()).meaning())
            .toList());
  }

  /** A list of one is the same as its item. */
  private static Object spelled(Node value) {
    return switch (value.kind()) {
      case LIST ->
          value.items().size() == 1
              ? spelled(value.items().get(0))
              : value.items().stream().map(CheckImplication::spelled).toList();
      case MAP ->
          value.entries().stream()
              .collect(Collectors.toMap(entry -> entry.name(), entry -> spelled(entry.value())));
      default -> List.of(value.kind(), value.spelling());
    };
  }

  /** Returns whether all that passes the known check passes the wanted one. */
  boolean followsFrom(Check known) {
    if (areSame(known, wanted)) {
      return true;
    }
    if (known.is("unique") && wanted.is("unique")) {
      return folded(wanted.columns()).containsAll(folded(known.columns()))
          && wanted.columns().stream().noneMatch(path -> path.contains(ColumnPath.EACH))
          && (known.columns().stream().allMatch(writer::neverLacks)
              || (folded(known.columns()).containsAll(folded(wanted.columns()))
                  && agree(known, wanted, List.of("columns"))));
    }
    if (!haveSameColumns(known, wanted)) {
      return false;
    }
    if (known.is("in")) {
      return allPass(values(known));
    }
    if (known.is("not_in") && wanted.is("not_in")) {
      return members(values(known)).containsAll(members(values(wanted)));
    }
    if (known.is("freshness") && agree(known, wanted, List.of("max_age"))) {
      return age(known).compareTo(age(wanted)) <= 0;
    }
    return (known.is("not_blank") && wanted.is("not_null"))
        || (bounds(known, true) && bounds(known, false));
  }

  /** Returns whether each end of a range follows from these checks or from the column's type. */
  boolean followsFromAll(List<Check> known) {
    return hasRange(wanted)
        && Stream.of(true, false)
            .allMatch(
                low -> isBoundByType(low) || known.stream().anyMatch(check -> bounds(check, low)));
  }

  private static Duration age(Check check) {
    return requireNonNull(check.args().written().get("max_age")).duration();
  }

  private Optional<Type> type() {
    return wanted.columns().size() == 1 ? writer.type(wanted.columns().get(0)) : Optional.empty();
  }

  private boolean allPass(List<Node> values) {
    if (wanted.is("in")) {
      return members(values(wanted)).containsAll(members(values));
    }
    if (type().isEmpty()) {
      return false;
    }
    if (wanted.is("not_in")) {
      return Collections.disjoint(members(values(wanted)), members(values));
    }
    if (wanted.is("length") && type().get().isText() && Bounds.of(wanted.args()).isNumeric()) {
      return values.stream()
          .allMatch(value -> Bounds.of(wanted.args()).contain(value.text().codePoints().count()));
    }
    return wanted.is("between")
        && type().get().isExact()
        && Bounds.of(wanted.args()).isNumeric()
        && values.stream()
            .allMatch(value -> Bounds.of(wanted.args()).contain(value.asNumber().orElse(null)));
  }

  /** Converts values to the column's type, in which 1 and 1.0 may be equal. */
  private Set<Object> members(List<Node> values) {
    return values.stream()
        .map(
            value ->
                type().flatMap(type -> Literals.as(value, type)).orElseGet(() -> spelled(value)))
        .map(
            member ->
                member instanceof BigDecimal number
                    ? number.stripTrailingZeros()
                    : member instanceof Double number ? (Object) (number + 0.0) : member)
        .collect(Collectors.toSet());
  }

  private static boolean hasRange(Check check) {
    return check.type().params().contains(Bounds.MIN)
        && check.is(check.type().name())
        && !check.args().written().containsKey("outside");
  }

  private boolean isBoundByType(boolean low) {
    Bounds range = Bounds.of(wanted.args());
    if (!range.isNumeric()) {
      return false;
    }
    Bounds side =
        low
            ? new Bounds(range.min(), null, range.strictMin(), false)
            : new Bounds(null, range.max(), false, range.strictMax());
    if (wanted.is("length") || wanted.is("row_count")) {
      return low ? side.contain(0L) : range.max() == null;
    }
    return wanted.is("between")
        && type()
            .flatMap(type -> low ? type.least() : type.greatest())
            .filter(side::contain)
            .isPresent();
  }

  /** Returns whether one end of the known range is within the wanted range. */
  private boolean bounds(Check known, boolean low) {
    if (!hasRange(known) || !hasRange(wanted) || !agree(known, wanted, BOUNDS)) {
      return false;
    }
    Bounds inner = Bounds.of(known.args());
    Bounds outer = Bounds.of(wanted.args());
    Node limit = low ? outer.min() : outer.max();
    Node given = low ? inner.min() : inner.max();
    if (inner.isNumeric() != outer.isNumeric()) {
      return false;
    }
    if (limit == null || given == null) {
      return limit == null;
    }
    boolean isGivenStrict = low ? inner.strictMin() : inner.strictMax();
    boolean isLimitStrict = low ? outer.strictMin() : outer.strictMax();
    Optional<Object> from = value(given, inner);
    Optional<Object> to = value(limit, outer);
    if (from.isEmpty() || to.isEmpty()) {
      return given.text().equals(limit.text()) && (isGivenStrict || !isLimitStrict);
    }
    Optional<Integer> scale =
        wanted.is("length") || wanted.is("row_count")
            ? Optional.of(0)
            : type().filter(type -> wanted.is("between") && type.isExact()).map(Type::scale);
    if (scale.isPresent() && inner.isNumeric()) {
      int order = inner.nearest(low, scale.get()).compareTo(outer.nearest(low, scale.get()));
      return low ? order >= 0 : order <= 0;
    }
    int order = ValueOrder.compare(from.get(), to.get());
    return order == 0 ? isGivenStrict || !isLimitStrict : low == (order > 0);
  }

  /** Returns a bound's value, or nothing if its order depends on a type that is not declared. */
  private Optional<Object> value(Node bound, Bounds range) {
    if (range.isNumeric()) {
      return bound.asNumber().map(Object.class::cast);
    }
    return wanted.args().written().containsKey("as_time")
        ? Literals.as(bound, Type.TIMESTAMPTZ)
        : type()
            .filter(type -> wanted.is("between") || wanted.is("min") || wanted.is("max"))
            .flatMap(type -> Literals.as(bound, type));
  }
}
