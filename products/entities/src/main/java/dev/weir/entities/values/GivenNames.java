package dev.weir.entities.values;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Knows common given names and their short forms, spelled as by {@link LatinText#sounds}. */
public final class GivenNames {
  /** Each spelling maps to the lines of the list that it stands on. */
  private static final Map<String, Set<Integer>> LINES = read();

  private GivenNames() {}

  public static boolean isKnown(String name) {
    return LINES.containsKey(name);
  }

  /**
   * Returns numbers that two names have in common if one person could go by both. An unknown name
   * has those of the names that it may be a misspelling of.
   */
  public static Set<Integer> meanings(String name, Predicate<String> isNear) {
    Set<Integer> own = LINES.get(name);
    if (own != null) {
      return own;
    }
    Set<Integer> near = new HashSet<>();
    LINES.forEach((known, lines) -> near.addAll(isNear.test(known) ? lines : Set.of()));
    return Set.copyOf(near);
  }

  private static Map<String, Set<Integer>> read() {
    try (InputStream in = requireNonNull(GivenNames.class.getResourceAsStream("given-names.txt"))) {
      List<String> lines =
          new String(in.readAllBytes(), UTF_8)
              .lines()
              .filter(line -> !line.startsWith("#"))
              .toList();
      Map<String, Set<Integer>> names = new HashMap<>();
      for (int i = 0; i < lines.size(); i++) {
        for (String name : LatinText.split(LatinText.sounds(lines.get(i)))) {
          names.computeIfAbsent(name, unused -> new HashSet<>()).add(i);
        }
      }
      return names;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
