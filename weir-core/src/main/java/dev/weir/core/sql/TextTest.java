package dev.weir.core.sql;

import java.io.Serializable;
import java.util.function.Predicate;

/** Tests text in Java, on any engine. Equal tests are registered once. */
public interface TextTest extends Serializable {
  /** Makes the test. Several threads may call the result at once. */
  Predicate<String> compile();
}
