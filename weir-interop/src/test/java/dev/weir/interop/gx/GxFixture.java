package dev.weir.interop.gx;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.interop.SuiteFolder;
import dev.weir.interop.SuiteFolder.Report;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Checks data against small suites. In their JSON, a single quote stands for a double. */
abstract class GxFixture {
  static final String PEOPLE =
      """
      id,age,kind,score,born,ok,город,full name
      1,10,a,0.1,2001-01-01,true,Омск,Ann Lee
      2,20,b,0.2,2002-01-01,false,Тверь,Bob
      3,30,ab,30,2003-01-01,true,Омск,a.b
      4,,,,,,,
      """;

  @TempDir Path temp;
  SuiteFolder folder;

  @BeforeEach
  void createFolder() {
    folder = new SuiteFolder(temp);
  }

  /** An expectation, named without its {@code expect_}. */
  static String expect(String type, String kwargs) {
    String name = type.equals("unexpected_rows_expectation") ? type : "expect_" + type;
    return ("{'type': '" + name + "', 'kwargs': {" + kwargs + "}}").replace('\'', '"');
  }

  static String suite(String... expectations) {
    return "{\"name\": \"people\", \"expectations\": [\n" + String.join(",\n", expectations) + "]}";
  }

  Report check(String csv, String suite) {
    return check(csv, suite, Map.of());
  }

  Report check(String csv, String suite, Map<String, String> parameters) {
    folder.write("suite.json", suite);
    return folder.check(folder.write("data.csv", csv), "suite.json", parameters);
  }

  Report check(Path data, String suite) {
    folder.write("suite.json", suite);
    return folder.check(data, "suite.json");
  }

  Path parquet(String query) {
    return folder.parquet(query);
  }

  /** A part of the first result, as JSON with single quotes. */
  static String first(Report result, String path) {
    JsonNode part = result.tree().at("/results/0" + path);
    return part.toString().replace('"', '\'');
  }
}
