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
import software.amazon.awssdk.services.s3.model.CompletedMultipartUpload;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.S3Response;
import software.amazon.awssdk.services.s3.model.UploadPartRequest;
import software.amazon.awssdk.utils.io.LengthAwareInputStream;

/** Uploads a file straight from the disk. A large one goes in parts, in parallel. */
record FileUpload(S3Client client, Path file, S3Location to) {
  private static final long LEAST_PART_BYTES = 16 << 20;
  private static final String BINARY = "application/octet-stream";
  private static final int MOST_PARTS = 10_000;

  S3Response send() throws IOException {
    long bytes = Files.size(file);
    if (bytes <= LEAST_PART_BYTES) {
      return client.putObject(
          request -> request.bucket(to.bucket()).key(to.key()).contentType(mediaType()),
          RequestBody.fromFile(file));
    }
    String id =
        client
            .createMultipartUpload(
                request -> request.bucket(to.bucket()).key(to.key()).contentType(mediaType()))
            .uploadId();
    try {
      var parts = CompletedMultipartUpload.builder().parts(sendParts(id, bytes)).build();
      return client.completeMultipartUpload(
          request -> request.bucket(to.bucket()).key(to.key()).uploadId(id).multipartUpload(parts));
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
          var part = UploadPartRequest.builder().bucket(to.bucket()).key(to.key()).uploadId(id);
          RequestBody body =
              RequestBody.fromContentProvider(() -> slice(start, length), length, BINARY);
          String tag = client.uploadPart(part.partNumber(index + 1).build(), body).eTag();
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
        URLConnection.guessContentTypeFromName("file." + DataFile.extensionOf(to.key())), BINARY);
  }
}
