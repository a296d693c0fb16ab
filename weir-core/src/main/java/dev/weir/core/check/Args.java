package dev.weir.core.check;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The arguments of one check. */
public final class Args {
  private final Map<String, Object> values;

  Args(Map<String, Object> values) {
    this.values = values;
  }

  @SuppressWarnings("unchecked") // The value under a parameter's name came from that parameter.
  public <T> T get(Param<T> param) {
    return (T) requireNonNull(values.get(param.name()), param.name());
  }

  /** What the arguments point at. */
  Stream<Ref> refs() {
    return values.values().stream().flatMap(Args::refsIn);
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
