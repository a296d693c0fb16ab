package dev.weir.s3;

import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.awscore.exception.AwsServiceException;

/** Says why a request failed, and what to do. */
final class S3ErrorMessages {
  private S3ErrorMessages() {}

  static String explain(Exception failure) {
    if (failure instanceof AwsServiceException refusal) {
      return explain(refusal);
    }
    Throwable cause = failure;
    while (cause.getCause() != null) {
      cause = cause.getCause();
    }
    boolean isSlow = cause instanceof SocketTimeoutException;
    if (!isSlow && !(cause instanceof SocketException || cause instanceof UnknownHostException)) {
      return String.valueOf(cause.getMessage());
    }
    return "there was no answer from the store (%s: %s). Check the endpoint, and that the server is running."
            .formatted(cause.getClass().getSimpleName(), cause.getMessage())
        + (isSlow ? " If it is only slow, raise 'timeout' under s3 in weir.yml." : "");
  }

  /** Removes the keys from a server's or a library's message. */
  static String hide(@Nullable AwsCredentials keys, String message) {
    if (keys == null) {
      return message;
    }
    String secrets =
        Stream.of(
                keys instanceof AwsSessionCredentials session ? session.sessionToken() : "",
                keys.secretAccessKey(),
                keys.accessKeyId())
            .filter(secret -> !secret.isEmpty())
            .map(Pattern::quote)
            .collect(Collectors.joining("|"));
    // Only whole words are hidden, or the key "minio" would take a piece out of a bucket's name.
    return message.replaceAll("(?<![\\w-])(?:" + secrets + ")(?![\\w-])", "***");
  }

  private static String explain(AwsServiceException refusal) {
    // The answer to HEAD has no body, and so no code.
    var details = refusal.awsErrorDetails();
    String code = Objects.requireNonNullElse(details.errorCode(), "status " + refusal.statusCode());
    var region = details.sdkHttpResponse().firstMatchingHeader("x-amz-bucket-region");
    String advice =
        switch (code) {
          case "NoSuchBucket" -> "There is no such bucket. Create it, or correct its name.";
          case "ExpiredToken", "InvalidToken" -> "Renew the session token.";
          case "RequestTimeTooSkewed" -> "Set this machine's clock.";
          case "PermanentRedirect", "AuthorizationHeaderMalformed", "status 301" ->
              "Set the bucket's region" + region.map(name -> ", which is " + name).orElse("") + ".";
          case "InvalidObjectState" ->
              "The object is archived. Restore it, or move it out of the source.";
          default ->
              refusal.statusCode() == 403
                  ? "Check the access key and the secret key, and what they are allowed to do."
                  : Objects.requireNonNullElse(details.errorMessage(), "");
        };
    return ("the store answered " + code + ". " + advice).strip();
  }
}
