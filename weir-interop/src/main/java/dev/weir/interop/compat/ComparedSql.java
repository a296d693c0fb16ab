package dev.weir.interop.compat;

import dev.weir.core.config.Node;
import dev.weir.core.config.SourceText;
import dev.weir.core.sql.SqlText;
import dev.weir.core.sql.SqlTokens;
import java.util.ArrayList;
import java.util.List;

/** Holds users' SQL, with its macros expanded, as far as it can make a difference. */
record ComparedSql(Node node) {
  private static final int CONTEXT = 3;
  private static final int MOST_SHOWN = 16;

  /**
   * Returns the same list for SQL that differs only in layout, comments or the case of keywords.
   */
  List<String> meaning() {
    return meaning(SqlTokens.of(node.text()));
  }

  private static List<String> meaning(SqlTokens tokens) {
    List<String> parts = new ArrayList<>();
    for (int at = 0; at < tokens.sizeWithoutEnding(); at++) {
      // A column or a struct's field keeps the case in which it is named.
      boolean isLabel =
          (tokens.is(at - 1, "as") && !tokens.is(tokens.parent(at) - 1, "cast", "try_cast"))
              || tokens.is(at + 1, ":", ":=");
      parts.add(isLabel ? tokens.written(at, at + 1) : tokens.key(at));
    }
    return parts;
  }

  /** Returns the SQL on one line, without the values of its variables. */
  @Override
  public String toString() {
    return SqlText.withoutComments(node.hideVariables(node.text()));
  }

  /** Words the first part that differs, and says where the new one is written. */
  String differenceTo(ComparedSql next) {
    int token = firstDifference(meaning(), next.meaning());
    SourceText.Place place =
        next.node
            .source()
            .placeOf(
                SqlTokens.of(next.node.text())
                    .get(Math.min(token, next.meaning().size() - 1))
                    .start());
    SqlTokens before = SqlTokens.of(toString());
    SqlTokens after = SqlTokens.of(next.toString());
    List<String> old = meaning(before);
    List<String> now = meaning(after);
    int first = firstDifference(old, now);
    int tail = 0;
    while (first + tail < Math.min(old.size(), now.size())
        && old.get(old.size() - 1 - tail).equals(now.get(now.size() - 1 - tail))) {
      tail++;
    }
    return excerpt(before, first, tail) + " -> " + excerpt(after, first, tail) + " (" + place + ")";
  }

  private static int firstDifference(List<String> a, List<String> b) {
    int at = 0;
    while (at < Math.min(a.size(), b.size()) && a.get(at).equals(b.get(at))) {
      at++;
    }
    return at;
  }

  private static String excerpt(SqlTokens tokens, int first, int tail) {
    int size = tokens.sizeWithoutEnding();
    int start = Math.max(0, first - CONTEXT);
    int end = Math.min(Math.min(size, size - tail + CONTEXT), start + MOST_SHOWN);
    return (start > 0 ? "... " : "") + tokens.written(start, end) + (end < size ? " ..." : "");
  }
}
