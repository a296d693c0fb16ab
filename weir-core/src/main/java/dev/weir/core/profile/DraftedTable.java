package dev.weir.core.profile;

/** Describes a table that {@code weir init} found, with its draft contract as YAML. */
public record DraftedTable(String table, String pattern, int files, long rows, String contract) {}
