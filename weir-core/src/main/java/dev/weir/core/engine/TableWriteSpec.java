package dev.weir.core.engine;

import dev.weir.core.sql.Position;
import dev.weir.core.sql.StoredSchema;
import java.nio.file.Path;

/**
 * Says where and how to write a table's data files.
 *
 * @param folder a folder that does not exist yet
 * @param partitioned whether the rows have a last column, {@link #PARTITION}, which is not written.
 *     Rows that differ in it go to different files
 * @param rows about how many there are, so that a large table can be cut into files that are cheap
 *     to rewrite
 */
public record TableWriteSpec(Path folder, StoredSchema ids, boolean partitioned, long rows) {
  public static final String PARTITION = Position.RESERVED_PREFIX + "partition";

  /** Tells whether the rows should be cut into several files. */
  public boolean isLarge() {
    return rows > 1_000_000;
  }
}
