package dev.weir.report.text;

import dev.weir.core.result.Outcome;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** Words a rollback, and the choice that it leaves. */
public final class RollbackText {
  private RollbackText() {}

  /** Words the rollback. The {@code command} is as for {@link RunText#of}. */
  public static String of(
      long release, long restored, List<Outcome> undone, String command, TerminalStyle style) {
    StringBuilder out = new StringBuilder(style.good("ROLLED BACK."));
    out.append(" Release " + release + " has the state of release " + restored + ".\n");
    if (undone.isEmpty()) {
      return out.toString();
    }
    out.append("\nThese deliveries were undone, and hold their tables:\n");
    StringJoiner numbers = new StringJoiner(" ");
    for (Outcome outcome : undone) {
      numbers.add(String.valueOf(outcome.delivery()));
      out.append("  " + outcome.delivery() + "  " + RunText.subject(outcome) + "\n");
    }
    String tables = undone.stream().map(Outcome::table).distinct().collect(Collectors.joining(" "));
    out.append("\nTo load them again: " + command + " replay " + tables);
    return out + "\nTo give them up: " + command + " skip " + numbers + "\n";
  }
}
