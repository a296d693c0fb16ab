package dev.weir.core.engine;

import java.util.Set;

/**
 * What a user's query refers to, with names in lower case.
 *
 * @param columns the column names that it mentions
 * @param wholeRows whether it may also read columns that it does not name, as {@code *} does
 * @param outside the functions by which it could read anything but tables
 * @param statement the query without its closing semicolon, so that it can stand inside another
 */
public record SqlReads(
    Set<TableName> tables,
    Set<String> columns,
    boolean wholeRows,
    Set<String> outside,
    String statement) {}
