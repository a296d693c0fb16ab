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

/** One row of {@link ExpectationTable}: the check that an expectation spells, and its arguments. */
final class ExpectationMapping {
  static final String PARSE_TIMES = "parse_strings_as_datetimes";

  final String expectation;
  final String check;

  private final List<Argument> arguments = new ArrayList<>();
  private final Map<String, String> defaults = new LinkedHashMap<>();
  private final Set<String> required = new LinkedHashSet<>();
  private final Set<String> inert = new LinkedHashSet<>();
  private final Set<String> nullIsFalse = new LinkedHashSet<>();
  private @Nullable Vacuous vacuous;

  /** Several kwargs give a list. */
  private record Argument(List<String> kwargs, String param, UnaryOperator<Node> convert) {}

  private record Vacuous(String kwarg, ExpectationMapping instead) {}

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

  /** A kwarg that is one of some words, each of which stands for one of ours. */
  ExpectationMapping takes(String kwarg, String param, Map<String, String> words) {
    return takes(
        kwarg,
        param,
        word ->
            word.withValue(
                words.getOrDefault(word.oneOf(kwarg, new TreeSet<>(words.keySet())), "")));
  }

  ExpectationMapping needs(String kwarg, String param) {
    return needs(kwarg, param, UnaryOperator.identity());
  }

  ExpectationMapping needs(String kwarg, String param, UnaryOperator<Node> convert) {
    required.add(kwarg);
    return takes(kwarg, param, convert);
  }

  /** Several kwargs that together give a list. */
  ExpectationMapping needs(List<String> kwargs, String param) {
    required.addAll(kwargs);
    arguments.add(new Argument(kwargs, param, UnaryOperator.identity()));
    return this;
  }

  /** The argument's value unless a kwarg gives it: a word, true, -Infinity or []. */
  ExpectationMapping sets(String param, String value) {
    defaults.put(param, value);
    return this;
  }

  /** Kwargs that cannot change the verdict. */
  ExpectationMapping ignores(String... kwargs) {
    inert.addAll(List.of(kwargs));
    return this;
  }

  /** A switch that is on if it is left out, but off if it is null. */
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

  /** Bounds that may both be left out, to have the value only measured. */
  ExpectationMapping optionalBounds() {
    return bounds().sets(Bounds.MIN.name(), "-Infinity");
  }

  ExpectationMapping mayParseTimes() {
    return takes(PARSE_TIMES, "as_time");
  }

  ExpectationMapping exactly(String kwarg) {
    return needs(kwarg, Bounds.MIN.name()).needs(kwarg, Bounds.MAX.name());
  }

  /** What the expectation means if a kwarg is null or, unless it is needed, left out. */
  ExpectationMapping ifNull(String kwarg, ExpectationMapping instead) {
    vacuous = new Vacuous(kwarg, instead);
    return this;
  }

  /** This, or what takes its place for these kwargs. */
  ExpectationMapping applied(Node kwargs) {
    return vacuous != null
            && kwargs.get(vacuous.kwarg).isEmpty()
            && (kwargs.has(vacuous.kwarg) || !required.contains(vacuous.kwarg))
        ? vacuous.instead
        : this;
  }

  /** The kwargs of its own. */
  Set<String> kwargs() {
    Set<String> names = new LinkedHashSet<>();
    for (Argument argument : arguments) {
      names.addAll(argument.kwargs);
    }
    names.addAll(inert);
    return names;
  }

  /** The check's arguments, by name. */
  Map<String, Node> arguments(Node kwargs) {
    for (String kwarg : required) {
      if (kwargs.get(kwarg).isEmpty()) {
        throw kwargs.error(expectation + " needs '" + kwarg + "' among its kwargs.");
      }
    }
    Map<String, Node> given = new HashMap<>();
    defaults.forEach((param, value) -> given.put(param, constant(kwargs, value)));
    for (Argument argument : arguments) {
      List<Node> values = new ArrayList<>();
      for (String kwarg : argument.kwargs) {
        kwargs.get(kwarg).ifPresent(values::add);
      }
      if (values.isEmpty()
          && kwargs.has(argument.kwargs.get(0))
          && nullIsFalse.contains(argument.kwargs.get(0))) {
        values.add(kwargs.withValue(false));
      }
      if (!values.isEmpty()) {
        given.put(
            argument.param,
            argument.convert.apply(
                argument.kwargs.size() == 1 ? values.get(0) : kwargs.withValue(values)));
      }
    }
    return given;
  }

  private static Node constant(Node at, String value) {
    return switch (value) {
      case "true" -> at.withValue(true);
      case "[]" -> at.withValue(List.of());
      default -> at.withValue(value);
    };
  }
}
