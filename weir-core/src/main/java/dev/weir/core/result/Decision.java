package dev.weir.core.result;

import org.jspecify.annotations.Nullable;

/**
 * Records something that an operator decided about a lake.
 *
 * @param table null if it is about the whole lake
 * @param delivery null if it is about no single delivery
 * @param at when it was made, in ISO 8601 and UTC
 * @param reason the operator's own words; may be empty
 * @param release the release that it made, if it made one
 * @param details what it covered, as a sentence. It is shown to all, so it quotes no data.
 * @param terms what later runs need to honour it, in a form that its kind chooses; may be empty
 */
public record Decision(
    Kind kind,
    @Nullable String table,
    @Nullable Long delivery,
    String who,
    String at,
    String reason,
    @Nullable Long release,
    String details,
    String terms) {
  /** The command that made a decision. */
  public enum Kind {
    ACCEPT,
    SKIP,
    ROLLBACK,
    READMIT,
    DROP,
    ERASE,
    REPAIR
  }

  /** Returns this decision, as part of a release. */
  public Decision in(long madeRelease) {
    return new Decision(kind, table, delivery, who, at, reason, madeRelease, details, terms);
  }

  public Decision withTerms(String newTerms) {
    return new Decision(kind, table, delivery, who, at, reason, release, details, newTerms);
  }

  public Decision describing(String newDetails) {
    return new Decision(kind, table, delivery, who, at, reason, release, newDetails, terms);
  }
}
