package dev.weir.core.result;

import dev.weir.core.ExitCode;
import dev.weir.core.sql.Sql;
import java.util.Comparator;
import java.util.List;

/**
 * What the gate made of one batch. Always, delivered = accepted + rejected.
 *
 * @param accepted records that are loaded, if the batch is published
 * @param rejected records that are quarantined, if the batch is published
 * @param notes how the files were read: separator, spellings, lines passed over
 */
public record Verdict(
    long delivered, long accepted, long rejected, List<String> notes, List<CheckResult> checks) {
  /** A batch that was stopped before its records could be counted. */
  public static Verdict stoppedBy(CheckResult failure) {
    return new Verdict(0, 0, 0, List.of(), List.of(failure));
  }

  public Verdict with(List<CheckResult> more) {
    return new Verdict(delivered, accepted, rejected, notes, Sql.concat(checks, more));
  }

  public boolean blocked() {
    return exitCode() != ExitCode.PASSED;
  }

  public ExitCode exitCode() {
    return ExitCode.worstOf(checks.stream().map(check -> check.status().exitCode()));
  }

  /** The worst first, and otherwise in the contract's order. */
  public List<CheckResult> failuresFirst() {
    return checks.stream().sorted(Comparator.comparing(CheckResult::status).reversed()).toList();
  }
}
