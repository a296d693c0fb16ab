package dev.weir.core.check;

import dev.weir.core.config.Node;
import java.time.Instant;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Keeps how a Great Expectations suite spelled a check, so that results can repeat it.
 *
 * @param config its type, kwargs, meta and the like, with parameters filled in
 * @param suite the suite's name
 * @param parameters all that the suite ran with
 * @param timed null unless one of its parameters calls {@code now()}
 */
public record GxExpectation(
    Node config, String suite, Map<String, Node> parameters, @Nullable Timed timed) {
  /**
   * Describes an expectation whose arguments move with the clock.
   *
   * @param kwargs as they would be at one fixed moment, so that only an edit changes them
   */
  public record Timed(Node kwargs, Function<Instant, Check> checkAt) {}
}
