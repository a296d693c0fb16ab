package dev.weir.core.result;

import org.jspecify.annotations.Nullable;

/**
 * Counts how a named rule's violations changed since it was last published.
 *
 * @param stillOpen those that it found then too. It and {@code fixed} are null for a rule that
 *     judges only each new delivery
 */
public record Trend(long added, @Nullable Long stillOpen, @Nullable Long fixed) {}
