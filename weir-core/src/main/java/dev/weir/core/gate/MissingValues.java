package dev.weir.core.gate;

import dev.weir.core.Lists;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.math.BigDecimal;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Turns the values that a contract calls {@code missing} into null. A number or a date among them
 * also counts where the file has it as a typed value, or spells it otherwise, as in -999.0.
 */
record MissingValues(List<String> texts) {
  /** A code such as 0000 is no number, and says nothing about 0. */
  private static final Pattern NUMBER =
      Pattern.compile("(?!-0$)-?(0|[1-9][0-9]*)([.][0-9]+)?([eE][+-]?[0-9]{1,2})?");

  private static final Pattern DATE = Pattern.compile("[0-9]{4}-[0-9]{2}-[0-9]{2}");
  private static final Pattern TIME = Pattern.compile(DATE + "([ T][0-9:.]+Z?)?");

  /** Returns a delivered value, which is to get this type, or null where it is missing. */
  Expr in(Expr value, Type delivered, @Nullable Type wanted) {
    if (!delivered.isText()) {
      return unless(value, typed(delivered));
    }
    // Writers that keep whole numbers in floats add .0, whatever else the column holds.
    List<String> floats =
        wanted != null && wanted.isText()
            ? List.of()
            : Lists.map(
                Lists.filter(numbers(), text -> text.matches("-?[0-9]+")), text -> text + ".0");
    List<Expr> missing = Lists.map(Sql.concat(texts, floats), Sql::literal);
    if (missing.isEmpty() || wanted == null || wanted.isText()) {
      return unless(value, missing);
    }
    // Outside text, the spaces around a value are no part of it.
    List<Expr> trimmed = Lists.map(Sql.concat(texts, floats), text -> Sql.literal(text.strip()));
    return value.onlyIf(Sql.not(Sql.in(value.trim(), trimmed).isTrue()));
  }

  /** Returns a number that was read from text, or null where it is a missing one. */
  Expr inNumber(Expr value, Type type) {
    return type.isNumber() ? unless(value, typed(type)) : value;
  }

  private List<String> numbers() {
    return Lists.filter(texts, NUMBER.asMatchPredicate());
  }

  private List<Expr> typed(Type type) {
    List<String> fitting =
        type.isNumber()
            ? numbers().stream()
                .map(BigDecimal::new)
                .filter(number -> holds(type, number))
                .map(number -> number.stripTrailingZeros().toPlainString())
                .toList()
            : type.isTime()
                ? Lists.filter(texts, (type.equals(Type.DATE) ? DATE : TIME).asMatchPredicate())
                : List.of();
    return Lists.map(fitting, text -> Sql.literal(text).cast(type));
  }

  /** A cast would round -999.9 to a whole number that is not missing. */
  private static boolean holds(Type type, BigDecimal number) {
    return type.isFloating() || number.stripTrailingZeros().scale() <= type.scale();
  }

  private static Expr unless(Expr value, List<Expr> missing) {
    return missing.isEmpty() ? value : value.onlyIf(Sql.not(Sql.in(value, missing).isTrue()));
  }
}
