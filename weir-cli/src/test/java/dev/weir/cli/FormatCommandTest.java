package dev.weir.cli;

import static dev.weir.formats.fixture.TestArchives.gzip;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.cli.startup.SampleFiles;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.FileHead;
import dev.weir.core.input.Format;
import dev.weir.core.input.ReadOptions;
import dev.weir.core.input.Records;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** How the command line reaches the formats: through pipes, options, the help and the registry. */
class FormatCommandTest extends CommandLineFixture {
  private static final String COLUMNS = "columns: {id: {type: int}, amount: {type: int}}\n";
  private static final String GOOD = "id,amount\n1,10\n";

  @Test
  void standardInputIsToldByItsContent() throws IOException {
    pipe(GOOD.getBytes(UTF_8)).exits(0);
    pipe("ORCID,id,amount\na,1,2\n".getBytes(UTF_8)).says("ORCID");
    pipe(gzip(GOOD + "2,x\n")).exits(1).says("line 3: amount");
    pipe(new byte[0]).exits(1).says("standard input is empty");
  }

  @Test
  void inputFormatOverridesTheName() {
    check("o.parquet", GOOD.getBytes(UTF_8), "--input-format", "CSV").exits(0);
    pipe(GOOD.getBytes(UTF_8), "--input-format", "avro").exits(1).says("not whole Avro");
    pipe(GOOD.getBytes(UTF_8), "--input-format", "cvs").exits(2).says("no format 'cvs'");
  }

  @Test
  void theTrainingRunsSamplesAreRead() throws IOException {
    for (Map.Entry<String, byte[]> sample : SampleFiles.all().entrySet()) {
      checkAt(project.write(sample.getKey(), sample.getValue()).toString(), SampleFiles.CONTRACT)
          .exits(0)
          .says(" record");
    }
  }

  /** A format of the tests' own: a signature line, which the CSV reader then skips as a title. */
  public static final class LedgerFormat implements Format {
    @Override
    public List<String> extensions() {
      return List.of("ledger");
    }

    @Override
    public Match match(FileHead head) {
      return head.start().startsWith("{LEDGER}") ? Match.SIGNATURE : Match.NONE;
    }

    @Override
    public Records read(List<DataFile> files, ReadOptions options, EngineSession session) {
      return Format.forExtension("csv").orElseThrow().read(files, options, session);
    }
  }

  @Test
  void aFormatNeedsOnlyItsClassAndAServiceLine() throws Exception {
    project.write(
        "plugin/META-INF/services/" + Format.class.getName(), LedgerFormat.class.getName());
    byte[] ledger = ("{LEDGER}\n\n" + GOOD).getBytes(UTF_8);
    check("export", ledger).exits(1).says("JSON");

    assertThat(withPlugin("check", "loose/export", "--suite", "suite.yml"))
        .contains("PASSED", "1 record");
    assertThat(withPlugin("check", "--help").replaceAll("\\s+", " "))
        .containsPattern("DATA .*CSV, Parquet, JSON, XML, xlsx, Avro.* or ledger, plain");
  }

  private String withPlugin(String... args) throws Exception {
    ProcessBuilder weir = JavaProcess.process(Main.class, args);
    List<String> command = new ArrayList<>(weir.command());
    int classPath = command.indexOf("-cp") + 1;
    command.set(classPath, command.get(classPath) + File.pathSeparator + "plugin");
    Process process =
        weir.command(command).directory(project.root().toFile()).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }

  private CommandLineProject.Result check(String name, byte[] bytes, String... options) {
    return checkAt(project.write("loose/" + name, bytes).toString(), COLUMNS, options);
  }

  private CommandLineProject.Result checkAt(String data, String contract, String... options) {
    List<String> args = new ArrayList<>(List.of("check", data, "--suite"));
    args.add(project.write("suite.yml", contract).toString());
    args.addAll(List.of(options));
    return CommandLineProject.command(args.toArray(String[]::new));
  }

  private CommandLineProject.Result pipe(byte[] bytes, String... options) {
    InputStream original = System.in;
    System.setIn(new ByteArrayInputStream(bytes));
    try {
      return checkAt("-", COLUMNS, options);
    } finally {
      System.setIn(original);
    }
  }
}
