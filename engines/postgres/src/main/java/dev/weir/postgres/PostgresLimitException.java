package dev.weir.postgres;

import dev.weir.core.engine.EngineException;

/** Signals that PostgreSQL cannot compute something with the meaning that it has elsewhere. */
final class PostgresLimitException extends RuntimeException {
  /** The message completes "PostgreSQL cannot". */
  PostgresLimitException(String message) {
    super(message, null, false, false);
  }

  /** Wraps a user's SQL that PostgreSQL refuses. */
  PostgresLimitException(EngineException refusal) {
    super("run the SQL as it is written", refusal, false, false);
  }
}
