package dev.weir.core.compat;

/** What one contract makes of the data that another accepts, as far as one change goes. */
public record Effect(Kind verdict, String reason) {
  public static final Effect NONE = accepts("");

  /** Only the first is compatible. */
  public enum Kind {
    COMPATIBLE,
    BREAKING,
    UNPROVED
  }

  public static Effect accepts(String reason) {
    return new Effect(Kind.COMPATIBLE, reason);
  }

  public static Effect breaks(String reason) {
    return new Effect(Kind.BREAKING, reason);
  }

  public static Effect unproved(String reason) {
    return new Effect(
        Kind.UNPROVED, reason + "; that cannot be proved harmless, so it counts as breaking");
  }

  public boolean isCompatible() {
    return verdict == Kind.COMPATIBLE;
  }
}
