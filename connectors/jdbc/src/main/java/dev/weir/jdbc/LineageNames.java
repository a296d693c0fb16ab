package dev.weir.jdbc;

import dev.weir.core.config.Node;
import dev.weir.core.origin.Origin;
import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A database's table as OpenLineage names it. No variable is filled in, as it may be a secret. */
final class LineageNames {
  private static final Pattern URL =
      Pattern.compile(
          "(?:jdbc:)?(?<kind>postgres(?:ql)?|mysql|mariadb)://(?:[^/?]*@)?(?<host>[\\w.-]+)"
              + "(?::(?<port>[0-9]+))?/(?<database>[\\w-]+)(?:\\?.*)?");

  private LineageNames() {}

  static Origin.Name of(String connection, Node setting, String table) {
    Matcher url = URL.matcher(urlOf(setting).strip());
    if (!url.matches()) {
      return new Origin.Name(null, connection + "." + table);
    }
    boolean isPostgres = url.group("kind").startsWith("postgres");
    String[] parts = table.split("\\.(?=(?:[^\"]*\"[^\"]*\")*[^\"]*$)", -1);
    String name =
        Arrays.stream(parts)
            .map(
                part ->
                    isPostgres && !part.startsWith("\"")
                        ? part.toLowerCase(Locale.ROOT)
                        : part.replaceAll("[\"`]", ""))
            .collect(Collectors.joining("."));
    if (isPostgres && parts.length == 1) {
      name = "public." + name;
    }
    return new Origin.Name(
        (isPostgres ? "postgres://" : "mysql://")
            + url.group("host")
            + ":"
            + Objects.requireNonNullElse(url.group("port"), isPostgres ? "5432" : "3306"),
        parts.length < (isPostgres ? 3 : 2) ? url.group("database") + "." + name : name);
  }

  private static String urlOf(Node setting) {
    if (setting.kind() != Node.Kind.MAP) {
      return setting.text();
    }
    Optional<Node> host = setting.get("host");
    return host.isPresent()
        ? "postgres://"
            + host.get().text()
            + setting.get("port").map(port -> ":" + port.text()).orElse("")
            + "/"
            + setting.get("database").or(() -> setting.get("dbname")).map(Node::text).orElse("")
        : setting.entries().stream()
            .filter(entry -> entry.key().text().matches("url|jdbc|jdbc_url|uri|dsn"))
            .map(entry -> entry.value().text())
            .findFirst()
            .orElse("");
  }
}
