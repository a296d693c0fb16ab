package dev.weir.core.engine;

import java.nio.file.Path;

/** A Parquet file that an engine wrote. */
public record WrittenFile(Path path, long rows, long bytes) {}
