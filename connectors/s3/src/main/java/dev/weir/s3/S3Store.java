package dev.weir.s3;

import dev.weir.core.WeirException;
import dev.weir.core.store.ObjectStore;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.apache.iceberg.aws.s3.S3FileIO;
import org.apache.iceberg.aws.s3.S3FileIOProperties;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.EncodingType;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Request;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;

/** Implements the object store with the AWS SDK, which retries transient failures. */
final class S3Store implements ObjectStore {
  private final S3ClientSettings access;
  private @Nullable S3Client client;
  private volatile @Nullable AwsCredentials keys;

  S3Store(S3ClientSettings access) {
    this.access = access;
  }

  @Override
  public Stream<Entry> list(String prefix) {
    S3Location start = S3Location.of(prefix);
    return Stream.iterate(
            Optional.of(page(prefix, null)),
            Optional::isPresent,
            last ->
                last.map(ListObjectsV2Response::nextContinuationToken)
                    .filter(token -> !token.isEmpty())
                    .map(token -> page(prefix, token)))
        .flatMap(page -> page.orElseThrow().contents().stream())
        .map(
            each ->
                entry(start.locationOf(each.key()), each.size(), each.lastModified(), each.eTag()));
  }

  private ListObjectsV2Response page(String prefix, @Nullable String token) {
    S3Location start = S3Location.of(prefix);
    // Keys are encoded, because XML cannot carry every character that a key can.
    var request = ListObjectsV2Request.builder().bucket(start.bucket()).prefix(start.key());
    request.encodingType(EncodingType.URL).continuationToken(token);
    return ask("list " + prefix, s3 -> s3.listObjectsV2(request.build()));
  }

  @Override
  public Optional<Entry> find(String location) {
    S3Location at = S3Location.of(location);
    return ask(
        "read " + location,
        s3 -> {
          try {
            HeadObjectResponse head =
                s3.headObject(request -> request.bucket(at.bucket()).key(at.key()));
            if (head.contentLength() == null || head.lastModified() == null) {
              // A key is listed before all others that start with it.
              return list(location).findFirst().filter(first -> first.location().equals(location));
            }
            return Optional.of(
                entry(location, head.contentLength(), head.lastModified(), head.eTag()));
          } catch (NoSuchKeyException e) {
            return Optional.empty();
          }
        });
  }

  /** Makes a listing agree with a header: only one has fractions, and not all stores quote tags. */
  static Entry entry(String location, long bytes, Instant modified, @Nullable String tag) {
    return new Entry(
        location,
        bytes,
        modified.truncatedTo(ChronoUnit.SECONDS),
        tag == null ? "" : tag.replace("\"", ""));
  }

  @Override
  public boolean copy(Entry object, OutputStream out) {
    return ask("read " + object.location(), s3 -> new ResumableDownload(s3, object, out).write());
  }

  @Override
  public boolean get(String location, Path file) {
    LongSupplier length = () -> find(location).map(Entry::bytes).orElse(0L);
    return ask(
        "read " + location,
        s3 -> new ParallelDownload(s3, S3Location.of(location), file, length).receive());
  }

  @Override
  public void put(Path file, String location) {
    var unused =
        ask("write " + location, s3 -> new FileUpload(s3, file, S3Location.of(location)).send());
  }

  @Override
  public void delete(String location) {
    S3Location at = S3Location.of(location);
    var unused =
        ask(
            "delete " + location,
            s3 -> s3.deleteObject(request -> request.bucket(at.bucket()).key(at.key())));
  }

  @Override
  public <T> T iceberg(Class<T> fileIo, Path staging) {
    S3Client connected = ask("use the lake's bucket", s3 -> s3);
    // Given no second client, Iceberg loads its own factory, which needs the SDKs of more services.
    S3FileIO io =
        new S3FileIO(
            () -> connected,
            () -> {
              throw new IllegalStateException("Only Iceberg's accelerator needs this client.");
            });
    io.initialize(Map.of(S3FileIOProperties.STAGING_DIRECTORY, staging.toString()));
    return fileIo.cast(io);
  }

  private interface Request<T> {
    T send(S3Client client) throws IOException;
  }

  private <T> T ask(String action, Request<T> request) {
    try {
      return request.send(client());
    } catch (IOException | UncheckedIOException | SdkException | IllegalArgumentException e) {
      // The cause is dropped, because a stack trace would print the keys in its message.
      String why = S3ErrorMessages.hide(keys, S3ErrorMessages.explain(e));
      boolean isDenied = e instanceof AwsServiceException refusal && refusal.statusCode() == 403;
      throw WeirException.cannot(
          action, isDenied ? new DeniedException(why) : new IOException(why));
    }
  }

  private synchronized S3Client client() throws IOException {
    if (client == null) {
      client = access.client(current -> keys = current);
    }
    return client;
  }
}
