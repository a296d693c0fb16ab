package dev.weir.core.sql;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Normalises the text of users' SQL, for any engine. */
public final class SqlText {
  // It is possessive and has no alternatives inside a repeat, so that long text needs no stack.
  private static final Pattern QUOTED_OR_GAP =
      Pattern.compile(
          "('[^']*+'|\"[^\"]*+\"|`[^`]*+`|(?s:(\\$\\w*+\\$).*?\\2))"
              + "|--[^\\r\\n]*+|(?s:/\\*.*?\\*/)|\\s++");

  private SqlText() {}

  /** Drops comments and shrinks each gap to a space, so that only a change of meaning shows. */
  public static String withoutComments(String sql) {
    StringBuilder out = new StringBuilder();
    Matcher part = QUOTED_OR_GAP.matcher(sql);
    int end = 0;
    while (part.find()) {
      String found = part.group();
      boolean isQuoted = part.group(1) != null;
      // Engines differ in where an escaped quote or a nested comment ends, so the rest is kept.
      if (isQuoted
          ? found.charAt(found.length() - 2) == '\\'
          : found.startsWith("/*") && found.indexOf("/*", 2) >= 0) {
        break;
      }
      out.append(sql, end, part.start());
      if (isQuoted) {
        out.append(found);
      } else if (!out.isEmpty() && out.charAt(out.length() - 1) != ' ') {
        out.append(' ');
      }
      end = part.end();
    }
    return out.append(sql, end, sql.length()).toString().strip();
  }
}
