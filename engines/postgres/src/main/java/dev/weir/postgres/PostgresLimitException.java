package dev.weir.postgres;

import dev.weir.core.engine.EngineException;

/** PostgreSQL cannot compute something, or not with the meaning that it has on other engines. */
final class PostgresLimitException extends RuntimeException {
  /** The message completes "PostgreSQL cannot". */
  PostgresLimitException(String message) {
    super(message, null, false, false);
  }

  /** A user's SQL that PostgreSQL refuses. */
  PostgresLimitException(EngineException refusal) {
    super("run the SQL as it is written", refusal, false, false);
  }
}
