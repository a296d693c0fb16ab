package dev.weir.pipeline.fingerprint;

import dev.weir.core.Fingerprint;
import dev.weir.core.Lists;
import dev.weir.core.check.Check;
import dev.weir.core.contract.Contract;
import dev.weir.core.origin.Load;
import dev.weir.core.result.Status;
import dev.weir.lake.catalog.InputFingerprint;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Remembers under which contract a delivered table's deliveries were turned into rows. It is kept
 * beside the fingerprints of the table's checks, where a product has that of its build.
 *
 * @param recorded null if the lake does not know, as one of format 1 does not
 */
public record ReadingFingerprint(Contract contract, @Nullable InputFingerprint recorded) {
  /** Says how today's contract compares with those that the published rows were read under. */
  public enum Match {
    /** All deliveries were read under it. */
    ALL,
    /** It has not changed since the lake began to keep a record. Older deliveries have none. */
    ALL_RECORDED,
    /** The latest delivery was read under it, and an earlier one under another contract. */
    LATEST,
    NONE,
    UNKNOWN
  }

  public static ReadingFingerprint of(Contract contract, FingerprintTracker tracker) {
    return new ReadingFingerprint(
        contract, tracker.recorded(contract.table()).get(FingerprintTracker.BUILD));
  }

  public Match match() {
    if (recorded == null) {
      return Match.UNKNOWN;
    }
    if (!recorded.definition().equals(definition())) {
      return Match.NONE;
    }
    return switch (recorded.status()) {
      case PASSED -> Match.ALL;
      case UNDECIDED -> Match.ALL_RECORDED;
      default -> Match.LATEST;
    };
  }

  /** Returns what to record once a delivery has been published under today's contract. */
  public InputFingerprint afterLoad(boolean startedEmpty) {
    if (startedEmpty || contract.load().mode() == Load.Mode.REPLACE) {
      return present(Status.PASSED);
    }
    return match() == Match.NONE ? present(Status.WARNED) : withoutLoad();
  }

  /**
   * Returns what to record after any other run. Where nothing is known, later edits are measured
   * from today's contract.
   */
  public InputFingerprint withoutLoad() {
    return recorded != null ? recorded : present(Status.UNDECIDED);
  }

  private InputFingerprint present(Status status) {
    return InputFingerprint.of(definition(), Map.of()).withResult(status, "");
  }

  /** Of the checks, only those that set rows aside decide what a table holds. */
  private String definition() {
    List<Check> screening = Lists.filter(contract.checks(), check -> check.onFail().setsAside());
    return Fingerprint.of(
        List.of(contract.terms(), new TreeSet<>(Lists.map(screening, Check::fingerprint))));
  }
}
