package dev.weir.entities.match;

import dev.weir.entities.values.EncodedColumn;
import java.util.List;

/**
 * What users have laid down. It outranks the model, and each part outranks those after it.
 *
 * @param together {@link PackedPair} that were decided to match
 * @param apart those that were decided not to
 * @param exclusive columns in which no entity may have two values
 * @param binding columns in which an equal value makes a match
 */
public record MatchConstraints(
    List<Long> together,
    List<Long> apart,
    List<EncodedColumn> exclusive,
    List<EncodedColumn> binding) {}
