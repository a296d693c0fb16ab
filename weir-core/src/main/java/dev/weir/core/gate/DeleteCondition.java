package dev.weir.core.gate;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.WeirException;
import dev.weir.core.check.ParsedUserSql;
import dev.weir.core.check.Ref;
import dev.weir.core.config.Node;
import dev.weir.core.config.SourceText;
import dev.weir.core.contract.ComputedColumns;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.EngineException;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Finds the records of a batch of which the contract's {@code delete_when} is true. */
final class DeleteCondition {
  /** A parser may report these as columns. */
  private static final Set<String> CLOCK_KEYWORDS =
      Set.of("current_date", "current_time", "current_timestamp", "localtime", "localtimestamp");

  private final EngineSession session;
  private final Contract contract;
  private final Ref.Code code;
  private final ParsedUserSql sql;

  private DeleteCondition(EngineSession session, Contract contract, Ref.Code code) {
    this.session = session;
    this.contract = contract;
    this.code = code;
    this.sql = ParsedUserSql.inspect(session.engine(), code);
  }

  static Optional<DeleteCondition> of(EngineSession session, Contract contract) {
    return Optional.ofNullable(contract.load().deleteWhen())
        .map(node -> new DeleteCondition(session, contract, Ref.Code.of(node, false)));
  }

  /** Returns the columns that tell whether a record is a delete, and which version of which key. */
  static List<String> neededBy(Contract contract) {
    Node condition = contract.load().deleteWhen();
    ComputedColumns computed = new ComputedColumns(contract.columns());
    List<String> read = condition == null ? List.of() : computed.namedIn(condition);
    return computed.withInputs(Sql.concat(contract.load().versionColumns(), read));
  }

  /** Returns the fields that it reads, and that the table does not take. */
  List<String> ignoredFields() {
    if (!contract.listsAllColumns() || contract.extraColumns() != Contract.ExtraColumns.IGNORE) {
      return List.of();
    }
    return sql.mentioned().stream()
        .filter(
            name -> contract.columns().stream().noneMatch(own -> own.name().equalsIgnoreCase(name)))
        .filter(name -> !CLOCK_KEYWORDS.contains(name))
        .sorted()
        .toList();
  }

  /** Returns those ignored fields that a message must have, lest a misspelled one read as NULL. */
  List<String> requiredFields() {
    return Lists.filter(ignoredFields(), sql.rowColumns()::contains);
  }

  /** Returns those of the table's columns that it reads. */
  List<String> columnsIn(Schema schema) {
    return sql.mentioned(schema);
  }

  /** Tells whether it reads a field that Debezium adds when it flattens an event. */
  boolean readsFlattenedEvents() {
    return sql.mentioned().contains("__deleted") || sql.mentioned().contains("__op");
  }

  /** Returns the positions of those of these rows of the batch of which it is true. */
  Relation positions(Batch batch, Relation rows) {
    Expr condition = sql.ofOneRow(session.engine());
    Schema schema = batch.data().schema();
    List<String> ignored =
        Lists.filter(
            sql.mentioned(batch.records().schema()),
            name -> schema.names().stream().noneMatch(name::equalsIgnoreCase));
    Relation readable = rows.columns(Sql.concat(schema.names(), List.of(Position.COLUMN)));
    if (!ignored.isEmpty()) {
      Relation delivered = batch.records().rows().select(Sql.keep(ignored), Position.ITEM);
      readable = new Relation.LeftJoin(readable, delivered, List.of(Position.COLUMN));
    }
    Relation found = readable.select(Position.ITEM, condition.as(Sql.keyName(0)));
    Type type = typeOf(found, batch);
    if (!type.equals(Type.BOOLEAN)) {
      throw code.node()
          .error(
              "'delete_when' must be a condition that is true or false, such as op = 'D', but it"
                  + " gives "
                  + type
                  + ".");
    }
    return found.where(Sql.column(Sql.keyName(0)).isTrue()).columns(List.of(Position.COLUMN));
  }

  /** Returns the error for a condition that the engine could not evaluate on some record. */
  WeirException failedOnRecord(EngineException cause) {
    String where =
        code.placeOf(cause, session.engine())
            .map(SourceText.Place::toString)
            .orElse(code.node().location());
    String what = "'delete_when' fails on a record (" + where + ")";
    String advice = ". Have it give null for such a record, as try_cast does.";
    return WeirException.quotingData(
            what + ": " + code.node().hideVariables(cause.finding()) + advice)
        .orWithoutData(WeirException.badData(what + advice));
  }

  private Type typeOf(Relation found, Batch batch) {
    try {
      return sql.describe(session.engine(), found).fields().get(1).type();
    } catch (WeirException wrong) {
      List<String> delivered = batch.records().schema().names();
      List<String> absent =
          Lists.filter(
              ignoredFields(), name -> delivered.stream().noneMatch(name::equalsIgnoreCase));
      throw absent.isEmpty()
          ? wrong
          : WeirException.badData(
              "'delete_when' reads %s, which the delivery does not have. If deliveries may lack it,"
                  + " declare it as a column with optional: true.",
              Names.list(absent));
    }
  }
}
