package dev.weir.core.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.net.URL;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class HttpCallTest {
  private static final Duration PATIENT = Duration.ofSeconds(30);
  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
  private final AtomicInteger requests = new AtomicInteger();

  HttpCallTest() throws IOException {}

  private URL serve(HttpHandler handler) {
    server.createContext(
        "/",
        exchange -> {
          requests.incrementAndGet();
          handler.handle(exchange);
        });
    server.start();
    return HttpCall.parseUrl("http://127.0.0.1:" + server.getAddress().getPort()).orElseThrow();
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  @Test
  void parsesOnlyHttpUrlsWithAHost() {
    assertThat(HttpCall.parseUrl(" HTTP://schema_registry:8081/é\n").map(URL::toString))
        .contains("http://schema_registry:8081/%C3%A9");
    assertThat(new String[] {"file:///a", "http:///a", "http://a:70000", "http://a b", "a:80"})
        .allSatisfy(text -> assertThat(HttpCall.parseUrl(text)).isEmpty());
  }

  @Test
  void followsNoRedirectAndReadsNoMoreThanItsLimit() throws IOException {
    URL url =
        serve(
            exchange -> {
              exchange.getResponseHeaders().add("Location", "/other");
              exchange.getResponseHeaders().add("Retry-After", "7");
              exchange.sendResponseHeaders(302, 100);
              exchange.getResponseBody().write(new byte[100]);
              exchange.close();
            });
    HttpCall.Response answer = new HttpCall(url, PATIENT).get(10);

    assertThat(answer.status()).isEqualTo(302);
    assertThat(answer.retryAfter()).hasSeconds(7);
    assertThat(answer.body()).hasSize(10);
    assertThat(requests).hasValue(1);
  }

  @Test
  void postsOnceWhenTheConnectionBreaks() {
    URL url =
        serve(
            exchange -> {
              var unused = exchange.getRequestBody().readAllBytes();
              exchange.close();
            });

    assertThatThrownBy(() -> new HttpCall(url, PATIENT).post(new byte[1]))
        .isInstanceOf(IOException.class);
    assertThat(requests).hasValue(1);
  }

  @Test
  void givesUpOnAServerThatStopsReading() {
    URL url = serve(exchange -> {});

    assertThatThrownBy(() -> new HttpCall(url, Duration.ofMillis(200)).post(new byte[32 << 20]))
        .isInstanceOf(SocketTimeoutException.class);
  }
}
