package dev.weir.core.check;

import dev.weir.core.Names;
import dev.weir.core.WeirException;
import dev.weir.core.lineage.ColumnName;
import dev.weir.core.result.HidingReason;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.TableScan;
import dev.weir.core.text.PersonalText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Holds typed rows that checks can read, and says which of their columns are hidden.
 *
 * @param hidden the columns whose values no result may hold, each with the reason
 * @param lineage for a product's new rows, the columns of its inputs that each column comes from
 */
public record Dataset(
    Relation rows,
    Schema schema,
    Map<String, HidingReason> hidden,
    Map<String, Set<ColumnName>> lineage) {

  /** Wraps rows of which no column is hidden. */
  public Dataset(Relation rows, Schema schema) {
    this(rows, schema, Map.of(), Map.of());
  }

  public Dataset(Relation rows, Schema schema, Map<String, HidingReason> hidden) {
    this(rows, schema, hidden, Map.of());
  }

  public Dataset(Relation rows, Schema schema, Set<String> sensitive) {
    this(
        rows,
        schema,
        sensitive.stream().collect(Collectors.toMap(name -> name, name -> HidingReason.MARKED)));
  }

  /** Wraps a product's new rows. A column that the lineage lacks may hold any input's values. */
  public static Dataset built(Relation rows, Schema schema, Map<String, Set<ColumnName>> lineage) {
    return new Dataset(rows, schema, Map.of(), lineage);
  }

  public Set<String> sensitive() {
    return hidden.keySet();
  }

  /** Says why one of its columns, or any of them, is hidden. */
  public Optional<HidingReason> whyHidden(ColumnName column) {
    return column.isAny()
        ? HidingReason.anyOf(hidden)
        : Optional.ofNullable(hidden.get(ColumnPath.rootOf(column.column(), schema.names())));
  }

  public Dataset with(Relation otherRows) {
    return new Dataset(otherRows, schema, hidden, lineage);
  }

  /** Tells whether the rows are the files of a lake's table. */
  public boolean isStored() {
    return rows instanceof TableScan;
  }

  /** Marks further columns as sensitive, and refuses one that does not exist. */
  public Dataset hiding(Set<String> columns) {
    Map<String, HidingReason> all = new HashMap<>(hidden);
    for (String name : columns) {
      if (schema.find(name).isEmpty()) {
        throw WeirException.invalid(
            "There is no column '" + name + "' to hide. " + Names.suggest(name, schema.names()));
      }
      all.putIfAbsent(name, HidingReason.MARKED);
    }
    return new Dataset(rows, schema, all);
  }

  /** Hides the columns that have one of these names, whatever their case and punctuation. */
  public Dataset hidingAny(Map<String, HidingReason> reasons) {
    Map<String, HidingReason> loose = new HashMap<>();
    new TreeMap<>(reasons).forEach((name, why) -> loose.putIfAbsent(Names.letters(name), why));
    Map<String, HidingReason> all = new HashMap<>(hidden);
    for (String name : schema.names()) {
      all.computeIfAbsent(
          name, unused -> loose.getOrDefault(Names.letters(name), loose.get(ColumnName.ANY)));
    }
    return new Dataset(rows, schema, all);
  }

  /** Refuses rows whose header is a record, before a report can print its values as names. */
  public void requireNamesAreNoValues(String source) {
    for (int i = 0; i < schema.fields().size(); i++) {
      Optional<String> kind = PersonalText.in(schema.fields().get(i).name());
      if (kind.isPresent()) {
        throw WeirException.invalid(
            "The name of column %s of %s holds %s, so a record seems to stand in place of the"
                + " header. Add a header.",
            i + 1, source, kind.get());
      }
    }
  }

  /** Returns the schema's columns alone, without any that Weir added. */
  public Relation visible() {
    return rows.isKnownEmpty() ? new Relation.Empty(schema) : rows.columns(schema.names());
  }

  /** Returns these rows under a later schema, which may have added and widened columns. */
  public Relation as(Schema later) {
    if (rows.isKnownEmpty()) {
      return new Relation.Empty(later);
    }
    List<Select.Item> items = new ArrayList<>();
    for (Field field : later.fields()) {
      Expr value = schema.find(field.name()).map(own -> Sql.column(own.name())).orElse(Sql.NULL);
      items.add(value.cast(field.type()).as(field.name()));
    }
    return rows.select(items);
  }

  /** Adds a column for each of the names that is a {@link ColumnPath}. */
  public Dataset withPaths(List<String> names) {
    return withPaths(names, List.of());
  }

  Dataset withPaths(List<String> names, List<String> carried) {
    Dataset result = this;
    for (String name : names) {
      if (schema.find(name).isEmpty()) {
        ColumnPath path = ColumnPath.of(name, schema.names()).orElse(null);
        result = path == null ? result : path.addTo(result, carried);
      }
    }
    return result;
  }

  /** Returns the column, or throws an error that fails the check and names the nearest. */
  public Operand column(String name) {
    Field field = schema.find(name).orElse(null);
    if (field == null) {
      throw WeirException.badData(
          "there is no column '" + name + "'. " + Names.suggest(name, schema.names()));
    }
    return new Operand(name, Sql.column(name), field.type());
  }
}
