package dev.weir.core.result;

import dev.weir.core.Names;

/** Says where a delivery, or a build of a product, stands. */
public enum DeliveryState {
  /** It is kept, and has not been judged yet. */
  PENDING,
  /** A file or a manifest that it needs, or that one before it needs, has not come yet. */
  WAITING,
  PUBLISHED,
  /** It failed. Every run judges it again. */
  BLOCKED,
  /** It cannot be published until something else is no longer blocked. */
  HELD,
  /** It was never published, because a corrected file or a later snapshot took its place. */
  SUPERSEDED,
  /** It has the content of another delivery, and was not loaded again. */
  DUPLICATE,
  /** It is one file of a snapshot or a folder, and another delivery stands for all those files. */
  JOINED,
  /** It was published, and a later delivery took the place of its rows. */
  REPLACED,
  /** It was published or open when its table was dropped. */
  DROPPED,
  /** The user gave up on it. */
  SKIPPED,
  /** It is a readmission, and the deliveries whose records it judged have the counts. */
  APPLIED,
  /** It is a readmission that a rollback undid. */
  REVERTED;

  /** Tells whether a run has yet to publish it. */
  public boolean isOpen() {
    return this == PENDING || this == WAITING || this == BLOCKED || this == HELD;
  }

  @Override
  public String toString() {
    return Names.of(this);
  }
}
