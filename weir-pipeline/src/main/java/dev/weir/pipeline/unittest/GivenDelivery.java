package dev.weir.pipeline.unittest;

import com.fasterxml.jackson.core.JsonParser;
import dev.weir.core.Json;
import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.config.Node;
import dev.weir.core.contract.ColumnSpec;
import dev.weir.core.contract.Contract;
import dev.weir.core.contract.DeliveredColumns;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.gate.Batch;
import dev.weir.core.gate.BatchReader;
import dev.weir.core.input.ColumnShape;
import dev.weir.core.input.ExpectedColumns;
import dev.weir.core.input.Records;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Turns the rows that a test gives for a delivered table into the records of one delivery. Each
 * value is handed over as the text that the test wrote, as a field of a CSV file would be.
 */
record GivenDelivery(Contract contract, WrittenRows given) {
  /** Returns the columns that the rows name, and those of the contract that they leave out. */
  List<String> columns() {
    ExpectedColumns expected = expected();
    List<String> leftOut = new ArrayList<>(expected.names());
    for (Node column : given.columns()) {
      expected.find(column.text()).ifPresent(found -> leftOut.remove(found.name()));
    }
    for (Node column : given.columns()) {
      if (!isOpen() && expected.find(column.text()).isEmpty()) {
        throw contract.column(column.text()).isPresent()
            ? column.error("'%s' is computed, so no delivery gives it. Leave it out.", column)
            : column.error(
                "%s has no column '%s'. %s",
                contract.table(), column, Names.suggest(column.text(), expected.names()));
      }
    }
    return Sql.concat(Lists.map(given.columns(), Node::text), leftOut);
  }

  /** Tells whether a delivery may have other columns than those that the contract declares. */
  boolean isOpen() {
    return !contract.listsAllColumns() || contract.extraColumns() == Contract.ExtraColumns.IGNORE;
  }

  /** Reads the rows with these columns, which are null where no row has them. */
  Batch read(EngineSession session, List<String> columns) {
    Schema schema = Records.textColumns(columns);
    Map<String, ColumnShape> shapes = new HashMap<>();
    columns.forEach(name -> shapes.put(name, shapeOf(name)));
    Relation rows =
        given.relation(
            schema,
            field ->
                Lists.map(
                    given.values(field.name()),
                    value ->
                        WrittenValues.literal(WrittenValues.read(value, Type.TEXT), Type.TEXT)));
    Records typed = Records.typed(rows, schema, given.rows().size());
    Records records =
        new Records(
            rows,
            schema,
            typed.count(),
            Records.NONE_MALFORMED,
            0,
            /* untyped= */ true,
            List.of(),
            typed.rawText(),
            shapes);
    return new BatchReader(session, contract).load(records, Schema.NONE);
  }

  /** Tells whether a column that the rows name fills one that the contract declares. */
  boolean isDeclared(String column) {
    return expected().find(column).isPresent();
  }

  private ExpectedColumns expected() {
    return new DeliveredColumns(contract, Schema.NONE).describe();
  }

  /**
   * Only a declared spelling makes a number such as 1.500 mean anything but what it does in YAML.
   */
  private ColumnShape shapeOf(String column) {
    boolean isSpelled =
        expected()
            .find(column)
            .flatMap(each -> contract.column(each.name()))
            .map(ColumnSpec::spelling)
            .isPresent();
    ColumnShape shape = ColumnShape.empty(false);
    for (Node value : Lists.filter(given.values(column), each -> !each.isNull())) {
      if (WrittenValues.isNested(value) || (!isSpelled && WrittenValues.isPlainNumber(value))) {
        add(shape, WrittenValues.text(value));
      } else if (value.kind() == Node.Kind.TEXT && needsQuotes(value)) {
        add(shape, Json.compact(value.text()));
      } else {
        shape.add(ColumnShape.Kind.UNTYPED);
      }
    }
    if (shape.kinds().isEmpty()) {
      shape.setAllNull();
    }
    return shape;
  }

  /** Such a value was quoted to make it text, so it counts as a string does in JSON. */
  private static boolean needsQuotes(Node value) {
    String text = value.text();
    return text.isEmpty()
        || !text.equals(text.strip())
        || value.asNumber().isPresent()
        || text.matches("(?i)true|false");
  }

  private static void add(ColumnShape shape, String json) {
    try (JsonParser parser = Json.FACTORY.createParser(json)) {
      parser.nextToken();
      shape.add(parser, 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
