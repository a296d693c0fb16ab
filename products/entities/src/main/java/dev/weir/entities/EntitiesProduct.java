package dev.weir.entities;

import dev.weir.core.check.Dataset;
import dev.weir.core.check.Tables;
import dev.weir.core.config.Node;
import dev.weir.core.engine.Engine;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.origin.Product;
import dev.weir.core.origin.ProductHistory;
import dev.weir.core.sql.Sql;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Builds a {@code from: entities} table, which has a row for each record of its inputs.
 *
 * @param id one column for all inputs, or a map with one for each
 * @param decisions the table that holds users' decisions
 */
record EntitiesProduct(
    Declaration declaration,
    List<Node> of,
    @Nullable Node id,
    @Nullable Node decisions,
    EntityRules rules,
    List<Node> aligned)
    implements Product {
  static Product read(Node node, List<Node> aligned) {
    node.allowing(Sql.concat(List.of("of", "id", "decisions"), EntityRules.KEYS));
    List<Node> of = node.require("of").oneOrMore();
    Set<String> names = new LinkedHashSet<>();
    for (Node table : of) {
      if (!names.add(table.text())) {
        throw table.error("'" + table.text() + "' is listed twice. Keep one.");
      }
    }
    Node id = node.get("id").orElse(null);
    if (id != null && id.kind() == Node.Kind.MAP) {
      id.allowing(names);
    }
    return new EntitiesProduct(
        new Declaration("entities", node),
        of,
        id,
        node.get("decisions").orElse(null),
        EntityRules.read(node),
        aligned);
  }

  @Override
  public List<String> inputs(Engine engine, Set<String> known) {
    return Stream.concat(of.stream(), Stream.ofNullable(decisions))
        .map(table -> table.oneOf("table", known))
        .distinct()
        .toList();
  }

  @Override
  public Dataset build(EngineSession session, Tables tables, ProductHistory past) {
    List<EntityInput> inputs =
        of.stream().map(table -> input(table, tables.find(table.text()).orElseThrow())).toList();
    Dataset decided = decisions == null ? null : tables.find(decisions.text()).orElseThrow();
    Dataset previous = past.published().flatMap(EntityTables::asPrevious).orElse(null);
    var resolution = new EntityResolution(session, inputs, rules, decided, previous, note -> {});
    return new EntityTables(session, resolution).publish(past);
  }

  private EntityInput input(Node table, Dataset data) {
    Node named = id != null && id.kind() == Node.Kind.MAP ? id.get(table.text()).orElse(null) : id;
    if (named != null) {
      return EntityInput.of(table.text(), data, named);
    }
    List<String> columns = data.schema().names();
    String idLike = "(?i:.*[_ ](?:id|key|no|number))|.*(?:Id|\\p{Ll}ID)";
    String column =
        EntityRules.find("id", columns)
            .or(() -> columns.stream().limit(1).filter(first -> first.matches(idLike)).findFirst())
            .orElse(null);
    if (column == null) {
      throw table.error(
          "cannot tell which column identifies a record of %1$s. Name it beside 'of', as in id: {%1$s: COLUMN}."
              .formatted(table.text()));
    }
    return new EntityInput(table.text(), data, column);
  }
}
