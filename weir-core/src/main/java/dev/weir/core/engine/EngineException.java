package dev.weir.core.engine;

import dev.weir.core.ExitCode;
import dev.weir.core.WeirException;
import dev.weir.core.sql.SqlTokens;
import java.util.OptionalInt;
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
  private String statement = "";
  private int offset = -1;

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

  /** Notes at which character of which statement the engine found the fault. */
  public EngineException pointingAt(String sql, int character) {
    statement = sql;
    offset = character;
    return this;
  }

  /** Works as {@link #pointingAt}, for an engine that counts code points. */
  public EngineException pointingAtCodePoint(String sql, int codePoint) {
    return pointingAt(
        sql, sql.offsetByCodePoints(0, Math.min(codePoint, sql.codePointCount(0, sql.length()))));
  }

  /**
   * Returns where the fault is in a user's SQL, if it lies there. That SQL is the whole statement,
   * or stands in it as it was written, though a query may have lost its closing semicolon.
   */
  public OptionalInt offsetIn(String sql, boolean isQuery) {
    if (offset < 0 || fault == Fault.MACHINE || isDamagedFile) {
      return OptionalInt.empty();
    }
    SqlTokens tokens = SqlTokens.of(sql);
    String part =
        isQuery
            ? sql.substring(0, tokens.get(tokens.sizeWithoutEnding() - 1).end())
            : "(" + sql + "\n)";
    int start = statement.lastIndexOf(part, offset);
    boolean isInside = start >= 0 && (offset <= start + part.length() || statement.equals(sql));
    return isInside ? OptionalInt.of(offset - start - (isQuery ? 0 : 1)) : OptionalInt.empty();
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
