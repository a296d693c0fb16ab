package dev.weir.pipeline.plan;

import dev.weir.core.builtin.KeyChecks;
import dev.weir.core.check.Check;
import dev.weir.core.check.OnFail;
import dev.weir.core.contract.Contract;
import dev.weir.core.sql.Expr;
import java.util.List;

/**
 * Counts how much the records of a later file have in common with those of earlier ones. That tells
 * a correction from the next batch, and a new version of a snapshot from another part of it.
 *
 * @param recurring the earlier records whose key the later file has
 * @param repeated the earlier records that the later file has unchanged
 * @param unreadKeys the earlier records whose key is null, which {@code earlier} leaves out
 * @param isKeyKnown false if the key is only guessed, or is the whole record
 * @param isRepeated whether a record of the later file is one of the earlier ones
 */
public record RecordOverlap(
    long earlier,
    long later,
    long recurring,
    long repeated,
    long unreadKeys,
    boolean isKeyDeclared,
    boolean isKeyKnown,
    Expr isRepeated) {

  /** Returns the contract's key, or else the columns of a check that they are unique. */
  public static List<String> declaredKey(Contract contract) {
    return !contract.load().key().isEmpty()
        ? contract.load().key()
        : contract.checks().stream()
            .filter(check -> check.type() == KeyChecks.UNIQUE && check.onFail() != OnFail.WARN)
            .map(Check::columns)
            .findFirst()
            .orElse(List.of());
  }

  /**
   * Tells whether the later file has every earlier value of the declared key, or repeats most of
   * the earlier records.
   */
  public boolean isCorrection() {
    return (isKeyDeclared && earlier > 0 && recurring == earlier) || repeatsMost();
  }

  /**
   * Tells whether at least half of the earlier keys recur, and at least half of those unchanged.
   */
  boolean repeatsMost() {
    return repeated > 0 && recurring * 2 >= earlier && repeated * 2 >= recurring;
  }

  /**
   * Tells whether the later file keeps the keys, and changes little beyond so many failed records.
   */
  public boolean mends(long failed) {
    boolean keepsGoodRecords =
        isKeyKnown && recurring == earlier && repeated * 2 >= recurring - failed;
    return (isCorrection() || keepsGoodRecords) && !exchangesKeys();
  }

  /** Tells whether each side has keys that the other lacks. */
  boolean exchangesKeys() {
    return isKeyKnown && recurring < earlier && recurring + unreadKeys < later;
  }

  /** Tells whether at least half of the keys of the smaller side are on the other too. */
  boolean sharesKeys() {
    return recurring > 0 && recurring * 2 >= Math.min(earlier, later);
  }

  /** Returns how many keys and records are on one side only. */
  long difference() {
    return 2 * (earlier + later - recurring - repeated);
  }
}
