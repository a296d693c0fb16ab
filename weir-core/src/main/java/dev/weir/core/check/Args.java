package dev.weir.core.check;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Names;
import dev.weir.core.config.Node;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Holds the arguments of one check. */
public final class Args {
  private final Map<String, Object> values;
  private final Map<String, Node> written;

  Args(Map<String, Object> values, Map<String, Node> written) {
    this.values = values;
    this.written = written;
  }

  /** Returns the arguments that differ from their defaults, as the contract gives them. */
  public Map<String, Node> written() {
    return Collections.unmodifiableMap(written);
  }

  @SuppressWarnings("unchecked") // The value under a parameter's name came from that parameter.
  public <T> T get(Param<T> param) {
    return (T) requireNonNull(values.get(param.name()), param.name());
  }

  /** Replaces each {@code {name}} in a text with the argument of that name. */
  public String fill(String template) {
    return Ref.Code.fill(
        template,
        values,
        value -> value instanceof List<?> items ? Names.list(items) : value.toString());
  }

  boolean isCode(String param) {
    return refsIn(requireNonNull(values.get(param))).anyMatch(Ref.Code.class::isInstance);
  }

  /** Returns the columns, tables and SQL that the arguments point at. */
  Stream<Ref> refs() {
    return values.values().stream().flatMap(Args::refsIn);
  }

  /** Returns the arguments in full, since a check's sentence may omit SQL or cut a list short. */
  List<@Nullable Object> definition() {
    return values.values().stream().map(Args::definition).toList();
  }

  private static @Nullable Object definition(Object value) {
    if (value instanceof Optional<?> optional) {
      return optional.map(Args::definition).orElse(null);
    }
    if (value instanceof List<?> items) {
      return items.stream().map(Args::definition).toList();
    }
    if (value instanceof Node node) {
      return node.plain();
    }
    return value instanceof Ref
            || value instanceof Number
            || value instanceof Boolean
            || value instanceof String
            || value instanceof Enum
        ? value.toString()
        : null;
  }

  private static Stream<Ref> refsIn(Object value) {
    if (value instanceof Optional<?> optional) {
      return optional.stream().flatMap(Args::refsIn);
    }
    if (value instanceof List<?> items) {
      return items.stream().flatMap(Args::refsIn);
    }
    return value instanceof Ref ref ? Stream.of(ref) : Stream.empty();
  }
}
