package dev.weir.core.text;

import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.TextTest;
import java.util.Currency;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists the well-known formats of the {@code format} check, each with its test. */
public enum TextFormat {
  EMAIL(
      "an e-mail address",
      "`name@host`, in any script, of at most 254 characters. The name is at most 64, with no"
          + " quotes, spaces or doubled dots. The host has a dot, and ends in a label of two or"
          + " more characters that starts with a letter."),
  PHONE(
      "a phone number",
      "A number that libphonenumber holds valid for its country, with any spaces, dashes, dots,"
          + " slashes and brackets, and perhaps an extension (`x12`, `ext. 12`, `доб. 12`). It has"
          + " `+` and the country code, unless `region` is given."),
  URL(
      "a URL",
      "Any scheme, `://` and a host, which is a name in any script or an IP address. A user, a"
          + " port up to 65535, a path, a query and a fragment are optional. No spaces, control"
          + " characters, `<`, `>` or `\"`."),
  UUID(
      "a UUID",
      "32 hexadecimal digits in either case, of any version: grouped 8-4-4-4-12, the same in"
          + " braces, or with no hyphens."),
  IP("an IP address", "`ipv4` or `ipv6`."),
  IPV4("an IPv4 address", "Four numbers from 0 to 255 with dots between, and no leading zeros."),
  IPV6(
      "an IPv6 address",
      "Full, shortened by `::`, or ending in an IPv4 address. No zone, prefix length or brackets."),
  IBAN(
      "an IBAN",
      "Its country's length and layout, and the mod 97 check digits. Either case; may be grouped."),
  CARD("a card number", "12 to 19 digits, the last a Luhn check digit; may be grouped."),
  COUNTRY(
      "a two-letter country code",
      "An assigned ISO 3166-1 alpha-2 code, in capitals. `UK`, `EU` and `XK` are not assigned."),
  COUNTRY_ALPHA3(
      "a three-letter country code", "An assigned ISO 3166-1 alpha-3 code, in capitals."),
  CURRENCY(
      "a currency code",
      "An ISO 4217 code in capitals, from the Java runtime's list, which keeps withdrawn codes such"
          + " as `DEM`."),
  INN(
      "an INN",
      "A Russian taxpayer number: 10 digits with one check digit, or 12 with two; may be grouped."),
  OGRN(
      "an OGRN",
      "A Russian registration number that does not start with 0: 13 digits checked mod 11, or 15"
          + " (OGRNIP) checked mod 13; may be grouped."),
  SNILS(
      "a SNILS",
      "A Russian insurance number: 9 digits and two check digits, mod 101; may be grouped. Numbers"
          + " up to 001-001-998 have no check.");

  private static final int LONGEST_EMAIL = 254;

  private final String noun;
  private final String rule;

  TextFormat(String noun, String rule) {
    this.noun = noun;
    this.rule = rule;
  }

  /** Completes "must be ...". */
  public String noun() {
    return noun;
  }

  /** Describes what passes, in Markdown. */
  public String rule() {
    return rule;
  }

  /** Tests that text has this format. The region is the country of national phone numbers. */
  public Expr accepts(Expr text, @Nullable String region) {
    return switch (this) {
      case EMAIL ->
          Sql.ifElse(
              text.length().le(Sql.literal(LONGEST_EMAIL)),
              Sql.and(
                  matches(text, AddressPatterns.EMAIL),
                  matches(text, AddressPatterns.SHORT_MAILBOX)),
              Sql.FALSE);
      case PHONE -> passes(text, new PhoneNumber(region));
      case URL -> matches(text, AddressPatterns.URL);
      case UUID -> matches(text, AddressPatterns.UUID);
      case IP -> matches(text, AddressPatterns.IPV4 + "|" + AddressPatterns.IPV6);
      case IPV4 -> matches(text, AddressPatterns.IPV4);
      case IPV6 -> matches(text, AddressPatterns.IPV6);
      case IBAN -> passes(text, CheckDigits.IBAN);
      case CARD -> passes(text, CheckDigits.CARD);
      case COUNTRY -> among(text, countries(Locale.IsoCountryCode.PART1_ALPHA2));
      case COUNTRY_ALPHA3 -> among(text, countries(Locale.IsoCountryCode.PART1_ALPHA3));
      case CURRENCY -> among(text, currencies());
      case INN -> passes(text, CheckDigits.INN);
      case OGRN -> passes(text, CheckDigits.OGRN);
      case SNILS -> passes(text, CheckDigits.SNILS);
    };
  }

  private static Stream<String> countries(Locale.IsoCountryCode part) {
    return Locale.getISOCountries(part).stream();
  }

  private static Stream<String> currencies() {
    // Java 17 lacks Uruguay's wage index unit.
    return Stream.concat(
        Currency.getAvailableCurrencies().stream().map(Currency::getCurrencyCode),
        Stream.of("UYW"));
  }

  private static Expr among(Expr text, Stream<String> codes) {
    return matches(text, codes.sorted().collect(Collectors.joining("|")));
  }

  private static Expr matches(Expr text, String regex) {
    return text.fullMatch("(?:" + regex + ")");
  }

  /** Returns a condition that a test in Java accepts the text. */
  public static Expr passes(Expr text, TextTest test) {
    return Sql.call(Fn.TEST, text, Sql.literal(test));
  }
}
