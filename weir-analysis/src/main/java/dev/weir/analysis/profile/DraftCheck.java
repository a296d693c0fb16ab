package dev.weir.analysis.profile;

import dev.weir.core.config.YamlWriter;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/**
 * Describes one check that a draft contract proposes.
 *
 * @param check as YAML, such as {@code between: {min: 0}}
 * @param mostly null if no row may fail
 * @param sure whether the evidence is enough to block a delivery, and not only to warn
 * @param why a comment; may be empty
 */
record DraftCheck(String check, @Nullable BigDecimal mostly, boolean sure, String why) {
  private static final double LEAST_ALLOWANCE = 0.01;
  private static final int DEVIATIONS = 3;

  static DraftCheck of(String check, boolean sure, String why) {
    return new DraftCheck(check, null, sure, why);
  }

  /** Allows twice the share of values that fail today, and a margin for chance. */
  static DraftCheck allowing(String check, double share, long values, boolean sure, String why) {
    double allowance =
        Math.max(LEAST_ALLOWANCE, 2 * share + DEVIATIONS * Math.sqrt(share / values));
    BigDecimal mostly =
        BigDecimal.valueOf(Math.max(LEAST_ALLOWANCE, 1 - allowance))
            .setScale(2, RoundingMode.FLOOR);
    return new DraftCheck(check, share == 0 ? null : mostly, sure, why);
  }

  void write(StringBuilder out, String indent) {
    boolean needsColon = !check.contains(":") && (mostly != null || !sure);
    out.append(indent)
        .append("- ")
        .append(check)
        .append(needsColon ? ": true" : "")
        .append(YamlWriter.comment(why));
    out.append(mostly == null ? "" : indent + "  mostly: " + mostly + "\n");
    out.append(sure ? "" : indent + "  on_fail: warn\n");
  }
}
