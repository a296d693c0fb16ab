package dev.weir.lake.run;

import dev.weir.core.Plural;
import dev.weir.core.WeirException;
import dev.weir.core.check.Dataset;
import dev.weir.core.check.Tables;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.TableName;
import dev.weir.core.engine.Workbench;
import dev.weir.core.gate.Sifting;
import dev.weir.core.source.Records;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.core.typing.Errors;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.History;
import dev.weir.lake.iceberg.StagedTable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One table and its quarantine, as the release being made would leave them. */
final class Draft {
  private static final Schema QUARANTINE =
      new Schema(
          List.of(
              new Field("delivery", Type.BIGINT),
              new Field("line", Type.BIGINT),
              new Field(Records.RAW, Type.TEXT),
              new Field("errors", Errors.TYPE),
              new Field("file", Type.TEXT)));

  private final String table;
  private final Workbench bench;
  private final StagedTable rows;
  private final StagedTable quarantine;
  private Set<String> sensitive;
  private @Nullable String definition;

  Draft(Contract contract, Lake lake, Workbench bench) {
    long release = lake.history().latestRelease();
    this.table = contract.table();
    this.bench = bench;
    this.rows = lake.warehouse().stage(TableName.of(table), release);
    this.quarantine = lake.warehouse().stage(Lake.quarantine(table), release);
    this.sensitive = contract.sensitive(Set.of());
  }

  Optional<Dataset> current() {
    return rows.contents()
        .map(contents -> new Dataset(contents.rows(), contents.schema(), sensitive));
  }

  /** Drops all rows, for a table that is built anew. Only a product has a definition. */
  void restart(Schema schema, @Nullable String newDefinition) {
    rows.replace(schema);
    quarantine.replace(QUARANTINE);
    definition = newDefinition;
  }

  void remove(long part) {
    rows.remove(part);
    quarantine.remove(part);
  }

  /** Writes a batch's loaded and quarantined records, and proves that they are all of it. */
  void add(long part, @Nullable Long delivery, Sifting sifted) {
    bench.progress().step("Writing " + table);
    rows.evolve(sifted.accepted().schema());
    quarantine.evolve(QUARANTINE);
    rows.add(part, sifted.accepted(), bench);
    if (sifted.rejected() > 0) {
      List<String> files = sifted.files();
      Expr start = Position.byFile(0, files.size(), index -> Position.of(index, 0));
      Expr file = files.isEmpty() ? Sql.NULL : Position.byFile(0, files.size(), files::get);
      Relation records =
          sifted
              .quarantine()
              .select(
                  new Expr.Literal(delivery).as("delivery"),
                  Sql.call(Fn.SUBTRACT, Position.VALUE, start).cast(Type.BIGINT).as("line"),
                  Sql.column(Records.RAW).as(Records.RAW),
                  Errors.LIST.as("errors"),
                  file.cast(Type.TEXT).as("file"))
              .orderBy(List.of(Position.VALUE));
      quarantine.add(part, new Dataset(records, QUARANTINE, Set.of()), bench);
    }
    if (quarantine.rowsAdded(part) != sifted.rejected()
        || rows.rowsAdded(part) + sifted.rejected() != sifted.delivered()) {
      throw WeirException.couldNotRun(
          "of "
              + Plural.of(sifted.delivered(), "record")
              + ", "
              + rows.rowsAdded(part)
              + " were written to the table and "
              + quarantine.rowsAdded(part)
              + " to quarantine. This is a fault in Weir; please report it.");
    }
    sensitive = sifted.accepted().sensitive();
  }

  List<StagedTable> staged() {
    return List.of(rows, quarantine);
  }

  History.Table record(long release) {
    return new History.Table(
        table,
        release,
        rows.rows(),
        quarantine.rows(),
        definition,
        sensitive.stream().sorted().toList());
  }

  /** Tables as these drafts would leave them, and the others as they are. */
  static Tables over(Tables published, Map<String, Draft> drafts) {
    return Tables.lazy(
        published.names(),
        name ->
            Optional.ofNullable(drafts.get(name))
                .flatMap(Draft::current)
                .or(() -> published.find(name)));
  }
}
