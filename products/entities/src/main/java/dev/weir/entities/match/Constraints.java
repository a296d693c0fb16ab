package dev.weir.entities.match;

import dev.weir.entities.values.Column;
import java.util.List;

/**
 * What users have laid down. It outranks the model, and each part outranks those after it.
 *
 * @param together {@link Pairs} that were decided to match
 * @param apart those that were decided not to
 * @param exclusive columns in which no entity may have two values
 * @param binding columns in which an equal value makes a match
 */
public record Constraints(
    List<Long> together, List<Long> apart, List<Column> exclusive, List<Column> binding) {}
