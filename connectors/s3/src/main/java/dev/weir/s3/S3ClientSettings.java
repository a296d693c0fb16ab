package dev.weir.s3;

import dev.weir.core.Plural;
import dev.weir.core.Watchdog;
import dev.weir.core.config.Environment;
import dev.weir.core.config.Node;
import dev.weir.core.config.TimeoutSetting;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.ProfileCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;

/** Holds the settings of an S3 client, and builds it. An empty endpoint means Amazon's. */
record S3ClientSettings(
    String endpoint, String region, AwsIdentity identity, boolean pathStyle, Duration timeout) {
  private static final List<String> KEYS =
      List.of(
          "endpoint",
          "region",
          "access_key",
          "secret_key",
          "session_token",
          "profile",
          "path_style",
          "timeout",
          "folder",
          "cache");

  /** Stores without regions expect this one in a signature. */
  private static final String ANY_REGION = "us-east-1";

  static S3ClientSettings read(Environment environment, @Nullable Node settings) {
    Node map = settings == null ? Node.map("", List.of()) : settings.allowing(KEYS);
    Function<String, Optional<String>> setting =
        name -> map.get(name).map(environment::resolve).map(String::strip);
    AwsIdentity identity = AwsIdentity.read(environment, map);
    String endpoint =
        setting
            .apply("endpoint")
            .or(() -> variable(environment, "AWS_ENDPOINT_URL_S3"))
            .or(() -> variable(environment, "AWS_ENDPOINT_URL"))
            .or(identity::endpointOfProfile)
            .orElse("");
    return new S3ClientSettings(
        endpoint,
        setting
            .apply("region")
            .or(() -> variable(environment, "AWS_REGION"))
            .or(() -> variable(environment, "AWS_DEFAULT_REGION"))
            .or(() -> identity.ofProfile("region"))
            .orElse(endpoint.isEmpty() ? "" : ANY_REGION),
        identity,
        map.get("path_style").map(Node::bool).orElse(!endpoint.isEmpty()),
        TimeoutSetting.read(map, "timeout", Duration.ofMinutes(1), environment));
  }

  static Optional<String> variable(Environment environment, String name) {
    return environment.get(name).map(String::strip).filter(value -> !value.isEmpty());
  }

  /** Builds a client that looks nothing up by itself. {@code seen} is given each key in use. */
  S3Client client(Consumer<AwsCredentials> seen) throws IOException {
    if (!region.matches("[\\w-]+")) {
      throw new IOException(
          "there is no valid region. Set AWS_REGION, or region under s3 in weir.yml, to one such as"
              + " eu-west-1.");
    }
    AwsCredentialsProvider keys = identity.keys(Region.of(region));
    S3ClientBuilder builder =
        S3Client.builder()
            .region(Region.of(region))
            .credentialsProvider(
                () -> {
                  AwsCredentials current = resolve(keys);
                  seen.accept(current);
                  return current;
                })
            .defaultsMode(DefaultsMode.STANDARD)
            .overrideConfiguration(all -> all.defaultProfileFile(ProfileFile.aggregator().build()))
            .httpClientBuilder(new WriteTimeoutHttpClient.Builder(timeout))
            .forcePathStyle(pathStyle);
    if (!endpoint.isEmpty()) {
      // Many other stores answer the SDK's trailing checksums with an error.
      builder
          .endpointOverride(address())
          .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
          .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED);
    }
    return builder.build();
  }

  private AwsCredentials resolve(AwsCredentialsProvider keys) {
    try {
      // A profile may name a program, for which the SDK would wait without end.
      return keys instanceof ProfileCredentialsProvider
          ? new Watchdog(timeout).call(keys::resolveCredentials)
          : keys.resolveCredentials();
    } catch (TimeoutException | IOException e) {
      throw SdkClientException.create(
          "the AWS profile gave no keys within "
              + Plural.of(timeout)
              + ". See whether its credential_process waits for input, or raise 'timeout' under s3"
              + " in weir.yml.");
    } catch (RuntimeException e) {
      // The cause is dropped, because it would be taken for a failure of the store.
      throw SdkClientException.create(
          "the AWS profile or role gave no keys: "
              + Stream.<Throwable>iterate(e, Objects::nonNull, Throwable::getCause)
                  .limit(2)
                  .map(cause -> String.valueOf(cause.getMessage()))
                  .distinct()
                  .collect(Collectors.joining(" ")));
    }
  }

  private URI address() throws IOException {
    try {
      if (endpoint.matches("(?i)https?://[^@?#]+") && new URI(endpoint).getHost() != null) {
        return new URI(endpoint);
      }
    } catch (URISyntaxException quotesTheText) {
      // The error below leaves out the text, which may hold a password.
    }
    throw new IOException(
        "the endpoint is not an address such as https://host:9000. Correct AWS_ENDPOINT_URL, or"
            + " endpoint under s3 in weir.yml.");
  }

  @Override
  public String toString() {
    return "S3 access";
  }
}
