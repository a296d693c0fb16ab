package dev.weir.jdbc;

import dev.weir.core.config.Node;
import dev.weir.core.origin.Origin;
import dev.weir.jdbc.connection.ConnectionSettings;
import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Names a database's table for OpenLineage. It fills in no variable, which may be a secret. */
final class LineageNames {
  private static final Pattern URL =
      Pattern.compile(
          "(?:jdbc:)?(?<kind>postgres(?:ql)?|mysql|mariadb)://(?:[^/?]*@)?(?<host>[\\w.-]+)"
              + "(?::(?<port>[0-9]+))?/(?<database>[\\w-]+)(?:\\?.*)?");

  private LineageNames() {}

  static Origin.Name of(String connection, Node setting, String table) {
    Matcher url = URL.matcher(ConnectionSettings.urlOf(setting, Node::text).orElse("").strip());
    if (!url.matches()) {
      return new Origin.Name(null, connection + "." + table);
    }
    boolean isPostgres = url.group("kind").startsWith("postgres");
    String[] parts = table.split("\\.(?=(?:[^\"]*\"[^\"]*\")*[^\"]*$)", -1);
    UnaryOperator<String> asStored =
        part ->
            isPostgres && !part.startsWith("\"")
                ? part.toLowerCase(Locale.ROOT)
                : part.replaceAll("[\"`]", "");
    String name = Arrays.stream(parts).map(asStored).collect(Collectors.joining("."));
    if (isPostgres && parts.length == 1) {
      name = "public." + name;
    }
    String port = Objects.requireNonNullElse(url.group("port"), isPostgres ? "5432" : "3306");
    return new Origin.Name(
        (isPostgres ? "postgres://" : "mysql://") + url.group("host") + ":" + port,
        parts.length < (isPostgres ? 3 : 2) ? url.group("database") + "." + name : name);
  }
}
