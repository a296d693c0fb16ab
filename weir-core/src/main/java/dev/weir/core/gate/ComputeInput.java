package dev.weir.core.gate;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Lists;
import dev.weir.core.check.ParsedUserSql;
import dev.weir.core.check.Ref;
import dev.weir.core.contract.ColumnSpec;
import dev.weir.core.contract.ComputedColumns;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.Engine;
import dev.weir.core.engine.EngineException;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.core.typing.ValueAdjustment;
import java.util.List;
import java.util.Optional;

/**
 * Decides how the delivered value is read that a column's own name stands for in its {@code
 * compute}. That is as the column's type, unless the expression needs text or a number there.
 */
record ComputeInput(Engine engine, Contract contract, ReadContext context) {
  /** The declared size is that of the result, and {@code cents / 100} needs more before it. */
  private static final int WHOLE_DIGITS = 18;

  private static final int PLACES = 12;

  ColumnSpec of(ColumnSpec column) {
    ColumnSpec asText = column.readAs(Type.TEXT, null, ValueAdjustment.NONE);
    if (column.computesFromText() && !requireNonNull(column.type()).isNested()) {
      return asText;
    }
    // No SQL may reach the engine before it is known to read nothing else.
    var unused =
        ParsedUserSql.inspect(engine, Ref.Code.of(requireNonNull(column.compute()), false));
    ColumnSpec typed = column.readAs(widened(column), column.spelling(), column.adjustment());
    return Lists.find(
            List.of(typed, asText, column.readAs(Type.BIGINT, null, ValueAdjustment.NONE)),
            this::suitsExpression)
        .orElse(typed);
  }

  private static Type widened(ColumnSpec column) {
    Type type = requireNonNull(column.type());
    if (!type.isExact()) {
      return type;
    }
    if (type.isInteger() && !column.adjustment().rounds()) {
      return Type.BIGINT;
    }
    int whole = Math.max(WHOLE_DIGITS, type.isInteger() ? 0 : type.precision() - type.scale());
    int places = Math.max(type.scale(), Math.min(PLACES, Type.MAX_PRECISION - whole));
    return Type.decimal(Math.min(Type.MAX_PRECISION, whole + places), places);
  }

  private boolean suitsExpression(ColumnSpec input) {
    List<Field> fields =
        Lists.map(
            new ComputedColumns(contract.columns()).inputsOf(input),
            name ->
                new Field(
                    name,
                    (name.equals(input.name()) ? Optional.of(input) : contract.column(name))
                        .map(ColumnSpec::type)
                        .or(() -> context.knownType(name))
                        .orElse(Type.TEXT)));
    Expr value = new Expr.UserSql(requireNonNull(input.compute()).text());
    try {
      var unused =
          engine.describe(new Relation.Empty(new Schema(fields)).select(value.as(Sql.keyName(0))));
      return true;
    } catch (EngineException refused) {
      return false;
    }
  }
}
