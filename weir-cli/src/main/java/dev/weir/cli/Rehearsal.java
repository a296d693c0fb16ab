package dev.weir.cli;

import dev.weir.core.Scratch;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;

/**
 * Runs every command once on the starter project. The launcher records the classes that this loads
 * in an archive, from which later starts are several times faster.
 */
public final class Rehearsal {
  private Rehearsal() {}

  public static void main(String[] args) throws IOException {
    PrintWriter silence = new PrintWriter(Writer.nullWriter());
    Terminal terminal = new Terminal(silence, silence, false, true, Map.of());
    Terminal.system().out().flush();
    try (Scratch scratch = Scratch.temporary()) {
      Path folder = scratch.newFile("starter");
      String project = "-C=" + folder;
      Weir.run(terminal, "init", project);
      Weir.run(terminal, "run", project);
      Path second =
          Files.createDirectories(folder.resolve("inbox/2026-01-02")).resolve("orders.csv");
      Files.writeString(
          second,
          Files.readString(folder.resolve("inbox/2026-01-01/orders.csv")).replace("\n10", "\n20"));
      Files.setLastModifiedTime(second, FileTime.fromMillis(0));
      Weir.run(terminal, "run", project, "--json");
      Weir.run(terminal, "status", project);
      Weir.run(
          terminal, "sql", project, "select * from orders, quarantine.orders, quality.results");
      String suite = "--suite=" + folder.resolve("tables/orders.yml");
      Weir.run(terminal, "check", second.toString(), suite);
      Weir.run(
          terminal, "check", folder.resolve("lake/tables/orders/data").toString(), suite, "--json");
      Weir.run(terminal, "--help");
    }
  }
}
