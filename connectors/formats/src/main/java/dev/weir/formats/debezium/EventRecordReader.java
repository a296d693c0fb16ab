package dev.weir.formats.debezium;

import dev.weir.core.gate.RecordKinds;
import dev.weir.core.sql.Sql;
import dev.weir.formats.keyed.KeyedRecordReader;
import dev.weir.formats.keyed.KeyedRow;
import dev.weir.formats.typed.UnfitValueException;
import java.util.List;

/** Reads each record of a file as a change event. */
final class EventRecordReader implements KeyedRecordReader {
  private final KeyedRecordReader records;

  private final EventUnwrapper events;
  private final RowSchema schema;
  private final List<String> required;

  private boolean isStarted;
  private boolean isUnwrapping;

  /**
   * The {@code required} columns are there even if no event has them, as in a file of heartbeats.
   */
  EventRecordReader(
      KeyedRecordReader records, EventTable table, RowSchema schema, List<String> required) {

    this.records = records;

    this.events = new EventUnwrapper(table);
    this.required = required;
    this.schema = schema;
  }

  @Override
  public boolean next(KeyedRow row) {
    if (!isStarted) {
      row.useColumns(
          Sql.concat(required, List.of(RecordKinds.COLUMN)),
          field -> isUnwrapping ? events.columnOf(field).name() : null);
      isStarted = true;
    }
    isUnwrapping = false;
    if (!records.next(row)) {
      return false;
    }
    isUnwrapping = true;
    String text = records.raw().strip();
    // A tombstone has no key in a file, and its delete comes just before it.
    if (text.equals("null") || (row.fault() == null && isTombstone(text, row))) {
      row.clear();
      EventUnwrapper.mark(RecordKinds.Kind.NO_CHANGE, row);
    }
    return true;
  }

  /** Puts the event's row or its fault in the row, unless it is a tombstone. */
  private boolean isTombstone(String text, KeyedRow row) {
    try {
      EventUnwrapper.Found found = events.unwrap(JsonTree.parse(text), schema, row);
      if (found == EventUnwrapper.Found.OTHER) {
        row.fail("is no change event, as other records of its delivery are");
      }
      return found == EventUnwrapper.Found.TOMBSTONE;
    } catch (UnfitValueException e) {
      row.fail("has " + e.getMessage());
      return false;
    }
  }

  @Override
  public long line() {
    return records.line();
  }

  @Override
  public String raw() {
    return records.raw();
  }

  @Override
  public List<String> notes() {
    return Sql.concat(records.notes(), List.of("Debezium change events"));
  }

  @Override
  public void close() {
    records.close();
  }
}
