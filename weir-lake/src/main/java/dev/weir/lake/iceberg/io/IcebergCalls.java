package dev.weir.lake.iceberg.io;

import dev.weir.core.ExitCode;
import dev.weir.core.WeirException;
import java.io.IOException;

/**
 * Turns Iceberg's failures into errors for the user. Iceberg reports missing files, a full disk and
 * a lost race as unchecked exceptions of many kinds.
 */
public final class IcebergCalls {
  private IcebergCalls() {}

  public interface Step {
    void run() throws IOException;
  }

  /** Does the same as {@link #guarded} for work without a result. */
  public static void perform(String action, Step step) {
    var unused =
        guarded(
            action,
            () -> {
              step.run();
              return true;
            });
  }

  public interface Work<T> {
    T run() throws IOException;
  }

  /** Runs work, and words a failure as "Cannot", the action and the cause. */
  public static <T> T guarded(String action, Work<T> work) {
    try {
      return work.run();
    } catch (IOException e) {
      throw WeirException.cannot(action, e);
    } catch (WeirException e) {
      throw e;
    } catch (RuntimeException e) {
      String cause = e.getCause() == null ? "" : " (" + e.getCause().getMessage() + ")";
      throw new WeirException(
          ExitCode.COULD_NOT_RUN, "Cannot " + action + ": " + e.getMessage() + cause, e);
    }
  }
}
