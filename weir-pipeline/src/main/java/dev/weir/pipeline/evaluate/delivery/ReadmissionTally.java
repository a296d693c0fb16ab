package dev.weir.pipeline.evaluate.delivery;

import dev.weir.core.Lists;
import dev.weir.core.Plural;
import dev.weir.core.check.SensitiveStructKeys;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.Engine;
import dev.weir.core.engine.Row;
import dev.weir.core.gate.MessageRecords;
import dev.weir.core.gate.ScreenedBatch;
import dev.weir.core.result.ReadmitResult;
import dev.weir.core.result.RecordPlace;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.core.typing.RecordErrors;
import java.util.ArrayList;
import java.util.List;

/**
 * Counts what a readmission did with the records that it judged.
 *
 * @param admitted those that left quarantine
 * @param superseded those of them that lost to a newer version or snapshot
 * @param waiting those that now lack only their parents
 * @param failing those that still fail
 * @param unread those in whose place today's contract finds no record
 * @param examples the first of those that stay
 */
public record ReadmissionTally(
    long admitted,
    long superseded,
    long waiting,
    long failing,
    long unread,
    List<ReadmitResult.Failure> examples) {
  private static final int MOST_EXAMPLES = 20;

  public static final ReadmissionTally NONE = ofUnread(0);

  static ReadmissionTally ofUnread(long count) {
    return new ReadmissionTally(0, 0, 0, 0, count, List.of());
  }

  static ReadmissionTally of(
      Engine engine, Contract contract, long delivery, ScreenedBatch screened, long outdated) {
    SensitiveStructKeys keys =
        SensitiveStructKeys.of(List.of(screened.accepted()), contract.definition());
    List<ReadmitResult.Failure> examples = new ArrayList<>();
    List<String> columns = List.of(Position.COLUMN, RecordErrors.COLUMN);
    Relation staying =
        Sql.union(screened.quarantine().columns(columns), screened.waits().columns(columns));
    if (screened.rejected() > 0) {
      Relation first = Select.from(staying).orderBy(Position.KEY).first(MOST_EXAMPLES);
      Relation located = screened.messages().map(its -> its.located(first)).orElse(first);
      for (Row row : engine.rows(Select.from(located).orderBy(Position.KEY))) {
        examples.add(
            new ReadmitResult.Failure(
                placeOf(delivery, row, screened.files()),
                Lists.map(RecordErrors.describe(row.get(RecordErrors.COLUMN)), keys::hideIn)));
      }
    }
    return new ReadmissionTally(
        screened.delivered() - screened.rejected(),
        screened.superseded() + outdated,
        screened.waiting(),
        screened.rejected() - screened.waiting(),
        0,
        examples);
  }

  /** Returns the place of a row that has a {@link Position}, and perhaps a message's place. */
  public static RecordPlace placeOf(long delivery, Row row, List<String> files) {
    if (row.indexes().containsKey(MessageRecords.OFFSET)) {
      return new RecordPlace(
          delivery,
          null,
          null,
          row.count(MessageRecords.PARTITION),
          row.count(MessageRecords.OFFSET));
    }
    long position = row.count(Position.COLUMN);
    String file = files.size() > 1 ? files.get(Position.fileIndex(position)) : null;
    return new RecordPlace(delivery, file, Position.line(position), null, null);
  }

  ReadmissionTally plus(ReadmissionTally other) {
    return new ReadmissionTally(
        admitted + other.admitted,
        superseded + other.superseded,
        waiting + other.waiting,
        failing + other.failing,
        unread + other.unread,
        Sql.concat(examples, other.examples).stream().limit(MOST_EXAMPLES).toList());
  }

  /** Adds a further pass over the records that have stayed. */
  ReadmissionTally followedBy(ReadmissionTally next) {
    return new ReadmissionTally(admitted, superseded, 0, 0, 0, List.of()).plus(next);
  }

  /** Returns a sentence that quotes no data. */
  public String sentence() {
    long stay = waiting + failing + unread;
    return "Readmitted "
        + Plural.number(admitted)
        + " of "
        + Plural.of(admitted + stay, "record")
        + (superseded == 0 ? "" : " (" + Plural.number(superseded) + " superseded)")
        + (stay == 0
            ? ""
            : "; " + Plural.number(stay) + (stay == 1 ? " stays" : " stay") + " in quarantine")
        + (waiting == 0 ? "" : " (" + Plural.number(waiting) + " waiting)")
        + ".";
  }
}
