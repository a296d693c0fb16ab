package dev.weir.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.UUID;

/** Hashes a value into a short text, so that a change to it can be noticed. */
public final class Fingerprint {
  private Fingerprint() {}

  /** Returns the fingerprint of anything that {@link Json} can write. */
  public static String of(Object value) {
    return UUID.nameUUIDFromBytes(Json.compact(value).getBytes(UTF_8)).toString();
  }
}
