package dev.weir.report.text;

import dev.weir.core.Names;
import dev.weir.core.result.DropResult;

/** Words the result of {@code weir drop}. */
public final class DropText {
  private DropText() {}

  /** The {@code command} is as for {@link RunText#of}. */
  public static String of(DropResult drop, String command, TerminalStyle style) {
    StringBuilder out = new StringBuilder(style.good("DROPPED."));
    String names = Names.list(drop.tables(), DropResult.Table::table);
    out.append(" Release " + drop.release() + " no longer has " + names + ".\n\n");
    drop.tables().forEach(table -> out.append(table.table() + ": " + table.sentence() + "\n"));
    out.append("\nRaw copies stay, and earlier releases read as before until they expire.\n");
    if (drop.release() > 1) {
      out.append("To undo this: " + command + " rollback " + (drop.release() - 1) + "\n");
    }
    return out.toString();
  }
}
