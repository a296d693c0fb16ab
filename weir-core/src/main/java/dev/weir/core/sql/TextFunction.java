package dev.weir.core.sql;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** A function from text to text or null, written in Java, that SQL can call on any engine. */
public interface TextFunction extends Serializable {
  /** Several threads may call it at once. */
  @Nullable String apply(String text);
}
