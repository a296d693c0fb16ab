package dev.weir.core.result;

import org.jspecify.annotations.Nullable;

/**
 * Says where a record is in its delivery.
 *
 * @param file null unless the delivery has several
 * @param line null for a message, which has a partition and an offset
 */
public record RecordPlace(
    long delivery,
    @Nullable String file,
    @Nullable Long line,
    @Nullable Long partition,
    @Nullable Long offset) {
  @Override
  public String toString() {
    return "delivery "
        + delivery
        + (file == null ? "" : ", " + file)
        + (line == null ? ", partition " + partition + ", offset " + offset : ", line " + line);
  }
}
