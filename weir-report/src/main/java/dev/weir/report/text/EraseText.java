package dev.weir.report.text;

import dev.weir.core.Plural;
import dev.weir.core.Printable;
import dev.weir.core.result.EraseResult;

/** Words the result of {@code weir erase}. */
public final class EraseText {
  private EraseText() {}

  public static String of(EraseResult erasure, TerminalStyle style) {
    StringBuilder out = new StringBuilder();
    if (erasure.tables().isEmpty()) {
      out.append(style.bold("NOTHING MATCHES."));
      out.append(" No release and no raw copy of " + erasure.table() + " has such a row.\n");
      if (erasure.leftovers() > 0) {
        out.append(
            "Deleted "
                + Plural.of(erasure.leftovers(), "leftover file")
                + ", which finishes any erasure that was stopped.\n");
      }
    } else {
      out.append(
          erasure.dryRun()
              ? style.bold("DRY RUN.") + " Nothing was changed. This would go:\n\n"
              : style.good("ERASED.")
                  + " This is gone from the lake, its results and its Data Docs:\n\n");
    }
    for (EraseResult.Table table : erasure.tables()) {
      out.append(table.table() + ": " + table.sentence() + "\n");
      table.keys().forEach(key -> out.append("  " + Printable.of(key) + "\n"));
    }
    erasure.notes().forEach(note -> out.append("\n" + style.warning("Note:") + " " + note + "\n"));
    if (!erasure.tables().isEmpty()) {
      out.append(
          """

          Weir cannot reach the inbox, a source database or topic, backups and copies of the lake,
          old versions of objects in S3, alerts that were sent, or a malformed record that holds the
          values in another spelling. Erase them there yourself.
          """);
    }
    return out.toString();
  }
}
