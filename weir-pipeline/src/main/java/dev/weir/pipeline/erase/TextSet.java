package dev.weir.pipeline.erase;

import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.TextFunction;
import dev.weir.core.sql.Type;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds many texts inside others, as whole words and in any letter case. It keeps only a hash of
 * each, so that it stays small and can travel to an engine's workers.
 */
final class TextSet implements Serializable {
  private static final long serialVersionUID = 1;

  /** Longer texts are known by their start, which is also all that a shortened example has. */
  private static final int LONGEST = 200;

  private static final long FNV_BASIS = 0xcbf29ce484222325L;
  private static final long FNV_PRIME = 0x100000001b3L;

  /** Between two letters these continue a word, so ann@x.org is not found in jo.ann@x.org. */
  private static final String JOINERS = "._+-@";

  private long[] hashes = new long[16];
  private int size;
  private int longest;
  private boolean isSorted = true;

  synchronized void add(String text) {
    if (size == hashes.length) {
      hashes = Arrays.copyOf(hashes, 2 * size);
    }
    hashes[size++] = hash(text);
    longest = Math.max(longest, Math.min(text.length(), LONGEST));
    isSorted = false;
  }

  private static long hash(String text) {
    long hash = FNV_BASIS;
    for (int i = 0; i < Math.min(text.length(), LONGEST); i++) {
      hash = next(hash, text.charAt(i));
    }
    return hash;
  }

  private static long next(long hash, char c) {
    return (hash ^ Character.toLowerCase(c)) * FNV_PRIME;
  }

  private synchronized void sort() {
    if (!isSorted) {
      Arrays.sort(hashes, 0, size);
      isSorted = true;
    }
  }

  boolean isEmpty() {
    return size == 0;
  }

  boolean has(String text) {
    sort();
    return Arrays.binarySearch(hashes, 0, size, hash(text)) >= 0;
  }

  boolean isIn(String text) {
    return !find(text).isEmpty();
  }

  /** Tells whether one stands in a text with no word beside it, as in a list or a record. */
  boolean standsAloneIn(String text) {
    return find(text).stream()
        .anyMatch(
            span ->
                !isWordBeside(text, span.start() - 1, -1) && !isWordBeside(text, span.end(), 1));
  }

  private static boolean isWordBeside(String text, int at, int step) {
    return at >= 0 && at < text.length() && text.charAt(at) == ' ' && isWord(text, at + step);
  }

  String replaceIn(String text, String by) {
    StringBuilder out = new StringBuilder();
    int done = 0;
    for (Span span : find(text)) {
      out.append(text, done, span.start()).append(by);
      done = span.end();
    }
    return out.append(text, done, text.length()).toString();
  }

  private record Span(int start, int end) {}

  /** Returns the places from left to right, taking the longest where several start together. */
  private List<Span> find(String text) {
    sort();
    List<Span> spans = new ArrayList<>();
    for (int start = 0; start < text.length() && size > 0; ) {
      int end = continuesWord(text, start - 1, -1) ? start : endOfLongest(text, start);
      if (end > start) {
        spans.add(new Span(start, end));
      }
      start = Math.max(end, start + 1);
    }
    return spans;
  }

  private int endOfLongest(String text, int start) {
    int found = start;
    long hash = FNV_BASIS;
    for (int end = start + 1; end <= Math.min(text.length(), start + longest); end++) {
      hash = next(hash, text.charAt(end - 1));
      boolean isCut = end - start == LONGEST;
      if ((isCut || !continuesWord(text, end, 1))
          && Arrays.binarySearch(hashes, 0, size, hash) >= 0) {
        found = isCut ? text.length() : end;
      }
    }
    return found;
  }

  private static boolean continuesWord(String text, int at, int step) {
    return isWord(text, at)
        || (isWord(text, at + step)
            && at >= 0
            && at < text.length()
            && JOINERS.indexOf(text.charAt(at)) >= 0);
  }

  private static boolean isWord(String text, int at) {
    return at >= 0 && at < text.length() && Character.isLetterOrDigit(text.charAt(at));
  }

  /** Says how a text must stand in a value to count. */
  enum Match {
    WHOLE,
    ALONE,
    ANYWHERE
  }

  /** Returns the test of whether a value has one of the texts, for an engine. */
  Expr test(Expr value, Match match) {
    return isEmpty()
        ? Sql.FALSE
        : Sql.call(Fn.APPLY, value.cast(Type.TEXT), Sql.literal(new Search(this, size, match)))
            .isNotNull();
  }

  /** The size tells an engine that a set which has grown is another function. */
  private record Search(TextSet set, int size, Match match) implements TextFunction {
    @Override
    public @Nullable String apply(String text) {
      boolean isFound =
          switch (match) {
            case WHOLE -> set.has(text.strip());
            case ALONE -> set.standsAloneIn(text);
            case ANYWHERE -> set.isIn(text);
          };
      return isFound ? "y" : null;
    }
  }
}
