package dev.weir.pipeline.plan;

import static java.util.stream.Collectors.groupingBy;

import dev.weir.core.config.Environment;
import dev.weir.core.config.Node;
import dev.weir.core.config.YamlParser;
import dev.weir.core.contract.Contract;
import dev.weir.core.contract.ContractReader;
import dev.weir.core.engine.Engine;
import dev.weir.core.engine.EngineSettings;
import dev.weir.core.project.Project;
import dev.weir.core.project.TableDependencies;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Outcome;
import dev.weir.core.settings.LakePlace;
import dev.weir.core.settings.Settings;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.DeliveryIdentityStore.Content;
import dev.weir.lake.catalog.DeliveryIdentityStore.Ending;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** A project and its deliveries that exist only in memory, for testing the planner. */
final class LakeInMemory implements DeliveryInspector {
  static final Instant NOW = Instant.parse("2026-04-01T00:00:00Z");

  private static final Engine NO_ENGINE =
      (Engine)
          Proxy.newProxyInstance(
              Engine.class.getClassLoader(),
              new Class<?>[] {Engine.class},
              (engine, method, arguments) -> {
                throw new AssertionError("Planning called the engine: " + method.getName());
              });

  final Map<Long, NotReady> notReady = new HashMap<>();
  final Map<String, Outcome> stalls = new HashMap<>();
  private final Map<String, Contract> contracts = new TreeMap<>();
  private final List<Delivery> deliveries = new ArrayList<>();
  private final Map<Long, String> texts = new HashMap<>();
  private long arrival = 1;

  /** Adds a table whose files are at inbox/DAY/TABLE.csv. */
  LakeInMemory table(String name, String settings) {
    String text = "from: {files: 'inbox/*/" + name + ".csv'}\n" + settings;
    contracts.put(name, ContractReader.read(name, YamlParser.parse(text, name), text));
    return this;
  }

  /** Adds a delivery that an earlier run has published. */
  Delivery published(String table, String day, String text) {
    Delivery delivery = add(table, day, text, DeliveryState.PUBLISHED, arrival);
    arrival++;
    return delivery;
  }

  /** Adds a delivery that this run has collected. */
  Delivery pending(String table, String day, String text) {
    return add(table, day, text, DeliveryState.PENDING, null);
  }

  private Delivery add(String table, String day, String text, DeliveryState state, Long release) {
    long id = deliveries.size() + 1L;
    String path = "inbox/" + day + "/" + table + ".csv";
    String at = NOW.toString();
    deliveries.add(
        new Delivery(
            id,
            table,
            path,
            day,
            arrival,
            text,
            text.length(),
            "raw/" + id,
            at,
            state,
            "",
            at,
            release,
            null,
            null,
            null));
    texts.put(id, text);
    return deliveries.get(deliveries.size() - 1);
  }

  Planner planner() {
    Project project =
        new Project(
            new Settings(
                Path.of("/nowhere"),
                new LakePlace(Path.of("/nowhere/lake"), null, false),
                EngineSettings.DEFAULT,
                Node.map("weir.yml", List.of()),
                new Environment(Map.of())),
            contracts);
    Map<String, DeliveryLog> logs = new HashMap<>();
    deliveries.stream()
        .collect(groupingBy(Delivery::table))
        .forEach(
            (table, all) ->
                logs.put(
                    table, new DeliveryLog(all, Map.of(), Map.of(), Map.of(), Map.of(), Map.of())));
    Clock clock = Clock.fixed(NOW, ZoneOffset.UTC);
    LakeSnapshot snapshot =
        new LakeSnapshot(
            clock,
            Map.of(),
            deliveries.stream().filter(delivery -> delivery.state().isOpen()).toList(),
            Map.of(),
            logs,
            deliveries.stream()
                .filter(delivery -> !delivery.state().isOpen())
                .collect(groupingBy(Delivery::table)));
    return new Planner(
        project,
        TableDependencies.of(project, NO_ENGINE),
        snapshot,
        new CollectResult(arrival, notReady, stalls, List.of()),
        input -> TablePlan.of(input, this, clock));
  }

  @Override
  public Content content(Delivery delivery) {
    return new Content(text(delivery), text(delivery).length(), Ending.LINE_BREAK);
  }

  @Override
  public Map<Long, Content> newContents(String table) {
    return Map.of();
  }

  @Override
  public List<String> entries(Delivery archive) {
    return List.of();
  }

  @Override
  public long count(Delivery delivery) {
    return text(delivery).lines().count() - 1;
  }

  @Override
  public Optional<RecordOverlap> overlap(List<Delivery> earlier, Delivery later) {
    return Optional.empty();
  }

  @Override
  public boolean hasGrown(Delivery earlier, Delivery later) {
    return !text(later).equals(text(earlier)) && text(later).startsWith(text(earlier));
  }

  @Override
  public Optional<Shortfall> shortfall(Delivery earlier, Delivery later) {
    long lines = text(later).lines().count();
    return hasGrown(/* earlier= */ later, /* later= */ earlier)
        ? Optional.of(
            new Shortfall(
                lines, text(earlier).lines().count() - lines, !text(later).endsWith("\n")))
        : Optional.empty();
  }

  @Override
  public List<String> firstLines(Delivery delivery, int bytes) {
    return text(delivery).lines().toList();
  }

  @Override
  public boolean isGone(Delivery delivery) {
    return false;
  }

  @Override
  public List<String> listedPaths(Delivery delivery) {
    return List.of();
  }

  @Override
  public String batchOf(String table, String path) {
    return Path.of(path).getName(1).toString();
  }

  private String text(Delivery delivery) {
    return texts.get(delivery.id());
  }
}
