package dev.weir.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.cli.TempProject.Result;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Runs {@code weir check} on small suites. In their JSON, a single quote stands for a double. */
abstract class GxTest {
  static final String PEOPLE =
      """
      id,age,kind,score,born,ok,город,full name
      1,10,a,0.1,2001-01-01,true,Омск,Ann Lee
      2,20,b,0.2,2002-01-01,false,Тверь,Bob
      3,30,ab,30,2003-01-01,true,Омск,a.b
      4,,,,,,,
      """;

  @TempDir Path temp;
  TempProject folder;

  @BeforeEach
  void createFolder() {
    folder = new TempProject(temp);
  }

  /** An expectation, named without its {@code expect_}. */
  static String expect(String type, String kwargs) {
    String name = type.equals("unexpected_rows_expectation") ? type : "expect_" + type;
    return ("{'type': '" + name + "', 'kwargs': {" + kwargs + "}}").replace('\'', '"');
  }

  static String suite(String... expectations) {
    return "{\"name\": \"people\", \"expectations\": [\n" + String.join(",\n", expectations) + "]}";
  }

  Result check(String csv, String suite, String... options) {
    return check(folder.write("data.csv", csv), suite, options);
  }

  Result check(Path data, String suite, String... options) {
    List<String> args =
        new ArrayList<>(
            List.of(
                "check",
                data.toString(),
                "--json",
                "--suite=" + folder.write("suite.json", suite)));
    args.addAll(List.of(options));
    return TempProject.command(args.toArray(String[]::new));
  }

  Path parquet(String query) {
    Path file = temp.resolve("data.parquet");
    TempProject.execute("jdbc:duckdb:", "copy (" + query + ") to '" + file + "'");
    return file;
  }

  /** A part of the first result, as JSON with single quotes. */
  static String first(Result result, String path) {
    JsonNode part = result.json().at("/results/0" + path);
    return part.toString().replace('"', '\'');
  }
}
