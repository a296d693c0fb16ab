package dev.weir.core.macro;

import dev.weir.core.config.Node;
import dev.weir.core.config.SourceText;
import dev.weir.core.sql.Schema;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Holds a project's macros. They are expanded when SQL is read, so that no engine sees one. */
public final class Macros {
  public static final Macros NONE = new Macros(Map.of());

  private final Map<String, Macro> byName;

  private Macros(Map<String, Macro> byName) {
    this.byName = byName;
  }

  /** Reads the setting {@code macros}. */
  public static Macros read(Optional<Node> setting) {
    if (setting.isEmpty()) {
      return NONE;
    }
    Map<String, Macro> byName = new LinkedHashMap<>();
    for (Node.Entry entry : setting.get().entries()) {
      Macro macro = Macro.read(entry);
      Macro twin = byName.put(macro.name(), macro);
      if (twin != null) {
        throw entry
            .key()
            .error(
                "the macro %s is also defined at %s. Neither case nor parameters tell macros apart,"
                    + " so rename one.",
                macro.name(), twin.definition().key().location());
      }
    }
    Macros macros = new Macros(byName);
    Set<String> verified = new HashSet<>();
    byName.values().forEach(macro -> macros.refuseRecursion(macro, new ArrayList<>(), verified));
    return macros;
  }

  private void refuseRecursion(Macro macro, List<String> callers, Set<String> verified) {
    if (verified.contains(macro.name())) {
      return;
    }
    callers.add(macro.name());
    SqlRoles roles = new SqlRoles(macro.tokens());
    for (int at = 0; at < macro.tokens().size(); at++) {
      Macro called = byName.get(macro.tokens().key(at));
      if (called == null || !roles.isCall(at) || macro.parameterAt(at) >= 0) {
        continue;
      }
      if (callers.contains(called.name())) {
        List<String> cycle = callers.subList(callers.indexOf(called.name()), callers.size());
        throw macro.error(
            at,
            "the macro %s calls itself (%s -> %1$s), so it would never end. Remove one of these calls."
                .formatted(called.name(), String.join(" -> ", cycle)));
      }
      if (callers.size() == MacroExpander.MAX_DEPTH) {
        throw macro.error(at, MacroExpander.TOO_DEEP);
      }
      refuseRecursion(called, callers, verified);
    }
    callers.remove(callers.size() - 1);
    verified.add(macro.name());
  }

  /**
   * Returns SQL whose {@link Node#text} has each call expanded. Without a call it stays as it is.
   */
  public Node expand(Node sql) {
    if (byName.isEmpty() || sql.kind() != Node.Kind.TEXT) {
      return sql;
    }
    SourceText expanded = new MacroExpander(byName, sql).expand();
    return expanded.macros().isEmpty() ? sql : sql.expandedTo(expanded);
  }

  /** Refuses expanded SQL in which a macro's query on this table would read an argument there. */
  public static void refuseCapture(Node sql, String table, Supplier<Schema> schema) {
    if (sql.macros().isEmpty()) {
      return;
    }
    for (SourceText.PassedColumn passed : sql.source().passed()) {
      if (passed.table().equalsIgnoreCase(table)
          && schema.get().names().stream().anyMatch(passed.column()::equalsIgnoreCase)) {
        throw sql.errorAt(
            passed.place(),
            "the macro %s reads %s, whose own column '%s' this argument would be taken for. Write it with the table that you mean, as TABLE.%<s."
                .formatted(passed.macro(), table, passed.column()));
      }
    }
  }
}
