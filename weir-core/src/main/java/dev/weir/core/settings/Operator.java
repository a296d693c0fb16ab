package dev.weir.core.settings;

import dev.weir.core.Plural;
import dev.weir.core.WeirException;
import dev.weir.core.result.Decision;
import dev.weir.core.result.Outcome;
import java.time.Clock;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The person who gives a command, and the reason that they give for it. */
public record Operator(String name, String reason, Clock clock) {
  /** A job of a CI service runs as a machine's user, and these name the person who started it. */
  private static final List<String> VARIABLES =
      List.of(
          "WEIR_USER",
          "GITHUB_TRIGGERING_ACTOR",
          "GITHUB_ACTOR",
          "GITLAB_USER_LOGIN",
          "BUILD_REQUESTEDFOR",
          "BUILDKITE_BUILD_CREATOR",
          "CIRCLE_USERNAME",
          "BUILD_USER_ID");

  private static final int LONGEST_REASON = 2_000;

  /** The {@code reason} may be empty. */
  public static Operator of(Settings settings, String reason) {
    if (reason.length() > LONGEST_REASON) {
      throw WeirException.invalid(
          "The reason has %s. Shorten it to %s, or link to the rest.",
          Plural.of(reason.length(), "character"), Plural.number(LONGEST_REASON));
    }
    String name =
        VARIABLES.stream()
            .flatMap(variable -> settings.environment().get(variable).stream())
            .filter(value -> !value.isBlank())
            .findFirst()
            .orElseGet(() -> System.getProperty("user.name", ""));
    return new Operator(name.strip(), reason.strip(), settings.engine().clock());
  }

  /** Returns a decision that this operator makes now. */
  public Decision decides(
      Decision.Kind kind, @Nullable String table, @Nullable Long delivery, String details) {
    return new Decision(
        kind, table, delivery, name, Outcome.timestamp(clock), reason, null, details, "");
  }
}
