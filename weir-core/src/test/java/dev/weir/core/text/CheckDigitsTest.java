package dev.weir.core.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;

/** Of all the endings that a number could have, only the one that its standard gives passes. */
class CheckDigitsTest {
  @Property(tries = 200, seed = "1")
  void iban(@ForAll @LongRange(max = 999_999_999_999_999_999L) long account) {
    String digits = padded(account, 18);
    // DE is 13 14.
    int check = 98 - new BigInteger(digits + "131400").mod(BigInteger.valueOf(97)).intValue();
    assertThat(accepted(CheckDigits.IBAN, "DE", 2, digits)).containsExactly(check);
  }

  @Property(tries = 300, seed = "2")
  void card(@ForAll @LongRange(min = 10_000_000_000L, max = 999_999_999_999_999_999L) long body) {
    int[] doubled = {0, 2, 4, 6, 8, 1, 3, 5, 7, 9};
    int sum = 0;
    for (long rest = body; rest > 0; rest /= 100) {
      sum += doubled[(int) (rest % 10)] + (int) (rest / 10 % 10);
    }
    assertThat(accepted(CheckDigits.CARD, body + " ", 1, "")).containsExactly((10 - sum % 10) % 10);
  }

  @Property(tries = 300, seed = "3")
  void innOfACompany(@ForAll @LongRange(min = 1, max = 999_999_999) long body) {
    String digits = padded(body, 9);
    assertThat(accepted(CheckDigits.INN, digits, 1, ""))
        .containsExactly(weighed(digits, 2, 4, 10, 3, 5, 9, 4, 6, 8) % 11 % 10);
  }

  @Property(tries = 300, seed = "4")
  void innOfAPerson(@ForAll @LongRange(min = 1, max = 9_999_999_999L) long body) {
    String digits = padded(body, 10);
    int first = weighed(digits, 7, 2, 4, 10, 3, 5, 9, 4, 6, 8) % 11 % 10;
    int second = weighed(digits + first, 3, 7, 2, 4, 10, 3, 5, 9, 4, 6, 8) % 11 % 10;
    assertThat(accepted(CheckDigits.INN, digits, 2, "")).containsExactly(first * 10 + second);
  }

  @Property(tries = 300, seed = "5")
  void ogrn(
      @ForAll @LongRange(min = 100_000_000_000L, max = 999_999_999_999L) long body,
      @ForAll @IntRange(max = 99) int more) {
    long longer = body * 100 + more;
    assertThat(accepted(CheckDigits.OGRN, "" + body, 1, ""))
        .containsExactly((int) (body % 11 % 10));
    assertThat(accepted(CheckDigits.OGRN, "" + longer, 1, ""))
        .containsExactly((int) (longer % 13 % 10));
  }

  @Property(tries = 1000, seed = "6")
  void snils(@ForAll @LongRange(min = 1_001_999, max = 999_999_999) long body) {
    String digits = padded(body, 9);
    int rest = weighed(digits, 9, 8, 7, 6, 5, 4, 3, 2, 1) % 101;
    assertThat(accepted(CheckDigits.SNILS, digits.replaceAll("...", "$0-"), 2, ""))
        .containsExactly(rest == 100 ? 0 : rest);
  }

  private static List<Integer> accepted(CheckDigits kind, String before, int width, String after) {
    var test = kind.compile();
    return IntStream.range(0, width == 1 ? 10 : 100)
        .filter(check -> test.test(before + padded(check, width) + after))
        .boxed()
        .toList();
  }

  private static String padded(long number, int width) {
    return String.format(Locale.ROOT, "%0" + width + "d", number);
  }

  private static int weighed(String digits, int... weights) {
    return IntStream.range(0, weights.length).map(i -> weights[i] * (digits.charAt(i) - '0')).sum();
  }
}
