package dev.weir.core.sql;

/** A named column, or a member of a nested type. */
public record Field(String name, Type type) {}
