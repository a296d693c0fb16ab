package dev.weir.s3;

import dev.weir.core.store.ObjectStore;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Objects;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.S3Exception;

/**
 * Writes one version of an object to a stream. What was written cannot be taken back, so a download
 * that breaks off goes on from where it was.
 */
final class ResumableDownload {
  /** The download fails after this many attempts in a row that bring no further byte. */
  private static final int ATTEMPTS = 3;

  private final S3Client client;
  private final ObjectStore.Entry object;
  private final OutputStream out;
  private final byte[] buffer = new byte[1 << 16];
  private long copied;

  ResumableDownload(S3Client client, ObjectStore.Entry object, OutputStream out) {
    this.client = client;
    this.object = object;
    this.out = out;
  }

  /** Returns false if the object is no longer what its entry describes. */
  boolean write() throws IOException {
    S3Location at = S3Location.of(object.location());
    int fruitless = 0;
    while (true) {
      long before = copied;
      String range = before == 0 ? null : "bytes=" + before + "-";
      try (ResponseInputStream<GetObjectResponse> in =
          client.getObject(request -> request.bucket(at.bucket()).key(at.key()).range(range))) {
        if (!isSameVersion(in.response())) {
          in.abort();
          return false;
        }
        // A store may ignore the range.
        long end = receive(in, in.response().contentRange() == null ? 0 : before);
        if (end >= object.bytes()) {
          return end == object.bytes();
        }
      } catch (S3Exception e) {
        if (e instanceof NoSuchKeyException
            || e.statusCode() == ParallelDownload.RANGE_NOT_SATISFIABLE) {
          return false;
        }
        throw e;
      }
      fruitless = copied > before ? 0 : fruitless + 1;
      if (fruitless == ATTEMPTS) {
        throw ParallelDownload.brokeOff(copied, object.bytes());
      }
    }
  }

  /** What the answer leaves out counts as unchanged. */
  private boolean isSameVersion(GetObjectResponse head) {
    return object.isSameAs(
        S3Store.entry(
            object.location(),
            ParallelDownload.objectLength(head).orElse(object.bytes()),
            Objects.requireNonNullElse(head.lastModified(), object.modified()),
            Objects.requireNonNullElse(head.eTag(), object.tag())));
  }

  /** Returns the place in the object at which the answer ended. */
  private long receive(InputStream in, long start) throws IOException {
    long place = start;
    for (int read = readOrEnd(in); read >= 0; read = readOrEnd(in)) {
      int known = (int) Math.min(read, copied - place);
      out.write(buffer, known, read - known);
      place += read;
      copied = Math.max(copied, place);
    }
    return place;
  }

  private int readOrEnd(InputStream in) {
    try {
      return in.read(buffer);
    } catch (IOException brokenOff) {
      return -1;
    }
  }
}
