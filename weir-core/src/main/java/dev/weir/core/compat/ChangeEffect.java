package dev.weir.core.compat;

/** Says whether, after one change, a contract still accepts the data that another accepts. */
public record ChangeEffect(Kind verdict, String reason) {
  public static final ChangeEffect NONE = accepts("");

  /** A change that cannot be proved harmless counts as incompatible. */
  public enum Kind {
    COMPATIBLE,
    BREAKING,
    UNPROVED
  }

  public static ChangeEffect accepts(String reason) {
    return new ChangeEffect(Kind.COMPATIBLE, reason);
  }

  public static ChangeEffect breaks(String reason) {
    return new ChangeEffect(Kind.BREAKING, reason);
  }

  public static ChangeEffect unproved(String reason) {
    return new ChangeEffect(
        Kind.UNPROVED, reason + "; that cannot be proved harmless, so it counts as breaking");
  }

  public boolean isCompatible() {
    return verdict == Kind.COMPATIBLE;
  }
}
