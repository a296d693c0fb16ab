package dev.weir.notify;

import dev.weir.core.Json;
import dev.weir.core.Lists;
import dev.weir.core.Plural;
import dev.weir.core.Printable;
import dev.weir.core.result.Advice;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.Deadline;
import dev.weir.core.result.RowCounts;
import dev.weir.core.result.Status;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * One alert, as a plain webhook receives it. It has only names and counts, because findings,
 * examples, groups and measured values may all hold data.
 *
 * @param id stays the same when the message is sent again
 * @param release the release that readers see: 0 before the first, and null if the lake was not
 *     asked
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
  /** The kind of event that an alert reports. */
  public enum Event {
    BLOCK("blocked"),
    LATE("late"),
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
   * The delivery, build or table that an alert is about.
   *
   * @param delivered null if no records were counted
   * @param due the deadline that was missed, in an alert about lateness
   */
  public record Item(
      String table,
      @Nullable String owner,
      @Nullable Long delivery,
      @Nullable String path,
      @Nullable Long delivered,
      List<Failure> checks,
      @Nullable Deadline due,
      Advice advice)
      implements Json.Derived {
    public Item {
      // An earlier Weir may have left an alert in the outbox that has none.
      advice = Objects.requireNonNullElse(advice, Advice.NONE);
    }

    @Override
    public Map<String, Object> derivedFields() {
      return Map.of("next_step", advice.toString());
    }

    /** Returns the lines that Slack and e-mail show. */
    String text() {
      StringJoiner lines = new StringJoiner("\n");
      lines.add(
          Printable.of(
              table
                  + (delivery == null ? "" : ", delivery " + delivery)
                  + (path == null ? "" : " (" + path + ")")
                  + (owner == null ? "" : ". Owner: " + owner)));
      checks.forEach(check -> lines.add("- " + Printable.of(check.text())));
      if (due != null) {
        lines.add(Printable.of(due.sentence()));
      }
      if (!advice.isEmpty()) {
        lines.add("Next step: " + String.join("\n", Lists.map(advice.lines(), Printable::of)));
      }
      return lines.toString();
    }
  }

  /** A check that did not pass. Its counts are null unless it judges rows. */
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
      String ran =
          switch (status) {
            case WARNED -> " warned";
            case ACCEPTED -> " failed and was accepted";
            default -> status.blocks() ? " failed" : " set rows aside";
          };
      String text = name + (status.couldNotRun() ? " could not run" : ran);
      if (failedRows == null) {
        return text;
      }
      return checkedRows == null
          ? text + ": " + Plural.of(failedRows, "row")
          : text + ": " + Plural.number(failedRows) + " of " + Plural.of(checkedRows, "row");
    }
  }
}
