package dev.weir.core.typing;

import static dev.weir.core.typing.TextValueCounter.TEXT;
import static java.util.Objects.requireNonNull;

import dev.weir.core.Lists;
import dev.weir.core.input.PlainValues;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Schema;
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
import java.util.stream.IntStream;

/**
 * Holds the decimal marks that a file's columns have shown. They are evidence for a column whose
 * own values, such as 1.250, could have either.
 */
record DecimalMarks(boolean hasPoint, boolean hasComma) {
  static final DecimalMarks NONE = new DecimalMarks(false, false);

  private static final int GROUP_DIGITS = 3;
  private static final String BESIDE_COMMAS = "in a file that also has decimal commas";
  private static final Expr POINT_OR_GROUP = either(".");
  private static final Expr COMMA_OR_GROUP = either(",");
  private static final Expr MARK_OR_GROUP = either(".,");
  private static final Expr POINTS =
      SpellingChoice.only(NumberSpelling.POINT, NumberSpelling.POINTS_AND_COMMA);
  private static final Expr COMMAS =
      SpellingChoice.only(NumberSpelling.POINTS_AND_COMMA, NumberSpelling.POINT);
  private static final Expr GROUPS = Sql.countIf(NumberSpelling.POINTS_AND_COMMA.proves(TEXT));
  private static final Expr WHOLE =
      Sql.countIf(TEXT.fullMatch("[^0-9.,]*[1-9][0-9]{0,2}[^0-9.,]*"));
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

  private static Expr either(String marks) {
    return Sql.countIf(TEXT.fullMatch("[^0-9.,]*[1-9][0-9]{0,2}[" + marks + "][0-9]{3}[^0-9.,]*"));
  }

  /** Returns new decisions for those flat columns or leaves on which the marks have a bearing. */
  Map<String, TypingDecision> settle(TextValueCounter counter, List<TargetColumn> columns) {
    List<TargetColumn> open =
        equals(NONE)
            ? List.of()
            : withEitherMark(counter, Lists.filter(columns, DecimalMarks::isOpen));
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

  /**
   * Returns doubts for a file that has shown no mark, about declared columns whose only points are
   * as in 1.250. A writer that pads to three decimals would pad 980 too, and would have no decimal
   * commas in its other columns.
   *
   * @param delivered all of the file's columns, also those that the table keeps as text or ignores
   */
  static Map<String, TypingDecision> suspect(
      TextValueCounter counter, List<TargetColumn> assumed, Schema delivered) {
    List<TargetColumn> open =
        Lists.filter(
            assumed,
            column ->
                isOpen(column) && column.type() != null && column.earlier(Type.DOUBLE) == null);
    List<Counts> counts =
        counter.count(
            Lists.map(open, TargetColumn::evidence), List.of(POINT_OR_GROUP, POINTS, WHOLE));
    Map<String, TypingDecision> doubts = new HashMap<>();
    if (counts.stream().anyMatch(each -> each.of(POINTS) > 0)) {
      return doubts;
    }
    boolean hasComma = !open.isEmpty() && hasDecimalCommas(counter, delivered);
    for (int i = 0; i < open.size(); i++) {
      TargetColumn column = open.get(i);
      if (counts.get(i).of(POINT_OR_GROUP) > 0
          && (hasComma || (counts.get(i).of(WHOLE) > 0 && hasFewDecimals(column)))) {
        doubts.put(
            column.name(), doubted(column, hasComma ? BESIDE_COMMAS : "beside whole numbers"));
      }
    }
    return doubts;
  }

  /** A list of codes such as 1,2 is no fraction, so a column needs one that is unlike those. */
  private static boolean hasDecimalCommas(TextValueCounter counter, Schema delivered) {
    List<Expr> texts =
        delivered.fields().stream()
            .filter(field -> field.type().isText())
            .<Expr>map(field -> Sql.column(field.name()))
            .toList();
    Expr fractions = Sql.countIf(TEXT.fullMatch("-?0,[0-9]+|.*[.].*,.*|.*,[0-9]{2}"));
    return counter.count(texts, List.of(fractions, FITS_COMMA)).stream()
        .anyMatch(text -> text.of(fractions) > 0 && text.isAll(FITS_COMMA));
  }

  /** Keeps the columns that have a value such as 1.250, which spares the others a closer count. */
  private static List<TargetColumn> withEitherMark(
      TextValueCounter counter, List<TargetColumn> columns) {
    List<Counts> counts =
        counter.count(Lists.map(columns, TargetColumn::evidence), List.of(MARK_OR_GROUP));
    return IntStream.range(0, columns.size())
        .filter(i -> counts.get(i).of(MARK_OR_GROUP) > 0)
        .mapToObj(columns::get)
        .toList();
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
              : doubted(column, BESIDE_COMMAS));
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

  private static TypingDecision doubted(TargetColumn column, String where) {
    if (column.type() == null) {
      return TypeInference.ambiguous(NumberSpelling.PLAIN, NumberSpelling.POINTS_AND_COMMA);
    }
    String doubt =
        column.path()
            + " has points that may mark decimals or thousands, "
            + where
            + ". Say which in its contract: parse: '1,234.56' or parse: '1.234,56'";
    TextConverter asFraction =
        TypingDecision.read(column, NumberSpelling.PLAIN, column.type()).converter();
    return new TypingDecision(asFraction, doubt, true, Map.of());
  }
}
