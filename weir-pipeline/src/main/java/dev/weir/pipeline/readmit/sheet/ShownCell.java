package dev.weir.pipeline.readmit.sheet;

import dev.weir.core.sql.Type;

/**
 * A cell as {@code weir rows} wrote it.
 *
 * @param text empty for a null
 * @param type that of its column
 * @param isParsed false if it shows the delivered text of a value that did not convert
 * @param isFailing whether one of the record's errors names its column
 * @param hasOwnSpelling whether the sender spells the column in another way than the plain one
 */
public record ShownCell(
    String column,
    String text,
    Type type,
    boolean isParsed,
    boolean isFailing,
    boolean hasOwnSpelling) {
  /** Tells whether its spelling is part of its value. */
  boolean isText() {
    return !isParsed || !(type.isNumber() || type.isTime() || type.equals(Type.BOOLEAN));
  }
}
