package dev.weir.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.weir.core.Json;
import dev.weir.kafka.fixture.KafkaBroker;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** The reading half of a schema registry, written from Confluent's published REST API. */
final class StubRegistry implements AutoCloseable {
  private static final String LOGIN =
      "Basic "
          + Base64.getEncoder().encodeToString(("reader:" + KafkaBroker.PASSWORD).getBytes(UTF_8));

  private static final InetSocketAddress ANY_PORT =
      new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

  private final HttpServer server;
  private final String login;
  private final Map<String, Map<String, Object>> answers = new ConcurrentHashMap<>();
  final List<String> requests = new CopyOnWriteArrayList<>();
  final AtomicInteger failures = new AtomicInteger();

  /** Once, with a second to wait. */
  final AtomicBoolean limitsRate = new AtomicBoolean();

  StubRegistry() throws IOException {
    this(HttpServer.create(ANY_PORT, 0), LOGIN);
  }

  /**
   * Over TLS, with the broker's key, and for the password as a bearer token. It writes its
   * certificate.
   */
  static StubRegistry secure(Path keys, Path certificate)
      throws IOException, GeneralSecurityException {
    char[] password = KafkaBroker.PASSWORD.toCharArray();
    KeyStore store = KeyStore.getInstance(keys.toFile(), password);
    Files.writeString(
        certificate,
        "-----BEGIN CERTIFICATE-----\n"
            + Base64.getMimeEncoder().encodeToString(store.getCertificate("mykey").getEncoded())
            + "\n-----END CERTIFICATE-----\n");
    KeyManagerFactory managers = KeyManagerFactory.getInstance("PKIX");
    managers.init(store, password);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(managers.getKeyManagers(), null, null);
    HttpsServer server = HttpsServer.create(ANY_PORT, 0);
    server.setHttpsConfigurator(new HttpsConfigurator(context));
    return new StubRegistry(server, "Bearer " + KafkaBroker.PASSWORD);
  }

  int port() {
    return server.getAddress().getPort();
  }

  private StubRegistry(HttpServer server, String login) {
    this.server = server;
    this.login = login;
    server.createContext("/", this::answer);
    server.start();
  }

  String setting() {
    return "schema_registry: {url: 'http://127.0.0.1:"
        + port()
        + "/', user: reader, password: '${env:SECRET}'}";
  }

  /**
   * A path with a subject is in the context {@code linked}. Single quotes stand for double ones.
   * Each reference is its own subject's first version.
   */
  void add(String path, String type, String schema, String... references) {
    Map<String, Object> answer = new HashMap<>(Map.of("schema", schema.replace('\'', '"')));
    if (!type.equals("AVRO")) {
      answer.put("schemaType", type);
    }
    answer.put(
        "references",
        Stream.of(references)
            .map(name -> Map.of("name", name, "subject", name, "version", 1))
            .toList());
    if (path.contains("?subject=")) {
      answer.put("subject", ":.linked:" + path.split("=", -1)[1]);
    }
    answers.put(path, answer);
  }

  void add(int id, String type, String schema, String... references) {
    add("/schemas/ids/" + id, type, schema, references);
  }

  private void answer(HttpExchange exchange) throws IOException {
    String asked = exchange.getRequestURI().toString();
    String path = answers.containsKey(asked) ? asked : exchange.getRequestURI().getRawPath();
    requests.add(asked);
    if (limitsRate.getAndSet(false)) {
      exchange.getResponseHeaders().add("Retry-After", "1");
      exchange.sendResponseHeaders(429, -1);
      exchange.close();
      return;
    }
    int code =
        failures.getAndDecrement() > 0
            ? 50001
            : !login.equals(exchange.getRequestHeaders().getFirst("Authorization"))
                ? 40101
                : answers.containsKey(path) ? 20000 : path.startsWith("/schemas/") ? 40403 : 40400;
    byte[] body =
        Json.compact(
                code == 20000 ? answers.get(path) : Map.of("error_code", code, "message", "no"))
            .getBytes(UTF_8);
    exchange.sendResponseHeaders(code / 100, body.length);
    exchange.getResponseBody().write(body);
    exchange.close();
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
