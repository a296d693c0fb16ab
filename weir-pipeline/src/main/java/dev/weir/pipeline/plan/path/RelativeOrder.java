package dev.weir.pipeline.plan.path;

import java.util.List;

/** Where one delivery stands against another, by what their paths and manifests state. */
public enum RelativeOrder {
  EARLIER,
  SAME,
  LATER,
  /** They state nothing that can be compared, so arrival decides. */
  UNRELATED,
  /** It depends on whether their dates have the day or the month first. */
  UNCLEAR;

  /** The first pair of values that differs decides, and otherwise the shorter list is earlier. */
  static <T extends Comparable<T>> RelativeOrder of(List<T> one, List<T> other) {
    for (int i = 0; i < Math.min(one.size(), other.size()); i++) {
      int sign = one.get(i).compareTo(other.get(i));
      if (sign != 0) {
        return of(sign);
      }
    }
    return of(one.size() - other.size());
  }

  public static RelativeOrder of(int sign) {
    return sign < 0 ? EARLIER : sign > 0 ? LATER : SAME;
  }
}
