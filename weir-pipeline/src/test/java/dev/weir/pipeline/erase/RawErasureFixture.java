package dev.weir.pipeline.erase;

import dev.weir.core.Lists;
import dev.weir.core.Progress;
import dev.weir.core.check.Dataset;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.Row;
import dev.weir.core.gate.Batch;
import dev.weir.core.project.Project;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.database.Lease;
import dev.weir.pipeline.fixture.PipelineProject;
import dev.weir.pipeline.read.DeliveryReader;
import dev.weir.pipeline.read.LakeView;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Erases records from the raw copies alone, so that a replay shows what those still hold. */
final class RawErasureFixture {
  private RawErasureFixture() {}

  /** Erases the records that have one of these addresses, and returns the notes. */
  static List<String> erase(PipelineProject folder, String table, String... emails) {
    Project project = Project.read(folder.settings());
    try (Lake lake = Lake.require(project.settings());
        Lease lease = lake.lock(Progress.NONE);
        EngineSession session = project.settings().engine().open(lake::scratch)) {
      LakeView view = LakeView.of(project, lake, session);
      Expr matches = Sql.in(Sql.column("email"), Lists.map(List.of(emails), Sql::literal));
      Map<Delivery, long[]> positions = new LinkedHashMap<>();
      for (Delivery delivery : Lists.filter(lake.deliveries().all(table), it -> !it.isFolder())) {
        Batch batch = new DeliveryReader(view).records(delivery).orElse(null);
        if (batch == null || !batch.data().schema().has("email")) {
          continue;
        }
        List<Row> found =
            view.engine()
                .rows(batch.reading().uncomputed().rows().where(matches).select(Position.ITEM));
        positions.put(
            delivery,
            found.stream().mapToLong(row -> row.count(Position.COLUMN)).sorted().toArray());
      }
      Dataset noKeys = new Dataset(Position.NONE, Schema.NONE);
      ErasedRecords records =
          new ErasedRecords(
              view.contract(table), positions, noKeys, List.of(emails), List.of("email"));
      RawErasure erasure = RawErasure.prepare(view, List.of(records));
      lease.write(erasure::record);
      RawErasure.sweep(lake);
      return erasure.notes();
    }
  }
}
