package dev.weir.pipeline.unittest;

import dev.weir.core.Lists;
import dev.weir.core.config.Node;
import dev.weir.core.contract.ColumnSpec;
import dev.weir.core.contract.Contract;
import dev.weir.core.contract.DeliveredColumns;
import dev.weir.core.engine.EngineException;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.Row;
import dev.weir.core.gate.Batch;
import dev.weir.core.gate.BatchReader;
import dev.weir.core.input.ExpectedColumns;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.pipeline.evaluate.checks.StoredSchemaCheck;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * A table's rows in a test, typed and shaped by its contract but not yet checked.
 *
 * @param untyped the columns that are null throughout and have no declared type
 * @param isOpen whether the real table may have other columns
 */
record TestBatch(Batch batch, List<String> untyped, boolean isOpen) {
  /** Takes a product's rows as a run does. */
  static TestBatch built(
      EngineSession session, Contract contract, PartialTable query, CheckColumns columns) {
    PartialTable rows = complete(contract, query.untyping(blank(session, query)), columns);
    Function<String, Optional<Type>> declared = name -> contract.column(name).map(ColumnSpec::type);
    Batch batch = new BatchReader(session, contract).build(rows.dataset(declared));
    return of(session, contract, batch, rows.untyped(), query.isOpen());
  }

  /** Takes given rows as a run takes a table's first delivery. */
  static TestBatch delivered(EngineSession session, GivenDelivery delivery, CheckColumns columns) {
    Contract contract = delivery.contract();
    List<String> given = delivery.columns();
    PartialTable named = PartialTable.empty(Schema.NONE, delivery.isOpen()).withColumns(given);
    List<String> names = complete(contract, named, columns).schema().names();
    List<String> read = columns.complete(PartialTable.empty(Schema.NONE, true)).schema().names();
    delivery
        .given()
        .refuseNearMisses(
            names,
            name -> delivery.isDeclared(name) || read.stream().anyMatch(name::equalsIgnoreCase));
    List<String> blank =
        Lists.filter(names, name -> delivery.given().values(name).stream().allMatch(Node::isNull));
    return of(session, contract, delivery.read(session, names), blank, true);
  }

  /** Adds the columns that the contract reads, but none that it computes or has by an alias. */
  private static PartialTable complete(Contract contract, PartialTable rows, CheckColumns columns) {
    ExpectedColumns expected = new DeliveredColumns(contract, Schema.NONE).describe();
    List<String> taken = new ArrayList<>();
    rows.schema()
        .names()
        .forEach(name -> expected.find(name).ifPresent(each -> taken.add(each.name())));
    contract.columns().stream()
        .filter(ColumnSpec::isDerived)
        .forEach(each -> taken.add(each.name()));
    return rows.withColumns(
        Lists.filter(
            columns.complete(rows).schema().names(),
            name -> rows.schema().has(name) || !taken.contains(name)));
  }

  /** Returns the columns that only pass on an untyped null, to which an engine gave some type. */
  private static List<String> blank(EngineSession session, PartialTable query) {
    List<String> doubtful = query.typedAsNull(session.engine());
    if (doubtful.isEmpty()) {
      return doubtful;
    }
    Relation counts =
        query
            .rows()
            .select(
                Lists.map(doubtful, name -> Sql.countIf(Sql.column(name).isNotNull()).as(name)));
    Row filled;
    try {
      filled = session.engine().rows(counts).get(0);
    } catch (EngineException reportedByTheBuild) {
      return List.of();
    }
    return Lists.filter(doubtful, name -> filled.count(name) == 0);
  }

  private static TestBatch of(
      EngineSession session, Contract contract, Batch read, List<String> blank, boolean isOpen) {
    List<String> untyped =
        Lists.filter(
            blank,
            name ->
                read.data().schema().has(name)
                    && contract.column(name).map(ColumnSpec::type).isEmpty());
    Batch batch = StoredSchemaCheck.checked(read, Schema.NONE, contract);
    return new TestBatch(
        untyped.isEmpty() ? batch : withBareNulls(session, batch, untyped),
        untyped,
        isOpen && !contract.listsAllColumns());
  }

  /**
   * Typing made text of these columns, which the SQL of a check could not compare with a number.
   */
  private static Batch withBareNulls(EngineSession session, Batch batch, List<String> untyped) {
    Relation rows = batch.data().rows();
    Relation bare =
        rows.select(
            Lists.map(
                session.engine().describe(rows).names(),
                name -> (untyped.contains(name) ? Sql.NULL : Sql.column(name)).as(name)));
    return new Batch(
        batch.data().with(bare),
        batch.records(),
        batch.rejects(),
        batch.invalid(),
        batch.notes(),
        batch.findings(),
        batch.reading(),
        batch.messages(),
        batch.changes(),
        batch.repeatedKeys());
  }

  /** Returns some of its rows as the table that others read. */
  PartialTable holding(Relation rows) {
    return new PartialTable(rows, batch.data().schema(), Set.of(), isOpen).untyping(untyped);
  }
}
