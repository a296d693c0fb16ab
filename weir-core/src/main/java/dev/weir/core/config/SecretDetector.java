package dev.weir.core.config;

import java.util.Set;
import java.util.regex.Pattern;

/** Decides which texts of a YAML file its errors must not quote. */
final class SecretDetector {
  /** The keys under which settings are passwords or addresses, or stand beside those. */
  private static final Set<String> SECTIONS = Set.of("connections", "catalog", "s3", "notify");

  /** The keys in those sections whose values are choices, names and amounts. */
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

  /** An address with a login, a query or a long path, or a password after its name. */
  private static final Pattern SECRET_TEXT =
      Pattern.compile(
          "(?i)\\A\\S*(?:[a-z]://\\S*[@?]|https?://[^/\\s]+/\\S|jdbc:)|(?:password|pwd|secret|token)\\w*"
              + " ?[=:]");

  private SecretDetector() {}

  /** Whether the value of a key may be secret, given whether that of the map around it may. */
  static boolean areUnder(String key, boolean inSecret, boolean isSettings) {
    return inSecret
        ? !HARMLESS.contains(key)
        : isSettings ? SECTIONS.contains(key) : key.equals("kafka");
  }

  static boolean mayBeIn(String text) {
    return SECRET_TEXT.matcher(text).find();
  }

  /**
   * Whether a key in a secret section is surely one. A comma or a missing space can make a key of a
   * password, and such a key has no value.
   */
  static boolean isPlainKey(String key, Node value, int depth) {
    return (depth == 0 || !value.isNull()) && key.matches("[A-Za-z][A-Za-z_.-]{0,40}");
  }
}
