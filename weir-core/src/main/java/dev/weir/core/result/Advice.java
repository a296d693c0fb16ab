package dev.weir.core.result;

import dev.weir.core.Lists;
import dev.weir.core.sql.Sql;
import java.util.List;

/**
 * Says what to do next.
 *
 * @param text what to do by hand, in sentences; may be empty
 * @param commands each is one way on
 */
public record Advice(String text, List<Command> commands) {
  public static final Advice NONE = new Advice("", List.of());

  /**
   * A command to paste.
   *
   * @param purpose the words that lead up to it, such as "To give it up"
   * @param line quoted for the shell
   */
  public record Command(String purpose, String line) {}

  public Advice {
    commands = List.copyOf(commands);
  }

  public static Advice of(String text) {
    return new Advice(text, List.of());
  }

  /** Returns this advice with a further command. */
  public Advice and(String purpose, String line) {
    return new Advice(text, Sql.concat(commands, List.of(new Command(purpose, line))));
  }

  public boolean isEmpty() {
    return equals(NONE);
  }

  /** Returns the text, and then a line for each command. */
  public List<String> lines() {
    return Sql.concat(
        text.isEmpty() ? List.of() : List.of(text),
        Lists.map(commands, command -> command.purpose() + ": " + command.line()));
  }

  @Override
  public String toString() {
    return String.join("\n", lines());
  }
}
