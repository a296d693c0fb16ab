package dev.weir.s3;

import dev.weir.core.WeirException;
import dev.weir.core.store.ObjectStore;

/** An {@code s3://} location, split into its bucket and its key. */
record S3Location(String bucket, String key) {
  static S3Location of(String location) {
    if (!ObjectStore.isRemote(location)) {
      throw WeirException.invalid("'" + location + "' is not a location such as s3://bucket/key.");
    }
    String[] parts = location.substring(ObjectStore.SCHEME.length()).split("/", 2);
    return new S3Location(parts[0], parts.length == 1 ? "" : parts[1]);
  }

  String locationOf(String otherKey) {
    return ObjectStore.SCHEME + bucket + "/" + otherKey;
  }
}
