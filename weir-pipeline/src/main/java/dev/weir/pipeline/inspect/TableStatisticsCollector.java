package dev.weir.pipeline.inspect;

import dev.weir.core.check.ColumnPath;
import dev.weir.core.check.Dataset;
import dev.weir.core.check.SensitiveStructKeys;
import dev.weir.core.contract.ColumnSpec;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.journal.Journal;
import dev.weir.core.journal.TableStatistics;
import dev.weir.core.profile.ColumnProfile;
import dev.weir.core.profile.DatasetProfiler;
import dev.weir.core.profile.Profile;
import dev.weir.core.result.HidingReason;
import dev.weir.core.result.Sample;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.TableState;
import dev.weir.lake.catalog.database.Lease;
import dev.weir.lake.damage.DamageException;
import dev.weir.lake.iceberg.TableContents;
import dev.weir.lake.iceberg.TableNamespace;
import dev.weir.pipeline.evaluate.draft.Quarantine;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Profiles published tables, and groups their quarantine by reason. */
record TableStatisticsCollector(
    Journal journal, Lake lake, Lease lease, EngineSession session, TableStatistics.Effort effort) {
  /** Each column costs a query or two, whatever the size of its table. */
  private static final int QUICK_COLUMNS = 30;

  private static final int QUICK_TABLES = 5;
  private static final int QUICK_QUARANTINE = 100_000;
  private static final int MOST_REASONS = 50;

  /** Profiles the tables that are due, and returns their names. */
  Set<String> survey() {
    Map<String, TableStatistics> made = new HashMap<>();
    int columnsLeft = isQuick() ? QUICK_COLUMNS : Integer.MAX_VALUE;
    for (Iterator<TableState> tables = due().iterator(); tables.hasNext() && columnsLeft > 0; ) {
      TableState table = tables.next();
      try {
        long rows = isQuick() ? DatasetProfiler.QUICK_ROWS : Long.MAX_VALUE;
        TableContents contents = read(TableNamespace.TABLES, table, rows);
        int columns = contents.schema().fields().size();
        if (columns <= columnsLeft || made.isEmpty()) {
          session.progress().step("Profiling " + table.name());
          made.put(table.name(), survey(table, contents, columnsLeft));
        }
        columnsLeft -= columns;
      } catch (DamageException reportedByTheCommand) {
        // The other tables get their pages.
      }
    }
    made.keySet().removeAll(lake.damage().all().keySet());
    if (!made.isEmpty()) {
      String secrecy = journal.secrecy();
      lease.writeDeferred(
          () -> made.forEach((table, found) -> lake.summaries().put(table, secrecy, found)));
    }
    return made.keySet();
  }

  private boolean isQuick() {
    return effort == TableStatistics.Effort.QUICK;
  }

  /** Returns the longest unprofiled tables first, so that a few in each run reach them all. */
  private List<TableState> due() {
    Map<String, Long> profiledIn = lake.summaries().statisticsReleases(journal.secrecy());
    return lake.history().tables().values().stream()
        .filter(table -> journal.project().contracts().containsKey(table.name()))
        .filter(table -> !lake.damage().isStopped(table.name()))
        .filter(
            table ->
                profiledIn.getOrDefault(table.name(), 0L) != table.release()
                    || (!isQuick() && !journal.survey(table.name()).orElseThrow().isWhole()))
        .sorted(Comparator.comparing(table -> profiledIn.getOrDefault(table.name(), 0L)))
        .limit(isQuick() ? QUICK_TABLES : Long.MAX_VALUE)
        .toList();
  }

  private TableContents read(TableNamespace kind, TableState table, long rows) {
    return lake.iceberg()
        .readNewest(kind.of(table.name()), lake.history().latestRelease(), rows)
        .orElseThrow();
  }

  private TableStatistics survey(TableState table, TableContents contents, int mostColumns) {
    Schema schema = new Schema(contents.schema().fields().stream().limit(mostColumns).toList());
    Map<String, HidingReason> hidden =
        journal.project().contract(table.name()).hiddenAmong(contents.schema().names());
    Dataset data = new Dataset(contents.rows(), schema, hidden);
    long most = isQuick() ? QUICK_QUARANTINE : Long.MAX_VALUE;
    long refused = Math.min(most, table.quarantined() - table.waiting());
    long waiting = Math.min(most, table.waiting());
    List<Relation> aside = new ArrayList<>();
    if (refused > 0) {
      aside.add(errors(read(TableNamespace.QUARANTINE, table, refused).rows(), refused));
    }
    if (waiting > 0) {
      aside.add(
          errors(Quarantine.records(read(TableNamespace.WAITING, table, waiting).rows()), waiting));
    }
    return new TableStatistics(
        table.release(),
        profile(table, data),
        schema.equals(contents.schema()),
        aside.isEmpty()
            ? List.of()
            : reasons(Sql.union(aside), hidesReasons(table, contents.schema())),
        table.quarantined(),
        refused + waiting,
        EntityStatisticsCollector.of(
            lake, session.engine(), table, contents.schema(), hidden.keySet()));
  }

  private static Relation errors(Relation quarantine, long records) {
    return quarantine
        .columns(List.of("errors"))
        .first(records)
        .select(Sql.call(Fn.EXPLODE, Sql.column("errors")).as("error"));
  }

  /** A sensitive value may have slipped into another column of its table, and passed there. */
  private Profile profile(TableState table, Dataset data) {
    Profile profile =
        isQuick()
            ? DatasetProfiler.find().quick(session, data, table.rows())
            : DatasetProfiler.find().profile(session.engine(), data);
    if (data.hidden().isEmpty()) {
      return profile;
    }
    Contract contract = journal.project().contract(table.name());
    Set<String> personal = new HashSet<>();
    for (ColumnProfile column : profile.columns()) {
      String name =
          ColumnPath.of(column.name(), data.schema().names())
              .map(ColumnPath::root)
              .orElse(column.name());
      boolean isSettled = contract.column(name).map(ColumnSpec::sensitive).isPresent();
      if (column.personal().isPresent() && !isSettled && !data.hidden().containsKey(name)) {
        personal.add(name);
      }
    }
    return personal.isEmpty() ? profile : profile(table, data.hiding(personal));
  }

  /** Tells whether the reasons for a column may spell a type whose fields are hidden keys. */
  private Predicate<String> hidesReasons(TableState table, Schema schema) {
    Contract contract = journal.project().contract(table.name());
    return column -> {
      Optional<Type> type = schema.find(column).map(Field::type);
      boolean isDeclared = contract.column(column).map(ColumnSpec::type).equals(type);
      return !contract.hiddenAmong(List.of(column)).isEmpty()
          && (type.isEmpty() || (SensitiveStructKeys.areIn(type.get()) && !isDeclared));
    };
  }

  private List<TableStatistics.Reason> reasons(Relation errors, Predicate<String> hidesReasons) {
    Expr column = Sql.field(Sql.column("error"), "column");
    Expr reason = Sql.field(Sql.column("error"), "reason");
    Relation counted =
        errors
            .select(column.as("column"), reason.as("reason"), Sql.COUNT_ROWS.as("records"))
            .groupBy(List.of(column, reason));
    Expr mostFirst = Sql.call(Fn.SUBTRACT, Sql.literal(0L), Sql.column("records"));
    List<Expr> order = List.of(mostFirst, Sql.column("reason"));
    return session.engine().rows(Select.from(counted).orderBy(order).first(MOST_REASONS)).stream()
        .map(
            row ->
                new TableStatistics.Reason(
                    (String) row.get("column"),
                    row.get("column") instanceof String name && hidesReasons.test(name)
                        ? Sample.HIDDEN
                        : String.valueOf(row.get("reason")),
                    row.count("records")))
        .toList();
  }
}
