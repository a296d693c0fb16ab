package dev.weir.pipeline.erase;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Json;
import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.engine.Engine;
import dev.weir.core.lineage.ColumnName;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.core.text.PersonalText;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Knows the values that only erased rows have. They find those rows' traces where a condition
 * cannot be evaluated: in malformed records, results and the rows of users' queries.
 */
final class ErasedValues {
  private static final int MOST_LISTED = 10_000;

  private final Engine engine;
  private final Map<ColumnName, TextSet> byColumn = new HashMap<>();
  private final TextSet distinctive = new TextSet();
  private final Map<ColumnName, TextSet> distinctiveByColumn = new HashMap<>();
  private final TextSet identifying = new TextSet();
  private final TextSet personal = new TextSet();
  private final Set<String> personalColumns = new HashSet<>();

  /** A product may lose a value that another person's row has, so its values identify nobody. */
  private final Set<String> products = new HashSet<>();

  private final List<String> listed = new ArrayList<>();

  ErasedValues(Engine engine) {
    this.engine = engine;
  }

  /** Returns the texts that are long enough to be recognised outside their own column. */
  TextSet distinctive() {
    return distinctive;
  }

  /** Returns those that no other person has, such as a key or an e-mail address. */
  TextSet identifying() {
    return identifying;
  }

  /** Returns the distinctive texts of one column, or of all in a table. */
  TextSet distinctive(ColumnName column) {
    return distinctiveByColumn.getOrDefault(column, new TextSet());
  }

  /** Returns those of the identifying texts that are personal by their form. */
  TextSet personal() {
    return personal;
  }

  /** Tells whether a column of this name has had such a text. */
  boolean isPersonal(String column) {
    return personalColumns.contains(Names.letters(column));
  }

  /** Returns the first of the identifying texts. */
  List<String> listed() {
    return listed;
  }

  void addOfProduct(ErasedRows rows) {
    products.add(rows.table());
    add(rows, List.of());
  }

  /** Adds the values of a table. Those of the {@code naming} columns identify a row. */
  void add(ErasedRows rows, Collection<String> naming) {
    for (Field field : rows.schema().fields()) {
      add(
          rows,
          field.name(),
          Sql.column(field.name()),
          field.type(),
          naming.contains(field.name()));
    }
  }

  private void add(ErasedRows rows, String path, Expr value, Type type, boolean isNaming) {
    if (type.kind() == Type.Kind.STRUCT) {
      for (Field member : type.members()) {
        add(
            rows,
            path + "." + member.name(),
            Sql.field(value, member.name()),
            member.type(),
            false);
      }
    } else if (type.isNested()) {
      addPersonal(rows, value);
    } else {
      ColumnName column = new ColumnName(rows.table(), path);
      engine.query(
          rows.lost(List.of(value)),
          row -> add(column, requireNonNull(row.get(Sql.keyName(0))), isNaming));
    }
  }

  /** Of the elements of a list, only those that are personal by their form count. */
  private void addPersonal(ErasedRows rows, Expr list) {
    Set<String> found = new LinkedHashSet<>();
    engine.query(
        rows.erased().select(list.as("list")), row -> forEachText(row.get("list"), found::add));
    addPersonal(rows, found, List.of(list));
  }

  /** Adds those of some texts that look personal, and that no kept row has in these columns. */
  void addPersonal(ErasedRows rows, Collection<String> texts, List<Expr> columns) {
    Set<String> found =
        new LinkedHashSet<>(Lists.filter(texts, text -> PersonalText.in(text).isPresent()));
    TextSet wanted = new TextSet();
    found.forEach(wanted::add);
    for (Expr column : found.isEmpty() ? List.<Expr>of() : columns) {
      engine.query(
          rows.kept().where(wanted.test(column, TextSet.Match.ANYWHERE)).select(column.as("value")),
          row -> forEachText(row.get("value"), kept -> found.removeIf(kept::equalsIgnoreCase)));
    }
    found.forEach(text -> add(ColumnName.anyOf(rows.table()), text, true));
  }

  /** Hands on each text in a value, and the names of an object's members that have a value. */
  static void forEachText(@Nullable Object value, Consumer<String> action) {
    if (value instanceof String text) {
      action.accept(text);
    } else if (value instanceof Collection<?> items) {
      items.forEach(item -> forEachText(item, action));
    } else if (value instanceof Map<?, ?> members) {
      members.forEach(
          (name, member) -> forEachText(member == null ? null : List.of(name, member), action));
    }
  }

  private void add(ColumnName column, Object value, boolean isNaming) {
    addToColumn(column, value);
    String text = Json.text(value).strip();
    boolean hasLetter = text.codePoints().anyMatch(Character::isLetter);
    if (!(value instanceof String || value instanceof Long)
        || text.length() < (hasLetter ? 4 : 7)) {
      return;
    }
    distinctive.add(text);
    ColumnName root = new ColumnName(column.table(), column.column().replaceFirst("[.].*", ""));
    for (ColumnName holder :
        new HashSet<>(List.of(column, root, ColumnName.anyOf(column.table())))) {
      distinctiveByColumn.computeIfAbsent(holder, unused -> new TextSet()).add(text);
    }
    if (!products.contains(column.table())) {
      addIfIdentifying(column, text, isNaming);
    }
  }

  private void addIfIdentifying(ColumnName column, String text, boolean isNaming) {
    boolean isPersonal = text.length() <= 200 && PersonalText.in(text).isPresent();
    if (isPersonal) {
      personal.add(text);
      personalColumns.add(Names.letters(column.column()));
    }
    if (isPersonal || (isNaming && text.length() >= 6)) {
      identifying.add(text);
      if (listed.size() < MOST_LISTED) {
        listed.add(text.toLowerCase(Locale.ROOT));
      }
    }
  }

  /** Adds a delivered text that did not fit its column. It counts only for results. */
  void addUnconverted(ColumnName column, String text) {
    addToColumn(column, text);
    addToColumn(ColumnName.anyOf(column.table()), text);
  }

  private void addToColumn(ColumnName column, Object value) {
    byColumn.computeIfAbsent(column, unused -> new TextSet()).add(spelled(value));
  }

  /** Tells whether only erased rows had a value in a column, or in any column of a table. */
  boolean has(ColumnName column, @Nullable Object value) {
    if (value instanceof Collection<?> items) {
      return items.stream().anyMatch(item -> has(column, item));
    }
    if (value instanceof Map<?, ?> members) {
      return members.entrySet().stream()
          .anyMatch(
              each ->
                  has(column, each.getValue())
                      || has(column, each.getKey())
                      || has(
                          new ColumnName(column.table(), column.column() + "." + each.getKey()),
                          each.getValue()));
    }
    TextSet own = byColumn.get(column);
    return value != null && own != null && own.has(spelled(value));
  }

  /** A number is spelled in one way, because a stored result does not keep its scale. */
  private static String spelled(Object value) {
    String text = Json.text(value);
    return value instanceof Number && text.matches("-?[0-9].*")
        ? new BigDecimal(text).stripTrailingZeros().toPlainString()
        : text;
  }
}
