package dev.weir.notify;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.journal.Journal;
import dev.weir.core.journal.TableCounter;
import dev.weir.core.result.ProjectStatus;
import dev.weir.core.result.Release;
import dev.weir.core.result.TableStatus;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Writes a project's counters and gauges in Prometheus's text format. */
final class PrometheusMetrics {
  private final StringBuilder out = new StringBuilder();
  private final ProjectStatus status;

  private PrometheusMetrics(ProjectStatus status) {
    this.status = status;
  }

  /** Returns all metrics. {@code lags} has the lag of each table that reads a topic. */
  static String of(Journal journal, Map<String, Long> lags, Clock clock) {
    PrometheusMetrics metrics = new PrometheusMetrics(journal.status());
    if (!lags.isEmpty()) {
      metrics.declare("topic_lag_messages", "gauge", "Offsets that the last batch left untaken.");
      lags.forEach(
          (table, lag) -> metrics.sample("topic_lag_messages", ",table=" + quoted(table), lag));
    }
    Map<String, Map<TableCounter, Long>> totals = journal.totals();
    for (TableCounter total : TableCounter.values()) {
      metrics.perTable(
          Names.of(total) + "_total",
          "counter",
          total.meaning(),
          table -> totals.getOrDefault(table.table(), Map.of()).getOrDefault(total, 0L));
    }
    metrics.perTable(
        "table_blocked",
        "gauge",
        "1 while the table is blocked.",
        table -> table.condition() == TableStatus.Condition.BLOCKED ? 1L : 0L);
    metrics.perTable(
        "table_late", "gauge", "1 while a delivery is overdue.", table -> table.isLate() ? 1L : 0L);
    metrics.deadlines();
    metrics.perTable("table_rows", "gauge", "Published rows.", TableStatus::rows);
    metrics.perTable(
        "table_quarantined_records",
        "gauge",
        "Records now in quarantine.",
        TableStatus::quarantined);
    metrics.withoutContract(journal.withoutContract());
    List<Release> releases = journal.status().releases();
    metrics.single(
        "release",
        "The release that readers see.",
        releases.isEmpty() ? 0 : releases.get(0).release());
    metrics.single(
        "last_run_timestamp_seconds",
        "When a run last came to its end.",
        clock.instant().getEpochSecond());
    return metrics.out.toString();
  }

  private void withoutContract(List<TableStatus> tables) {
    String name = "table_without_contract";
    if (!tables.isEmpty()) {
      declare(name, "gauge", "1 for a table of the lake whose contract is gone.");
    }
    tables.forEach(table -> sample(name, ",table=" + quoted(table.table()), 1));
  }

  private void deadlines() {
    String name = "table_due_timestamp_seconds";
    List<TableStatus> due = Lists.filter(status.tables(), table -> table.due() != null);
    if (!due.isEmpty()) {
      declare(name, "gauge", "When the next delivery is due, or was.");
    }
    for (TableStatus table : due) {
      sample(
          name,
          ",table=" + quoted(table.table()),
          Instant.parse(requireNonNull(table.due()).at()).getEpochSecond());
    }
  }

  private void perTable(String name, String type, String help, Function<TableStatus, Long> value) {
    declare(name, type, help);
    status
        .tables()
        .forEach(table -> sample(name, ",table=" + quoted(table.table()), value.apply(table)));
  }

  private void single(String name, String help, long value) {
    declare(name, "gauge", help);
    sample(name, "", value);
  }

  private void declare(String name, String type, String help) {
    out.append("# HELP weir_" + name + " " + help + "\n# TYPE weir_" + name + " " + type + "\n");
  }

  private void sample(String name, String labels, long value) {
    out.append(
        "weir_" + name + "{project=" + quoted(status.project()) + labels + "} " + value + "\n");
  }

  private static String quoted(String label) {
    return '"' + label.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n") + '"';
  }
}
