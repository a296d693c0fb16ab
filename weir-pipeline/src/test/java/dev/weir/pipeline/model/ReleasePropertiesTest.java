package dev.weir.pipeline.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Scratch;
import dev.weir.pipeline.fixture.PipelineProject;
import dev.weir.pipeline.fixture.ProjectFolder;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.Tag;
import net.jqwik.api.Tuple;

/** Plays random histories against a model of one table with a unique key. */
class ReleasePropertiesTest {
  enum Action {
    GOOD,
    BAD,
    REPEAT,
    CORRECT,
    SKIP,
    RUN
  }

  /** A negative id stands for a row that fails its check. */
  private static final class Model {
    final TreeMap<Integer, List<Integer>> open = new TreeMap<>();
    final List<Integer> loaded = new ArrayList<>();
    final List<List<String>> releases = new ArrayList<>();
    boolean blocked;

    int run() {
      int before = loaded.size();
      while (!open.isEmpty()
          && open.firstEntry().getValue().stream().allMatch(id -> id > 0 && !loaded.contains(id))) {
        loaded.addAll(open.pollFirstEntry().getValue());
      }
      if (loaded.size() > before) {
        releases.add(loaded.stream().sorted().map(String::valueOf).toList());
      }
      blocked = !open.isEmpty();
      return blocked ? 1 : 0;
    }
  }

  @Provide
  Arbitrary<List<Action>> histories() {
    // The actions are weighted, so that blocks are met and also cleared.
    return Arbitraries.frequency(
            Tuple.of(3, Action.GOOD),
            Tuple.of(1, Action.BAD),
            Tuple.of(1, Action.REPEAT),
            Tuple.of(2, Action.CORRECT),
            Tuple.of(2, Action.SKIP),
            Tuple.of(4, Action.RUN))
        .list()
        .ofSize(30);
  }

  @Property(tries = 9, seed = "2", edgeCases = EdgeCasesMode.NONE)
  @Tag("slow")
  void moreHistories(@ForAll("histories") List<Action> history) {
    lakeFollowsTheModelAndOldReleasesNeverChange(history);
  }

  @Property(tries = 3, seed = "1", edgeCases = EdgeCasesMode.NONE)
  void lakeFollowsTheModelAndOldReleasesNeverChange(@ForAll("histories") List<Action> history) {
    try (Scratch scratch = Scratch.temporary()) {
      PipelineProject project = new PipelineProject(scratch.newFile("project"));
      project.contract("orders", ProjectFolder.ORDERS);
      Model model = new Model();
      int step = 100;
      for (Action action : history) {
        play(action, ++step, project, model);
      }
      play(Action.RUN, ++step, project, model);
      assertThat(project.releases()).hasSameSizeAs(model.releases);
      for (int release = 1; release <= model.releases.size(); release++) {
        assertThat(project.rows("select id from orders order by id", release))
            .isEqualTo(model.releases.get(release - 1));
      }
      assertThat(project.rows("select coalesce(sum(loaded), 0) from quality.deliveries"))
          .containsExactly(String.valueOf(model.loaded.size()));
    }
  }

  private static void play(Action action, int step, PipelineProject project, Model model) {
    switch (action) {
      case GOOD -> deliver(step, List.of(step), project, model);
      case BAD -> deliver(step, List.of(step, -step), project, model);
      case REPEAT -> deliver(step, List.of(step, step - 2), project, model);
      case CORRECT -> {
        if (!model.open.isEmpty()) {
          deliver(model.open.firstKey(), List.of(step), project, model);
          model.blocked = false;
        }
      }
      case SKIP -> {
        if (model.blocked) {
          project.skip("inbox/" + model.open.pollFirstEntry().getKey() + "/orders.csv").exits(0);
          model.blocked = false;
        }
      }
      case RUN -> project.run(model.run());
    }
  }

  private static void deliver(int night, List<Integer> ids, PipelineProject project, Model model) {
    project.orders(night, ids.stream().map(id -> id + "," + id).toArray(String[]::new));
    model.open.put(night, ids);
  }
}
