package dev.weir.core.text;

import com.google.i18n.phonenumbers.NumberParseException;
import com.google.i18n.phonenumbers.PhoneNumberUtil;
import dev.weir.core.config.Node;
import dev.weir.core.sql.TextTest;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Accepts a phone number that its country's numbering plan allows.
 *
 * @param region the country of numbers without a country code; null to refuse those
 */
public record PhoneNumber(@Nullable String region) implements TextTest {
  // The library would also pick a number out of a sentence, and read letters as keypad digits.
  private static final String NUMBER_ALONE =
      "(?iu)[+(\\d][-+()./\\d\\h\\u2010-\\u2015]{2,60}(?<=[\\d)])"
          + "(?:,?\\h?(?:x|ext\\.?|extension|доб\\.?|#)\\h?\\d{1,9})?";

  /** Reads the code of a country that has a numbering plan. */
  public static String readRegion(Node node) {
    String region = node.text().toUpperCase(Locale.ROOT);
    if (!PhoneNumberUtil.getInstance().getSupportedRegions().contains(region)) {
      throw node.expected("a two-letter country code such as US, GB or RU");
    }
    return region;
  }

  @Override
  public Predicate<String> compile() {
    PhoneNumberUtil plans = PhoneNumberUtil.getInstance();
    Predicate<String> isAlone = Pattern.compile(NUMBER_ALONE).asMatchPredicate();
    return text -> {
      try {
        return isAlone.test(text) && plans.isValidNumber(plans.parse(text, region));
      } catch (NumberParseException e) {
        return false;
      }
    };
  }
}
