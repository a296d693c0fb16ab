package dev.weir.report.text;

import dev.weir.core.Names;
import dev.weir.core.Plural;
import dev.weir.core.Printable;
import dev.weir.core.compat.ChangeEffect;
import dev.weir.core.compat.Compatibility;
import dev.weir.core.compat.CompatibilityLevel;
import dev.weir.core.compat.ContractChange;

/** Words the changes to a contract, for {@code weir contract compat}. */
public final class CompatibilityText {
  private static final String INDENT = " ".repeat(10);

  private CompatibilityText() {}

  public static String of(Compatibility found, CompatibilityLevel required, TerminalStyle style) {
    StringBuilder out = new StringBuilder();
    for (ContractChange change : found.changes()) {
      CompatibilityLevel level = change.compatibility();
      String name = level == CompatibilityLevel.NONE ? "breaking" : Names.of(level);
      String label = TerminalStyle.pad(name, INDENT.length());
      out.append(level.meets(required) ? style.good(label) : style.bad(label));
      out.append(style.bold(Printable.of(change.subject())));
      out.append(": " + Printable.of(change.change()) + "\n");
      out.append(reason("backward", change.backward()) + reason("forward", change.forward()));
      if (change.replay() != null) {
        out.append(INDENT + style.warning("needs weir replay"));
        out.append(": " + Printable.of(change.replay()) + "\n");
      }
    }
    String verdict =
        switch (found.direction()) {
          case FULL -> "fully compatible";
          case BACKWARD -> "backward compatible, but not forward";
          case FORWARD -> "forward compatible, but not backward";
          case NONE -> "neither backward nor forward compatible";
        };
    out.append(out.isEmpty() ? "" : "\n");
    out.append(found.direction().meets(required) ? style.good("PASSED") : style.bad("FAILED"));
    out.append("  " + Plural.of(found.changes().size(), "change") + ": " + verdict);
    out.append(" (required: " + Names.of(required) + ").");
    return out + (found.needsReplay() ? " A published table needs a replay.\n" : "\n");
  }

  private static String reason(String direction, ChangeEffect effect) {
    String label = INDENT + (effect.isCompatible() ? "" : "not ") + direction;
    return effect.reason().isEmpty() ? "" : label + ": " + Printable.of(effect.reason()) + "\n";
  }
}
