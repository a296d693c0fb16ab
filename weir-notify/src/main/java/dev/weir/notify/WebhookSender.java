package dev.weir.notify;

import dev.weir.core.config.Environment;
import dev.weir.core.config.Node;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Posts JSON. It follows no redirect, which would take the headers' secrets elsewhere. */
final class WebhookSender implements MessageSender {
  private final Node address;
  private final Collection<Node.Entry> headers;
  private final Environment environment;
  private @Nullable HttpClient client;

  WebhookSender(Node address, Node entry, Environment environment) {
    this.address = address;
    this.headers = entry.get("headers").map(Node::entries).orElse(List.of());
    this.environment = environment;
    // A variable is needed only once there is something to send, and its absence stops no run.
    if (!address.text().contains("${env:")) {
      URI unused = uri();
    }
    headers.forEach(
        header -> {
          String unused = header.value().text();
        });
  }

  private URI uri() {
    try {
      URI uri = new URI(environment.resolve(address).strip());
      if (uri.getHost() != null
          && uri.getUserInfo() == null
          && uri.getPort() <= 0xFFFF
          && String.valueOf(uri.getScheme()).matches("(?i)https?")) {
        return uri;
      }
    } catch (URISyntaxException quotesTheSecret) {
      // Reported below.
    }
    throw address.error(
        "expected an address that starts with https:// or http://, with no user name or password in"
            + " it. Those go in 'headers'.");
  }

  @Override
  public void send(String text, Duration timeout) throws Failure {
    HttpRequest request = request(text);
    if (client == null) {
      client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    }
    // A request's own time-out ends with the answer's headers, and a body may never end.
    CompletableFuture<HttpResponse<Void>> answer =
        client.sendAsync(request, HttpResponse.BodyHandlers.discarding());
    try {
      judge(answer.get(timeout.toMillis(), TimeUnit.MILLISECONDS));
    } catch (ExecutionException | TimeoutException e) {
      answer.cancel(true);
      throw Failure.of(e, timeout);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new Failure("it was interrupted", Remedy.STOP);
    }
  }

  private HttpRequest request(String text) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(uri())
            .header("Content-Type", "application/json")
            .header("User-Agent", "weir");
    for (Node.Entry header : headers) {
      try {
        request.setHeader(header.key().text(), environment.resolve(header.value()).strip());
      } catch (IllegalArgumentException quotesTheSecret) {
        throw header
            .key()
            .error(
                "HTTP does not allow the header '"
                    + header.key()
                    + "', or its value. Correct or remove it.");
      }
    }
    return request.POST(HttpRequest.BodyPublishers.ofString(text)).build();
  }

  private static void judge(HttpResponse<Void> answer) throws Failure {
    int status = answer.statusCode();
    if (status / 100 == 2) {
      return;
    }
    Remedy remedy =
        switch (status) {
          case 408, 429 -> Remedy.RETRY;
          case 400, 413, 422 -> Remedy.PASS_OVER;
          default -> status >= 500 ? Remedy.RETRY : Remedy.STOP;
        };
    throw new Failure(
        "the server answered with status " + status,
        remedy,
        answer.headers().firstValue("Retry-After").map(WebhookSender::delay).orElse(Duration.ZERO));
  }

  /** HTTP gives it in seconds or as a date. */
  private static Duration delay(String text) {
    try {
      return text.matches("[0-9]{1,9}")
          ? Duration.ofSeconds(Long.parseLong(text))
          : Duration.between(
              Instant.now(), DateTimeFormatter.RFC_1123_DATE_TIME.parse(text, Instant::from));
    } catch (DateTimeParseException e) {
      return Duration.ZERO;
    }
  }
}
