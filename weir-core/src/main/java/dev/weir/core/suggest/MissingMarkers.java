package dev.weir.core.suggest;

import dev.weir.core.sql.Expr;

/** Knows the texts that people and programs write where a number or a time is missing. */
public final class MissingMarkers {
  private static final String KNOWN =
      "(?i:n/?a|n[.]a[.]?|n/d|k[.]"
          + " ?a[.]|null|[(]null[)]|none|nil|nan|nat|<na>|unknown|missing|tbd|not available|no"
          + " data|[\\\\]N|-{1,3}|[–—?]|[.]{1,3}|#(?:N/A|DIV/0!|VALUE!|REF!|NAME[?]|NUM!|NULL!))";

  private MissingMarkers() {}

  public static boolean has(String text) {
    return text.strip().matches(KNOWN);
  }

  static Expr has(Expr text) {
    return text.trim().fullMatch(KNOWN);
  }
}
