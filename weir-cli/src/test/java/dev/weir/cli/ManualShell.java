package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.weir.cli.CommandLineProject.Result;
import dev.weir.pipeline.fixture.Poll;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Runs the manual's command lines in one folder. With a launcher, Bash runs them as they stand.
 * Without, one resident Java process in that folder takes each call of {@code weir}, which is many
 * times quicker but has no pipes.
 */
final class ManualShell implements AutoCloseable {
  /** The launcher's path, which .ci/docs gives. */
  static final String LAUNCHER = System.getProperty("weir.manual");

  private static final Pattern WEIR = Pattern.compile("^(\\./)?weir ");
  private static final ObjectMapper JSON = new ObjectMapper();

  final Path folder;
  private final Path bin;
  private final Path log;
  private Process resident;

  record Call(Map<String, String> environment, List<String> args) {}

  ManualShell(Path temp) throws IOException {
    folder = Files.createDirectory(temp.resolve("shop"));
    bin = Files.createDirectory(temp.resolve("bin"));
    log = temp.resolve("log");
    if (LAUNCHER != null) {
      Files.createSymbolicLink(bin.resolve("weir"), Path.of(LAUNCHER));
    }
  }

  /** The resident process. It ends with its parent, whose end closes its input. */
  public static void main(String[] args) throws IOException {
    BufferedReader calls = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = calls.readLine(); line != null; line = calls.readLine()) {
      Call call = JSON.readValue(line, Call.class);
      System.out.write(
          JSON.writeValueAsBytes(
              CommandLineProject.command(call.environment(), call.args().toArray(String[]::new))));
      System.out.println();
    }
    System.exit(0);
  }

  Result run(String line, Map<String, String> environment) throws IOException {
    if (LAUNCHER != null || !WEIR.matcher(line).find()) {
      return bash(WEIR.matcher(line).replaceFirst("weir "), environment);
    }
    assertThat(line).as("a pipe needs 'slow: true'").doesNotContain("<(", " | ", " && ");
    if (resident == null) {
      resident =
          JavaProcess.process(ManualShell.class)
              .directory(folder.toFile())
              .redirectError(ProcessBuilder.Redirect.INHERIT)
              .start();
    }
    String[] redirection = line.split(" > (?=\\S+$)", 2);
    String words = WEIR.matcher(redirection[0]).replaceFirst("");
    List<String> args =
        List.of(bash("printf '%s\\0' " + words, environment).exits(0).out().split("\0"));
    resident.outputWriter(UTF_8).write(JSON.writeValueAsString(new Call(environment, args)) + "\n");
    resident.outputWriter(UTF_8).flush();
    Result result = JSON.readValue(resident.inputReader(UTF_8).readLine(), Result.class);
    if (redirection.length > 1) {
      Files.writeString(folder.resolve(redirection[1]), result.out());
    }
    return result;
  }

  /** A command that follows is stopped as a user would, once it has begun to. */
  private Result bash(String line, Map<String, String> environment) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder("bash", "-o", "pipefail", "-c", line)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    builder.environment().keySet().retainAll(List.of("HOME", "JAVA_HOME", "TMPDIR"));
    String path = bin + ":" + System.getProperty("java.home") + "/bin:" + System.getenv("PATH");
    builder.environment().putAll(Map.of("PATH", path, "LC_ALL", "C.UTF-8"));
    builder.environment().put("LD_LIBRARY_PATH", System.getProperty("java.library.path"));
    builder.environment().putAll(environment);
    Process process = builder.start();
    process.getOutputStream().close();
    if (line.contains(" --follow")) {
      Poll.until(() -> !process.isAlive() || output().contains("/metrics"));
      process.destroy();
    }
    return new Result(process.onExit().join().exitValue(), output(), "");
  }

  private String output() {
    return new CommandLineProject(log.getParent()).read("log");
  }

  @Override
  public void close() {
    if (resident != null) {
      resident.destroy();
    }
  }
}
