package dev.weir.cli;

import dev.weir.core.sql.Sql;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Starts other processes on the tests' class path. */
final class JavaProcess {
  private JavaProcess() {}

  static ProcessBuilder process(Class<?> main, String... args) {
    return new ProcessBuilder(
        Sql.concat(
            List.of(
                System.getProperty("java.home") + "/bin/java",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Djava.library.path=" + System.getProperty("java.library.path"),
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()),
            List.of(args)));
  }

  /** Starts Weir in a project, through the launcher if {@code -Dweir.launcher} names one. */
  static Process weir(CommandLineProject project, Path log, String... args) throws IOException {
    String launcher = System.getProperty("weir.launcher");
    ProcessBuilder builder =
        launcher == null
            ? process(Main.class, args)
            : new ProcessBuilder(Sql.concat(List.of(launcher), List.of(args)));
    if (launcher == null) {
      // What a killed process has unpacked then goes with the test's folder.
      List<String> command = new ArrayList<>(builder.command());
      command.add(1, "-Djava.io.tmpdir=" + log.getParent());
      builder.command(command);
    }
    return builder
        .directory(project.root().toFile())
        .redirectErrorStream(true)
        .redirectOutput(log.toFile())
        .start();
  }
}
