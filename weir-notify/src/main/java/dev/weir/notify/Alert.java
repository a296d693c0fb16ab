package dev.weir.notify;

import dev.weir.core.Plural;
import dev.weir.core.Printable;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.RowCounts;
import dev.weir.core.result.Status;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * One message, as a plain webhook gets it. It has names and counts alone: findings, examples,
 * groups and measured values may all hold data.
 *
 * @param id stays the same when the message is sent again
 * @param release the one that readers see; 0 before the first, and null if the lake was not asked
 * @param docs the address of the published Data Docs, if the project gives one
 */
public record Alert(
    String id,
    Event event,
    String project,
    String summary,
    String at,
    @Nullable Long release,
    @Nullable String docs,
    List<Item> tables) {
  /** What an alert tells of. */
  public enum Event {
    BLOCK("blocked"),
    WARNING("published with warnings"),
    QUARANTINE("published with records in quarantine"),
    RECOVERY("no longer blocked"),
    FAILURE("runs fail");

    final String words;

    Event(String words) {
      this.words = words;
    }
  }

  /**
   * One delivery, build or table.
   *
   * @param delivered null if no records were counted
   */
  public record Item(
      String table,
      @Nullable String owner,
      @Nullable Long delivery,
      @Nullable String path,
      @Nullable Long delivered,
      List<Failure> checks,
      String nextStep) {
    /** For people. */
    String text() {
      StringJoiner lines = new StringJoiner("\n");
      lines.add(
          Printable.of(
              table
                  + (delivery == null ? "" : ", delivery " + delivery)
                  + (path == null ? "" : " (" + path + ")")
                  + (owner == null ? "" : ". Owner: " + owner)));
      checks.forEach(check -> lines.add("- " + Printable.of(check.text())));
      if (!nextStep.isEmpty()) {
        lines.add("Next step: " + Printable.of(nextStep));
      }
      return lines.toString();
    }
  }

  /** One check; its counts are null unless it judges rows. */
  public record Failure(
      String name,
      String check,
      Status status,
      @Nullable Long failedRows,
      @Nullable Long checkedRows) {
    static Failure of(CheckResult result) {
      RowCounts rows = result.rows();
      return new Failure(
          result.name(),
          result.check(),
          result.status(),
          rows != null || result.failedRows() > 0 ? result.failedRows() : null,
          rows == null ? null : rows.judged());
    }

    String text() {
      String verb =
          status.couldNotRun()
              ? " could not run"
              : status == Status.WARNED
                  ? " warned"
                  : status.blocks() ? " failed" : " set rows aside";
      return name
          + verb
          + (failedRows == null
              ? ""
              : ": "
                  + (checkedRows == null
                      ? Plural.of(failedRows, "row")
                      : Plural.number(failedRows) + " of " + Plural.of(checkedRows, "row")));
    }
  }
}
