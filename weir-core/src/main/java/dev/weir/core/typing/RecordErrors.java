package dev.weir.core.typing;

import dev.weir.core.Lists;
import dev.weir.core.engine.Engine;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Builds the column that lists why a record is in quarantine. */
public final class RecordErrors {
  public static final String COLUMN = Position.RESERVED_PREFIX + "errors";
  public static final Expr LIST = Sql.column(COLUMN);
  private static final List<String> MEMBERS = List.of("column", "value", "reason");
  public static final Type TYPE =
      Type.list(Type.struct(MEMBERS.stream().map(name -> new Field(name, Type.TEXT)).toList()));
  public static final Relation NONE =
      new Relation.Empty(Schema.of(Position.FIELD, new Field(COLUMN, TYPE)));

  private static final Expr ERROR = Sql.column("error");
  static final Expr FAILED_COLUMN = Sql.field(ERROR, "column");
  static final Expr VALUE = Sql.field(ERROR, "value");

  private RecordErrors() {}

  /** Describes one error that a record has if a condition holds. */
  public record Cause(Expr fails, @Nullable String column, Expr value, Expr reason) {
    public Cause(Expr fails, @Nullable String column, Expr value, String reason) {
      this(fails, column, value, Sql.literal(reason));
    }

    private Expr error() {
      Expr name = new Expr.Literal(column).cast(Type.TEXT);
      return new Expr.Struct(MEMBERS, List.of(name, value.cast(Type.TEXT), reason)).onlyIf(fails);
    }
  }

  public static Expr any(List<Cause> causes) {
    return Sql.or(causes.stream().map(Cause::fails));
  }

  public static Expr list(List<Cause> causes) {
    List<Expr> errors = causes.stream().map(Cause::error).toList();
    return errors.isEmpty()
        ? Sql.NULL.cast(TYPE)
        : Sql.call(Fn.WITHOUT_NULLS, new Expr.Call(Fn.LIST, errors));
  }

  /** Returns one row for each error, which {@link #FAILED_COLUMN} and {@link #VALUE} read. */
  static Relation each(Relation rejects) {
    return rejects.select(Sql.call(Fn.EXPLODE, LIST).as("error"));
  }

  /** Returns the columns in which some rejected record has an error. */
  public static Set<String> columns(Engine engine, Relation rejects) {
    if (rejects.isKnownEmpty()) {
      return Set.of();
    }
    Relation names =
        each(rejects)
            .where(FAILED_COLUMN.isNotNull())
            .select(FAILED_COLUMN.as("name"))
            .groupBy(List.of(FAILED_COLUMN));
    return Set.copyOf(Lists.map(engine.rows(names), row -> String.valueOf(row.get("name"))));
  }

  /** Returns the positions of the rejected records that have an error in one of these columns. */
  public static Relation failing(Relation rejects, List<String> columns) {
    return failing(rejects, columns, Sql.TRUE);
  }

  /** Returns the positions of the records that were rejected for a null in one of these columns. */
  public static Relation lacking(Relation rejects, List<String> columns) {
    return failing(rejects, columns, VALUE.isNull());
  }

  private static Relation failing(Relation rejects, List<String> columns, Expr condition) {
    return rejects
        .select(Position.ITEM, Sql.call(Fn.EXPLODE, LIST).as("error"))
        .where(condition)
        .where(Sql.in(FAILED_COLUMN, Lists.map(columns, Sql::literal)))
        .columns(List.of(Position.COLUMN));
  }

  /** Returns a record's errors, except those whose column meets a condition. */
  public static Expr without(UnaryOperator<Expr> isColumn) {
    Expr error = Sql.column(Position.RESERVED_PREFIX + "error");
    Expr kept = error.onlyIf(Sql.not(isColumn.apply(Sql.field(error, "column")).isTrue()));
    return Sql.call(Fn.WITHOUT_NULLS, Sql.call(Fn.TRANSFORM, LIST, error, kept));
  }

  /** Words each of a record's errors with its column and its reason, and without its value. */
  public static List<String> describe(@Nullable Object errors) {
    List<String> all = new ArrayList<>();
    for (Object item : errors == null ? List.of() : (List<?>) errors) {
      Map<?, ?> error = (Map<?, ?>) item;
      Object column = error.get("column");
      all.add((column == null ? "" : column + ": ") + error.get("reason"));
    }
    return all.stream().distinct().toList();
  }
}
