package dev.weir.pipeline;

import dev.weir.core.project.Project;
import dev.weir.pipeline.cache.BlockedTableCache;
import dev.weir.pipeline.cache.RepeatFilter;
import dev.weir.pipeline.collect.TopicConnections;
import java.util.HashSet;
import java.util.Set;

/**
 * Holds what {@code weir run --follow} keeps between runs. A single run starts with none.
 *
 * @param tables those that any run has taken up, which are all that a follower need watch
 */
public record RunMemory(
    TopicConnections topics, BlockedTableCache blocked, RepeatFilter repeats, Set<String> tables)
    implements AutoCloseable {
  public RunMemory(Project project) {
    this(
        new TopicConnections(project, project.settings().engine().clock()),
        new BlockedTableCache(project.settings().engine().clock()),
        new RepeatFilter(),
        new HashSet<>());
  }

  @Override
  public void close() {
    topics.close();
  }
}
