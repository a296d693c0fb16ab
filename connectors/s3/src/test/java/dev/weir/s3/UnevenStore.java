package dev.weir.s3;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.weir.s3.fixture.S3Server;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;

/** A bucket on loopback with the habits of stores and proxies that are not Amazon's. */
final class UnevenStore implements AutoCloseable {
  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
  private final Map<String, byte[]> objects = new ConcurrentSkipListMap<>();

  final AtomicInteger downloads = new AtomicInteger();

  /** Half a second before the time in the headers, which round it up. */
  volatile String listedTime = "2026-01-01T00:00:00.500Z";

  volatile boolean tellsLengths = true;
  volatile boolean heedsRanges = true;

  /** So many further downloads end after half of their bytes. */
  final AtomicInteger breaks = new AtomicInteger();

  volatile Runnable afterBreak = () -> {};

  UnevenStore() throws IOException {
    server.createContext("/", this::answer);
    server.start();
  }

  Map<String, String> environment() {
    return S3Server.environment(
        "AWS_ENDPOINT_URL", "http://127.0.0.1:" + server.getAddress().getPort());
  }

  void put(String key, String text) {
    objects.put(key, text.getBytes(UTF_8));
  }

  private static String tag(byte[] bytes) {
    return "\"" + Arrays.hashCode(bytes) + "\"";
  }

  private void answer(HttpExchange exchange) throws IOException {
    String query = String.valueOf(exchange.getRequestURI().getQuery());
    byte[] object = objects.get(exchange.getRequestURI().getPath().replaceFirst("^/\\w+/?", ""));
    if (query.contains("list-type")) {
      exchange.sendResponseHeaders(200, 0);
      exchange.getResponseBody().write(list(query.replaceFirst(".*prefix=([^&]*).*", "$1")));
    } else if (object == null) {
      exchange.sendResponseHeaders(404, -1);
    } else {
      exchange.getResponseHeaders().add("ETag", tag(object));
      exchange.getResponseHeaders().add("Last-Modified", "Thu, 01 Jan 2026 00:00:01 GMT");
      if (exchange.getRequestMethod().equals("HEAD")) {
        if (tellsLengths) {
          exchange.getResponseHeaders().add("Content-Length", "" + object.length);
        }
        exchange.sendResponseHeaders(200, -1);
      } else {
        send(object, exchange);
      }
    }
    exchange.close();
  }

  private byte[] list(String prefix) {
    return objects.entrySet().stream()
        .filter(object -> object.getKey().startsWith(prefix))
        .map(
            object ->
                "<Contents><Key>%s</Key><LastModified>%s</LastModified><ETag>%s</ETag><Size>%d</Size></Contents>"
                    .formatted(
                        object.getKey(),
                        listedTime,
                        tag(object.getValue()),
                        object.getValue().length))
        .collect(Collectors.joining("", "<ListBucketResult>", "</ListBucketResult>"))
        .getBytes(UTF_8);
  }

  private void send(byte[] object, HttpExchange exchange) throws IOException {
    downloads.incrementAndGet();
    String range = heedsRanges ? exchange.getRequestHeaders().getFirst("Range") : null;
    int from = range == null ? 0 : Integer.parseInt(range.replaceAll("bytes=|-.*", ""));
    int length = object.length - from;
    if (range != null) {
      exchange
          .getResponseHeaders()
          .add("Content-Range", "bytes " + from + "-" + (object.length - 1) + "/" + object.length);
    }
    exchange.sendResponseHeaders(range == null ? 200 : 206, tellsLengths ? length : 0);
    boolean breaksOff = breaks.getAndDecrement() > 0;
    try (OutputStream body = exchange.getResponseBody()) {
      body.write(object, from, breaksOff ? length / 2 : length);
      body.flush();
      if (breaksOff) {
        afterBreak.run();
      }
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
