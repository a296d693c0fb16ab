package dev.weir.pipeline.inspect;

import dev.weir.core.Scratch;
import dev.weir.core.WeirException;
import dev.weir.core.check.Ref;
import dev.weir.core.config.Node;
import dev.weir.core.engine.Engine;
import dev.weir.core.engine.EngineProvider;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.EngineSettings;
import dev.weir.core.engine.QueryReferences;
import dev.weir.core.engine.RowSink;
import dev.weir.core.engine.TableName;
import dev.weir.core.macro.Macros;
import dev.weir.core.settings.Settings;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.lake.Lake;
import dev.weir.lake.iceberg.TableContents;
import dev.weir.lake.iceberg.TableNamespace;
import dev.weir.pipeline.evaluate.draft.Quarantine;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs a user's query on one release. It takes no lock, and never waits for a run. */
public final class LakeQuery {
  private final Settings settings;
  private final Lake lake;
  private final EngineSession session;
  private final long release;

  private LakeQuery(Settings settings, Lake lake, EngineSession session, long release) {
    this.settings = settings;
    this.lake = lake;
    this.session = session;
    this.release = release;
  }

  /** Queries a release, or the latest if that is null. */
  public static void execute(
      Settings settings, String sql, @Nullable Long release, Function<Schema, RowSink> sinks) {
    try (Lake lake = Lake.require(settings);
        EngineSession session = settings.engine().open(Scratch::temporary)) {
      long latest = lake.history().latestRelease();
      if (release != null) {
        lake.history().requireKept(release);
      }
      new LakeQuery(settings, lake, session, release == null ? latest : release).run(sql, sinks);
    }
  }

  /**
   * Queries the latest release of an open lake, on the embedded engine whatever the project's is.
   */
  public static void execute(
      Settings settings, Lake lake, String sql, Function<Schema, RowSink> sinks) {
    EngineSettings own = settings.engine();
    EngineSettings embedded =
        new EngineSettings(
            EngineProvider.DEFAULT, own.memoryBytes(), own.progress(), own.objects(), own.clock());
    try (EngineSession session = embedded.open(Scratch::temporary)) {
      new LakeQuery(settings, lake, session, lake.history().latestRelease()).run(sql, sinks);
    }
  }

  private void run(String sql, Function<Schema, RowSink> sinks) {
    Node query = settings.macros().expand(Node.file("query", sql));
    try {
      runExpanded(query, sinks);
    } catch (WeirException e) {
      throw new Ref.Code(query, true, Map.of()).explain(e, session.engine());
    }
  }

  private void runExpanded(Node expanded, Function<Schema, RowSink> sinks) {
    String sql = expanded.text();
    Engine engine = session.engine();
    QueryReferences reads = engine.inspect(sql);
    Map<String, TableName> known = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    // The release's own tables come last, since a later one may have the name in other letter case.
    Stream.of(lake.history().tables(), lake.history().tables(release))
        .flatMap(tables -> tables.keySet().stream())
        .flatMap(table -> Stream.of(TableName.of(table), TableNamespace.QUARANTINE.of(table)))
        .forEach(name -> known.put(name.toString(), name));
    Predicate<TableName> isKnown =
        name ->
            known.containsKey(name.toString()) || name.namespace().equals(QualityTables.NAMESPACE);
    if (!reads.tables().stream().allMatch(isKnown) || !reads.externalFunctions().isEmpty()) {
      Stream.of(TableNamespace.VIOLATIONS, TableNamespace.WAITING, TableNamespace.ENTITIES)
          .flatMap(kind -> lake.iceberg().names(kind).stream())
          .forEach(
              name ->
                  known.merge(
                      name.toString(), name, (one, twin) -> read(twin).isPresent() ? twin : one));
    }
    QualityTables.NAMES.stream()
        .map(name -> new TableName(QualityTables.NAMESPACE, name))
        .forEach(name -> known.put(name.toString(), name));
    if (!reads.externalFunctions().isEmpty()
        || reads.tables().stream().anyMatch(LakeQuery::listsTables)) {
      known.values().forEach(name -> find(name).ifPresent(rows -> engine.bind(name, rows)));
    }
    for (TableName wanted : reads.tables()) {
      if (!listsTables(wanted)) {
        TableName name = known.get(wanted.toString());
        if (name == null) {
          boolean isPending = !lake.deliveries().open(wanted.name()).isEmpty();
          throw isPending
              ? TableLookup.unpublished(wanted.name())
              : dropped(wanted)
                  .orElseGet(() -> TableLookup.unknown(wanted.toString(), known.keySet()));
        }
        Relation rows =
            find(name)
                .orElseThrow(() -> dropped(name).orElseGet(() -> TableLookup.notIn(name, release)));
        Macros.refuseCapture(expanded, name.toString(), () -> engine.describe(rows));
        engine.bind(name, rows);
      }
    }
    session.progress().step("Querying");
    Relation query = new Relation.UserQuery(reads.statement());
    Schema columns = engine.describe(query);
    // The sink starts with the first row, so that a query which fails before then prints nothing.
    List<RowSink> started = new ArrayList<>();
    Supplier<RowSink> sink =
        () -> {
          if (started.isEmpty()) {
            started.add(sinks.apply(columns));
          }
          return started.get(0);
        };
    engine.query(query, row -> sink.get().row(row));
    sink.get().finish();
  }

  private Optional<WeirException> dropped(TableName name) {
    Map<String, Long> drops = lake.history().generations().at(release);
    drops.keySet().removeAll(lake.history().tables(release).keySet());
    return drops.isEmpty()
        ? Optional.empty()
        : lake.iceberg()
            .ownerOf(name)
            .filter(drops::containsKey)
            .map(
                table ->
                    WeirException.invalid(
                        "%s was dropped in release %s. To read an earlier release that is still"
                            + " kept, add --release N.",
                        table, drops.get(table)));
  }

  private static boolean listsTables(TableName name) {
    return name.namespace().equals("information_schema");
  }

  private Optional<Relation> find(TableName name) {
    if (name.namespace().equals(QualityTables.NAMESPACE)) {
      return Optional.of(new QualityTables(settings, lake, session.scratch()).read(name.name()));
    }
    Optional<TableContents> rows = read(name);
    Optional<TableContents> waiting =
        name.equals(TableNamespace.QUARANTINE.of(name.name()))
            ? read(TableNamespace.WAITING.of(name.name()))
            : Optional.empty();
    return rows.map(
        found -> waiting.isEmpty() ? found.rows() : Quarantine.records(found, waiting.get()));
  }

  private Optional<TableContents> read(TableName name) {
    return lake.iceberg().read(name, release);
  }
}
