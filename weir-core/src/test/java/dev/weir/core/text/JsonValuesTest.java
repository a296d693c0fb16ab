package dev.weir.core.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.weir.core.WeirException;
import dev.weir.core.config.YamlParser;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonValuesTest {
  @Test
  void syntaxIsPythons() {
    assertThat(new JsonSyntax().compile())
        .accepts("{}", " [1, 2.5e-3, null]\n", "\"ё\"", "true", "-0", "1e999", "{\"a\":1,\"a\":2}")
        .accepts("NaN", "[Infinity, -Infinity]", "\"\\ud800\"", "9".repeat(4300))
        .rejects("", " ", "plain", "{'a': 1}", "{\"a\": 1", "[1,]", "1 2", "{}x", "[]]", "True")
        .rejects("01", "1.", ".5", "+1", "+Infinity", "-INF", "+INF", "INF", "-NaN", "1,")
        .rejects(
            "\"a\tb\"", "[\"\\x\"]", "\uFEFF{}", "[1] // one", "[".repeat(1001) + "]".repeat(1001));
  }

  @Test
  void aSchemaIsAMapOrText() {
    assertThat(schema("{type: object, required: [id], properties: {id: {type: integer}}}"))
        .accepts("{\"id\": 1}", "{\"id\": 1.0}")
        .rejects("{\"id\": \"1\"}", "{\"id\": true}", "{}", "[1]", "{\"id\": 1", "{\"id\": 1} 2");
    assertThat(schema("'{\"maximum\": 19}'")).accepts("19", "\"x\"").rejects("19.5", "Infinity");
    assertThat(schema("{multipleOf: 2}")).accepts("4").rejects("3");
  }

  @Test
  void draftsFormatsAndPatternsAreAsInPython() {
    assertThat(
            schema(
                "{$schema: 'http://json-schema.org/draft-04/schema#', maximum: 5, exclusiveMaximum:"
                    + " true}"))
        .accepts("4")
        .rejects("5");
    assertThat(schema("{$schema: 'http://json-schema.org/draft-07/schema#', format: email}"))
        .accepts("\"x\"");
    assertThat(schema("{pattern: '^(?P<word>\\w+)$'}")).accepts("\"ёж\"").rejects("\"a b\"");
  }

  @Test
  void referencesWithinTheSchemaWork() {
    assertThat(
            schema(
                "{$id: 'https://example.com/tree', $ref: '#/$defs/n', $defs: {n: {type: array,"
                    + " items: {$ref: '#/$defs/n'}}}}"))
        .accepts("[[], [[]]]")
        .rejects("[[1]]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          [1]                                     | expected a JSON Schema
          {required: id}                          | /required
          {pattern: '('}                          | not a regular expression
          {items: {$ref: '#/$defs/none'}}         | /$defs/none
          {$ref: '#'}                             | leads to itself
          """)
  void aFaultySchemaIsRefused(String yaml, String message) {
    assertThatThrownBy(() -> schema(yaml))
        .isInstanceOf(WeirException.class)
        .hasMessageContainingAll("schema.yml:1", message);
  }

  @Test
  void nothingIsFetched(@TempDir Path folder) throws IOException {
    AtomicInteger requests = new AtomicInteger();
    HttpServer server = HttpServer.create(new InetSocketAddress("localhost", 0), 0);
    server.createContext(
        "/",
        exchange -> {
          requests.incrementAndGet();
          exchange.close();
        });
    server.start();
    try {
      String served = "http://localhost:" + server.getAddress().getPort() + "/a.json";
      String saved = Files.writeString(folder.resolve("a.json"), "{}").toUri().toString();
      for (String address : new String[] {served, saved}) {
        for (String use : new String[] {"{$ref: '@'}", "{items: {$ref: '@'}}", "{$schema: '@'}"}) {
          assertThatThrownBy(() -> schema(use.replace("@", address)))
              .isInstanceOf(WeirException.class)
              .hasMessageContaining("nothing is fetched");
        }
      }
      assertThat(requests).hasValue(0);
    } finally {
      server.stop(0);
    }
  }

  private static Predicate<String> schema(String yaml) {
    return JsonSchemaMatch.read(YamlParser.parse(yaml, "schema.yml")).compile();
  }
}
