package dev.weir.pipeline.follow;

import dev.weir.core.Json;
import dev.weir.core.WeirException;
import dev.weir.core.contract.Contract;
import dev.weir.core.project.Project;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Watches a project's files for a follower. */
final class ProjectWatcher {
  private static final Duration INTERVAL = Duration.ofSeconds(1);

  private final Supplier<Project> reader;
  private final Clock clock;
  private List<String> settled;
  private List<String> seen;
  private Instant due;
  private @Nullable WeirException problem;

  ProjectWatcher(Supplier<Project> reader, Project project, Clock clock) {
    this.reader = reader;
    this.clock = clock;
    this.due = clock.instant().plus(INTERVAL);
    this.settled = texts(project);
    this.seen = settled;
  }

  /**
   * Takes up a changed project once two readings agree, because half of a file that is being saved
   * may be a valid contract without its checks.
   */
  <T> Optional<T> next(Function<Project, T> adopter) {
    if (clock.instant().isBefore(due)) {
      return Optional.empty();
    }
    due = clock.instant().plus(INTERVAL);
    List<String> before = seen;
    try {
      seen = List.of();
      Project project = reader.get();
      seen = texts(project);
      Optional<T> adopted = Optional.empty();
      if (!seen.equals(settled) && seen.equals(before)) {
        adopted = Optional.of(adopter.apply(project));
        settled = seen;
      }
      problem = seen.equals(settled) ? null : problem;
      return adopted;
    } catch (WeirException e) {
      if (seen.equals(before)) {
        problem =
            e.reworded(
                why -> why + "\nUntil that is corrected, the project is followed as it was.");
      }
      return Optional.empty();
    }
  }

  /** Returns why the files as they are now cannot be used. */
  Optional<WeirException> problem() {
    return Optional.ofNullable(problem);
  }

  private static List<String> texts(Project project) {
    List<String> texts = new ArrayList<>(List.of(Json.compact(project.settings().file().plain())));
    for (Contract contract : project.contracts().values()) {
      texts.addAll(List.of(project.fileOf(contract.table()), contract.definition()));
    }
    return texts;
  }
}
