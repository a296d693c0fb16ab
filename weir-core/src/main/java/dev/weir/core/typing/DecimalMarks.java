package dev.weir.core.typing;

import static dev.weir.core.typing.TextValueCounter.TEXT;
import static java.util.Objects.requireNonNull;

import dev.weir.core.Lists;
import dev.weir.core.input.PlainValues;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.core.typing.SpellingMemory.Earlier;
import dev.weir.core.typing.SpellingMemory.Shown;
import dev.weir.core.typing.TextValueCounter.Counts;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Holds the decimal marks that a file's columns have shown. They are evidence for a column whose
 * own values, such as 1.250, could have either.
 */
record DecimalMarks(boolean hasPoint, boolean hasComma) {
  static final DecimalMarks NONE = new DecimalMarks(false, false);

  private static final int GROUP_DIGITS = 3;
  private static final Expr POINT_OR_GROUP = either('.');
  private static final Expr COMMA_OR_GROUP = either(',');
  private static final Expr POINTS =
      SpellingChoice.only(NumberSpelling.POINT, NumberSpelling.POINTS_AND_COMMA);
  private static final Expr COMMAS =
      SpellingChoice.only(NumberSpelling.POINTS_AND_COMMA, NumberSpelling.POINT);
  private static final Expr GROUPS = Sql.countIf(NumberSpelling.POINTS_AND_COMMA.proves(TEXT));
  private static final Expr FITS_COMMA = SpellingChoice.fitting(NumberSpelling.POINTS_AND_COMMA);

  static DecimalMarks of(Collection<Shown> shown) {
    List<Spelling> proven =
        shown.stream()
            .filter(each -> !each.isAssumed())
            .flatMap(each -> each.spelling().remembered().stream())
            .toList();
    return new DecimalMarks(
        proven.stream().anyMatch(each -> each.convention() == Spelling.Convention.DECIMAL_POINT),
        proven.stream().anyMatch(each -> each.convention() == Spelling.Convention.DECIMAL_COMMA));
  }

  private static Expr either(char mark) {
    return Sql.countIf(TEXT.fullMatch("[^0-9.,]*[1-9][0-9]{0,2}[" + mark + "][0-9]{3}[^0-9.,]*"));
  }

  /** Returns new decisions for those flat columns or leaves on which the marks have a bearing. */
  Map<String, TypingDecision> settle(TextValueCounter counter, List<TargetColumn> columns) {
    List<TargetColumn> open =
        equals(NONE) ? List.of() : Lists.filter(columns, DecimalMarks::isOpen);
    List<Counts> counts =
        counter.count(
            Lists.map(open, TargetColumn::evidence),
            List.of(POINT_OR_GROUP, COMMA_OR_GROUP, POINTS, COMMAS, GROUPS, FITS_COMMA));
    Map<String, TypingDecision> decisions = new HashMap<>();
    for (int i = 0; i < open.size(); i++) {
      TargetColumn column = open.get(i);
      settle(counter, column, counts.get(i))
          .ifPresent(found -> decisions.put(column.name(), found));
    }
    return decisions;
  }

  /** The contract, the format and the table's own history all know better than a neighbour. */
  private static boolean isOpen(TargetColumn column) {
    Earlier earlier = column.earlier(Type.DOUBLE);
    PlainValues plain = column.shape().plain();
    return (column.type() == null || column.type().isNumber())
        && column.spelling() == null
        && !column.shape().hasOnlyNumbers()
        && (plain == null || !plain.complete() || plain.column().type().scale() == GROUP_DIGITS)
        && (earlier == null || earlier.assumed());
  }

  private Optional<TypingDecision> settle(
      TextValueCounter counter, TargetColumn column, Counts counts) {
    boolean isFirst = column.earlier(Type.DOUBLE) == null;
    if (!hasComma) {
      return counts.of(COMMA_OR_GROUP) > 0
              && counts.of(COMMAS) == 0
              && isFirst
              && hasFewDecimals(column)
          ? Optional.of(read(counter, column, NumberSpelling.POINT))
          : Optional.empty();
    }
    if (counts.of(POINTS) > 0
        || counts.of(GROUPS) > 0
        || (column.type() == null && !counts.isAll(FITS_COMMA))) {
      return Optional.empty();
    }
    boolean isProven = counts.of(COMMAS) > 0;
    boolean canFollow = isFirst && (isProven || !hasPoint);
    if (counts.of(POINT_OR_GROUP) > 0) {
      return Optional.of(
          canFollow && hasFewDecimals(column)
              ? read(counter, column, NumberSpelling.POINTS_AND_COMMA)
              : doubted(column));
    }
    return canFollow && !isProven && counts.of(COMMA_OR_GROUP) > 0
        ? Optional.of(read(counter, column, NumberSpelling.COMMA))
        : Optional.empty();
  }

  /**
   * One file may have amounts with a comma and coordinates with a point, so the type must agree.
   */
  private static boolean hasFewDecimals(TargetColumn column) {
    Type type = column.type();
    return type != null
        && type.isExact()
        && type.scale() < GROUP_DIGITS
        && !column.adjustment().rounds();
  }

  private static TypingDecision read(
      TextValueCounter counter, TargetColumn column, NumberSpelling spelling) {
    if (column.type() != null) {
      return TypingDecision.read(column, spelling, column.type()).showing(column, spelling);
    }
    SpellingMemory known =
        new SpellingMemory(Map.of(column.path(), new SpellingMemory.Entry(spelling.label(), true)));
    return requireNonNull(
        TypingDecision.of(counter, List.of(column.with(known))).get(column.name()));
  }

  private static TypingDecision doubted(TargetColumn column) {
    if (column.type() == null) {
      return TypeInference.ambiguous(NumberSpelling.PLAIN, NumberSpelling.POINTS_AND_COMMA);
    }
    String doubt =
        column.path()
            + " has points that may mark decimals or thousands, in a file that also has decimal"
            + " commas. Say which in its contract: parse: '1,234.56' or parse: '1.234,56'";
    TextConverter asFraction =
        TypingDecision.read(column, NumberSpelling.PLAIN, column.type()).converter();
    return new TypingDecision(asFraction, doubt, true, Map.of());
  }
}
