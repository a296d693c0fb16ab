package dev.weir.report.text;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Lists;
import dev.weir.core.Plural;
import dev.weir.core.Printable;
import dev.weir.core.project.Project;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.ProjectStatus;
import dev.weir.core.result.TableStatus;
import dev.weir.core.result.Verdict;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;

/** Words the result of {@code weir status}. */
public final class StatusText {
  private StatusText() {}

  /** Words the status. The {@code command} is as for {@link RunText#of}. */
  public static String of(
      Project project, ProjectStatus status, String command, TerminalStyle style) {
    List<TableStatus> tables =
        status.tables().stream()
            .sorted(Comparator.comparing(TableStatus::condition).reversed())
            .toList();
    StringBuilder out = new StringBuilder();
    out.append(
            status.releases().isEmpty()
                ? "Nothing has been published yet."
                : "Readers see release "
                    + status.releases().get(0).release()
                    + ", published "
                    + status.releases().get(0).publishedAt()
                    + ".")
        .append("\n\n");

    overview(tables).write(out, style);
    for (TableStatus table : tables) {
      if (!table.reason().isEmpty()) {
        boolean isBlocked = table.condition() == TableStatus.Condition.BLOCKED;
        String state =
            isBlocked ? style.bad("BLOCKED") : style.warning(table.condition().toString());
        out.append("\n" + state + " " + style.bold(table.table()));
        out.append(": " + Printable.of(table.reason()) + "\n");
        // Deliveries that one rollback undid all say the same.
        Set<Verdict> shown = new HashSet<>();
        for (Outcome outcome : table.outcomes()) {
          if (outcome.state() == DeliveryState.BLOCKED
              && shown.add(requireNonNull(outcome.verdict()))) {
            Verdict verdict = requireNonNull(outcome.verdict());
            VerdictText text = new VerdictText(style, out, "  ").of(outcome, command);
            text.write(verdict);
            text.edits(verdict, project.fileOf(table.table()));
          }
        }
        new VerdictText(style, out, "  ").advice(table.advice());
      }
    }
    return out.toString();
  }

  private record Column(String title, boolean isNumber, Function<TableStatus, Object> cell) {}

  private static TextTable overview(List<TableStatus> tables) {
    List<Column> columns =
        new ArrayList<>(
            List.of(
                new Column("table", false, TableStatus::table),
                new Column("state", false, TableStatus::condition),
                new Column("rows", true, table -> Plural.number(table.rows())),
                new Column("quarantined", true, table -> Plural.number(table.quarantined())),
                new Column("release", true, table -> Objects.toString(table.release(), ""))));
    if (tables.stream().anyMatch(table -> table.watermark() != null)) {
      columns.add(new Column("watermark", false, table -> Objects.toString(table.watermark(), "")));
    }
    if (tables.stream().anyMatch(table -> table.due() != null)) {
      columns.add(new Column("due", false, table -> table.due() == null ? "" : table.due().at()));
    }
    return new TextTable(
        Lists.map(columns, Column::title),
        Lists.map(columns, Column::isNumber),
        Lists.map(
            tables, table -> Lists.map(columns, column -> column.cell().apply(table).toString())));
  }
}
