package dev.weir.lake.catalog.log;

import dev.weir.core.ExitCode;
import dev.weir.core.WeirException;

/** Says that the log cannot be read to its end. */
public final class LogDamageException extends WeirException {
  private final String path;
  private final String problem;

  /** The {@code problem} completes a sentence that starts with a path within the lake. */
  public LogDamageException(String path, String problem) {
    super(ExitCode.COULD_NOT_RUN, path + " " + problem + ".", null);
    this.path = path;
    this.problem = problem;
  }

  public String path() {
    return path;
  }

  public String problem() {
    return problem;
  }
}
