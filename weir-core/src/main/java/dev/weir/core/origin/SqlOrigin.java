package dev.weir.core.origin;

import dev.weir.core.check.Dataset;
import dev.weir.core.check.ParsedUserSql;
import dev.weir.core.check.Ref;
import dev.weir.core.check.Tables;
import dev.weir.core.config.Node;
import dev.weir.core.engine.ClockUse;
import dev.weir.core.engine.Engine;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.macro.JinjaGuard;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Schema;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** Reads {@code from: sql}, which builds a product with one query. */
public final class SqlOrigin implements OriginType {
  @Override
  public List<Key> keys() {
    return List.of(
        new Key("sql", Value.TEXT, "A query that builds this table, a product, from others."),
        Product.ALIGN);
  }

  @Override
  public Origin configure(Node from) {
    JinjaGuard.refuse(from.require(key()));
    return new SqlProduct(Ref.Code.of(from.require(key()), true), from.oneOrMore("align"));
  }

  private record SqlProduct(Ref.Code code, List<Node> aligned) implements Product {

    @Override
    public List<String> inputs(Engine engine, Set<String> known) {
      return ParsedUserSql.inspect(engine, code).tables(known);
    }

    @Override
    public Declaration declaration() {
      return new Declaration("sql", code.node());
    }

    @Override
    public Optional<Ref.Code> query() {
      return Optional.of(code);
    }

    @Override
    public ClockUse clockUse(Engine engine) {
      return code.clockUse(engine);
    }

    @Override
    public Dataset build(EngineSession session, Tables tables, ProductHistory past) {
      if (clockUse(session.engine()) != ClockUse.NONE) {
        session.setSqlClock();
      }
      ParsedUserSql query = ParsedUserSql.inspect(session.engine(), code);
      query.bind(session.engine(), tables);
      Schema schema = query.describe(session.engine(), query.query());
      Set<String> seen = new HashSet<>();
      for (String name : schema.names()) {
        if (!seen.add(name.toLowerCase(Locale.ROOT)) || Position.isReserved(name)) {
          throw code.node()
              .error(
                  "the query returns the column '"
                      + name
                      + "' twice, or under a reserved name. Rename it with AS.");
        }
      }
      return Dataset.built(query.query(), schema, query.lineage(schema));
    }
  }
}
