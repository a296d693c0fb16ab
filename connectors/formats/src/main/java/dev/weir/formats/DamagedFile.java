package dev.weir.formats;

import dev.weir.core.ExitCode;
import dev.weir.core.WeirException;
import dev.weir.core.input.DataFile;
import java.nio.file.Files;

/** Makes the error for a binary file that is cut short or corrupt. */
public final class DamagedFile {
  private DamagedFile() {}

  /** The cause's own message is left out, because libraries quote data in theirs. */
  public static WeirException of(DataFile file, String kind, Throwable cause) {
    if (cause instanceof WeirException known) {
      return known;
    }
    if (!Files.isReadable(file.path())) {
      return WeirException.couldNotRun("Cannot read " + file.name() + ". Check its permissions.");
    }
    String message =
        "%s is not whole %s: it is cut short, corrupt or in another format. Have it written or sent"
            + " again.";
    return new WeirException(ExitCode.DATA_FAILED, message.formatted(file.name(), kind), cause);
  }
}
