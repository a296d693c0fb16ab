package dev.weir.core.check;

import dev.weir.core.result.CheckResult;
import dev.weir.core.result.Sample;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Type;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Hides the names of the fields inside sensitive columns. Where a type was inferred from JSON,
 * those are the objects' keys, which can be data. A message with a type or a path would show them.
 */
public record SensitiveStructKeys(List<String> keys) {
  /** Leaves out the names that the user has {@code written}, in a contract or a query. */
  public static SensitiveStructKeys of(List<Dataset> tables, String written) {
    return among(
        tables.stream()
            .flatMap(
                table ->
                    table.schema().fields().stream()
                        .filter(field -> table.hidden().containsKey(field.name()))),
        written);
  }

  static SensitiveStructKeys among(Stream<Field> columns, String written) {
    return new SensitiveStructKeys(
        columns
            .flatMap(field -> in(field.type()))
            .distinct()
            .filter(key -> !key.isBlank() && !isIn(key, written))
            .sorted(Comparator.comparing(String::length).reversed())
            .toList());
  }

  private static Stream<String> in(Type type) {
    return type.members().stream()
        .flatMap(
            member ->
                Stream.concat(
                    Stream.of(member.name()).filter(unused -> type.kind() == Type.Kind.STRUCT),
                    in(member.type())));
  }

  /** Tells whether a value of this type has named fields, at any depth. */
  public static boolean areIn(Type type) {
    return in(type).findAny().isPresent();
  }

  /** Spells the type of a sensitive column without the names of any fields. */
  public static String outline(Type type) {
    return !areIn(type)
        ? type.toString()
        : type.kind() == Type.Kind.LIST ? "list<" + outline(type.element()) + ">" : "struct";
  }

  private static Pattern word(String key) {
    return Pattern.compile("(?<![\\p{L}\\p{N}_])" + Pattern.quote(key) + "(?![\\p{L}\\p{N}_])");
  }

  private static boolean isIn(String key, String text) {
    return text.contains(key) && word(key).matcher(text).find();
  }

  boolean occurIn(String text) {
    return keys.stream().anyMatch(key -> isIn(key, text));
  }

  public String hideIn(String text) {
    String hidden = text;
    for (String key : keys) {
      hidden = word(key).matcher(hidden).replaceAll(Matcher.quoteReplacement(Sample.HIDDEN));
    }
    return hidden;
  }

  /** Hides the keys in a check's finding, and where a query has made them names of columns. */
  public CheckResult hideIn(CheckResult check) {
    if (keys.isEmpty() || check.rows() != null) {
      return check;
    }
    return check.reworded(
        this::hideIn,
        label ->
            keys.contains(label) && check.hidden().containsKey(label)
                ? "field " + (keys.indexOf(label) + 1)
                : label);
  }
}
