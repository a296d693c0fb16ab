package dev.weir.core.contract;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Names;
import dev.weir.core.builtin.KeyChecks;
import dev.weir.core.check.Args;
import dev.weir.core.check.Bounds;
import dev.weir.core.check.Check;
import dev.weir.core.check.CheckType;
import dev.weir.core.check.OnFail;
import dev.weir.core.check.Param;
import dev.weir.core.check.Ref;
import dev.weir.core.check.RowFilter;
import dev.weir.core.check.Tolerance;
import dev.weir.core.config.Node;
import dev.weir.core.macro.Macros;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the entries of a {@code checks} list, by the declarations of their kinds. */
final class CheckReader {

  private final Map<String, CheckType> types;
  private final Macros macros;
  private final List<Check> checks = new ArrayList<>();

  CheckReader(Map<String, CheckType> types, Macros macros) {
    this.macros = macros;
    this.types = types;
  }

  /** Reads a list; {@code column} is the name of the column that it stands under, if any. */
  void read(Node list, @Nullable Node column) {
    for (Node entry : list.kind() == Node.Kind.TEXT ? List.of(list) : list.items()) {
      Check check =
          entry.kind() == Node.Kind.MAP ? withOptions(entry, column) : bare(entry, column);
      if (entry.bool("enabled", true)) {
        checks.add(check);
      }
    }
  }

  /** Adds a check that the contract implies, unless it has that check already. */
  void imply(String kind, List<Node> columns) {
    List<String> names = columns.stream().map(Node::text).toList();
    if (checks.stream()
        .filter(Check::isUnconditional)
        .noneMatch(check -> check.type().name().equals(kind) && check.columns().equals(names))) {
      String location = columns.get(0).location();
      checks.add(
          bare(
              Node.scalar(location, Node.Kind.TEXT, kind),
              columns.size() == 1 ? columns.get(0) : Node.list(location, columns)));
    }
  }

  List<Check> checks() {
    return Check.withNames(checks);
  }

  private Check bare(Node name, @Nullable Node column) {
    CheckType type = requireNonNull(types.get(name.oneOf("check", types.keySet())));
    Args args = args(type, Node.scalar(name.location(), Node.Kind.NULL, ""), column);
    return new Check("", type, args, null, null, List.of(), Tolerance.NONE, OnFail.BLOCK, name);
  }

  /** Returns the one member of an entry that names its check. */
  private Node.Entry kindOf(Node entry) {
    List<Node.Entry> kinds =
        entry.entries().stream().filter(each -> !Check.OPTIONS.contains(each.name())).toList();
    boolean hasKind = kinds.stream().anyMatch(kind -> types.containsKey(kind.name()));
    for (Node.Entry kind : kinds) {
      if (!types.containsKey(kind.name())) {
        kind.key().oneOf(hasKind ? "key" : "check", hasKind ? Check.OPTIONS : types.keySet());
      }
    }
    if (kinds.isEmpty()) {
      throw entry.error("this entry names no check. Add one, such as not_null or between.");
    }
    if (kinds.size() > 1) {
      Node second = kinds.get(1).key();
      String both = kinds.get(0).key() + " and " + second;
      throw second.error("one entry has two checks, " + both + ". Start each with its own '-'.");
    }
    return kinds.get(0);
  }

  private Check withOptions(Node entry, @Nullable Node column) {
    Node.Entry kind = kindOf(entry);
    CheckType type = requireNonNull(types.get(kind.name()));
    OnFail onFail = entry.choice("on_fail", OnFail.BLOCK);
    Tolerance tolerance =
        new Tolerance(
            entry.get("mostly").map(Tolerance::share).orElse(null),
            entry.get("max_failures").map(Node::count).orElse(null));
    if (type.judges().isOneValue() && (tolerance.isGiven() || onFail == OnFail.QUARANTINE)) {
      throw entry.error(
          type.name()
              + " judges one measured value and no single rows, so it takes neither mostly,"
              + " max_failures nor on_fail: quarantine.");
    }
    if (onFail == OnFail.WAIT && type != KeyChecks.REFERENCES) {
      throw entry
          .require("on_fail")
          .error(
              "a row can wait only for its parent, under 'references'. Choose block, warn or"
                  + " quarantine.");
    }
    Check check =
        new Check(
            entry.text("name", ""),
            type,
            args(type, kind.value(), column),
            entry.get("description").map(Node::text).orElse(null),
            entry
                .get("where")
                .map(node -> new RowFilter.InSql(Ref.Code.of(macros.expand(node), false)))
                .orElse(null),
            entry.get("by").map(Param.COLUMNS.reader()).orElse(List.of()),
            tolerance,
            onFail,
            kind.key());
    return entry.get("warn_until").map(day -> waived(check, day)).orElse(check);
  }

  private static Check waived(Check check, Node day) {
    if (check.onFail() == OnFail.WARN) {
      throw day.error(
          "'warn_until' has no effect beside on_fail: warn, which never ends. Remove one of them.");
    }
    try {
      return check.warningUntil(LocalDate.parse(day.text()));
    } catch (DateTimeParseException e) {
      throw day.expected("a date such as 2027-02-01");
    }
  }

  private Args args(CheckType type, Node value, @Nullable Node column) {
    Map<String, Node> given = new HashMap<>();
    List<Param<?>> open = new ArrayList<>();
    for (Param<?> param : type.params()) {
      var unused =
          column != null && param.isSubject() ? given.put(param.name(), column) : open.add(param);
    }
    List<String> names = open.stream().map(Param::name).toList();
    List<Param<?>> required = open.stream().filter(Param::isRequired).toList();
    if (value.kind() == Node.Kind.MAP) {
      given.putAll(value.allowing(names).members());
    } else if (required.size() == 1 && !value.isNull()) {
      given.put(required.get(0).name(), value);
    } else if (!value.isNull() && !(value.kind() == Node.Kind.BOOLEAN && value.bool())) {
      throw value.expected(
          names.isEmpty()
              ? "nothing after " + type.name() + " (to turn a check off, add enabled: false)"
              : "a map with the keys of " + type.name() + " (" + Names.list(names) + ")");
    }
    for (Param<?> param : open) {
      if (param.shape() == Param.Shape.SQL) {
        given.computeIfPresent(param.name(), (name, sql) -> macros.expand(sql));
      }
    }
    Args args = type.args(given, value);
    Bounds.requireOrder(type, args, value);
    return args;
  }
}
