package dev.weir.jdbc.postgres;

import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.Materialized;
import dev.weir.core.engine.Row;
import dev.weir.core.gate.DatabaseCheck.Selection;
import dev.weir.core.input.Records;
import dev.weir.core.pushdown.RemoteDatabase;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Select;
import dev.weir.jdbc.file.SnapshotFile;
import dev.weir.jdbc.file.SnapshotRecords;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;

/** Offers a snapshot of PostgreSQL to the engine that runs checks inside it. */
public record PostgresPushdown(PostgresSnapshot snapshot, EngineSession local)
    implements RemoteDatabase {
  public Table table(Selection rows) {
    return new Table(snapshot.source(rows), converted(snapshot.columns(rows)));
  }

  /** A row's place on disk is the same in every query of a snapshot, whatever its plan. */
  public Optional<String> rowId(Selection rows) {
    String place = "('x' || encode(tidsend(ctid), 'hex'))::bit(48)::int8";
    String ofPart = "(array_position(ARRAY%s::oid[], tableoid)::int8 << 48) + " + place;
    return snapshot
        .heap(rows)
        .map(HeapTable::parts)
        .map(parts -> parts.size() == 1 ? place : ofPart.formatted(parts));
  }

  @Override
  public List<Column> describe(String query) {
    return converted(snapshot.describe(query, ""));
  }

  private static List<Column> converted(List<PostgresColumn> columns) {
    return columns.stream().map(each -> new Column(each.name(), each.type(), each::value)).toList();
  }

  @Override
  public List<Row> rows(String query) {
    return snapshot.rows(query);
  }

  @Override
  public void execute(String statement) {
    snapshot.execute(statement);
  }

  @Override
  public Materialized copyOut(String query, List<Field> columns) {
    // The columns go by number, because a snapshot file has a position column of its own.
    StringJoiner numbered = new StringJoiner(", ", "SELECT * FROM (" + query + ") AS r(", ")");
    List<Select.Item> typed = new ArrayList<>();
    for (Field column : columns) {
      numbered.add(SnapshotFile.slot(typed.size()));
      typed.add(SnapshotFile.text(typed.size()).cast(column.type()).as(column.name()));
    }
    Records copy =
        SnapshotRecords.read(snapshot.save(Selection.query(numbered.toString()), "", local), local);
    return new Materialized(copy.rows().select(typed), copy.count());
  }
}
