package dev.weir.core.text;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.networknt.schema.OutputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaException;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.SpecificationVersion;
import dev.weir.core.Json;
import dev.weir.core.config.JsonConfigParser;
import dev.weir.core.config.Node;
import dev.weir.core.sql.JavaRegex;
import dev.weir.core.sql.TextTest;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.PatternSyntaxException;

/** Accepts the JSON values that a JSON Schema accepts. The schema is given as JSON text. */
public record JsonSchemaMatch(String schema) implements TextTest {
  private static final SpecificationVersion DEFAULT_DRAFT = SpecificationVersion.DRAFT_2020_12;

  /** Reads a schema that is written as a map or as JSON text, and refuses a faulty one. */
  public static JsonSchemaMatch read(Node node) {
    Node schema =
        node.kind() == Node.Kind.TEXT ? JsonConfigParser.parse(node.text(), node.location()) : node;
    if (schema.kind() != Node.Kind.MAP && schema.kind() != Node.Kind.BOOLEAN) {
      throw node.expected("a JSON Schema such as {type: object}");
    }
    JsonSchemaMatch match = new JsonSchemaMatch(Json.compact(schema.plain()));
    try {
      match.verify();
      return match;
    } catch (SchemaException | IllegalArgumentException e) {
      throw node.error("cannot use this JSON Schema: " + reason(e) + ".");
    } catch (StackOverflowError e) {
      throw node.error("this JSON Schema is nested too deeply, or a $ref in it leads to itself.");
    }
  }

  @Override
  public Predicate<String> compile() {
    ObjectMapper mapper = new ObjectMapper(JsonSyntax.factory());
    Schema compiled = load(registry(), tree(mapper, schema));
    Predicate<String> isJson = new JsonSyntax().compile();
    return text -> {
      try {
        return isJson.test(text) && compiled.validate(tree(mapper, text), OutputFormat.BOOLEAN);
      } catch (NumberFormatException e) {
        // NaN or infinity met a keyword that needs an exact number.
        return false;
      } catch (StackOverflowError e) {
        throw new IllegalStateException(
            "the JSON Schema recurses too deeply on a value; look for a $ref that leads to itself",
            e);
      }
    };
  }

  private void verify() {
    JsonNode tree = tree(new ObjectMapper(JsonSyntax.factory()), schema);
    SchemaRegistry registry = registry();
    String draft = tree.path("$schema").asText(DEFAULT_DRAFT.getDialectId());
    var faults = registry.getSchema(SchemaLocation.of(draft)).validate(tree);
    if (!faults.isEmpty()) {
      throw new IllegalArgumentException(faults.get(0).toString());
    }
    // In this trial, a schema that only refers to itself overflows the stack.
    load(registry, tree).validate(tree);
  }

  private static Schema load(SchemaRegistry registry, JsonNode tree) {
    Schema loaded = registry.getSchema(tree);
    loaded.initializeValidators();
    return loaded;
  }

  private static SchemaRegistry registry() {
    SchemaRegistryConfig asInPython =
        SchemaRegistryConfig.builder()
            .formatAssertionsEnabled(false)
            .regularExpressionFactory(regex -> new JavaRegex(regex).compile()::test)
            .locale(Locale.ENGLISH)
            .build();
    return SchemaRegistry.withDefaultDialect(
        DEFAULT_DRAFT,
        registry ->
            registry
                .schemaRegistryConfig(asInPython)
                .schemaLoader(
                    loader ->
                        loader
                            .fetchRemoteResources(false)
                            .allow(address -> requireDraft(address.toString()))));
  }

  /** The drafts' own schemas are inside the library. */
  private static boolean requireDraft(String address) {
    if (!address.matches("https?://json-schema\\.org/draft[-/][-/\\w]+#?")) {
      throw new IllegalArgumentException(
          "it refers to " + address + ", and nothing is fetched. Copy that schema under $defs");
    }
    return true;
  }

  private static String reason(Throwable error) {
    if (error instanceof PatternSyntaxException bad) {
      return "'" + bad.getPattern() + "' is not a regular expression: " + bad.getDescription();
    }
    return error.getCause() == null ? String.valueOf(error.getMessage()) : reason(error.getCause());
  }

  private static JsonNode tree(ObjectMapper mapper, String json) {
    try {
      return mapper.readTree(json);
    } catch (JsonProcessingException e) {
      // The parser's message is left out, because it may quote a sensitive value.
      throw new IllegalArgumentException("the JSON is too large to read");
    }
  }
}
