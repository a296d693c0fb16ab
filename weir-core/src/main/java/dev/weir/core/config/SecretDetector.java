package dev.weir.core.config;

import java.util.Set;
import java.util.regex.Pattern;

/** Decides which texts of a YAML file its errors must not quote. */
final class SecretDetector {
  /** These sections of the settings hold passwords or addresses. */
  private static final Set<String> SECTIONS = Set.of("connections", "catalog", "s3", "notify");

  /** In those sections, the values of these keys are only choices, names and amounts. */
  private static final Set<String> HARMLESS =
      Set.of(
          "on",
          "tables",
          "owners",
          "timeout",
          "query_timeout",
          "retries",
          "tls",
          "type",
          "port",
          "topic",
          "start",
          "format",
          "key_format");

  /** Matches an address with a login, a query or a long path, or a password after its name. */
  private static final Pattern SECRET_TEXT =
      Pattern.compile(
          "(?i)\\A\\S*(?:[a-z]://\\S*[@?]|https?://[^/\\s]+/\\S|jdbc:)|(?:password|pwd|secret|token)\\w*"
              + " ?[=:]");

  private SecretDetector() {}

  /** Tells whether a key's value may be secret, given whether the map around it may be. */
  static boolean areUnder(String key, boolean inSecret, boolean isSettings) {
    return inSecret
        ? !HARMLESS.contains(key)
        : isSettings ? SECTIONS.contains(key) : key.equals("kafka");
  }

  static boolean mayBeIn(String text) {
    return SECRET_TEXT.matcher(text).find();
  }

  /**
   * Tells whether a key in a secret section is safe to quote. A comma or a missing space can turn a
   * password into a key, and such a key has no value.
   */
  static boolean isPlainKey(String key, Node value, int depth) {
    return (depth == 0 || !value.isNull()) && key.matches("[A-Za-z][A-Za-z_.-]{0,40}");
  }
}
