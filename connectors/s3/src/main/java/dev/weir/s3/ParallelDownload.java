package dev.weir.s3;

import dev.weir.core.Parallel;
import dev.weir.core.store.ObjectStore;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.LongSupplier;
import java.util.stream.LongStream;
import software.amazon.awssdk.core.exception.RetryableException;
import software.amazon.awssdk.core.sync.ResponseTransformer;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.S3Exception;

/**
 * Downloads an object to a file. A large one comes in ranges, in parallel.
 *
 * @param length asks the store for the object's size, for an answer that does not tell it
 */
record ParallelDownload(S3Client client, S3Location from, Path file, LongSupplier length) {
  private static final long RANGE_BYTES = 16 << 20;
  static final int RANGE_NOT_SATISFIABLE = 416;

  /** Returns false if there is no such object. */
  boolean receive() throws IOException {
    Files.write(file, new byte[0]);
    GetObjectResponse first;
    try {
      first = receiveRange(0);
    } catch (NoSuchKeyException e) {
      Files.delete(file);
      return false;
    } catch (S3Exception e) {
      // An empty object has no first range.
      if (e.statusCode() != RANGE_NOT_SATISFIABLE) {
        throw e;
      }
      return true;
    }
    long bytes = first.contentRange() == null ? 0 : objectLength(first).orElseGet(length);
    Parallel.forEach(
        LongStream.iterate(RANGE_BYTES, start -> start < bytes, start -> start + RANGE_BYTES)
            .boxed()
            .toList(),
        ObjectStore.TRANSFERS,
        start -> {
          if (!Objects.equals(receiveRange(start).eTag(), first.eTag())) {
            throw new UncheckedIOException(new IOException("it changed while it was being read."));
          }
        });
    return true;
  }

  private GetObjectResponse receiveRange(long start) {
    // A transformer lets the SDK retry a download that breaks off.
    ResponseTransformer<GetObjectResponse, GetObjectResponse> toFile =
        (head, in) -> {
          try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE);
              OutputStream out =
                  new BufferedOutputStream(
                      Channels.newOutputStream(channel.position(start)), 1 << 18)) {
            long copied = in.transferTo(out);
            long expected = answerLength(head, start);
            if (copied != expected) {
              throw brokeOff(copied, expected);
            }
          } catch (IOException e) {
            throw RetryableException.create("The download failed.", e);
          }
          return head;
        };
    String range = "bytes=" + start + "-" + (start + RANGE_BYTES - 1);
    return client.getObject(
        request -> request.bucket(from.bucket()).key(from.key()).range(range), toFile);
  }

  /** A proxy may send an answer in chunks, without its length. */
  private long answerLength(GetObjectResponse head, long start) {
    if (head.contentLength() != null) {
      return head.contentLength();
    }
    long bytes = objectLength(head).orElseGet(length);
    return head.contentRange() == null ? bytes : Math.min(RANGE_BYTES, bytes - start);
  }

  /** Returns the size of the whole object, if the answer gives it. */
  static OptionalLong objectLength(GetObjectResponse head) {
    String range = head.contentRange();
    String bytes =
        range == null
            ? String.valueOf(head.contentLength())
            : range.substring(range.indexOf('/') + 1);
    return bytes.matches("\\d+") ? OptionalLong.of(Long.parseLong(bytes)) : OptionalLong.empty();
  }

  static IOException brokeOff(long copied, long expected) {
    return new IOException(
        "the download broke off after "
            + copied
            + " of "
            + expected
            + " bytes, and trying again did not help. Check the store and the network.");
  }
}
