package dev.weir.core.diff;

import dev.weir.core.Names;
import dev.weir.core.WeirException;
import dev.weir.core.diff.Difference.Column;
import dev.weir.core.diff.Difference.ColumnChange;
import dev.weir.core.diff.Difference.Kind;
import dev.weir.core.engine.Engine;
import dev.weir.core.result.HidingReason;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Brings the two sides of a diff to the same columns and types.
 *
 * @param slots the columns of both relations, which are named by {@link Sql#keyName}
 * @param hidden why the values of some of them are not shown
 */
record AlignedSides(
    Relation first,
    Relation second,
    List<Slot> slots,
    List<ColumnChange> changes,
    Map<String, String> hidden) {
  /** Reports call a row's place this, where rows are paired by their order. */
  private static final String ROW = "(row)";

  /** A slot is a column that is compared. */
  record Slot(int index, String name, Type type, boolean key, boolean sensitive) {
    Expr value() {
      return Sql.column(Sql.keyName(index));
    }
  }

  static AlignedSides of(Engine engine, DiffSide a, DiffSide b, DiffOptions options) {
    Map<Field, Field> pairs = pairs(a.data().schema(), b.data().schema());
    List<Field> all = Sql.concat(a.data().schema().fields(), b.data().schema().fields());
    Set<String> ignored = withPartners(named(options.ignored(), all, "to ignore"), pairs);
    Set<String> sensitive = named(options.sensitive(), all, "to hide");
    Stream.of(a, b).forEach(side -> sensitive.addAll(side.data().sensitive()));
    Set<String> hidden = withPartners(sensitive, pairs);
    Map<String, String> reasons = new TreeMap<>();
    pairs.forEach(
        (x, y) -> {
          if (hidden.contains(x.name())) {
            HidingReason theirs = b.data().hidden().getOrDefault(y.name(), HidingReason.MARKED);
            reasons.put(x.name(), a.data().hidden().getOrDefault(x.name(), theirs).text());
          }
        });
    pairs.keySet().removeIf(field -> ignored.contains(field.name()));
    List<Field> shared = Sql.concat(List.copyOf(pairs.keySet()), List.copyOf(pairs.values()));
    Set<String> key =
        withPartners(named(options.key(), shared, "that both sides have, for the key"), pairs);

    List<Slot> slots = new ArrayList<>();
    List<Expr> ours = new ArrayList<>();
    List<Expr> theirs = new ArrayList<>();
    pairs.forEach(
        (x, y) -> {
          boolean isKey = key.contains(x.name());
          boolean rounds =
              !isKey && (options.isTolerant() || !(x.type().isExact() ? a : b).isTyped());
          CommonType common = CommonType.of(x.type(), y.type(), rounds, 0);
          slots.add(
              new Slot(slots.size(), x.name(), common.type(), isKey, hidden.contains(x.name())));
          ours.add(common.first().apply(value(x, b)));
          theirs.add(common.second().apply(value(y, a)));
        });
    if (options.ordered()) {
      slots.add(new Slot(slots.size(), ROW, Type.BIGINT, true, false));
      ours.add(rowNumber(engine, a));
      theirs.add(rowNumber(engine, b));
    }
    return new AlignedSides(
        a.data().rows().select(Sql.asKeys(ours)),
        b.data().rows().select(Sql.asKeys(theirs)),
        pairs.isEmpty() ? List.of() : slots,
        changes(a, b, ignored, hidden),
        reasons);
  }

  /** Pairs columns by their exact names, or else whatever their case and punctuation. */
  static Map<Field, Field> pairs(Schema first, Schema second) {
    Map<String, List<Field>> ours = unpaired(first, second);
    Map<String, List<Field>> theirs = unpaired(second, first);
    Map<Field, Field> pairs = new LinkedHashMap<>();
    for (Field field : first.fields()) {
      String loose = Names.loose(field.name());
      List<Field> alike = theirs.getOrDefault(loose, List.of());
      boolean isClear = alike.size() == 1 && List.of(field).equals(ours.get(loose));
      second
          .find(field.name())
          .or(() -> isClear ? Optional.of(alike.get(0)) : Optional.empty())
          .ifPresent(partner -> pairs.put(field, partner));
    }

    return pairs;
  }

  static List<ColumnChange> changes(
      DiffSide a, DiffSide b, Set<String> ignored, Set<String> hidden) {
    Map<Field, Field> pairs = pairs(a.data().schema(), b.data().schema());
    boolean comparesTypes = a.isTyped() && b.isTyped();
    List<ColumnChange> changes = new ArrayList<>();
    for (Field field : a.data().schema().fields()) {
      Field partner = pairs.get(field);
      boolean isKept =
          partner != null
              && partner.name().equals(field.name())
              && (!comparesTypes || partner.type().equals(field.type()));
      if (!isKept && !ignored.contains(field.name())) {
        Kind kind = partner == null ? Kind.REMOVED : Kind.CHANGED;
        Column after = partner == null ? null : Column.of(partner, hidden);
        changes.add(new ColumnChange(kind, Column.of(field, hidden), after));
      }
    }
    Set<Field> paired = new HashSet<>(pairs.values());
    b.data().schema().fields().stream()
        .filter(field -> !paired.contains(field) && !ignored.contains(field.name()))
        .forEach(
            field -> changes.add(new ColumnChange(Kind.ADDED, null, Column.of(field, hidden))));
    return changes;
  }

  private static Map<String, List<Field>> unpaired(Schema schema, Schema other) {
    Set<String> taken = new HashSet<>(other.names());
    return schema.fields().stream()
        .filter(field -> !taken.contains(field.name()))
        .collect(Collectors.groupingBy(field -> Names.loose(field.name())));
  }

  private static Set<String> named(List<String> asked, List<Field> fields, String purpose) {
    List<String> known = fields.stream().map(Field::name).distinct().toList();
    Set<String> names = new HashSet<>();
    for (String name : asked) {
      List<String> meant = Names.matching(name, known);
      if (meant.isEmpty()) {
        throw WeirException.invalid(
            "There is no column '" + name + "' " + purpose + ". " + Names.suggest(name, known));
      }
      names.addAll(meant);
    }
    return names;
  }

  private static Set<String> withPartners(Set<String> names, Map<Field, Field> pairs) {
    Set<String> both = new HashSet<>(names);
    pairs.forEach(
        (x, y) -> {
          if (names.contains(x.name()) || names.contains(y.name())) {
            both.addAll(List.of(x.name(), y.name()));
          }
        });
    return both;
  }

  private static Expr value(Field field, DiffSide other) {
    Expr value = Sql.column(field.name());
    return field.type().isText() && other.typing() == DiffSide.Typing.FIELDS
        ? value.onlyIf(value.ne(Sql.literal("")))
        : value;
  }

  private static Expr rowNumber(Engine engine, DiffSide side) {
    boolean isNumbered = engine.describe(side.data().rows()).find(Position.COLUMN).isPresent();
    return Sql.COUNT_ROWS.upToRow(List.of(), isNumbered ? Position.KEY : List.of());
  }
}
