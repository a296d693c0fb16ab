package dev.weir.jdbc.postgres;

import dev.weir.core.Lists;
import dev.weir.core.engine.Row;
import dev.weir.core.gate.DatabaseCheck.Selection;
import dev.weir.jdbc.file.ColumnDefinitions;
import dev.weir.jdbc.snapshot.Increment;
import java.util.List;
import java.util.stream.Stream;

/**
 * Finds the rows that were committed since an earlier snapshot, by the transactions that wrote
 * them.
 *
 * <p>Every transaction that a snapshot does not see has an id from the snapshot's {@code xmin} on.
 * So all rows with such an id are taken next time, but those of the ids that were {@code seen}. The
 * snapshot's list of running transactions is of no use, since it leaves out subtransactions and is
 * empty on a replica.
 *
 * <p>That errs only toward taking too much: after a rewrite of the table, or where the 32-bit id of
 * a frozen row has come round again. Then fewer rows count as old than there were, which shows.
 *
 * <p>A change of the catalog can give rows other values without writing them. A merge then takes
 * all rows of the parts whose {@link ColumnDefinitions} or layout changed. An append keeps rows as
 * they were delivered, and takes no notice.
 */
record CommittedRowFinder(
    HeapTable table,
    List<PostgresColumn> columns,
    ColumnDefinitions definitions,
    PostgresSnapshot database) {
  private static final String WRITER = "xmin::text::int8";
  private static final long IDS = 1L << 32;

  Increment since(String cursor, TransactionHorizon now, boolean appends) {
    long xmin = now.xmin();
    long xmax = now.xmax();
    // Stored cursors depend on this text, and so on the names in the record PostgresColumn.
    String identity = ColumnDefinitionQuery.digest(now.server() + " " + columns);

    List<String> defined =
        Lists.map(
            table.layouts(),
            layout -> ColumnDefinitionQuery.digest(layout + definitions.version()));
    CommitCursor before =
        CommitCursor.read(cursor)
            .filter(
                last ->
                    last.identity().equals(identity)
                        && (last.database().isEmpty() || last.database().equals(now.database()))
                        && last.xmax() <= xmax
                        && xmax - last.xmin() < IDS / 2)
            .orElse(null);
    // A partition that was attached brings rows of any age.
    String known =
        before == null
            ? "false"
            : among("tableoid::int8", appends ? before.parts() : before.partsDefinedAs(defined));
    String recent =
        before == null
            ? "true"
            : "(" + writtenBetween(before.xmin(), xmax) + " OR NOT " + known + ")";
    String seen =
        before == null ? "false" : "(" + known + " AND " + among(WRITER, before.seen()) + ")";
    Row counts =
        database
            .rows(
                "SELECT count(*) AS total, count(*) FILTER (WHERE %s) AS recent, count(*) FILTER (WHERE %s) AS seen, count(*) FILTER (WHERE %s) AS open, string_agg(DISTINCT xmin::text, ',') FILTER (WHERE %<s) AS writers FROM %s"
                    .formatted(recent, seen, writtenBetween(xmin, xmax), table.sql()))
            .get(0);
    List<Long> writers =
        counts.get("writers") instanceof String list
            ? Stream.of(list.split(",")).map(Long::valueOf).toList()
            : List.of();
    CommitCursor next =
        new CommitCursor(
            identity,
            now.database(),
            table.parts(),
            defined,
            appends,
            xmin,
            xmax,
            counts.count("total"),
            writers,
            counts.count("open"));
    if (before == null) {
      return Increment.allRows(definitions, next.text());
    }

    // A frozen row may have lent its id to a transaction that was still running, and has added
    // rows.
    boolean isSeenAsBefore = counts.count("seen") == before.seenRows();
    long due = counts.count("recent") - (isSeenAsBefore ? before.seenRows() : 0);
    boolean hasLostRows = next.rows() - due != before.rows();
    String condition = due == 0 ? "false" : isSeenAsBefore ? recent + " AND NOT " + seen : recent;
    return new Increment(
        condition,
        hasLostRows && due > 0,
        appends && (hasLostRows || !before.appends()) ? otherRows(condition) : null,
        definitions,
        next.text());
  }

  /** A key is enough to tell which rows are still there. */
  private Selection otherRows(String condition) {
    String identifying =
        table.key().isEmpty() ? "*" : Lists.join(", ", table.key(), PostgresColumn::quoted);
    return Selection.query(
        "SELECT " + identifying + " FROM " + table.sql() + " WHERE NOT (" + condition + ")");
  }

  private static String writtenBetween(long from, long to) {
    return from == to
        ? "false"
        : "((" + WRITER + " - " + from % IDS + ") & " + (IDS - 1) + ") < " + (to - from);
  }

  private static String among(String value, List<Long> numbers) {
    String list = Lists.join(",", numbers, String::valueOf);
    return numbers.isEmpty() ? "false" : value + " = ANY ('{" + list + "}'::int8[])";
  }
}
