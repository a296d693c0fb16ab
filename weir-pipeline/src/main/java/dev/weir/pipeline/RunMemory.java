package dev.weir.pipeline;

import dev.weir.core.project.Project;
import dev.weir.pipeline.cache.BlockedTableCache;
import dev.weir.pipeline.cache.RepeatFilter;
import dev.weir.pipeline.collect.TopicConnections;

/** What a follower keeps from one run to the next. A single run starts with an empty one. */
public record RunMemory(TopicConnections topics, BlockedTableCache blocked, RepeatFilter repeats)
    implements AutoCloseable {
  public RunMemory(Project project) {
    this(
        new TopicConnections(project, project.settings().engine().clock()),
        new BlockedTableCache(project.settings().engine().clock()),
        new RepeatFilter());
  }

  @Override
  public void close() {
    topics.close();
  }
}
