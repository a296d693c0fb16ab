package dev.weir.kafka.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.weir.core.Pause;
import dev.weir.core.Plural;
import dev.weir.core.WeirException;
import dev.weir.core.settings.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLHandshakeException;

/** Fetches schemas over the REST API of Confluent's registry. An id's schema never changes. */
public final class SchemaRegistryClient {
  public static final ObjectMapper JSON = new ObjectMapper();

  private static final int SCHEMA_NOT_FOUND = 40403;
  private static final Pattern CONTEXT = Pattern.compile(":[.][^:]*:");
  private static final int ATTEMPTS = 4;
  private static final Duration FIRST_PAUSE = Duration.ofMillis(200);
  private static final int MOST_BYTES = 16 << 20;
  private static final int MOST_REFERENCES = 1_000;
  private static final int MOST_CACHED = 1_000;

  private final SchemaRegistrySettings address;
  private final Settings project;
  private final Duration timeout;
  private final Map<String, RegisteredSchema> cache = new HashMap<>();

  /** A registry that limits its rate says when to ask again. */
  private record Answer(int status, JsonNode body, Duration retryAfter) {}

  public SchemaRegistryClient(SchemaRegistrySettings address, Settings project, Duration timeout) {
    this.address = address;
    this.project = project;
    this.timeout = timeout;
  }

  /**
   * Empty only if the registry itself says that it has none. Any doubt is a failure to run. Each
   * context numbers its schemas apart, and the {@code subject} tells which is meant.
   */
  public Optional<RegisteredSchema> schema(String id, String subject) {
    if (!cache.containsKey(id)) {
      boolean isGuid = id.contains("-");
      String path = (isGuid ? "/schemas/guids/" : "/schemas/ids/") + id;
      Answer answer = get(isGuid ? path : path + "?subject=" + encoded(subject));
      if (answer.status() == 404 && !isGuid) {
        // Producers may name their subjects after records.
        answer = get(path);
      }
      // One that knows no GUIDs has none of that name either.
      if (answer.status() == 404
          && (answer.body().path("error_code").asInt() == SCHEMA_NOT_FOUND
              || (isGuid && get("/schemas/types").status() == 200))) {
        return Optional.empty();
      }
      JsonNode found = schemaIn(answer, "schema " + id);
      List<RegisteredSchema.Reference> references = new ArrayList<>();
      addReferences(found, "", new HashSet<>(), references);
      if (cache.size() == MOST_CACHED) {
        cache.clear();
      }
      cache.put(
          id,
          new RegisteredSchema(
              id,
              found.path("schemaType").asText("AVRO"),
              found.path("schema").asText(),
              references));
    }
    return Optional.of(cache.get(id));
  }

  /** A subject that names no context is in that of the schema which refers to it. */
  private void addReferences(
      JsonNode schema, String askedAs, Set<String> seen, List<RegisteredSchema.Reference> all) {
    Matcher context = CONTEXT.matcher(schema.path("subject").asText(askedAs));
    String prefix = context.lookingAt() ? context.group() : "";
    for (JsonNode reference : schema.path("references")) {
      String name = reference.path("name").asText();
      if (seen.add(name)) {
        if (seen.size() > MOST_REFERENCES) {
          throw failure("gave a schema with over " + Plural.of(MOST_REFERENCES, "reference"));
        }
        String subject = reference.path("subject").asText();
        subject = CONTEXT.matcher(subject).lookingAt() ? subject : prefix + subject;
        JsonNode found =
            schemaIn(
                get(
                    "/subjects/"
                        + encoded(subject)
                        + "/versions/"
                        + reference.path("version").asInt()
                        + "?deleted=true"),
                "the reference " + name);
        addReferences(found, subject, seen, all);
        all.add(new RegisteredSchema.Reference(name, found.path("schema").asText()));
      }
    }
  }

  private static String encoded(String subject) {
    return URLEncoder.encode(subject, UTF_8).replace("+", "%20");
  }

  private JsonNode schemaIn(Answer answer, String what) {
    if (answer.status() == 401 || answer.status() == 403) {
      throw failure(
          "refused access to "
              + what
              + " (HTTP "
              + answer.status()
              + "). Give 'schema_registry' the right 'user' and 'password', or 'token'");
    }
    if (answer.status() == 429) {
      throw failure("limits its rate (HTTP 429) for longer than 'timeout' allows");
    }
    if (answer.status() != 200 || !answer.body().path("schema").isTextual()) {
      throw failure(
          "answered HTTP "
              + answer.status()
              + " and no schema when asked for "
              + what
              + ". See that it is up, and that the URL is right");
    }
    return answer.body();
  }

  private Answer get(String path) {
    Instant giveUp = Instant.now().plus(timeout);
    for (int attempt = 1; ; attempt++) {
      Duration pause = FIRST_PAUSE.multipliedBy(1L << (attempt - 1));
      try {
        Answer answer = send(path);
        boolean mayPass =
            answer.status() >= 500 || answer.status() == 429 || answer.status() == 408;
        pause = Collections.max(List.of(pause, answer.retryAfter()));
        if (!mayPass
            || (attempt >= ATTEMPTS && answer.status() != 429)
            || Instant.now().plus(pause).isAfter(giveUp)) {
          return answer;
        }
      } catch (SSLHandshakeException e) {
        throw failure(
            "cannot be reached over TLS ("
                + e.getMessage()
                + "). If its certificate is from an authority of your own, name that one's PEM file"
                + " as 'certificate'");
      } catch (IOException e) {
        if (attempt >= ATTEMPTS || Instant.now().isAfter(giveUp)) {
          throw failure(
              "cannot be reached ("
                  + project
                      .environment()
                      .hide(address.setting(), e.getClass().getSimpleName() + ": " + e.getMessage())
                  + ")");
        }
      }
      Pause.of(pause);
    }
  }

  private Answer send(String path) throws IOException {
    HttpURLConnection request = address.request(path, project);
    request.setConnectTimeout((int) timeout.toMillis());
    request.setReadTimeout((int) timeout.toMillis());
    int status = request.getResponseCode();
    Duration retryAfter = Duration.ofSeconds(request.getHeaderFieldInt("Retry-After", 0));
    try (InputStream body = status >= 400 ? request.getErrorStream() : request.getInputStream()) {
      return new Answer(
          status,
          body == null ? MissingNode.getInstance() : JSON.readTree(body.readNBytes(MOST_BYTES)),
          retryAfter);
    } catch (JsonProcessingException notARegistry) {
      return new Answer(status, MissingNode.getInstance(), retryAfter);
    }
  }

  private WeirException failure(String what) {
    return WeirException.couldNotRun(
        "The schema registry at " + address + " " + what + ". The messages stay in the topic.");
  }
}
