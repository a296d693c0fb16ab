package dev.weir.formats.xlsx;

import dev.weir.core.Lists;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Shows whole numbers in a number format that makes codes of them, such as {@code 00000} or {@code
 * "INV-"0000}. A format for money, units, grouping or rounding is none.
 */
final class CodeFormat {
  private static final Pattern TOKEN =
      Pattern.compile("(?s)\"[^\"]*\"|[\\\\_*].|\\[[^]]*]|(?i:general)|.");
  private static final Pattern CONDITION =
      Pattern.compile("\\[(<=|>=|<>|<|>|=) *(-?[0-9]+(?:[.][0-9]+)?)]");
  private static final Pattern MONEY_OR_UNIT = Pattern.compile("(?s).*[\\p{Sc}%].*");
  private static final Pattern CODE_PREFIX = Pattern.compile("(?s).*(?:\\p{L}[-/_]|#) ?");
  private static final Pattern GROUPING = Pattern.compile("[\\p{Z},.'’]*");

  private final List<Section> sections;

  /**
   * Holds the part of a format for some of the numbers.
   *
   * @param digits its placeholders, each 0 or #
   * @param literals the text before each placeholder, and after the last
   */
  private record Section(
      Predicate<BigDecimal> applies, String digits, List<String> literals, boolean isCode) {}

  private CodeFormat(List<Section> sections) {
    this.sections = sections;
  }

  /** Returns null if the format shows no number as a code. */
  static @Nullable CodeFormat of(String format) {
    List<List<String>> parts = new ArrayList<>(List.of(new ArrayList<>()));
    for (Matcher token = TOKEN.matcher(format); token.find(); ) {
      if (token.group().equals(";")) {
        parts.add(new ArrayList<>());
      } else {
        parts.get(parts.size() - 1).add(token.group());
      }
    }
    // Without conditions, the sections are for numbers above, below and equal to zero.
    boolean bySign = !CONDITION.matcher(format).find();
    List<Section> sections = new ArrayList<>();
    for (int at = 0; at < Math.min(3, parts.size()); at++) {
      int sign = List.of(1, -1, 0).get(at);
      sections.add(
          section(
              parts.get(at),
              number -> !bySign || number.signum() == sign || (sign == 1 && parts.size() < 3)));
    }
    return sections.stream().anyMatch(Section::isCode) ? new CodeFormat(sections) : null;
  }

  private static Section section(List<String> tokens, Predicate<BigDecimal> unconditional) {
    Predicate<BigDecimal> applies = unconditional;
    StringBuilder digits = new StringBuilder();
    List<String> literals = new ArrayList<>();
    StringBuilder literal = new StringBuilder();
    boolean isQuantity = false;
    for (String token : tokens) {
      Matcher condition = CONDITION.matcher(token);
      if (condition.matches()) {
        applies = comparison(condition.group(1), new BigDecimal(condition.group(2)));
      } else if (token.matches("[0#]|(?i)general")) {
        digits.append(token.equals("#") ? '#' : '0');
        literals.add(literal.toString());
        literal.setLength(0);
      } else if (token.matches("[.,%?@Ee]|\\[[$][^-].*")) {
        isQuantity = true;
      } else if (token.length() == 1) {
        literal.append(token);
      } else if (token.startsWith("\"") || token.startsWith("\\")) {
        literal.append(token, 1, token.startsWith("\"") ? token.length() - 1 : 2);
      }
    }
    literals.add(literal.toString());
    return new Section(
        applies, digits.toString(), literals, !isQuantity && isCode(digits.toString(), literals));
  }

  private static Predicate<BigDecimal> comparison(String operator, BigDecimal bound) {
    return number ->
        operator.contains(List.of("<", "=", ">").get(Integer.signum(number.compareTo(bound)) + 1));
  }

  private static boolean isCode(String digits, List<String> literals) {
    String suffix = literals.get(digits.length());
    if (digits.isEmpty()
        || literals.stream().anyMatch(MONEY_OR_UNIT.asMatchPredicate())
        || suffix.matches("(?s)\\p{Z}+\\p{L}.*")) {
      return false;
    }
    boolean pads = digits.lastIndexOf('0', digits.length() - 2) >= 0;
    return pads
        || CODE_PREFIX.matcher(literals.get(0)).matches()
        || !literals.subList(1, digits.length()).stream().allMatch(GROUPING.asMatchPredicate());
  }

  /** Returns null for a number that the format would round, or does not show as a code. */
  @Nullable String show(String plain) {
    if (!plain.chars().allMatch(Character::isDigit)) {
      return null;
    }
    BigDecimal number = new BigDecimal(plain);
    Section section = Lists.find(sections, each -> each.applies().test(number)).orElse(null);
    if (section == null
        || !section.isCode()
        || (number.signum() == 0 && !section.digits().contains("0"))) {
      return null;
    }
    // The digits fill the placeholders from the right, and the first takes any that are left over.
    int surplus = plain.length() - section.digits().length();
    StringBuilder shown = new StringBuilder();
    for (int place = 0; place < section.digits().length(); place++) {
      shown.append(section.literals().get(place));
      if (place + surplus >= 0) {
        shown.append(plain, place == 0 ? 0 : place + surplus, place + surplus + 1);
      } else if (section.digits().charAt(place) == '0') {
        shown.append('0');
      }
    }
    return shown.append(section.literals().get(section.digits().length())).toString().strip();
  }
}
