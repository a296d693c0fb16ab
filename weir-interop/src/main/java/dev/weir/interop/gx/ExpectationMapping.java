package dev.weir.interop.gx;

import dev.weir.core.check.Bounds;
import dev.weir.core.config.Node;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Says which check one expectation becomes, and how its kwargs become the check's arguments. */
final class ExpectationMapping {
  static final String PARSE_TIMES = "parse_strings_as_datetimes";

  final String expectation;
  final String check;

  private final List<Argument> arguments = new ArrayList<>();
  private final Map<String, Object> defaults = new LinkedHashMap<>();
  private final Set<String> required = new LinkedHashSet<>();
  private final Set<String> ignored = new LinkedHashSet<>();
  private final Set<String> nullIsFalse = new LinkedHashSet<>();
  private @Nullable Fallback fallback;

  /** If an argument has several kwargs, their values form a list. */
  private record Argument(List<String> kwargs, String param, UnaryOperator<Node> convert) {}

  private record Fallback(String kwarg, ExpectationMapping instead) {}

  ExpectationMapping(String expectation, String check) {
    this.expectation = expectation;
    this.check = check;
  }

  ExpectationMapping takes(String kwarg, String param) {
    return takes(kwarg, param, UnaryOperator.identity());
  }

  ExpectationMapping takes(String kwarg, String param, UnaryOperator<Node> convert) {
    arguments.add(new Argument(List.of(kwarg), param, convert));
    return this;
  }

  /** Takes a kwarg that is one of some words, each of which stands for a word of Weir's. */
  ExpectationMapping takes(String kwarg, String param, Map<String, String> words) {
    Set<String> known = new TreeSet<>(words.keySet());
    return takes(
        kwarg, param, word -> word.withValue(words.getOrDefault(word.oneOf(kwarg, known), "")));
  }

  ExpectationMapping needs(String kwarg, String param) {
    return needs(kwarg, param, UnaryOperator.identity());
  }

  ExpectationMapping needs(String kwarg, String param, UnaryOperator<Node> convert) {
    required.add(kwarg);
    return takes(kwarg, param, convert);
  }

  /** Requires several kwargs, which together give a list. */
  ExpectationMapping needs(List<String> kwargs, String param) {
    required.addAll(kwargs);
    arguments.add(new Argument(kwargs, param, UnaryOperator.identity()));
    return this;
  }

  /** Gives an argument its value, unless a kwarg does. */
  ExpectationMapping sets(String param, Object value) {
    defaults.put(param, value);
    return this;
  }

  /** Accepts a kwarg that cannot change the verdict. */
  ExpectationMapping ignores(String kwarg) {
    ignored.add(kwarg);
    return this;
  }

  /** Marks a switch that is on if it is left out, but off if it is null. */
  ExpectationMapping nullIsFalse(String kwarg) {
    nullIsFalse.add(kwarg);
    return this;
  }

  ExpectationMapping bounds() {
    return takes("min_value", Bounds.MIN.name())
        .takes("max_value", Bounds.MAX.name())
        .takes("strict_min", Bounds.STRICT_MIN.name())
        .takes("strict_max", Bounds.STRICT_MAX.name());
  }

  /** Takes bounds that may both be left out, in which case the value is only measured. */
  ExpectationMapping optionalBounds() {
    return bounds().sets(Bounds.MIN.name(), "-Infinity");
  }

  ExpectationMapping mayParseTimes() {
    return takes(PARSE_TIMES, "as_time");
  }

  ExpectationMapping exactly(String kwarg) {
    return needs(kwarg, Bounds.MIN.name()).needs(kwarg, Bounds.MAX.name());
  }

  /** Says what the expectation means if a kwarg is null or, unless it is needed, left out. */
  ExpectationMapping ifNull(String kwarg, ExpectationMapping instead) {
    fallback = new Fallback(kwarg, instead);
    return this;
  }

  /** Returns the mapping that applies to these kwargs: this one or its fallback. */
  ExpectationMapping applied(Node kwargs) {
    return fallback != null
            && kwargs.get(fallback.kwarg).isEmpty()
            && (kwargs.has(fallback.kwarg) || !required.contains(fallback.kwarg))
        ? fallback.instead
        : this;
  }

  Set<String> kwargs() {
    Set<String> names = new LinkedHashSet<>();
    for (Argument argument : arguments) {
      names.addAll(argument.kwargs);
    }
    names.addAll(ignored);
    return names;
  }

  /** Returns the check's arguments by name. */
  Map<String, Node> arguments(Node kwargs) {
    for (String kwarg : required) {
      if (kwargs.get(kwarg).isEmpty()) {
        throw kwargs.error(expectation + " needs '" + kwarg + "' among its kwargs.");
      }
    }
    Map<String, Node> given = new HashMap<>();
    defaults.forEach((param, value) -> given.put(param, kwargs.withValue(value)));
    for (Argument argument : arguments) {
      List<Node> values = new ArrayList<>();
      for (String kwarg : argument.kwargs) {
        kwargs.get(kwarg).ifPresent(values::add);
      }
      String first = argument.kwargs.get(0);
      if (values.isEmpty() && kwargs.has(first) && nullIsFalse.contains(first)) {
        values.add(kwargs.withValue(false));
      }
      if (!values.isEmpty()) {
        Node value = argument.kwargs.size() == 1 ? values.get(0) : kwargs.withValue(values);
        given.put(argument.param, argument.convert.apply(value));
      }
    }

    return given;
  }
}
