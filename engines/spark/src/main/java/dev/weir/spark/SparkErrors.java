package dev.weir.spark;

import dev.weir.core.WeirException;
import dev.weir.core.engine.EngineException;
import dev.weir.core.sql.Position;
import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.apache.spark.SparkException;
import org.apache.spark.sql.AnalysisException;

/** Turns Spark's errors into {@link EngineException}s that say what is at fault. */
final class SparkErrors {
  /** Ends the message of an error that we raise for good data. */
  static final String BEYOND_SPARK = "which Spark cannot hold";

  private static final Pattern MACHINE =
      Pattern.compile(
          "ExecutorLostFailure|FetchFailed|CHECKPOINT_RDD_BLOCK|Checkpoint block|SparkContext|No"
              + " space left|Master removed|cancelled");

  private SparkErrors() {}

  /** Scala declares no checked exceptions, but throws them. */
  static <T> T guarded(Callable<T> work) {
    try {
      return work.call();
    } catch (Exception e) {
      throw translate(e);
    }
  }

  static WeirException translate(Throwable error) {
    Throwable cause = error;
    // This stops at Spark's own error, whose cause is a library's and says less.
    while (cause.getCause() != null
        && !(cause instanceof WeirException)
        && !(cause instanceof AnalysisException)
        && !isSparksOwn(cause)) {
      cause = cause.getCause();
    }
    if (cause instanceof WeirException known) {
      return known;
    }
    if (cause instanceof AnalysisException wrong) {
      return SparkErrorPositions.note(
          wrong, new EngineException(EngineException.Fault.QUERY, brief(wrong.message()), error));
    }
    String message = brief(Objects.requireNonNullElse(cause.getMessage(), cause.toString()));
    boolean isMachine =
        cause instanceof OutOfMemoryError
            || message.endsWith(BEYOND_SPARK)
            || ((cause instanceof IOException || cause instanceof SparkException)
                && MACHINE.matcher(message).find());
    return SparkErrorPositions.note(
        cause,
        new EngineException(
            isMachine ? EngineException.Fault.MACHINE : EngineException.Fault.DATA,
            message,
            error));
  }

  private static boolean isSparksOwn(Throwable error) {
    return error instanceof org.apache.spark.SparkThrowable && !(error instanceof SparkException);
  }

  /** Removes the excerpt of our own SQL, and advice on settings that Weir fixes. */
  private static String brief(String message) {
    return message
        .replaceFirst("^\\s*\\[[A-Z_.0-9]+] ", "")
        .replaceFirst("(?s)\\s*(SQLSTATE:|== SQL|Driver stacktrace|If necessary set).*", "")
        .replaceAll("`" + Position.RESERVED_PREFIX + "[a-z]`\\.", "")
        .replaceAll(
            "`" + Position.RESERVED_PREFIX + "[^`]*`, |, `" + Position.RESERVED_PREFIX + "[^`]*`",
            "")
        .strip()
        .replaceAll("\\s*\\R\\s*", " ");
  }
}
