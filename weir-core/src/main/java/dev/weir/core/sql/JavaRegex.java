package dev.weir.core.sql;

import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Runs a {@link UserRegex} in Java, where an engine's own regexes cannot express it. */
public record JavaRegex(String regex) implements TextTest {
  private static final long BASE_STEPS = 10_000_000;
  private static final long STEPS_PER_CHARACTER = 1_000;

  @Override
  public Predicate<String> compile() {
    Pattern general = UserRegex.compile(regex);
    Pattern ascii = UserRegex.compileForAscii(regex);
    return text -> {
      try {
        return (isAscii(text) ? ascii : general).matcher(new StepLimitedText(text)).find();
      } catch (StackOverflowError e) {
        throw tooCostly();
      }
    };
  }

  private static boolean isAscii(String text) {
    int bits = 0;
    for (int i = 0; i < text.length(); i++) {
      bits |= text.charAt(i);
    }
    return bits < 0x80;
  }

  private IllegalStateException tooCostly() {
    return new IllegalStateException(
        "the regular expression "
            + regex
            + " backtracks too much on a value; simplify its nested repeats");
  }

  /** Ends a match that would otherwise backtrack for hours. */
  private final class StepLimitedText implements CharSequence {
    private final String text;
    private long stepsLeft;

    StepLimitedText(String text) {
      this.text = text;
      this.stepsLeft = BASE_STEPS + STEPS_PER_CHARACTER * text.length();
    }

    @Override
    public char charAt(int index) {
      if (--stepsLeft < 0) {
        throw tooCostly();
      }
      return text.charAt(index);
    }

    @Override
    public int length() {
      return text.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return text.subSequence(start, end);
    }

    @Override
    public String toString() {
      return text;
    }
  }
}
