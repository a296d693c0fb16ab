package dev.weir.core.diff;

import dev.weir.core.Plural;
import dev.weir.core.WeirException;
import java.util.List;

/**
 * Says how to compare two datasets. Start from {@link #DEFAULT}.
 *
 * @param key the columns by which a changed row is recognized; may be empty
 * @param ordered whether rows are paired by their place
 * @param ignored columns to leave out
 * @param sensitive columns whose values to hide, beside those that a dataset marks
 * @param examples the most to list of each kind of difference
 */
public record DiffOptions(
    List<String> key,
    double rtol,
    double atol,
    boolean ordered,
    List<String> ignored,
    List<String> sensitive,
    int examples) {
  public static final DiffOptions DEFAULT =
      new DiffOptions(List.of(), 0, 0, false, List.of(), List.of(), 10);

  private static final int MOST_EXAMPLES = 100_000;

  public DiffOptions {
    if (!(rtol >= 0 && rtol < 1)) {
      throw WeirException.invalid(
          "rtol is " + rtol + ". Give a share from 0 up to 1, such as 0.001 for 0.1%.");
    }
    if (!(atol >= 0 && Double.isFinite(atol))) {
      throw WeirException.invalid("atol is " + atol + ". Give a number from 0 up, such as 0.01.");
    }
    if (examples < 0 || examples > MOST_EXAMPLES) {
      throw WeirException.invalid(
          "Ask for 0 to " + Plural.of(MOST_EXAMPLES, "example") + ", not " + examples + ".");
    }
    if (ordered && !key.isEmpty()) {
      throw WeirException.invalid("Rows are paired by a key or by their order. Choose one.");
    }
  }

  public DiffOptions byKey(String... columns) {
    return new DiffOptions(List.of(columns), rtol, atol, ordered, ignored, sensitive, examples);
  }

  /** Numbers are equal if they are at most {@code absolute + relative * max(|a|, |b|)} apart. */
  public DiffOptions within(double relative, double absolute) {
    return new DiffOptions(key, relative, absolute, ordered, ignored, sensitive, examples);
  }

  public DiffOptions inOrder() {
    return new DiffOptions(key, rtol, atol, true, ignored, sensitive, examples);
  }

  public DiffOptions ignoring(String... columns) {
    return new DiffOptions(key, rtol, atol, ordered, List.of(columns), sensitive, examples);
  }

  boolean isTolerant() {
    return rtol > 0 || atol > 0;
  }
}
