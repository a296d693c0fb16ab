package dev.weir.core.contract;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.check.Check;
import dev.weir.core.check.ColumnPath;
import dev.weir.core.check.Dataset;
import dev.weir.core.check.Margin;
import dev.weir.core.config.Node;
import dev.weir.core.due.Schedule;
import dev.weir.core.input.PathColumns;
import dev.weir.core.lineage.ColumnName;
import dev.weir.core.origin.Load;
import dev.weir.core.origin.Origin;
import dev.weir.core.origin.Source;
import dev.weir.core.result.HidingReason;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Describes one table: where it comes from, its columns and its checks.
 *
 * @param origin {@link Origin#none} in a contract that only {@code weir check} uses
 * @param missing the texts that stand for a missing value, beside the empty one
 * @param maxWait how long a delivery may wait for a file before it is blocked
 * @param due when its deliveries are expected
 * @param tests as they are written, since only {@code weir test} reads them
 * @param definition the text it was read from, with that of its suite
 * @param terms a fingerprint of what it says about its rows, apart from its checks
 * @param inherited the columns that are hidden by their past or by their sources, each with the
 *     reason
 * @param written null unless it was read with Weir's own keys
 */
public record Contract(
    String table,
    @Nullable String description,
    @Nullable String owner,
    Origin origin,
    Load load,
    List<ColumnSpec> columns,
    ExtraColumns extraColumns,
    List<String> missing,
    Margin maxInvalid,
    Redelivery redelivery,
    Duration maxWait,
    @Nullable Schedule due,
    List<Check> checks,
    List<Node> tests,
    String definition,
    String terms,
    Map<String, HidingReason> inherited,
    @Nullable Written written) {

  /** Holds the YAML of a contract with its {@code sql_file} in it, and the text of its suite. */
  public record Written(Node root, String suite) {}

  static final Duration DEFAULT_MAX_WAIT = Duration.ofDays(7);

  /** Says what to do with a delivered column that the contract does not declare. */
  public enum ExtraColumns {
    BLOCK,
    IGNORE,
    KEEP
  }

  /** Says what new bytes at a loaded path, or loaded bytes at a new path, mean. */
  public enum Redelivery {
    BLOCK,
    REPLACE,
    APPEND
  }

  /** Returns a contract with checks alone, for data of any columns. */
  public static Contract of(String table, List<Check> checks) {
    return new Contract(
        table,
        null,
        null,
        Origin.none(),
        Load.APPEND,
        List.of(),
        ExtraColumns.KEEP,
        List.of(),
        Margin.NONE,
        Redelivery.BLOCK,
        DEFAULT_MAX_WAIT,
        null,
        checks,
        List.of(),
        "",
        "",
        Map.of(),
        null);
  }

  public Contract with(List<Check> otherChecks) {
    return with(load, columns, otherChecks, inherited);
  }

  /** Returns the contract as the waivers of its checks make it act at a moment. */
  public Contract asOf(Instant moment) {
    for (Check check : checks) {
      if (check.waiver() != null) {
        return with(Lists.map(checks, each -> each.asOf(moment)));
      }
    }
    return this;
  }

  public Contract with(Load otherLoad) {
    return with(otherLoad, columns, checks, inherited);
  }

  public Contract withColumns(List<ColumnSpec> otherColumns) {
    return with(load, otherColumns, checks, inherited);
  }

  public Contract inheriting(Map<String, HidingReason> hidden) {
    return with(load, columns, checks, hidden);
  }

  private Contract with(
      Load otherLoad,
      List<ColumnSpec> otherColumns,
      List<Check> otherChecks,
      Map<String, HidingReason> hidden) {
    return new Contract(
        table,
        description,
        owner,
        origin,
        otherLoad,
        otherColumns,
        extraColumns,
        missing,
        maxInvalid,
        redelivery,
        maxWait,
        due,
        otherChecks,
        tests,
        definition,
        terms,
        hidden,
        written);
  }

  /** Names the table, and the folder, that keeps a named rule's violations. */
  public String violationsOf(String rule) {
    String name = table + "__" + rule.replaceAll("[^\\p{L}\\p{N}_-]", "_");
    return name.codePoints()
        .limit(120)
        .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
        .toString();
  }

  public boolean isProduct() {
    return origin.asProduct().isPresent();
  }

  public Optional<ColumnSpec> column(String name) {
    return Lists.find(columns, column -> column.name().equals(name));
  }

  /** Returns the columns that the paths of its files may fill. */
  public PathColumns pathColumns() {
    return new PathColumns(
        origin.asSource().map(Source::location).orElse(""),
        Lists.map(columns, its -> new PathColumns.Column(its.name(), its.aliases(), its.type())));
  }

  public boolean listsAllColumns() {
    return !columns.isEmpty() && extraColumns != ExtraColumns.KEEP;
  }

  /** Returns the table without rows, if the contract alone gives its schema. */
  public Optional<Dataset> declared() {
    if (!listsAllColumns() || columns.stream().anyMatch(column -> column.type() == null)) {
      return Optional.empty();
    }
    Schema schema =
        new Schema(
            Lists.map(columns, column -> new Field(column.name(), requireNonNull(column.type()))));
    return Optional.of(
        new Dataset(new Relation.Empty(schema), schema, hiddenAmong(schema.names())));
  }

  /** Returns the hidden columns with their reasons. The table need not have them all. */
  public Map<String, HidingReason> hidden() {
    return hidden(inherited);
  }

  /** What the contract says of a column overrides what that has from elsewhere. */
  public Map<String, HidingReason> hidden(Map<String, HidingReason> fromElsewhere) {
    Map<String, HidingReason> hidden = new TreeMap<>(fromElsewhere);
    for (ColumnSpec column : columns) {
      if (Boolean.TRUE.equals(column.sensitive())) {
        hidden.put(column.name(), HidingReason.comesFrom(new ColumnName(table, column.name())));
      } else if (column.sensitive() != null) {
        hidden.remove(column.name());
      }
    }
    new ComputedColumns(columns).spreadHiding(hidden);
    return hidden;
  }

  /** Returns which of these columns are {@link #hidden}, under any spelling or alias. */
  public Map<String, HidingReason> hiddenAmong(Collection<String> names) {
    Map<String, HidingReason> all = hidden();
    for (ColumnSpec column : columns) {
      Optional.ofNullable(all.get(column.name()))
          .ifPresent(why -> column.aliases().forEach(alias -> all.putIfAbsent(alias, why)));
    }
    Map<String, HidingReason> found = new TreeMap<>();
    for (String name : all.isEmpty() ? List.<String>of() : names) {
      if (!isPublic(name)) {
        whyHidden(all, name).ifPresent(why -> found.put(name, why));
      }
    }
    return found;
  }

  /**
   * Looks a column up among a table's hidden columns, and returns the reason. Case, punctuation and
   * even signs do not count, and {@code address.city} stands for its column.
   */
  public static Optional<HidingReason> whyHidden(Map<String, HidingReason> hidden, String column) {
    if (hidden.isEmpty() || hidden.containsKey(column)) {
      return Optional.ofNullable(hidden.get(column));
    }
    String loose = Names.letters(column);
    return hidden.entrySet().stream()
        .filter(
            entry ->
                entry.getKey().equals(ColumnName.ANY)
                    || Names.letters(entry.getKey()).equals(loose)
                    || ColumnPath.of(entry.getKey(), List.of(column)).isPresent()
                    || ColumnPath.of(column, List.of(entry.getKey())).isPresent())
        .map(Map.Entry::getValue)
        .findFirst();
  }

  /** Returns the columns that the contract itself calls sensitive. */
  public Set<String> sensitive() {
    return hidden(Map.of()).keySet();
  }

  /** Tells whether the contract says {@code sensitive: false} of a column. */
  public boolean isPublic(String name) {
    return column(name).map(ColumnSpec::sensitive).equals(Optional.of(false));
  }

  /** Tells whether {@code files} names a column in braces, so that a file's path fills it. */
  public boolean isFromPath(String column) {
    return pathColumns().placeholders().contains(column);
  }

  /**
   * Tells whether a delivery is expected to hold a column, which neither a placeholder nor other
   * columns give. A folder such as {@code day=2026-03-01} may still stand in for it.
   */
  public boolean isDelivered(String column) {
    return column(column).filter(ColumnSpec::isDerived).isEmpty() && !isFromPath(column);
  }
}
