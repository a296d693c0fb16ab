package dev.weir.notify;

import dev.weir.core.Json;
import dev.weir.core.contract.Contract;
import dev.weir.core.input.Placeholders;
import dev.weir.core.journal.Journal;
import dev.weir.core.origin.Origin;
import dev.weir.core.origin.Source;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.Status;
import dev.weir.core.result.Verdict;
import dev.weir.core.settings.Settings;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Makes OpenLineage run events. Each delivery or build is a run of its table's job, and a run of
 * that table's checks, which have the table as their input because only inputs carry assertions.
 */
record OpenLineageComposer(String namespace) implements NotificationChannel.Composer {
  private static final String PRODUCER = "urn:weir";
  private static final String SPEC = "https://openlineage.io/spec/";

  @Override
  public List<String> compose(UnreportedEvents news, Journal journal) {
    return Sql.concat(news.published(), news.blocked()).stream()
        .filter(outcome -> journal.project().contracts().containsKey(outcome.table()))
        .flatMap(outcome -> events(outcome, journal))
        .map(Json::compact)
        .toList();
  }

  private Stream<Map<String, Object>> events(Outcome outcome, Journal journal) {
    Verdict verdict = outcome.verdict();
    Settings settings = journal.project().settings();
    Map<String, Object> output = table(outcome.table(), settings);
    Map<String, Object> facets = new LinkedHashMap<>();
    Contract contract = journal.project().contract(outcome.table());
    contract.declared().ifPresent(table -> facets.put("schema", schemaFacet(table.schema())));
    if (outcome.release() != null && verdict != null) {
      String version = "release_" + outcome.release();
      facets.put(
          "version", facet("1-0-1", "DatasetVersionDatasetFacet", "datasetVersion", version));
      Object rows =
          facet("1-0-2", "OutputStatisticsOutputDatasetFacet", "rowCount", verdict.accepted());
      output.put("outputFacets", Map.of("outputStatistics", rows));
    }
    output.put("facets", facets);
    String job = journal.status().project() + "." + outcome.table();
    Stream<Map<String, Object>> load = run(job, outcome, inputs(outcome, journal), List.of(output));
    if (verdict == null) {
      return load;
    }
    Map<String, Object> checked = table(outcome.table(), settings);
    List<?> assertions =
        verdict.checks().stream()
            .filter(check -> check.status() != Status.UNDECIDED)
            .map(OpenLineageComposer::assertion)
            .toList();
    Object facet = facet("1-1-0", "DataQualityAssertionsDatasetFacet", "assertions", assertions);
    checked.put("inputFacets", Map.of("dataQualityAssertions", facet));
    return Stream.concat(load, run(job + ".checks", outcome, List.of(checked), List.of()));
  }

  private List<Map<String, Object>> inputs(Outcome outcome, Journal journal) {
    Settings settings = journal.project().settings();
    Origin origin = journal.project().contract(outcome.table()).origin();
    Origin.Name named = origin.lineageName(settings, outcome.table()).orElse(null);
    if (named != null) {
      String server = Objects.requireNonNullElse(named.server(), namespace);
      return List.of(Map.of("namespace", server, "name", named.name()));
    }
    if (origin instanceof Source source) {
      return List.of(dataset(Placeholders.asWildcards(source.location()), settings));
    }
    return journal.status().tables().stream()
        .filter(table -> table.table().equals(outcome.table()))
        .flatMap(table -> table.inputs().stream())
        .map(input -> table(input, settings))
        .toList();
  }

  private Stream<Map<String, Object>> run(
      String job, Outcome outcome, List<?> inputs, List<?> outputs) {
    String id = UUID.randomUUID().toString();
    Map<String, Object> start = new LinkedHashMap<>(Map.of("eventType", "START"));
    start.putAll(Map.of("eventTime", outcome.at(), "producer", PRODUCER));
    start.put("schemaURL", SPEC + "2-0-2/OpenLineage.json#/$defs/RunEvent");
    start.put("job", Map.of("namespace", namespace, "name", job));
    start.putAll(Map.of("run", Map.of("runId", id), "inputs", List.of(), "outputs", List.of()));
    Map<String, Object> end = new LinkedHashMap<>(start);
    end.put("eventType", outcome.state() == DeliveryState.PUBLISHED ? "COMPLETE" : "FAIL");
    end.putAll(Map.of("inputs", inputs, "outputs", outputs));
    return Stream.of(start, end);
  }

  private static Map<String, Object> table(String name, Settings settings) {
    return dataset(settings.place() + "/tables/" + name, settings);
  }

  /** Names a dataset by OpenLineage's conventions, so that other producers' events join these. */
  private static Map<String, Object> dataset(String place, Settings settings) {
    Matcher remote = Pattern.compile("(\\w+://[^/]+)/(.*)").matcher(place);
    return new LinkedHashMap<>(
        remote.matches()
            ? Map.of("namespace", remote.group(1), "name", remote.group(2))
            : Map.of("namespace", "file", "name", settings.root().resolve(place).toString()));
  }

  private static Map<String, Object> schemaFacet(Schema schema) {
    List<?> fields =
        schema.fields().stream()
            .map(field -> Map.of("name", field.name(), "type", field.type().toString()))
            .toList();
    return facet("1-2-0", "SchemaDatasetFacet", "fields", fields);
  }

  private static Map<String, Object> assertion(CheckResult check) {
    Map<String, Object> assertion = new LinkedHashMap<>();
    assertion.put("assertion", check.check());
    assertion.put("name", check.name());
    assertion.put("success", check.status() == Status.PASSED);
    if (check.status() != Status.PASSED) {
      assertion.put("severity", check.status().blocks() ? "error" : "warn");
    }
    if (check.columns().size() == 1) {
      assertion.put("column", check.columns().get(0));
    }
    return assertion;
  }

  private static Map<String, Object> facet(String version, String name, String key, Object value) {
    String url = SPEC + "facets/" + version + "/" + name + ".json#/$defs/" + name;
    return Map.of("_producer", PRODUCER, "_schemaURL", url, key, value);
  }
}
