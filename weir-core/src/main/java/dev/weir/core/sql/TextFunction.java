package dev.weir.core.sql;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** Turns text into text or null in Java, on any engine, as a {@link TextTest} tests it. */
public interface TextFunction extends Serializable {
  /** Several threads may call it at once. */
  @Nullable String apply(String text);
}
