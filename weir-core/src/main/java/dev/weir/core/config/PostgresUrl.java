package dev.weir.core.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.List;
import java.util.Optional;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Parses a PostgreSQL address as people paste it: {@code postgresql://}, {@code postgres://},
 * SQLAlchemy's or JDBC's.
 *
 * @param jdbc the JDBC URL, without the login that stood before the host
 */
public record PostgresUrl(String jdbc, @Nullable String user, @Nullable String password) {
  /** The driver would log a bad URL's password. A logger keeps its level while it is held. */
  private static final Logger DRIVER_LOG = Logger.getLogger("org.postgresql");

  private static final String SCHEME = "(?i)(?:jdbc:)?postgres(?:ql)?(?:\\+\\w+)?://";
  private static final String HOST = "(?:\\[[^]]*]|[^/?@:,]+)(?::[0-9]+)?";

  /** Matches the hosts, the database and its options. An @ before an option ends a login. */
  private static final String PLACE =
      "((?:" + HOST + "(?:," + HOST + ")*)?)(?:/|(?=[?])|$)([^@?]*(?:[?](?:\\w+=.*|[^@]*))?)";

  /** The second form is for a password from a variable, which nobody has escaped. */
  private static final List<Pattern> FORMS =
      List.of(
          Pattern.compile(SCHEME + "(?:([^:/?]*)(?::([^/]*))?@)?" + PLACE),
          Pattern.compile(SCHEME + "([^:/?]*):(.*)@" + PLACE));

  public static Optional<PostgresUrl> parse(String text) {
    DRIVER_LOG.setLevel(Level.OFF);
    for (Pattern form : FORMS) {
      Matcher parts = form.matcher(text.strip());
      if (parts.matches()) {
        String hosts = parts.group(3).isEmpty() ? "localhost" : parts.group(3);
        return Optional.of(
            new PostgresUrl(
                "jdbc:postgresql://" + hosts + "/" + parts.group(4),
                decoded(parts.group(1)),
                decoded(parts.group(2))));
      }
    }
    return Optional.empty();
  }

  private static @Nullable String decoded(@Nullable String text) {
    return text == null
        ? null
        : URLDecoder.decode(
            text.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8);
  }

  @Override
  public String toString() {
    return jdbc.replaceFirst("[?].*", "");
  }
}
