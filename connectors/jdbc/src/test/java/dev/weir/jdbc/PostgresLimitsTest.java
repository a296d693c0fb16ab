package dev.weir.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.ExitCode;
import dev.weir.core.Names;
import dev.weir.core.builtin.CheckRegistry;
import dev.weir.core.check.CheckType;
import dev.weir.core.config.YamlParser;
import dev.weir.core.contract.ContractReader;
import dev.weir.core.result.Verdict;
import dev.weir.core.sql.Relation;
import dev.weir.core.text.TextFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Keeps the table of exceptions true, and so notices a check that starts to leave the database. */
class PostgresLimitsTest {
  private static final Path PAGE = Path.of("../../docs/engines.md");
  private static final Pattern TABLE = Pattern.compile("(?s)(?<=-->\n).*(?=<!-- End)");
  private static final String TEXT = "v;a";

  private final Loader database = new Loader();
  private final Map<String, Set<String>> byLimit = new TreeMap<>();

  @Test
  void theTableIsCurrent(@TempDir Path folder) throws IOException {
    for (CheckType type : CheckRegistry.types().values()) {
      for (CheckType.Example example : type.examples().stream().limit(1).toList()) {
        probe(folder, "`" + type.name() + "`", example.yaml(), example.failing(), example.other());
      }
    }
    for (String format : Names.all(TextFormat.class)) {
      probe(
          folder,
          "`format: " + format + "`",
          "format: {column: v, format: " + format + "}",
          TEXT,
          "");
    }
    for (String regex : List.of("\\bx", "(x)\\1", "(?m)^x", "x++", "x{256}", "(?i)^(?!\\d)\\w+$")) {
      probe(
          folder,
          "a regex like `" + regex + "`",
          "matches: {column: v, regex: '" + regex + "'}",
          TEXT,
          "");
    }
    probe(
        folder,
        "a check of text on a double",
        "length: {column: v, min: 1}",
        "select 1::double as v",
        "");
    probe(folder, "a check of times on text", "not_in_future: v", TEXT, "");

    StringBuilder table = new StringBuilder("\n| PostgreSQL cannot | Checks |\n|---|---|\n");
    byLimit.forEach(
        (limit, checks) -> table.append("| " + limit + " | " + String.join(", ", checks) + " |\n"));
    String page =
        TABLE.matcher(Files.readString(PAGE)).replaceFirst(Matcher.quoteReplacement(table + "\n"));
    if (System.getProperty("weir.regenerate") != null) {
      Files.writeString(PAGE, page);
    }
    assertThat(PAGE).usingCharset(UTF_8).hasContent(page);
  }

  /** Data is CSV with a semicolon for each line break, or a query. */
  private void probe(Path folder, String label, String check, String data, String other)
      throws IOException {
    String yaml = "checks:\n  - " + check.strip().replace("\n", "\n    ");
    Path file =
        data.startsWith("select")
            ? Loader.BENCH.writer().writeWorkingFile(new Relation.UserQuery(data)).path()
            : Files.writeString(folder.resolve("data.csv"), data.replace(';', '\n'));
    Map<String, Path> others =
        other.isEmpty()
            ? Map.of()
            : Map.of(
                "other", Files.writeString(folder.resolve("other.csv"), other.replace(';', '\n')));
    Verdict verdict =
        database.check(
            file, ContractReader.read("data", YamlParser.parse(yaml, "data.yml"), yaml), others);
    assertThat(verdict.exitCode()).as("%s", verdict).isIn(ExitCode.PASSED, ExitCode.DATA_FAILED);
    Matcher limit = Pattern.compile("because it cannot (.*)").matcher(verdict.notes().get(0));
    if (limit.find()) {
      byLimit.computeIfAbsent(limit.group(1), unused -> new LinkedHashSet<>()).add(label);
    }
  }
}
