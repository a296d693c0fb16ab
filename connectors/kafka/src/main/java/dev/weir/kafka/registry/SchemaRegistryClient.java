package dev.weir.kafka.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.weir.core.Pause;
import dev.weir.core.Plural;
import dev.weir.core.WeirException;
import dev.weir.core.http.HttpCall.Response;
import dev.weir.core.settings.Settings;
import java.io.IOException;
import java.net.URLEncoder;
import java.time.Duration;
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

  public SchemaRegistryClient(SchemaRegistrySettings address, Settings project, Duration timeout) {
    this.address = address;
    this.project = project;
    this.timeout = timeout;
  }

  /**
   * Returns nothing only if the registry itself says that it has no such schema, and throws in any
   * doubt. Each context numbers its schemas separately, and the {@code subject} selects one.
   */
  public Optional<RegisteredSchema> schema(String id, String subject) {
    if (!cache.containsKey(id)) {
      boolean isGuid = id.contains("-");
      String path = (isGuid ? "/schemas/guids/" : "/schemas/ids/") + id;
      Response answer = get(isGuid ? path : path + "?subject=" + encoded(subject));
      if (answer.status() == 404 && !isGuid) {
        // Producers may name their subjects after records.
        answer = get(path);
      }
      // A registry that is too old to know GUIDs has no schema with this one either.
      if (answer.status() == 404
          && (body(answer).path("error_code").asInt() == SCHEMA_NOT_FOUND
              || (isGuid && get("/schemas/types").status() == 200))) {
        return Optional.empty();
      }
      JsonNode found = schemaIn(answer, "schema " + id);
      List<RegisteredSchema.Reference> references = new ArrayList<>();
      addReferences(found, "", new HashSet<>(), references);
      if (cache.size() == MOST_CACHED) {
        cache.clear();
      }
      String type = found.path("schemaType").asText("AVRO");
      cache.put(id, new RegisteredSchema(id, type, found.path("schema").asText(), references));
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
        String version = encoded(subject) + "/versions/" + reference.path("version").asInt();
        JsonNode found =
            schemaIn(get("/subjects/" + version + "?deleted=true"), "the reference " + name);
        addReferences(found, subject, seen, all);
        all.add(new RegisteredSchema.Reference(name, found.path("schema").asText()));
      }
    }
  }

  private static String encoded(String subject) {
    return URLEncoder.encode(subject, UTF_8).replace("+", "%20");
  }

  private JsonNode schemaIn(Response answer, String what) {
    int status = answer.status();
    if (status == 401 || status == 403) {
      throw failure(
          "refused access to %s (HTTP %s). Give 'schema_registry' the right 'user' and 'password', or 'token'"
              .formatted(what, status));
    }
    if (status == 429) {
      throw failure("limits its rate (HTTP 429) for longer than 'timeout' allows");
    }
    JsonNode body = body(answer);
    if (status != 200 || !body.path("schema").isTextual()) {
      throw failure(
          "answered HTTP %s and no schema when asked for %s. See that it is up, and that the URL is right"
              .formatted(status, what));
    }
    return body;
  }

  private Response get(String path) {
    long giveUp = System.nanoTime() + timeout.toNanos();
    for (int attempt = 1; ; attempt++) {
      Duration pause = FIRST_PAUSE.multipliedBy(1L << (attempt - 1));
      try {
        Response answer = address.request(path, project, timeout).get(MOST_BYTES);
        pause = Collections.max(List.of(pause, answer.retryAfter()));
        if (!answer.isTransientFailure()
            || (attempt >= ATTEMPTS && answer.status() != 429)
            || pause.compareTo(Duration.ofNanos(giveUp - System.nanoTime())) > 0) {
          return answer;
        }
      } catch (SSLHandshakeException e) {
        throw failure(
            "cannot be reached over TLS ("
                + e.getMessage()
                + "). If its certificate is from an authority of your own, name that one's PEM file"
                + " as 'certificate'");
      } catch (IOException e) {
        if (attempt >= ATTEMPTS || System.nanoTime() - giveUp > 0) {
          String why = e.getClass().getSimpleName() + ": " + e.getMessage();
          throw failure(
              "cannot be reached (" + project.environment().hide(address.setting(), why) + ")");
        }
      }
      Pause.of(pause);
    }
  }

  private static JsonNode body(Response answer) {
    try {
      return JSON.readTree(answer.body());
    } catch (IOException notARegistry) {
      return MissingNode.getInstance();
    }
  }

  private WeirException failure(String what) {
    return WeirException.couldNotRun(
        "The schema registry at " + address + " " + what + ". The messages stay in the topic.");
  }
}
