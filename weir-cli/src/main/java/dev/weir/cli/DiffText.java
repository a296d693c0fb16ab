package dev.weir.cli;

import dev.weir.core.Printable;
import dev.weir.core.diff.DiffLines;
import dev.weir.core.diff.Difference;
import dev.weir.report.text.TerminalStyle;

/** Writes what {@code weir diff} prints. */
final class DiffText {
  private DiffText() {}

  static String of(Difference difference, TerminalStyle style) {
    StringBuilder out = new StringBuilder();
    for (DiffLines.Line line : DiffLines.of(difference)) {
      String text = Printable.of(line.text());
      if (line.kind() == null) {
        out.append(out.isEmpty() ? style.bold(text) : text);
      } else {
        out.append(
            switch (line.kind()) {
              case REMOVED -> style.bad(text);
              case ADDED -> style.good(text);
              case CHANGED -> style.warning(text);
            });
      }
      out.append('\n');
    }
    return out.toString();
  }
}
