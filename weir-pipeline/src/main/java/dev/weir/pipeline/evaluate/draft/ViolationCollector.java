package dev.weir.pipeline.evaluate.draft;

import dev.weir.core.Lists;
import dev.weir.core.check.Check;
import dev.weir.core.check.Dataset;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.gate.FailedRows;
import dev.weir.core.gate.FailureListener;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Keeps the rows that break named rules while one batch is judged. */
public final class ViolationCollector implements FailureListener {
  private final EngineSession session;
  private final Predicate<Check> wanted;
  private final Map<String, Dataset> byRule = new HashMap<>();

  public ViolationCollector(EngineSession session, Predicate<Check> wanted) {
    this.session = session;
    this.wanted = wanted;
  }

  @Override
  public boolean wants(Check check) {
    return check.named() && wanted.test(check);
  }

  @Override
  public void onFailures(Check check, FailedRows failures) {
    Map<String, Field> fields = new LinkedHashMap<>();
    for (Field field : failures.schema().fields()) {
      fields.putIfAbsent(
          field.name().toLowerCase(Locale.ROOT),
          new Field(field.name(), field.type().stored().orElse(Type.TEXT)));
    }
    Schema schema = new Schema(List.copyOf(fields.values()));
    Relation typed = new Dataset(failures.rows(), failures.schema()).as(schema);
    Relation rows = new FailedRows(typed, schema, false).kept(session).rows();
    byRule.merge(
        check.name(),
        new Dataset(rows, schema),
        (first, more) -> first.with(Sql.union(List.of(first.rows(), more.rows()))));
  }

  public void retain(List<Check> rules) {
    byRule.keySet().retainAll(Lists.map(rules, Check::name));
  }

  /** Returns the rows that broke a rule, or nothing if it was not judged or has no rows. */
  public Optional<Dataset> of(Check check) {
    return Optional.ofNullable(byRule.get(check.name()));
  }
}
