package dev.weir.core.result;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Describes one consistent, published state of all tables.
 *
 * @param publishedAt in ISO 8601 and UTC
 * @param tables the tables that it changed
 * @param restores for a rollback, the release whose state it has
 */
public record Release(
    long release, String publishedAt, List<String> tables, @Nullable Long restores) {}
