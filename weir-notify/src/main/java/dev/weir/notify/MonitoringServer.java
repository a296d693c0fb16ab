package dev.weir.notify;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.weir.core.Json;
import dev.weir.core.config.Node;
import dev.weir.core.journal.Journal;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.RunResult;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Clock;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Serves a follower's {@code /metrics} and {@code /health}. Neither holds a value from the data.
 */
public final class MonitoringServer implements AutoCloseable {
  private static final Pattern ADDRESS = Pattern.compile("(?:(.*):)?([0-9]{1,5})");

  private final HttpServer server;
  private final Clock clock;
  private final ExecutorService workers = Executors.newFixedThreadPool(4);
  private volatile String metrics = "";
  private volatile @Nullable RunResult last;
  private volatile String lastAt = "";
  private volatile boolean isTroubled;

  /** Starts to listen. */
  public MonitoringServer(InetSocketAddress address, Clock clock) throws IOException {
    this.clock = clock;
    server = HttpServer.create(address, 0);
    server.setExecutor(workers);
    server.createContext("/", this::answer);
    server.start();
  }

  /** Reads {@code PORT} or {@code HOST:PORT}. The host is loopback unless one is given. */
  public static InetSocketAddress address(Node option) {
    Matcher parts = ADDRESS.matcher(option.text());
    if (!parts.matches() || Integer.parseInt(parts.group(2)) > 65_535) {
      throw option.expected("a port, an address such as 0.0.0.0:9464, or off");
    }
    int port = Integer.parseInt(parts.group(2));
    return parts.group(1) == null || parts.group(1).isEmpty()
        ? new InetSocketAddress(InetAddress.getLoopbackAddress(), port)
        : new InetSocketAddress(parts.group(1), port);
  }

  public String url() {
    String host = server.getAddress().getAddress().getHostAddress();
    int port = server.getAddress().getPort();
    return "http://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
  }

  public void update(RunResult run, Journal journal, Map<String, Long> lags) {
    metrics = PrometheusMetrics.of(journal, lags, clock);
    lastAt = Outcome.timestamp(clock);
    last = run;
  }

  /** Records whether batches cannot run, or a change to the project cannot be applied. */
  public void setTroubled(boolean troubled) {
    isTroubled = troubled;
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      switch (exchange.getRequestURI().getPath()) {
        case "/metrics" -> send(exchange, 200, "text/plain; version=0.0.4", metrics);
        case "/health" -> health(exchange);
        default -> send(exchange, 404, "text/plain", "There are /metrics and /health.\n");
      }
    }
  }

  private void health(HttpExchange exchange) throws IOException {
    RunResult run = last;
    String status =
        isTroubled
            ? "failing"
            : run == null
                ? "starting"
                : switch (run.exitCode()) {
                  case PASSED -> "ok";
                  case DATA_FAILED -> "blocked";
                  case INVALID, COULD_NOT_RUN -> "failing";
                };
    Map<String, Object> health = new LinkedHashMap<>(Map.of("status", status));
    if (run != null) {
      health.put("release", run.latestRelease());
      health.put("last_run", lastAt);
      health.put(
          "blocked",
          run.outcomes().stream()
              .filter(outcome -> outcome.state() == DeliveryState.BLOCKED)
              .map(Outcome::table)
              .distinct()
              .toList());
    }
    send(
        exchange, status.equals("ok") ? 200 : 503, "application/json", Json.compact(health) + "\n");
  }

  private static void send(HttpExchange exchange, int code, String type, String text)
      throws IOException {
    byte[] body = exchange.getRequestMethod().equals("HEAD") ? new byte[0] : text.getBytes(UTF_8);
    exchange.getResponseHeaders().set("Content-Type", type + "; charset=utf-8");
    exchange.sendResponseHeaders(code, body.length == 0 ? -1 : body.length);
    exchange.getResponseBody().write(body);
  }

  @Override
  public void close() {
    server.stop(0);
    workers.shutdownNow();
  }
}
