package dev.weir.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.core.result.RunResult;
import dev.weir.pipeline.fixture.PipelineProject;
import dev.weir.pipeline.fixture.PrintedResult;
import dev.weir.pipeline.fixture.ProjectFolder;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/** A project in a temporary folder, on which tests run command lines in this process. */
final class CommandLineProject extends ProjectFolder {
  CommandLineProject(Path root) {
    this(root, Map.of());
  }

  CommandLineProject(Path root, Map<String, String> environment) {
    super(root, environment);
  }

  /** What a command printed. */
  record Result(int exit, String out, String err) implements PrintedResult<Result> {
    JsonNode json() {
      return PrintedResult.parse(out);
    }
  }

  static Result command(String... args) {
    return command(Map.of(), args);
  }

  static Result command(Map<String, String> environment, String... args) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int exit =
        Main.run(
            new Terminal(new PrintWriter(out), new PrintWriter(err), false, false, environment),
            args);
    return new Result(exit, out.toString(), err.toString());
  }

  Result weir(String... args) {
    return command(
        environment(),
        Stream.concat(Stream.of(args), Stream.of("-C", root().toString())).toArray(String[]::new));
  }

  Result run(int exit) {
    return weir("run").exits(exit);
  }

  /** Runs, and does something once when the run reaches a step whose label starts so. */
  RunResult runPausedAt(String step, Runnable action) {
    return new PipelineProject(root(), environment()).runPausedAt(step, action);
  }
}
