package dev.weir.lake.catalog.database;

import dev.weir.core.WeirException;
import dev.weir.lake.store.BucketStorage;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Ties a prefix in S3 to exactly one catalog, by a marker object there. The marker's lines are the
 * lake's id, the prefix that it was written for, and the copy of the catalog that may write.
 */
final class BucketBinding {
  private final BucketStorage bucket;
  private final CatalogDatabase database;
  private final Supplier<String> copy;
  private String lastMark = "";

  BucketBinding(BucketStorage bucket, CatalogDatabase database, Supplier<String> copy) {
    this.bucket = bucket;
    this.database = database;
    this.copy = copy;
  }

  /** Refuses to start a lake among other things, which {@code weir clean} could delete. */
  static void requireEmpty(BucketStorage bucket) {
    Optional<String> other = bucket.anyObject();
    if (other.isPresent()) {
      String found =
          bucket.mark().isPresent()
              ? "it is a lake already, with another catalog. Use that catalog. If it is lost,"
                  + " rebuild it with "
                  + CatalogDamageException.REPAIR
                  + ". Or set"
              : "it holds " + other.get() + ". Set";
      throw WeirException.invalid(
          "Cannot start a lake at %s: %s 'lake' in weir.yml to an empty prefix."
              .formatted(bucket.root(), found));
    }
  }

  /** Marks a new lake, and refuses one that another catalog may write to. */
  void claim() {
    Optional<String> found = markOfThisLake();
    if (found.isPresent()) {
      if (!found.get().equals(expected()) || isBehind()) {
        throw WeirException.couldNotRun(shared());
      }
      return;
    }
    if (database.number("SELECT count(*) FROM weir_deliveries")
            + database.number("SELECT count(*) FROM weir_releases")
        > 0) {
      throw WeirException.couldNotRun(
          "This catalog's lake is not at %s, or has lost its mark. Check the endpoint. If the"
              + " lake's files are there: %s",
          bucket.root(), CatalogBinding.RELOCATE);
    }
    requireEmpty(bucket);
    mark();
  }

  boolean isOwn() {
    return markOfThisLake().equals(Optional.of(expected())) && !isBehind();
  }

  /** Refuses a relocation that would take the prefix, or a server's catalog, from another user. */
  void refuseShared(boolean isOnServer) {
    String found = markOfThisLake().orElse("");
    String old = CatalogSchema.root(database);
    if (found.contains("\n" + bucket.root() + "\n") && !isOwn()) {
      throw WeirException.invalid(shared());
    }
    if (isOnServer
        && !old.equals(bucket.root())
        && (found.isEmpty() || found.endsWith("\n" + copy.get()))) {
      throw WeirException.invalid(
          "This lake shares its catalog with the one at " + old + "." + CatalogBinding.TAKE_OVER);
    }
  }

  String readMark() {
    lastMark = bucket.mark().orElse("");
    return lastMark;
  }

  /** Returns the marker as it was last read or written, which saves a request. */
  String lastMark() {
    return lastMark.isEmpty() ? readMark() : lastMark;
  }

  void mark() {
    lastMark = expected();
    bucket.setMark(lastMark);
  }

  /**
   * Tells whether a catalog of format 1, which has no log to show that, lacks the bucket's last
   * release. A backup can have the same path as the catalog that made it.
   */
  private boolean isBehind() {
    if (CatalogSchema.version(database) > 1) {
      return false;
    }
    String[] last = bucket.release().orElse("").split(" ", 2);
    String count = "SELECT count(*) FROM weir_releases WHERE release = ? AND published_at = ?";
    return last.length == 2
        && last[0].matches("[0-9]{1,18}")
        && database.number(count, Long.parseLong(last[0]), last[1]) == 0;
  }

  private String expected() {
    return String.join("\n", CatalogSchema.id(database), bucket.root(), copy.get()).strip();
  }

  /** Reads the marker, and refuses another lake's, which not even a relocation may replace. */
  private Optional<String> markOfThisLake() {
    Optional<String> found = bucket.mark();
    lastMark = found.orElse("");
    if (found.isPresent() && !found.get().startsWith(CatalogSchema.id(database))) {
      throw WeirException.invalid(
          bucket.root()
              + " holds another lake than this catalog's. Correct 'lake' in weir.yml, or the"
              + " endpoint. If only its "
              + BucketStorage.MARK
              + " is damaged: "
              + CatalogDamageException.REPAIR);
    }
    return found;
  }

  private String shared() {
    return "The lake at "
        + bucket.root()
        + " has used another copy of this catalog so far, and only one may write to it."
        + CatalogBinding.TAKE_OVER;
  }
}
