package dev.weir.lake.store;

/** Describes the kept copy of a delivered file, whose path is relative to the lake. */
public record RawCopy(String sha256, long bytes, String path) {}
