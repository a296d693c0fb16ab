package dev.weir.pipeline.erase;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.core.Lists;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.TextFunction;
import java.nio.charset.Charset;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the values that identify erased rows in other text. A value counts only as a whole word, in
 * any letter case.
 */
final class ValueFinder implements TextFunction {
  static final ValueFinder NONE = new ValueFinder(List.of());

  private static final String ERASED = "(erased)";
  private static final int PREFIX = 3;
  private static final Pattern INITIAL = Pattern.compile("(?<!\\p{L})\\p{L}");

  private final List<String> values;
  private final Map<String, List<String>> byPrefix;

  ValueFinder(Collection<String> given) {
    this.values =
        given.stream()
            .filter(value -> value.length() >= PREFIX)
            .map(ValueFinder::folded)
            .distinct()
            .sorted(Comparator.comparingInt(String::length).reversed())
            .toList();
    this.byPrefix = new HashMap<>(Lists.groupBy(values, value -> value.substring(0, PREFIX)));
  }

  boolean isEmpty() {
    return values.isEmpty();
  }

  /** Unlike {@link String#toLowerCase}, this keeps every character in its place. */
  private static String folded(String text) {
    char[] lower = text.toCharArray();
    for (int i = 0; i < lower.length; i++) {
      lower[i] = Character.toLowerCase(lower[i]);
    }
    return new String(lower);
  }

  /** Tests a text in SQL. */
  Expr isIn(Expr text) {
    return removedFrom(text).ne(text).isTrue();
  }

  Expr removedFrom(Expr text) {
    return Sql.call(Fn.APPLY, text, Sql.literal(this));
  }

  /** Returns the text with a mark in place of each value. */
  @Override
  public String apply(String text) {
    StringBuilder rest = new StringBuilder(text.length());
    String lower = folded(text);
    for (int at = 0; at < text.length(); ) {
      int length = lengthAt(lower, at);
      if (length > 0) {
        rest.append(ERASED);
      } else {
        rest.append(text.charAt(at));
      }
      at += Math.max(1, length);
    }
    return rest.toString();
  }

  private int lengthAt(String text, int at) {
    if (at + PREFIX > text.length() || isInWord(text, at - 1)) {
      return 0;
    }
    for (String value : byPrefix.getOrDefault(text.substring(at, at + PREFIX), List.of())) {
      if (text.startsWith(value, at) && !isInWord(text, at + value.length())) {
        return value.length();
      }
    }
    return 0;
  }

  private static boolean isInWord(String text, int at) {
    return at >= 0 && at < text.length() && Character.isLetterOrDigit(text.charAt(at));
  }

  /** Returns the ways in which files commonly spell the values, with a character for each byte. */
  List<String> spellings(@Nullable Charset declared) {
    Set<Charset> charsets =
        new HashSet<>(List.of(UTF_8, UTF_16LE, UTF_16BE, Charset.forName("windows-1252")));
    Optional.ofNullable(declared).filter(Charset::canEncode).ifPresent(charsets::add);
    Set<String> all = new HashSet<>();
    for (String value : values.stream().flatMap(ValueFinder::cases).distinct().toList()) {
      StringBuilder json = new StringBuilder();
      value
          .chars()
          .forEach(
              c ->
                  json.append(
                      c > 126
                          ? "\\u%04x".formatted(c)
                          : c == '"' ? "\\\"" : Character.toString(c)));
      String xml = value.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
      for (String text : List.of(value, json.toString(), xml, value.replace("\"", "\"\""))) {
        charsets.stream()
            .filter(charset -> charset.newEncoder().canEncode(text))
            .forEach(charset -> all.add(ByteSearch.folded(text.getBytes(charset))));
      }
    }
    return List.copyOf(all);
  }

  private static Stream<String> cases(String value) {
    return Stream.of(
        value,
        value.toUpperCase(Locale.ROOT),
        INITIAL.matcher(value).replaceAll(letter -> letter.group().toUpperCase(Locale.ROOT)));
  }
}
