package dev.weir.pipeline;

import dev.weir.core.project.Project;
import dev.weir.pipeline.cache.BlockedTableCache;
import dev.weir.pipeline.cache.RepeatFilter;
import dev.weir.pipeline.collect.TopicConnections;

/** Holds what {@code weir run --follow} keeps between runs. A single run starts with none. */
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
