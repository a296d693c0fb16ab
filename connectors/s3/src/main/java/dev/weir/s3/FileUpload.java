package dev.weir.s3;

import dev.weir.core.Parallel;
import dev.weir.core.input.DataFile;
import dev.weir.core.store.ObjectStore;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URLConnection;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.UploadPartRequest;
import software.amazon.awssdk.utils.io.LengthAwareInputStream;

/** Sends a file straight from the disk: a large one in parts, side by side. */
record FileUpload(S3Client client, Path file, S3Location to) {
  private static final long LEAST_PART_BYTES = 16 << 20;
  private static final int MOST_PARTS = 10_000;

  void send() throws IOException {
    long bytes = Files.size(file);
    if (bytes <= LEAST_PART_BYTES) {
      client.putObject(
          request -> request.bucket(to.bucket()).key(to.key()).contentType(mediaType()),
          RequestBody.fromFile(file));
      return;
    }
    String id =
        client
            .createMultipartUpload(
                request -> request.bucket(to.bucket()).key(to.key()).contentType(mediaType()))
            .uploadId();
    try {
      List<CompletedPart> parts = sendParts(id, bytes);
      client.completeMultipartUpload(
          request ->
              request
                  .bucket(to.bucket())
                  .key(to.key())
                  .uploadId(id)
                  .multipartUpload(upload -> upload.parts(parts)));
    } catch (RuntimeException e) {
      try {
        client.abortMultipartUpload(
            request -> request.bucket(to.bucket()).key(to.key()).uploadId(id));
      } catch (SdkException alsoFailed) {
        e.addSuppressed(alsoFailed);
      }
      throw e;
    }
  }

  private List<CompletedPart> sendParts(String id, long bytes) {
    long size = Math.max(LEAST_PART_BYTES, bytes / MOST_PARTS + 1);
    CompletedPart[] parts = new CompletedPart[(int) ((bytes - 1) / size + 1)];
    Parallel.forEach(
        IntStream.range(0, parts.length).boxed().toList(),
        ObjectStore.TRANSFERS,
        index -> {
          long start = index * size;
          long length = Math.min(size, bytes - start);
          String tag =
              client
                  .uploadPart(
                      UploadPartRequest.builder()
                          .bucket(to.bucket())
                          .key(to.key())
                          .uploadId(id)
                          .partNumber(index + 1)
                          .build(),
                      RequestBody.fromContentProvider(
                          () -> slice(start, length), length, "application/octet-stream"))
                  .eTag();
          parts[index] = CompletedPart.builder().partNumber(index + 1).eTag(tag).build();
        });
    return List.of(parts);
  }

  private InputStream slice(long start, long length) {
    try {
      return new LengthAwareInputStream(
          new BufferedInputStream(
              Channels.newInputStream(FileChannel.open(file).position(start)), 1 << 17),
          length);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private String mediaType() {
    return Objects.requireNonNullElse(
        URLConnection.guessContentTypeFromName("file." + DataFile.extensionOf(to.key())),
        "application/octet-stream");
  }
}
