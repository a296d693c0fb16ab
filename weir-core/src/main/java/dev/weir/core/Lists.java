package dev.weir.core;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Shortens the most common one-step streams. */
public final class Lists {
  private Lists() {}

  public static <T, R> List<R> map(Collection<T> items, Function<? super T, R> change) {
    return items.stream().map(change).toList();
  }

  public static <T> List<T> filter(Collection<T> items, Predicate<? super T> keep) {
    return items.stream().filter(keep).toList();
  }

  /** Returns the first item that meets the condition. */
  public static <T> Optional<T> find(Collection<T> items, Predicate<? super T> condition) {
    return items.stream().filter(condition).findFirst();
  }

  public static <T> String join(
      String separator, Collection<T> items, Function<? super T, String> spell) {
    return items.stream().map(spell).collect(Collectors.joining(separator));
  }

  /** Groups the items, and keeps both the keys and the items in their order. */
  public static <T, K> Map<K, List<T>> groupBy(Collection<T> items, Function<? super T, K> key) {
    return items.stream()
        .collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()));
  }
}
