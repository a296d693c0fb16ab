package dev.weir.pipeline.erase;

import dev.weir.core.WeirException;
import dev.weir.core.check.Ref;
import dev.weir.core.config.Node;
import dev.weir.core.settings.Operator;
import dev.weir.core.settings.Settings;

/**
 * What an operator asks {@code weir erase} for.
 *
 * @param where a condition on one row of the table, in the engine's SQL
 * @param cascades whether the rows that reference the matching ones go too
 */
public record EraseRequest(String table, String where, boolean cascades, Operator operator) {
  /** Refuses a request that no lake could serve, before any waits for its lock. */
  public void verify() {
    if (where.isBlank()) {
      throw WeirException.invalid(
          "--where is empty. Say which rows to erase, as in --where \"customer_id = 7\".");
    }
  }

  Ref.Code condition(Settings settings) {
    return Ref.Code.of(settings.macros().expand(Node.file("--where", where)), false);
  }
}
