package dev.weir.core.check;

import dev.weir.core.sql.Expr;
import java.util.List;

/** Implements a check's {@code where}. Its {@code toString} words it for reports. */
public interface RowFilter {
  List<Ref> refs();

  Expr bind(Binding on);

  /** Filters by a condition in the engine's SQL. */
  record InSql(Ref.Code code) implements RowFilter {
    @Override
    public List<Ref> refs() {
      return List.of(code);
    }

    @Override
    public Expr bind(Binding on) {
      return on.condition(code);
    }

    @Override
    public String toString() {
      return code.toString();
    }
  }
}
