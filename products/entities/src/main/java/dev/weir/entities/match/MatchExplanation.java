package dev.weir.entities.match;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Explains why two records do or do not match. Weights are in bits: each doubles the odds.
 *
 * @param prior the weight of a match before the records are looked at
 * @param rival the weight of the other explanations of what they share, which counts against it
 * @param rivalReason the strongest of those, if any is likelier than chance
 * @param probability the probability of a match, from these two records alone
 * @param obstacle what forbids their entities to merge, if anything
 */
public record MatchExplanation(
    List<Line> fields,
    double prior,
    double rival,
    @Nullable String rivalReason,
    double probability,
    boolean sameEntity,
    @Nullable String obstacle) {
  /** Compares the normalised values of one attribute. */
  public record Line(
      String field, String kind, String a, String b, String comparison, double weight) {}
}
