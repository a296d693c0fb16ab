package dev.weir.core.source;

import java.nio.file.Path;

/**
 * A file to read.
 *
 * @param name what the user calls it, for messages and for its extension
 */
public record DataFile(Path path, String name) {}
