package dev.weir.formats.typed;

import dev.weir.core.sql.Field;
import dev.weir.core.sql.Relation;
import java.util.List;
import java.util.Set;

/**
 * Holds the rows of those files of a batch that have one schema.
 *
 * @param rows the position and the {@code fields}
 * @param fields may have {@link SourceTypes}
 * @param files the indexes of those among the files that have rows
 * @param seemEmpty the columns that seem to be null throughout, which a query must confirm
 */
public record TypedPart(
    Relation rows, List<Field> fields, List<Integer> files, Set<String> seemEmpty) {}
