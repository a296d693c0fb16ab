package dev.weir.core.profile;

/** A table that {@code weir init} found: its files, their size, and its draft contract as YAML. */
public record DraftedTable(String table, String pattern, int files, long rows, String contract) {}
