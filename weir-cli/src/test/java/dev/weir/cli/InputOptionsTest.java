package dev.weir.cli;

import static dev.weir.cli.CommandLineProject.command;
import static dev.weir.formats.fixture.TestArchives.gzip;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests the options that say how to read a file, in each command that has them. */
class InputOptionsTest {
  private static final String CSV = "id;city\n1;Тверь\n2;Омск\n";
  private static final String ENCODING = "--encoding=windows-1251";

  private CommandLineProject project;
  private String file;

  @BeforeEach
  void save(@TempDir Path folder) {
    project = new CommandLineProject(folder);
    file = project.write("in/towns.csv", CSV.getBytes(Charset.forName("windows-1251"))).toString();
  }

  @Test
  void aDraftKeepsWhatTheOptionsSaid() {
    String out = "--out=" + project.root().resolve("tables/towns.yml");
    command("profile", file).exits(1).says("line 2", "--encoding");
    command("profile", file, "--encoding=cp-1251").exits(2).says("--encoding", "unknown encoding");
    command("profile", file, ENCODING, "--delimiter=;", out).exits(0);

    project.run(0);
    assertThat(project.rows("select city from towns order by id")).containsExactly("Тверь", "Омск");
  }

  @Test
  void aSuiteOfGreatExpectationsCanCheckAnyEncoding() {
    Path suite =
        project.write(
            "suite.json",
            """
            {"name": "towns", "expectations": [{"type": "expect_column_values_to_be_in_set",
              "kwargs": {"column": "city", "value_set": ["Тверь", "Омск"]}}]}
            """);

    command("check", file, "--suite=" + suite, ENCODING).exits(0);
    command("check", file, "--suite=" + suite, "--encoding=koi8-r").exits(1);
  }

  @Test
  void diffAndResolveReadAsTheOptionsSay() throws IOException {
    Path marked = project.write("marked.csv.gz", gzip("\uFEFF" + CSV));
    command("diff", file, marked.toString(), ENCODING).exits(0);

    Path json =
        project.write("two.json", "{\"a\": [{\"id\": 1, \"name\": \"Ива\"}], \"b\": [{\"n\": 2}]}");
    String out = "--out=" + project.root().resolve("out.csv");
    command("resolve", json.toString(), "--id=id", out).exits(1).says("`record`");
    command("resolve", json.toString(), "--id=id", out, "--record=a").exits(0);
    assertThat(project.read("out.csv")).hasLineCount(2);
  }
}
