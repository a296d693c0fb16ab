package dev.weir.report.text;

import dev.weir.core.Printable;
import dev.weir.core.result.Outcome;
import java.util.List;
import java.util.stream.Collectors;

/** Words a rollback, and the choice that it leaves. */
public final class RollbackText {
  private RollbackText() {}

  /** The {@code command} is as for {@link RunText#of}. */
  public static String of(
      long release, long restored, List<Outcome> undone, String command, TerminalStyle style) {
    StringBuilder out =
        new StringBuilder(
            style.good("ROLLED BACK.")
                + " Release "
                + release
                + " has the state of release "
                + restored
                + ".\n");
    if (undone.isEmpty()) {
      return out.toString();
    }
    out.append("\nThese deliveries were undone, and hold their tables:\n");
    undone.forEach(
        outcome ->
            out.append(
                "  "
                    + outcome.delivery()
                    + "  "
                    + Printable.of(outcome.table() + " " + outcome.path())
                    + "\n"));
    String tables = undone.stream().map(Outcome::table).distinct().collect(Collectors.joining(" "));
    String numbers =
        undone.stream()
            .map(outcome -> String.valueOf(outcome.delivery()))
            .collect(Collectors.joining(" "));
    return out
        + "\nTo load them again: "
        + command
        + " replay "
        + tables
        + "\nTo give them up: "
        + command
        + " skip "
        + numbers
        + "\n";
  }
}
