package dev.weir.core.profile;

import java.util.List;

/**
 * Describes a dataset column by column. Every figure is exact for the rows that were examined.
 *
 * @param examined fewer than {@code rows} if only the first were read
 * @param columns each struct is followed by its fields, named like {@code address.city}
 */
public record Profile(long rows, long examined, List<ColumnProfile> columns) {
  public boolean isPartial() {
    return examined < rows;
  }
}
