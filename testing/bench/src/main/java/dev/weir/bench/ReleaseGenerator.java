package dev.weir.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.cli.Main;
import dev.weir.cli.Terminal;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Map;

/** Ages a lake by many releases in one process. */
public final class ReleaseGenerator {
  static final String TABLE = "g0_3";

  private ReleaseGenerator() {}

  /** Takes a project of {@link LakeCases} and the number of releases to add. */
  public static void main(String[] args) throws IOException {
    PrintWriter log = new PrintWriter(System.err, true, UTF_8);
    for (int night = Integer.parseInt(args[1]); night > 0; night--) {
      LakeCases.deliver(Path.of(args[0]), TABLE);
      int exit = Main.run(new Terminal(log, log, false, false, Map.of()), "run", "-C", args[0]);
      if (exit != 0) {
        System.exit(exit);
      }
    }
  }
}
