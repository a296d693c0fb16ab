package dev.weir.core.http;

import dev.weir.core.Watchdog;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpRetryException;
import java.net.HttpURLConnection;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;

/**
 * Sends one HTTP request, through Java's proxy settings. It follows no redirect, which would take a
 * login elsewhere. The message of an {@link IOException} may quote the URL, which may be a secret.
 *
 * <p>It uses {@link HttpURLConnection}, as the AWS SDK does for Weir. Java's newer client refuses a
 * host with an underscore, which containers' names often have.
 */
public final class HttpCall {
  /** These would change the protocol. The launcher has Java send all others as they are. */
  private static final String RESERVED_HEADERS =
      "(?i)connection|content-length|expect|host|transfer-encoding|upgrade";

  private final HttpURLConnection connection;
  private final Duration timeout;

  /** A server's answer. {@code retryAfter} is zero unless the server asks for a pause. */
  @SuppressWarnings("ArrayRecordComponent")
  public record Response(int status, Duration retryAfter, byte[] body) {
    /** Returns whether the same request may succeed in a moment. */
    public boolean isTransientFailure() {
      return status == 408 || status == 429 || status >= 500;
    }
  }

  public HttpCall(URL url, Duration timeout) throws IOException {
    this.connection = (HttpURLConnection) url.openConnection();
    this.timeout = timeout;
    connection.setInstanceFollowRedirects(false);
    connection.setConnectTimeout((int) timeout.toMillis());
    connection.setReadTimeout((int) timeout.toMillis());
    header("User-Agent", "weir").header("Accept", "*/*");
  }

  /** Returns nothing unless the text is an http or https URL with a host. */
  public static Optional<URL> parseUrl(String text) {
    try {
      return Optional.of(new URI(new URI(text.strip()).toASCIIString()).toURL())
          .filter(url -> url.getProtocol().matches("https?") && url.getPort() <= 0xFFFF)
          .filter(url -> url.getHost() != null && url.getHost().matches("[\\w.-]+|\\[.+]"));
    } catch (URISyntaxException | IOException | IllegalArgumentException quotesTheUrl) {
      return Optional.empty();
    }
  }

  public static boolean allowsHeader(String name, String value) {
    return name.matches("[\\w!#$%&'*+.^`|~-]+")
        && !name.matches(RESERVED_HEADERS)
        && value.matches("[\\t\\x20-\\x7E\\x80-\\xFF]*");
  }

  public HttpCall header(String name, String value) {
    connection.setRequestProperty(name, value);
    return this;
  }

  /** Trusts that context's certificates in place of Java's. The URL must start with https. */
  public void trust(SSLContext context) {
    ((HttpsURLConnection) connection).setSSLSocketFactory(context.getSocketFactory());
  }

  /** Reads up to {@code maxBytes} of the answer. The time-out applies to each silence. */
  public Response get(int maxBytes) throws IOException {
    int status = connection.getResponseCode();
    try (InputStream in =
        status >= 400 ? connection.getErrorStream() : connection.getInputStream()) {
      return new Response(status, retryAfter(), in == null ? new byte[0] : in.readNBytes(maxBytes));
    }
  }

  /** Ignores the answer's body. The time-out applies to the whole call, as writes have none. */
  public Response post(byte[] body) throws IOException {
    connection.setDoOutput(true);
    // Otherwise the JDK sends the request a second time if the connection breaks.
    connection.setFixedLengthStreamingMode(body.length);
    try {
      return new Watchdog(timeout)
          .call(
              () -> {
                try (OutputStream out = connection.getOutputStream()) {
                  out.write(body);
                }
                return new Response(connection.getResponseCode(), retryAfter(), new byte[0]);
              });
    } catch (HttpRetryException wantsALogin) {
      return new Response(wantsALogin.responseCode(), Duration.ZERO, new byte[0]);
    } catch (TimeoutException e) {
      throw new SocketTimeoutException();
    } finally {
      Watchdog.inBackground(connection::disconnect);
    }
  }

  /** The header holds seconds, or a date by the server's clock. */
  private Duration retryAfter() {
    long now = connection.getHeaderFieldDate("Date", System.currentTimeMillis());
    int seconds = connection.getHeaderFieldInt("Retry-After", -1);
    return seconds >= 0
        ? Duration.ofSeconds(seconds)
        : Duration.ofMillis(Math.max(0, connection.getHeaderFieldDate("Retry-After", now) - now));
  }
}
