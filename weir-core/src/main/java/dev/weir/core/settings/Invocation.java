package dev.weir.core.settings;

import java.nio.file.Path;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;

/**
 * How the user calls Weir for a project and its lake. It builds the command lines that they paste.
 *
 * @param prefix such as {@code weir -C shop}
 */
public record Invocation(String prefix) {
  public static final Invocation PLAIN = new Invocation("weir");

  /** Takes the values of {@code -C} and {@code --lake} as they were typed. */
  public static Invocation of(Path folder, @Nullable String lake) {
    return new Invocation(
        "weir"
            + (folder.toString().isEmpty() ? "" : " -C " + word(folder.toString()))
            + (lake == null ? "" : " --lake " + word(lake)));
  }

  /** Returns a command line, in which each argument is quoted for the shell if it must be. */
  public String line(Object... arguments) {
    StringJoiner line = new StringJoiner(" ").add(prefix);
    for (Object argument : arguments) {
      line.add(word(argument.toString()));
    }
    return line.toString();
  }

  /** Quotes text as one argument. */
  public static String word(String text) {
    return text.matches("(--)?[\\p{L}\\p{N}_./][\\p{L}\\p{N}_./-]*")
        ? text
        : "'" + text.replace("'", "'\\''") + "'";
  }

  /**
   * Completes the commands in an error or a notice, which is worded where the invocation is not
   * known. Such a command follows a colon.
   */
  public String address(String message) {
    return message.replaceAll(
        ": weir(?= (?!init\\b)[a-z])", ": " + Matcher.quoteReplacement(prefix));
  }
}
