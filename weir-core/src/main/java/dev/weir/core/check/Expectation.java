package dev.weir.core.check;

import dev.weir.core.config.Node;
import java.util.Map;

/**
 * How a Great Expectations suite spelled a check, which results repeat.
 *
 * @param config its type, kwargs, meta and the like, with parameters filled in
 * @param suite the suite's name
 * @param parameters all that the suite ran with
 */
public record Expectation(Node config, String suite, Map<String, Node> parameters) {}
