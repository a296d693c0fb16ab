package dev.weir.lake.verify;

import dev.weir.core.ExitCode;
import dev.weir.lake.damage.Damage;
import java.util.List;

/**
 * Says what {@code weir verify} read and found.
 *
 * @param releases the number of kept releases
 * @param unchecked a sentence for each thing that could not be checked
 */
public record VerifyReport(
    long releases, long files, long bytes, List<Damage> damage, List<String> unchecked) {
  public ExitCode exitCode() {
    return damage.isEmpty() ? ExitCode.PASSED : ExitCode.DATA_FAILED;
  }

  VerifyReport with(List<Damage> found, List<String> left) {
    return new VerifyReport(releases, files, bytes, found, left);
  }
}
