package dev.weir.core.config;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fills in {@code ${env:NAME}} and {@code ${env:NAME:-default}}, whose values may be secrets. */
public final class Environment {
  private static final Pattern VARIABLE = Pattern.compile("\\$\\{env:([^}]*?)(?::-([^}]*))?}");

  /** Matches a mistyped variable, such as {@code ${ENV:NAME}} or a leading {@code ${NAME}}. */
  private static final Pattern MISSPELT =
      Pattern.compile("(?i)\\$\\{ *env *[:.]|^\\$\\{\\w+(:-[^}]*)?}");

  /** A shorter value is more likely a word or a number of the message itself. */
  private static final int SHORTEST_QUOTED = 4;

  private final Map<String, String> variables;

  public Environment(Map<String, String> variables) {
    this.variables = variables;
  }

  public Optional<String> get(String name) {
    return Optional.ofNullable(variables.get(name));
  }

  /** Returns a setting's text with its variables filled in. Never print or store the result. */
  public String resolve(Node setting) {
    return VARIABLE
        .matcher(setting.written())
        .replaceAll(found -> Matcher.quoteReplacement(value(setting, found)));
  }

  /** Fills in the variables of a setting's text, and keeps track of where the rest was written. */
  SourceText resolve(Node setting, SourceText written) {
    return written.replace(VARIABLE, found -> value(setting, found));
  }

  /**
   * Resolves a setting that is no password, and refuses an empty or misspelt variable, which would
   * silently name another place.
   */
  String resolveStrictly(Node setting) {
    String written = setting.written();
    if (MISSPELT.matcher(VARIABLE.matcher(written).replaceAll("_")).find()) {
      throw setting.error(
          "write an environment variable as ${env:NAME}, or as ${env:NAME:-default}.");
    }
    for (MatchResult found : VARIABLE.matcher(written).results().toList()) {
      if (found.group(2) == null && value(setting, found).isEmpty()) {
        throw setting.error(
            "the environment variable %1$s is empty. Give it a value, or write ${env:%1$s:-} if"
                + " it may be empty.",
            found.group(1));
      }
    }
    return resolve(setting);
  }

  /** Returns a text with a word in place of each variable that is not set and has no default. */
  public String replaceUnset(String text, String word) {
    return VARIABLE
        .matcher(text)
        .replaceAll(
            found -> Matcher.quoteReplacement(canResolve(found.group()) ? found.group() : word));
  }

  /** Returns the names of the variables in a text. */
  public static List<String> namesIn(String text) {
    return text.contains("${")
        ? VARIABLE.matcher(text).results().map(found -> found.group(1)).toList()
        : List.of();
  }

  /** Tells whether every variable in a text is set or has a default. */
  boolean canResolve(String text) {
    return VARIABLE
        .matcher(text)
        .results()
        .allMatch(found -> found.group(2) != null || variables.containsKey(found.group(1)));
  }

  /** Tells whether a setting is only {@code ${env:NAME:-}}, and that variable has no value. */
  public boolean switchesOff(Node setting) {
    if (setting.kind() != Node.Kind.TEXT) {
      return false;
    }
    Matcher only = VARIABLE.matcher(setting.written());
    return only.matches() && "".equals(only.group(2)) && value(setting, only).isEmpty();
  }

  /** Removes the values of a setting's variables from a foreign message, such as a driver's. */
  public String hide(Node setting, String message) {
    return hide(setting, message, 1);
  }

  /** Removes those values from one of Weir's own messages. */
  String hideQuoted(Node setting, String message) {
    return hide(setting, message, SHORTEST_QUOTED);
  }

  private String hide(Node setting, String message, int shortest) {
    String hidden = message;
    for (Matcher found = VARIABLE.matcher(setting.toString()); found.find(); ) {
      String value = get(found.group(1)).orElse("");
      hidden =
          value.length() < shortest
              ? hidden
              : hidden.replace(value, "${env:" + found.group(1) + "}");
    }
    return hidden;
  }

  /** As in a shell, the default also stands for a variable that is set and empty. */
  private String value(Node setting, MatchResult variable) {
    String name = variable.group(1);
    String fallback = variable.group(2);
    if (fallback != null) {
      return get(name).filter(value -> !value.isEmpty()).orElse(fallback);
    }
    String unset = "the environment variable " + name + " is not set. Set it and run again.";
    return get(name).orElseThrow(() -> setting.error(unset));
  }
}
