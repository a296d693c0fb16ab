package dev.weir.jdbc;

import dev.weir.core.Scratch;
import dev.weir.core.check.CheckScope;
import dev.weir.core.check.Tables;
import dev.weir.core.config.Environment;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.EngineSettings;
import dev.weir.core.engine.Row;
import dev.weir.core.gate.Batch;
import dev.weir.core.gate.BatchReader;
import dev.weir.core.gate.DatabaseCheck;
import dev.weir.core.gate.DatabaseCheck.Selection;
import dev.weir.core.input.DataFile;
import dev.weir.core.result.Verdict;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.jdbc.postgres.PostgresColumn;
import dev.weir.testkit.PostgresServer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/**
 * Puts files into tables of a real PostgreSQL, in the types that Weir reads them in, and checks
 * them there.
 */
public final class Loader {
  public static final EngineSession BENCH = EngineSettings.DEFAULT.open(Scratch::temporary);

  final PostgresServer.Database database = PostgresServer.newDatabase();

  Verdict check(Path data, Contract contract, Map<String, Path> others) {
    try (Connection connection = database.connect()) {
      load(connection, "checked", data, contract);
      for (Map.Entry<String, Path> other : others.entrySet()) {
        load(connection, other.getKey(), other.getValue(), Contract.of(other.getKey(), List.of()));
      }
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
    return check(Selection.table("checked"), contract);
  }

  Verdict check(Selection rows, Contract contract) {
    return DatabaseCheck.find()
        .run(
            BENCH,
            DatabaseCheck.connection(database.uri(), Map.of()),
            new Environment(Map.of()),
            rows,
            contract,
            Tables.NONE,
            Tables.NONE);
  }

  private static String typeName(Type type) {
    return switch (type.kind()) {
      case DOUBLE -> "float8";
      case FLOAT -> "float4";
      case TIMESTAMP_NS -> "timestamp";
      case LIST -> typeName(type.element()) + "[]";
      default -> type.toString();
    };
  }

  /** A column of a CSV file that checks read as it is spelled stays text. */
  private static void load(Connection connection, String table, Path file, Contract contract)
      throws SQLException {
    Batch batch =
        new BatchReader(
                BENCH,
                contract.with(
                    contract.checks().stream()
                        .filter(check -> !check.type().name().equals("of_type"))
                        .toList()))
            .read(List.of(new DataFile(file, file.toString())));
    StringJoiner columns = new StringJoiner(", ");
    StringJoiner parameters = new StringJoiner(", ");
    List<Expr> texts = new ArrayList<>();
    for (Field field : batch.data().schema().fields()) {
      boolean isSpelled = batch.reading().spelled().contains(field.name());
      String type = isSpelled ? "text" : typeName(field.type());
      columns.add(PostgresColumn.quoted(field.name()) + " " + type);
      parameters.add("?::" + type);
      texts.add(
          Sql.column(isSpelled ? CheckScope.textColumn(field.name()) : field.name())
              .cast(Type.TEXT));
    }
    try (Statement create = connection.createStatement();
        PreparedStatement insert =
            connection.prepareStatement("INSERT INTO " + table + " VALUES (" + parameters + ")")) {
      create.execute(
          "DROP TABLE IF EXISTS %s; CREATE UNLOGGED TABLE %<s (%s)".formatted(table, columns));
      for (Row row :
          BENCH
              .engine()
              .rows(
                  batch.data().rows().select(Sql.asKeys(texts)).orderBy(List.of(Position.VALUE)))) {
        for (int i = 0; i < texts.size(); i++) {
          insert.setString(i + 1, (String) row.values().get(i));
        }
        insert.addBatch();
      }
      insert.executeBatch();
    }
  }
}
