package dev.weir.core.origin;

import dev.weir.core.settings.Settings;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a contract's {@code from} describes: a {@link Source}, a {@link Feed} or a {@link Product}.
 */
public interface Origin {
  /** Whether a declared column that a whole delivery lacks is null, and does not block it. */
  default boolean mayOmitColumns() {
    return false;
  }

  /**
   * What it reads, as OpenLineage names that.
   *
   * @param server null unless the settings spell it out
   */
  record Name(@Nullable String server, String name) {}

  /** Returns an error of its query without the values of the query's environment variables. */
  default String hideVariables(String message) {
    return message;
  }

  /** Empty for files and products, whose places are known. */
  default Optional<Name> lineageName(Settings project, String table) {
    return Optional.empty();
  }
}
