package dev.weir.core.engine;

import dev.weir.core.ExitCode;
import dev.weir.core.WeirException;
import org.jspecify.annotations.Nullable;

/** Signals that a query failed. The message is the engine's, and may quote data. */
public final class EngineException extends WeirException {
  /** Says what is at fault. */
  public enum Fault {
    /** The query does not parse, or names or types in it do not fit. */
    QUERY,
    /** A value or a file could not be read. */
    DATA,
    /** Memory, disk or the engine itself failed. */
    MACHINE
  }

  private final Fault fault;
  private boolean isDamagedFile;

  public EngineException(Fault fault, String message, @Nullable Throwable cause) {
    super(fault == Fault.QUERY ? ExitCode.INVALID : ExitCode.COULD_NOT_RUN, message, cause);
    this.fault = fault;
  }

  /** Returns a fault of the data whose message says that a file is damaged, and what to do. */
  public static EngineException damagedFile(String message, Throwable cause) {
    EngineException failure = new EngineException(Fault.DATA, message, cause);
    failure.isDamagedFile = true;
    return failure;
  }

  public boolean isDamagedFile() {
    return isDamagedFile;
  }

  public Fault fault() {
    return fault;
  }

  /** An engine can refuse a query for a value too, such as the name of a time zone. */
  @Override
  public boolean mayQuoteData() {
    return fault != Fault.MACHINE;
  }
}
