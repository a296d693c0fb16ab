package dev.weir.core.text;

import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Recognises single values that are personal or secret by their form alone. */
public enum PersonalText {
  SECRET(
      "a key, a token or a password",
      "\\b(?:[srp]k_(?:live|test)_|sk-(?=\\S*[0-9])|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|whsec_|AIza)[\\w-]{8}|\\b(?:AKIA|ASIA)[0-9A-Z]{16}|\\beyJ[\\w-]{8,}\\.[\\w-]{8}|-----BEGIN"
          + " [A-Z ]*PRIVATE"
          + " KEY|\\$(?:2[aby]|argon2\\w*)\\$|://[^/\\s:@]*:[^/\\s@]+@|hooks\\.slack\\.com/services/|\\bBearer"
          + " [\\w.-]{12}"
          + "|(?i:(?:password|passwd|pwd|secret|token|api[_-]?key|signature)\"?\\s?[=:]\\s?\"?[^\\s\"]{4})"),
  EMAIL("an e-mail address", "[^\\s@]@[^\\s@]+[.][^\\s@0-9.]{2}"),
  SOCIAL_SECURITY_NUMBER(
      "a social security number", "(?<![\\w-])[0-9]{3}-[0-9]{2}-[0-9]{4}(?![\\w-])"),
  TELEPHONE(
      "a telephone number",
      "(?<![\\w:])[+][1-9](?:[ ()-]{0,2}[0-9]){9,14}(?![0-9.])|[(][0-9]{3}[)] ?[0-9]{3}-[0-9]{4}"),
  CARD("a card number", "(?<![\\w.-])[3-6](?:[ -]?[0-9]){14,15}(?![\\w-])"),
  IBAN("an IBAN", "\\b[A-Z]{2}[0-9]{2}(?: ?[A-Z0-9]{4}){2,7}(?: ?[A-Z0-9]{1,3})?\\b");

  private final String noun;
  private final Pattern pattern;

  PersonalText(String noun, String regex) {
    this.noun = noun;
    this.pattern = Pattern.compile(regex);
  }

  /** Names the personal value that a text holds anywhere in it, such as "an e-mail address". */
  public static Optional<String> in(String text) {
    return Stream.of(values())
        .filter(kind -> kind.pattern.matcher(text).results().anyMatch(kind::confirms))
        .map(kind -> kind.noun)
        .findFirst();
  }

  private boolean confirms(MatchResult found) {
    return switch (this) {
      case CARD -> CheckDigits.CARD.compile().test(found.group());
      case IBAN -> CheckDigits.IBAN.compile().test(found.group());
      default -> true;
    };
  }
}
