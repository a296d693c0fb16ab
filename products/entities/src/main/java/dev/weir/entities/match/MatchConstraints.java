package dev.weir.entities.match;

import dev.weir.entities.values.EncodedColumn;
import java.util.List;

/**
 * Holds the users' rules and decisions. All outrank the model, and earlier components win.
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
