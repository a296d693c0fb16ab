package dev.weir.core.result;

import java.util.List;

/**
 * One consistent state of all tables.
 *
 * @param publishedAt in ISO 8601 and UTC
 * @param tables those that it changed
 */
public record Release(long release, String publishedAt, List<String> tables) {}
