package dev.weir.core;

import java.util.HexFormat;

/** Escapes text from data, so that it is safe to print in a terminal, a message or a report. */
public final class Printable {
  private Printable() {}

  /** Returns the text on one line, unable to move the cursor or to reorder what is around it. */
  public static String of(String text) {
    StringBuilder shown = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      boolean isBidi = (c >= 0x202A && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
      switch (c) {
        case '\n' -> shown.append("\\n");
        case '\r' -> shown.append("\\r");
        case '\t' -> shown.append("\\t");
        default ->
            shown.append(
                Character.isISOControl(c) || isBidi ? "\\u" + HexFormat.of().toHexDigits(c) : c);
      }
    }
    return shown.toString();
  }
}
