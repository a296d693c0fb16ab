package dev.weir.pipeline.publish;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Scratch;
import dev.weir.core.sql.Sql;
import dev.weir.pipeline.fixture.CallResult;
import dev.weir.pipeline.fixture.ProjectFolder;
import dev.weir.pipeline.fixture.QueryRows;
import dev.weir.pipeline.fixture.SelectiveProject;
import java.util.List;
import java.util.TreeMap;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tag;
import net.jqwik.api.Tuple;

/** Plays histories in which a name is dropped, used again and rolled back, against a model. */
class TableDropPropertiesTest {
  private enum Action {
    DELIVER,
    DROP,
    ROLL_BACK,
    CLEAN
  }

  private record Step(Action action, int choice) {}

  @Provide
  Arbitrary<List<Step>> histories() {
    Arbitrary<Action> actions =
        Arbitraries.frequency(
            Tuple.of(5, Action.DELIVER),
            Tuple.of(3, Action.DROP),
            Tuple.of(4, Action.ROLL_BACK),
            Tuple.of(1, Action.CLEAN));
    return Combinators.combine(actions, Arbitraries.of(0, 1, 2, 3, 4, 5))
        .as(Step::new)
        .list()
        .ofSize(12);
  }

  @Property(tries = 8, seed = "1", edgeCases = EdgeCasesMode.NONE, shrinking = ShrinkingMode.OFF)
  @Tag("slow")
  void eachReleaseKeepsItsRowsAndNoTableInheritsAny(@ForAll("histories") List<Step> history) {
    try (Scratch scratch = Scratch.temporary()) {
      SelectiveProject project = new SelectiveProject(scratch.newFile("project"));
      // The ids of each kept release. It has none if it lacks the table or has it emptied.
      TreeMap<Long, List<String>> releases = new TreeMap<>();
      int night = 100;
      for (Step step : Sql.concat(List.of(new Step(Action.DELIVER, 0)), history)) {
        long next = releases.isEmpty() ? 1 : releases.lastKey() + 1;
        List<String> now = releases.getOrDefault(next - 1, List.of());
        switch (step.action()) {
          case DELIVER -> {
            deliver(project, ++night);
            releases.put(next, Sql.concat(now, List.of(String.valueOf(night))));
          }
          case DROP -> {
            if (project.remove("orders").exit() == 0) {
              releases.put(next, List.of());
            } else {
              assertThat(now).isEmpty();
            }
          }
          case ROLL_BACK -> {
            long target = Math.max(releases.firstKey(), next - 1 - step.choice());
            project.rollback(target).exits(0);
            releases.put(next, releases.get(target));
          }
          case CLEAN -> {
            project.clean(step.choice() + 1L).exits(0);
            releases.headMap(next - 1 - step.choice()).clear();
          }
        }
        String loaded =
            "select coalesce(sum(loaded), 0) from quality.deliveries where state = 'published'";
        assertThat(project.rows(loaded))
            .containsExactly("" + releases.lastEntry().getValue().size());
      }
      releases.forEach(
          (release, ids) ->
              assertThat(ids(project, release)).as("release " + release).isEqualTo(ids));
    }
  }

  /** Gives up on what a rollback has undone, and then loads and removes one file. */
  private static void deliver(SelectiveProject project, int night) {
    project.contract("orders", ProjectFolder.ORDERS);
    if (night > 101) {
      project
          .rows("select delivery from quality.deliveries where state = 'blocked'")
          .forEach(undone -> project.skip(undone).exits(0));
    }
    project.orders(night, night + ",1");
    project.run(0);
    Scratch.deleteTree(project.root().resolve("inbox"));
  }

  private static List<String> ids(ProjectFolder project, long release) {
    CallResult<QueryRows> rows = project.sql("select id from orders order by id", release);
    if (rows.exit() != 0) {
      rows.exits(2).says("was dropped");
      return List.of();
    }
    return rows.value().lines();
  }
}
