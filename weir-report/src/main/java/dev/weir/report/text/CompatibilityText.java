package dev.weir.report.text;

import dev.weir.core.Names;
import dev.weir.core.Plural;
import dev.weir.core.Printable;
import dev.weir.core.compat.ChangeEffect;
import dev.weir.core.compat.Compatibility;
import dev.weir.core.compat.CompatibilityLevel;
import dev.weir.core.compat.ContractChange;

/** The changes to a contract, for a terminal. */
public final class CompatibilityText {
  private static final String INDENT = " ".repeat(10);

  private CompatibilityText() {}

  public static String of(Compatibility found, CompatibilityLevel required, TerminalStyle style) {
    StringBuilder out = new StringBuilder();
    for (ContractChange change : found.changes()) {
      String label =
          TerminalStyle.pad(
              change.compatibility() == CompatibilityLevel.NONE
                  ? "breaking"
                  : Names.of(change.compatibility()),
              INDENT.length());
      out.append(change.compatibility().meets(required) ? style.good(label) : style.bad(label))
          .append(
              style.bold(Printable.of(change.subject()))
                  + ": "
                  + Printable.of(change.change())
                  + "\n")
          .append(reason("backward", change.backward()))
          .append(reason("forward", change.forward()));
      if (change.replay() != null) {
        out.append(
            INDENT
                + style.warning("needs weir replay")
                + ": "
                + Printable.of(change.replay())
                + "\n");
      }
    }
    String verdict =
        switch (found.direction()) {
          case FULL -> "fully compatible";
          case BACKWARD -> "backward compatible, but not forward";
          case FORWARD -> "forward compatible, but not backward";
          case NONE -> "neither backward nor forward compatible";
        };
    return out
        + (out.isEmpty() ? "" : "\n")
        + (found.direction().meets(required) ? style.good("PASSED") : style.bad("FAILED"))
        + "  "
        + Plural.of(found.changes().size(), "change")
        + ": "
        + verdict
        + " (required: "
        + Names.of(required)
        + ")."
        + (found.needsReplay() ? " A published table needs a replay." : "")
        + "\n";
  }

  private static String reason(String direction, ChangeEffect effect) {
    return effect.reason().isEmpty()
        ? ""
        : INDENT
            + (effect.isCompatible() ? "" : "not ")
            + direction
            + ": "
            + Printable.of(effect.reason())
            + "\n";
  }
}
