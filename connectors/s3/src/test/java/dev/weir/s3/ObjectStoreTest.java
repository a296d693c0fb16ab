package dev.weir.s3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.weir.core.config.Environment;
import dev.weir.core.config.YamlParser;
import dev.weir.core.store.ObjectStore;
import dev.weir.pipeline.fixture.SilentProxy;
import dev.weir.s3.fixture.S3Server;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ObjectStoreTest {
  @TempDir Path folder;
  private final ObjectStore store = S3Server.store();
  private final String bucket = S3Server.newBucket();

  @ParameterizedTest
  @ValueSource(
      strings = {"a b/c d.csv", "заказы/ночь.csv", "a+b%20c&d=e?f#g.csv", "a//b.csv", "a/../b.csv"})
  void takesKeysAsTheyAre(String key) throws IOException {
    String location = bucket + "/" + key;
    store.put(Files.writeString(folder.resolve("up"), "id\n1\n"), location);

    assertThat(S3Server.read(location)).isEqualTo("id\n1\n");
    assertThat(store.list(bucket + "/")).containsExactly(store.find(location).orElseThrow());
    assertThat(store.get(location, folder.resolve("down"))).isTrue();
    assertThat(folder.resolve("down")).hasContent("id\n1\n");
    store.delete(location);
    assertThat(store.find(location)).isEmpty();
    assertThat(store.get(location, folder.resolve("down"))).isFalse();
  }

  @Test
  void pagesGetTheirMediaType() throws IOException {
    store.put(Files.writeString(folder.resolve("up"), "<p>"), bucket + "/docs/index.html");

    assertThat(S3Server.mediaType(bucket + "/docs/index.html")).isEqualTo("text/html");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 16 << 20, (32 << 20) + 12_345})
  void movesAFileOfAnySize(int size) throws IOException {
    byte[] bytes = new byte[size];
    new SplittableRandom(1).nextBytes(bytes);
    store.put(Files.write(folder.resolve("up"), bytes), bucket + "/large");

    assertThat(store.get(bucket + "/large", folder.resolve("down"))).isTrue();
    assertThat(Files.mismatch(folder.resolve("up"), folder.resolve("down"))).isEqualTo(-1);
  }

  @Test
  void neverTakesADownloadThatBrokeOffForTheWhole() throws IOException {
    AtomicInteger downloads = new AtomicInteger();
    HttpServer server =
        HttpServer.create(
            new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          exchange.getResponseHeaders().add("Last-Modified", "Thu, 01 Jan 1970 00:00:00 GMT");
          exchange.sendResponseHeaders(200, 10);
          OutputStream body = exchange.getResponseBody();
          body.write((downloads.incrementAndGet() < 3 ? "01234" : "0123456789").getBytes(UTF_8));
          body.flush();
          body.close();
        });
    server.start();
    try {
      String endpoint = "http://127.0.0.1:" + server.getAddress().getPort();
      ObjectStore flaky =
          ObjectStore.open(
              new Environment(S3Server.environment("AWS_ENDPOINT_URL", endpoint)), null);

      assertThat(flaky.get("s3://bucket/a", folder.resolve("down"))).isTrue();
      assertThat(folder.resolve("down")).hasContent("0123456789");
      assertThat(downloads).hasValue(3);
    } finally {
      server.stop(0);
    }
  }

  @Test
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  @Tag("slow")
  void aStoreThatStopsReadingAnUpload() throws IOException {
    Path large = Files.write(folder.resolve("large"), new byte[15 << 20]);
    try (SilentProxy proxy = new SilentProxy(0, "")) {
      ObjectStore silent =
          ObjectStore.open(
              new Environment(
                  S3Server.environment("AWS_ENDPOINT_URL", "http://127.0.0.1:" + proxy.port())),
              YamlParser.parse("timeout: 1s", "weir.yml"));
      assertThatThrownBy(() -> silent.put(large, "s3://bucket/large"))
          .hasMessageContaining("raise 'timeout' under s3");
    }
  }

  @Test
  void copiesOnlyWhatItSaw() {
    S3Server.write(bucket + "/a", "one");
    ObjectStore.Entry seen = store.find(bucket + "/a").orElseThrow();
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    assertThat(store.copy(seen, out)).isTrue();

    S3Server.write(bucket + "/a", "two");
    assertThat(store.copy(seen, out)).isFalse();
    store.delete(bucket + "/a");
    assertThat(store.copy(seen, out)).isFalse();
    assertThat(out.toString(UTF_8)).isEqualTo("one");
  }

  /** Stands for S3, for STS and for a container's agent, and notes who signed each request. */
  private static final class Amazon implements AutoCloseable {
    final List<String> requests = new CopyOnWriteArrayList<>();
    final HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    final String url = "http://127.0.0.1:" + server.getAddress().getPort();

    // The SDK takes these addresses from the process, and a property wins over a variable.
    private final Map<String, String> properties =
        Map.of(
            "aws.endpointUrlSts", url,
            "aws.containerServiceEndpoint", url,
            "aws.containerCredentialsPath", "/container");

    Amazon() throws IOException {
      server.createContext("/", this::answer);
      server.start();
      properties.forEach(System::setProperty);
    }

    private void answer(HttpExchange exchange) throws IOException {
      String path = exchange.getRequestURI().getPath();
      String form = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
      String signer =
          String.valueOf(exchange.getRequestHeaders().getFirst("Authorization"))
              .replaceFirst(".*Credential=(\\w+)/\\d+/([^/]+)/.*", "$1 $2");
      requests.add(signer + " " + exchange.getRequestHeaders().getFirst("X-Amz-Security-Token"));
      String body = "<ListBucketResult/>";
      int status = 200;
      if (form.contains("Action=")) {
        body =
            """
            <ACTIONResponse><ACTIONResult><Credentials><AccessKeyId>ACTION</AccessKeyId>
            <SecretAccessKey>s</SecretAccessKey><SessionToken>t</SessionToken>
            <Expiration>2999-01-01T00:00:00Z</Expiration></Credentials></ACTIONResult>
            <ResponseMetadata><RequestId>1</RequestId></ResponseMetadata></ACTIONResponse>
            """
                .replace("ACTION", form.replaceFirst(".*Action=(\\w+).*", "$1"));
      } else if (path.equals("/container")) {
        body =
            "{\"AccessKeyId\": \"task\", \"SecretAccessKey\": \"s\", \"Token\": \"t\","
                + " \"Expiration\": \"2999-01-01T00:00:00Z\"}";
      } else if (path.startsWith("/elsewhere")) {
        exchange.getResponseHeaders().add("x-amz-bucket-region", "ap-south-1");
        body = "<Error><Code>PermanentRedirect</Code></Error>";
        status = 301;
      } else if (path.startsWith("/archive")) {
        body = "<Error><Code>InvalidObjectState</Code></Error>";
        status = 403;
      }
      exchange.sendResponseHeaders(status, body.length());
      exchange.getResponseBody().write(body.getBytes(UTF_8));
      exchange.close();
    }

    @Override
    public void close() {
      properties.keySet().forEach(System::clearProperty);
      server.stop(0);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          PATH=                                                   |                   | usual eu-west-1 null
          AWS_PROFILE=shop                                        |                   | shop eu-north-1 t
          AWS_PROFILE=shop AWS_ACCESS_KEY_ID=shell AWS_SECRET_ACCESS_KEY=s AWS_SESSION_TOKEN=u | | shell eu-north-1 u
          AWS_ACCESS_KEY_ID=shell AWS_SECRET_ACCESS_KEY=s         | profile: shop     | shop eu-north-1 t
          AWS_PROFILE=role AWS_REGION=us-west-2                   |                   | AssumeRole us-west-2 t
          AWS_PROFILE=process                                     |                   | process us-east-1 null
          AWS_WEB_IDENTITY_TOKEN_FILE=~/token AWS_ROLE_ARN=arn:aws:iam::1:role/r | | AssumeRoleWithWebIdentity eu-west-1 t
          AWS_PROFILE=bare AWS_CONTAINER_CREDENTIALS_RELATIVE_URI=/container |        | task us-east-1 t
          AWS_PROFILE=bare                                        |                   | there are no keys
          AWS_PROFILE=shoop                                       |                   | there is no AWS profile 'shoop'
          AWS_PROFILE=sso                                         |                   | the AWS profile or role gave no keys
          AWS_ACCESS_KEY_ID=shell                                 |                   | only half of a pair
          """)
  void signsAsTheProfileOrRoleThatIsNamed(String variables, String settings, String expected)
      throws IOException {
    try (Amazon amazon = new Amazon()) {
      Path aws = Files.createDirectory(folder.resolve(".aws"));
      Files.writeString(folder.resolve("token"), "jwt");
      Files.writeString(
          folder.resolve("keys"),
          "{\"Version\": 1, \"AccessKeyId\": \"process\", \"SecretAccessKey\": \"s\"}");
      Files.writeString(
          aws.resolve("credentials"),
          """
          [default]
          aws_access_key_id = usual
          aws_secret_access_key = s
          [shop]
          aws_access_key_id = shop
          aws_secret_access_key = s
          aws_session_token = t
          """);
      Files.writeString(
          aws.resolve("config"),
          """
          [default]
          region = eu-west-1
          [profile shop]
          region = eu-north-1
          [profile role]
          role_arn = arn:aws:iam::1:role/r
          source_profile = shop
          [profile process]
          credential_process = cat FOLDER/keys
          [profile sso]
          sso_session = absent
          sso_account_id = 1
          sso_role_name = r
          [profile bare]
          output = json
          """
              .replace("FOLDER", folder.toString()));
      Map<String, String> environment =
          new HashMap<>(Map.of("HOME", folder.toString(), "AWS_ENDPOINT_URL_S3", amazon.url));
      for (String variable : variables.replace("~", folder.toString()).split(" ", -1)) {
        environment.put(variable.split("=", 2)[0], variable.split("=", 2)[1]);
      }
      ObjectStore opened =
          ObjectStore.open(
              new Environment(environment),
              settings == null ? null : YamlParser.parse(settings, "weir.yml"));

      if (expected.matches(".* (t|u|null)")) {
        assertThat(opened.list("s3://bucket/")).isEmpty();
        assertThat(amazon.requests).last().isEqualTo(expected);
      } else {
        assertThatThrownBy(() -> opened.list("s3://bucket/")).hasMessageContaining(expected);
        assertThat(amazon.requests).isEmpty();
      }
      if (variables.contains("=role")) {
        assertThat(amazon.requests).first().isEqualTo("shop us-west-2 t");
      }
    }
  }

  @Test
  void namesTheRightRegionAndAnArchivedObject() throws IOException {
    try (Amazon amazon = new Amazon()) {
      ObjectStore opened =
          ObjectStore.open(
              new Environment(S3Server.environment("AWS_ENDPOINT_URL", amazon.url)), null);
      assertThatThrownBy(() -> opened.list("s3://elsewhere/"))
          .hasMessageContaining("region, which is ap-south-1");
      assertThatThrownBy(() -> opened.get("s3://archive/a", folder.resolve("down")))
          .hasMessageContaining("The object is archived");
    }
  }
}
