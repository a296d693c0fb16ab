package dev.weir.core.gate;

import dev.weir.core.Lists;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.Materialized;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.core.typing.RecordErrors;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * Holds typed records while columns are joined, filled from the path and computed.
 *
 * @param rows {@link Position#COLUMN}, the schema's columns and the {@code carried} ones
 * @param rejects {@link Position#COLUMN}, the schema's columns and {@link RecordErrors#COLUMN}
 */
record TypedRows(
    Relation rows, Schema schema, List<String> carried, Relation rejects, long rejected) {

  /** Gives a column new values, or adds it at the end. */
  TypedRows with(Field field, Expr value) {
    Schema next =
        schema.has(field.name())
            ? new Schema(
                Lists.map(schema.fields(), old -> old.name().equals(field.name()) ? field : old))
            : schema.with(field);
    return select(next, Map.of(field.name(), value));
  }

  TypedRows without(Collection<String> names) {
    return only(Lists.filter(schema.names(), name -> !names.contains(name)));
  }

  /** Keeps those of these columns that it has, in this order. */
  TypedRows only(List<String> names) {
    return select(
        new Schema(names.stream().flatMap(name -> schema.find(name).stream()).toList()), Map.of());
  }

  /** Gives the rows another schema, whose columns keep their values unless they have new ones. */
  TypedRows select(Schema next, Map<String, Expr> values) {
    if (values.isEmpty() && next.equals(schema)) {
      return this;
    }
    List<Select.Item> items = new ArrayList<>(List.of(Position.ITEM));
    next.names().forEach(name -> items.add(values.getOrDefault(name, Sql.column(name)).as(name)));
    return new TypedRows(
        rows.select(Sql.concat(items, Sql.keep(carried))),
        next,
        carried,
        rejected == 0 ? rejects : rejects.select(items, RecordErrors.LIST.as(RecordErrors.COLUMN)),
        rejected);
  }

  /** Moves the rows that have one of these errors to the rejects. */
  TypedRows rejecting(EngineSession session, List<RecordErrors.Cause> causes) {
    if (causes.isEmpty()) {
      return this;
    }
    Expr fails = RecordErrors.any(causes).isTrue();
    Relation failing =
        rows.where(fails).columns(columns(), RecordErrors.list(causes).as(RecordErrors.COLUMN));
    long count = session.engine().count(rows.where(fails));
    return count == 0 ? this : after(rows.where(Sql.not(fails)), failing, count);
  }

  /** Returns the rows that are left once some more, in the same columns, have been rejected. */
  TypedRows after(Relation left, Relation failed, long count) {
    List<String> all = Sql.concat(columns(), List.of(RecordErrors.COLUMN));
    Relation both =
        count == 0
            ? rejects
            : rejected == 0 ? failed : Sql.union(rejects.columns(all), failed.columns(all));
    return new TypedRows(left, schema, carried, both, rejected + count);
  }

  /** Applies a change to the rows, and to the rejects that have no error in these columns. */
  TypedRows changingAllSoundIn(
      List<String> names, EngineSession session, UnaryOperator<TypedRows> change) {
    if (rejected == 0) {
      return change.apply(this);
    }
    Expr isUnsound = Position.isIn(RecordErrors.failing(rejects, names));
    Materialized sound = session.materialize(rejects.where(Sql.not(isUnsound)));
    Materialized unsound = session.materialize(rejects.where(isUnsound));
    Relation all =
        Sql.union(
            rows.columns(Sql.concat(columns(), carried)),
            sound
                .rows()
                .select(
                    Sql.concat(
                        Sql.keep(columns()), Lists.map(carried, Sql.NULL.cast(Type.TEXT)::as))));
    TypedRows changed =
        change.apply(new TypedRows(all, schema, carried, unsound.rows(), unsound.count()));
    Relation errors = sound.rows().columns(List.of(Position.COLUMN, RecordErrors.COLUMN));
    Expr wasRejected = Position.isIn(sound.rows());
    Materialized again =
        session.materialize(
            new Relation.LeftJoin(
                changed.rows.where(wasRejected), errors, List.of(Position.COLUMN)));
    Materialized left = session.materialize(changed.rows.where(Sql.not(wasRejected)));
    return changed.after(left.rows(), again.rows(), again.count());
  }

  private List<String> columns() {
    return Sql.concat(List.of(Position.COLUMN), schema.names());
  }

  /** Returns the rows and the rejects, with the carried columns and {@link RecordErrors#COLUMN}. */
  Relation withRejects() {
    Relation sound =
        rows.columns(
            Sql.concat(columns(), carried),
            Sql.NULL.cast(RecordErrors.TYPE).as(RecordErrors.COLUMN));
    return rejected == 0
        ? sound
        : Sql.union(
            sound,
            rejects.select(
                Sql.concat(Sql.keep(columns()), Lists.map(carried, Sql.NULL.cast(Type.TEXT)::as)),
                RecordErrors.LIST.as(RecordErrors.COLUMN)));
  }
}
