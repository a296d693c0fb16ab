package dev.weir.interop.compat;

import dev.weir.core.Lists;
import dev.weir.core.check.Check;
import dev.weir.core.check.OnFail;
import dev.weir.core.check.Ref;
import dev.weir.core.check.Waiver;
import dev.weir.core.compat.ChangeEffect;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tries to show that a reader's check passes on all that a writer accepts. */
record CheckProver(ContractVersion writer, ContractVersion reader) {
  /** These checks see a number's value, and not its type or how it prints. */
  private static final Set<String> OF_NUMBERS =
      Set.of(
          "is_null",
          "between",
          "in",
          "not_in",
          "unique",
          "greater",
          "increasing",
          "decreasing",
          "min",
          "max",
          "distinct_count",
          "distinct_share",
          "present_share");

  /** These checks see all of a table's columns without naming them. */
  private static final Set<String> OF_ALL_COLUMNS =
      Set.of("no_duplicate_rows", "column_count", "has_column", "has_columns", "same_rows");

  /** For these checks, a failed proof shows that the check asks for more. */
  private static final Set<String> UNDERSTOOD =
      Set.of(
          "not_null",
          "is_null",
          "not_blank",
          "between",
          "in",
          "not_in",
          "length",
          "unique",
          "row_count",
          "freshness");

  ChangeEffect of(Check check) {
    if (check.onFail() == OnFail.WARN) {
      return ChangeEffect.accepts("it only warns");
    }
    if (check.columns().size() == 1 && isAlwaysNull(check.columns().get(0))) {
      return CheckImplication.skipsNulls(check) || check.is("is_null")
          ? ChangeEffect.accepts("earlier data has only nulls there")
          : ChangeEffect.breaks("data without " + check.columns().get(0) + " fails it");
    }
    Optional<String> changed = changedInput(check);
    if (changed.isPresent()) {
      return ChangeEffect.unproved("it may judge " + changed.get() + " differently");
    }
    CheckImplication demand = new CheckImplication(writer, check);
    List<Check> covering = Lists.filter(writer.contract().checks(), known -> covers(known, check));
    List<Check> alike = Lists.filter(covering, demand::followsFrom);
    if (alike.stream().anyMatch(known -> isAsLenient(check, known))
        || demand.followsFromAll(Lists.filter(covering, Check::isStrict))) {
      return ChangeEffect.accepts("the other contract asks at least as much");
    }

    if (!alike.isEmpty()) {
      return ChangeEffect.breaks(
          "failures that pass under "
              + CheckChanges.consequence(alike.get(0))
              + " may be "
              + (check.onFail().setsAside() ? "set aside or " : "")
              + "blocked");
    }
    String kind = check.type().name();
    String fact =
        check
            .sentence()
            .replaceFirst(" must not be ", " is not ")
            .replaceFirst(" must be ", " is ");
    return UNDERSTOOD.contains(kind) && check.isUnconditional()
        ? ChangeEffect.breaks("nothing in the other contract ensures that " + fact)
        : ChangeEffect.unproved("the other contract does not have this " + kind + " check");
  }

  /** Returns whether a check passes, or else its column's type breaks this direction already. */
  boolean addsNoBreak(Check check) {
    return of(check).isCompatible() || !check.columns().stream().allMatch(this::isReadable);
  }

  private boolean isReadable(String path) {
    return TypeCompatibility.reading(writer.type(path).orElse(null), reader.type(path).orElse(null))
        .isCompatible();
  }

  /** Returns whether a path is a new column that earlier data may lack, or a struct's new field. */
  private boolean isAlwaysNull(String path) {
    if (reader.type(path).isEmpty() && reader.column(path).isEmpty()) {
      return false;
    }
    return writer.column(reader.root(path)).isEmpty()
        ? reader
            .column(reader.root(path))
            .filter(
                column ->
                    reader.mayLack(column)
                        && !column.isComputed()
                        && reader.contract().isDelivered(column.name())
                        && ContractVersion.namesOf(column).stream().noneMatch(writer::takes))
            .isPresent()
        : writer.type(path).isEmpty()
            && writer.type(reader.root(path)).filter(Type::isNested).isPresent();
  }

  /** Finds an input of the check to which the two contracts give different values. */
  private Optional<String> changedInput(Check check) {
    String sql =
        Lists.join(
            " ", check.refs(Ref.Code.class), code -> code.node().text().toLowerCase(Locale.ROOT));
    boolean seesAll =
        OF_ALL_COLUMNS.contains(check.type().name())
            || sql.matches("(?s).*(?:(?:select|distinct|[.,])\\s*\\*|columns\\s*\\().*");
    if (seesAll
        && (!writer.names().equals(reader.names())
            || writer.extraColumns() != reader.extraColumns())) {
      return Optional.of("the table's columns");
    }
    Set<String> inputs = new LinkedHashSet<>();
    check.refs(Ref.Column.class).forEach(column -> inputs.add(column.name()));
    Sql.concat(writer.names(), reader.names()).stream()
        .filter(name -> seesAll || sql.contains(name.toLowerCase(Locale.ROOT)))
        .forEach(inputs::add);
    return Lists.find(inputs, path -> !isSameTo(check, path, sql.isEmpty()));
  }

  private boolean isSameTo(Check check, String path, boolean hasNoSql) {
    Type from = writer.type(path).orElse(null);
    Type to = reader.type(path).orElse(null);
    if (Objects.equals(from, to) || (hasNoSql && check.by().isEmpty() && check.is("not_null"))) {
      return true;
    }
    if (from == null || to == null || check.is("of_type")) {
      return false;
    }
    return from.widensTo(to)
        || (hasNoSql
            && OF_NUMBERS.contains(check.type().name())
            && TypeCompatibility.holdsSameNumbers(from, to));
  }

  /** Returns whether the known check has judged all rows of the other, in the same groups. */
  private static boolean covers(Check known, Check check) {
    return CheckImplication.haveSameScope(known, check)
        || (known.isUnconditional()
            && known.isStrict()
            && (CheckImplication.skipsNulls(check)
                || check.is("not_null")
                || check.is("not_blank")));
  }

  private static boolean isAsLenient(Check check, Check known) {
    if (known.isStrict()) {
      return true;
    }
    // A share is of the rows that are judged, and other kinds judge other rows.

    return known.onFail() != OnFail.WARN
        && outlasts(check.waiver(), known.waiver())
        && CheckImplication.areAlike(known, check)
        && (known.onFail().setsAside() || !check.onFail().setsAside())
        && known.tolerance().isWithin(known.onFail(), check.tolerance(), check.onFail());
  }

  /** Tells whether a waiver covers each day that another does. */
  private static boolean outlasts(@Nullable Waiver own, @Nullable Waiver other) {
    return other == null || (own != null && !own.until().isBefore(other.until()));
  }
}
