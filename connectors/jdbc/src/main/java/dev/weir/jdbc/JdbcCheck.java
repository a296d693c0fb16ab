package dev.weir.jdbc;

import dev.weir.core.ExitCode;
import dev.weir.core.Plural;
import dev.weir.core.WeirException;
import dev.weir.core.check.Dataset;
import dev.weir.core.check.Tables;
import dev.weir.core.config.Environment;
import dev.weir.core.config.Node;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.PlannerSettings;
import dev.weir.core.gate.Batch;
import dev.weir.core.gate.BatchReader;
import dev.weir.core.gate.DatabaseCheck;
import dev.weir.core.gate.FileCheck;
import dev.weir.core.gate.Gate;
import dev.weir.core.input.Records;
import dev.weir.core.pushdown.PushdownEngine;
import dev.weir.core.pushdown.PushdownProvider;
import dev.weir.core.pushdown.RemoteDatabase;
import dev.weir.core.result.Verdict;
import dev.weir.core.sql.Sql;
import dev.weir.jdbc.file.SnapshotRecords;
import dev.weir.jdbc.postgres.PostgresPushdown;
import dev.weir.jdbc.postgres.PostgresSnapshot;
import dev.weir.jdbc.snapshot.DatabaseSnapshot;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Checks a table or a query of a database. */
public final class JdbcCheck implements DatabaseCheck {

  /** Hides columns by name, because SQL can reach the checked table again, as through a view. */
  private static Tables lazily(
      Map<String, Selection> tables, Function<Selection, Dataset> reader, Contract contract) {
    UnaryOperator<Dataset> hiding =
        all -> new Dataset(all.rows(), all.schema(), contract.hiddenAmong(all.schema().names()));
    return Tables.lazy(
        tables.keySet(), name -> Optional.ofNullable(tables.get(name)).map(reader).map(hiding));
  }

  @Override
  public Verdict run(
      EngineSession session,
      Node connection,
      Environment environment,
      Selection rows,
      Contract contract,
      Tables given,
      Tables fallback) {
    FileCheck.requireChecks(contract);
    try (DatabaseSnapshot snapshot =
        DatabaseSession.snapshotOf(connection, environment, List.of(rows))) {
      Map<String, Selection> tables = snapshot.tablesBeside(rows);
      Function<Function<Selection, Dataset>, Tables> others =
          reader -> fallback.with(lazily(tables, reader, contract)).with(given);
      try {
        PushdownProvider pushdown = PushdownProvider.find("postgresql").orElse(null);
        if (pushdown != null
            && snapshot instanceof PostgresSnapshot postgres
            && postgres.isUnicode()) {
          return inPlace(pushdown, postgres, session, rows, contract, others);
        }
        Records records = stream(snapshot, rows, session);
        Tables beside = others.apply(table -> other(snapshot, table, session));
        return judge(session, contract, records, beside, () -> "streamed through the engine");
      } catch (WeirException e) {
        if (e.exitCode() == ExitCode.INVALID) {
          throw e;
        }
        return Gate.stopped(e, contract);
      }
    }
  }

  @Override
  public Optional<Selection> sourceOf(Contract contract) {
    return contract.origin() instanceof DatabaseFeed feed
        ? Optional.of(feed.rows())
        : Optional.empty();
  }

  private static Verdict inPlace(
      PushdownProvider pushdown,
      PostgresSnapshot postgres,
      EngineSession local,
      Selection rows,
      Contract contract,
      Function<Function<Selection, Dataset>, Tables> others) {
    PostgresPushdown database = new PostgresPushdown(postgres, local);
    PushdownEngine engine = pushdown.open(database, local.engine());
    // The planner's shortcuts suit columnar files, and would move keys out of the database.
    EngineSession session =
        new EngineSession(
            engine,
            local.scratch(),
            local.progress(),
            PlannerSettings.PLAIN.explainedTo(local.planning().explainer()),
            local.objects(),
            local.clock());
    Tables tables = others.apply(table -> engine.dataset(database.table(table)));
    RemoteDatabase.Table checked = database.table(rows);
    SnapshotRecords.requireUsable(
        checked.columns().stream().map(RemoteDatabase.Column::name).toList());
    String why = "streamed through the engine, because values must be converted or rows set aside";
    return engine
        .records(checked, database.rowId(rows), contract)
        .map(records -> judge(session, contract, records, tables, engine::note))
        .orElseGet(
            () -> judge(session, contract, stream(postgres, rows, local), tables, () -> why));
  }

  private static Verdict judge(
      EngineSession session,
      Contract contract,
      Records records,
      Tables others,
      Supplier<String> note) {
    Verdict verdict =
        new Gate(session, contract).judge(new BatchReader(session, contract).read(records), others);
    return new Verdict(
        verdict.delivered(),
        verdict.accepted(),
        verdict.rejected(),
        Sql.concat(List.of(note.get()), verdict.notes()),
        verdict.checks());
  }

  private static Records stream(DatabaseSnapshot snapshot, Selection rows, EngineSession session) {
    session.progress().step("Reading " + DatabaseSnapshot.name(rows));
    return SnapshotRecords.read(snapshot.save(rows, "", session), session);
  }

  private static Dataset other(DatabaseSnapshot snapshot, Selection table, EngineSession session) {
    Batch batch =
        new BatchReader(session, Contract.of(table.text(), List.of()))
            .read(stream(snapshot, table, session));
    if (batch.invalid() > 0) {
      throw WeirException.couldNotRun(
          "%s has %s with a value that does not fit its column's type, so no check can read it.",
          table.text(), Plural.of(batch.invalid(), "row"));
    }
    return batch.data();
  }
}
