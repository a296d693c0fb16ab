package dev.weir.pipeline.changes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Lists;
import dev.weir.core.change.PlanResult;
import dev.weir.core.change.RowChanges;
import dev.weir.core.change.TableChange;
import dev.weir.core.diff.VersionDiff;
import dev.weir.core.project.Project;
import dev.weir.core.project.TableSelection;
import dev.weir.pipeline.OverlayRun;
import dev.weir.pipeline.fixture.PipelineProject;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the counts of a plan to the rows that the next run publishes, on random deliveries. */
@Tag("slow")
class ChangeCountsTest {
  private static final int NIGHTS = 8;
  private static final List<String> PRODUCTS =
      List.of(
          "select kind, sum(amount) as total from orders group by 1",
          "select kind, sum(amount) * 2 as total from orders group by 1",
          "select kind, amount as total from orders");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "redelivery: replace",
        "load: replace\nallow_loss: true",
        "load: merge\nkey: id\ndelete_when: amount = 0\npartition_by: kind"
      })
  void countsAreThoseOfTheRun(String load, @TempDir Path folder) {
    Random random = new Random(17);
    PipelineProject project = new PipelineProject(folder);
    project.contract(
        "orders",
        load
            + "\nfrom: {files: 'inbox/*/orders.csv'}\ncolumns: {id: int, kind: text, amount: int}");
    Map<String, List<String>> published = new HashMap<>();
    for (int night = 1; night <= NIGHTS; night++) {
      project.contract(
          "sums", "from: {sql: '" + PRODUCTS.get(random.nextInt(PRODUCTS.size())) + "'}");
      boolean isCorrection = load.startsWith("redelivery") && night % 3 == 0;
      project.deliver(isCorrection ? night - 2 : night, "orders", lines(random));
      Project read = Project.read(project.settings());
      PlanResult plan =
          OverlayRun.plan(
              read,
              TableSelection.ALL,
              run -> ChangeFinder.describe(run, TableSelection.ALL, VersionDiff::compare));

      assertThat(project.run().exitCode()).isEqualTo(plan.run().exitCode());
      assertThat(Lists.map(plan.run().tables(), TableChange::table))
          .containsExactly("orders", "sums");
      for (TableChange table : plan.run().tables()) {
        List<String> rows = project.rows("select * from " + table.table());
        List<String> gone = new ArrayList<>(published.getOrDefault(table.table(), List.of()));
        long fresh = rows.stream().filter(row -> !gone.remove(row)).count();
        RowChanges counts = table.difference();
        assertThat(
                List.of(
                    counts.added() + counts.changed(),
                    counts.removed() + counts.changed(),
                    table.rows().after()))
            .as("%s in night %s", table.table(), night)
            .containsExactly(fresh, (long) gone.size(), (long) rows.size());
        published.put(table.table(), rows);
      }
    }
  }

  private static String[] lines(Random random) {
    Stream<String> records =
        random
            .ints(0, 8)
            .distinct()
            .limit(4)
            .mapToObj(
                id ->
                    id
                        + ","
                        + List.of("a", "b", "").get(random.nextInt(3))
                        + ","
                        + random.nextInt(3));
    return Stream.concat(Stream.of("id,kind,amount"), records).toArray(String[]::new);
  }
}
