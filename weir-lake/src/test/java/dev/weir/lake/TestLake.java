package dev.weir.lake;

import static dev.weir.core.ExitCode.COULD_NOT_RUN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.core.ExitCode;
import dev.weir.core.Progress;
import dev.weir.core.Scratch;
import dev.weir.core.WeirException;
import dev.weir.core.config.Environment;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.EngineSettings;
import dev.weir.core.engine.TableName;
import dev.weir.core.gate.Rank;
import dev.weir.core.settings.Settings;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.lake.catalog.TableState;
import dev.weir.lake.catalog.database.Lease;
import dev.weir.lake.iceberg.StagedTable;
import dev.weir.testkit.CatalogRows;
import dev.weir.testkit.PostgresServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.assertj.core.api.AbstractThrowableAssert;

/** A lake in a temporary folder, to which tests publish tables of ids without the pipeline. */
public final class TestLake {
  public static final Schema IDS = new Schema(List.of(new Field("id", Type.BIGINT)));

  private final Path project;
  private Instant now = Instant.parse("2026-03-10T12:30:00Z");
  private Map<String, String> environment = Map.of();
  private String catalogUrl;

  /** The databases that can hold a catalog. */
  public enum Backend {
    SQLITE,
    POSTGRES
  }

  public TestLake(Path project) {
    this.project = project;
    this.catalogUrl = "jdbc:sqlite:" + path("catalog.db");
    write(project.resolve("tables/orders.yml"), "");
  }

  public TestLake(Path project, Backend backend) {
    this(project);
    if (backend == Backend.POSTGRES) {
      use(PostgresServer.newDatabase());
    }
  }

  public void use(PostgresServer.Database database) {
    catalogUrl = database.jdbcUrlWithLogin();
    configure("catalog: " + catalogUrl);
  }

  public void useSqlite() {
    catalogUrl = "jdbc:sqlite:" + path("catalog.db");
    configure("");
  }

  /** Deletes the SQLite file, or names an empty database in the place of the PostgreSQL catalog. */
  public void loseCatalog() {
    if (catalogUrl.startsWith("jdbc:sqlite")) {
      Scratch.deleteTree(path("catalog.db"));
    } else {
      use(PostgresServer.newDatabase());
    }
  }

  /** Returns what puts the catalog's rows back as they are now. */
  public Runnable backUpCatalog() {
    List<String> tables = Sql.concat(List.copyOf(catalogRows().keySet()), List.of("weir_log"));
    tables.forEach(
        table -> alterCatalog("CREATE TABLE saved_" + table + " AS SELECT * FROM " + table));
    return () ->
        tables.forEach(
            table -> {
              alterCatalog("DELETE FROM " + table);
              alterCatalog("INSERT INTO " + table + " SELECT * FROM saved_" + table);
              alterCatalog("DROP TABLE saved_" + table);
            });
  }

  public Map<String, List<String>> catalogRows() {
    return CatalogRows.of(catalogUrl);
  }

  public void configure(String yaml) {
    write(project.resolve("weir.yml"), yaml);
  }

  public void setEnvironment(Map<String, String> variables) {
    environment = variables;
  }

  public Path project() {
    return project;
  }

  /** Returns the place of a file within the lake. */
  public Path path(String name) {
    return project.resolve("lake").resolve(name);
  }

  public Instant now() {
    return now;
  }

  public void pass(Duration time) {
    now = now.plus(time);
  }

  public Settings settings() {
    Clock clock = Clock.fixed(now, ZoneOffset.UTC);
    return Settings.read(project, EngineSettings.DEFAULT.with(clock), new Environment(environment));
  }

  /** Opens the lake as a command that only reads does. */
  public <T> T read(Function<Lake, T> reader) {
    try (Lake lake = Lake.require(settings())) {
      return reader.apply(lake);
    }
  }

  /** Opens and locks the lake as a run does, and creates it if it is new. */
  public void write(Consumer<Writer> work) {
    try (Lake lake = Lake.create(settings());
        Lease lease = lake.lock(Progress.NONE);
        EngineSession session = settings().engine().open(lake::scratch)) {
      work.accept(new Writer(lake, lease, session));
    }
  }

  public static Path write(Path file, String text) {
    try {
      Files.createDirectories(file.getParent());
      return Files.writeString(file, text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public void create() {
    write(writer -> {});
  }

  /** Publishes a release that adds a row to {@code orders}. */
  public void publish(long id) {
    write(writer -> writer.append("orders", id).publish());
  }

  public long latestRelease() {
    return read(lake -> lake.history().latestRelease());
  }

  public List<Long> ids(String table) {
    return ids(table, latestRelease());
  }

  public List<Long> ids(String table, long release) {
    try (Lake lake = Lake.require(settings());
        EngineSession session = settings().engine().open(Scratch::temporary)) {
      lake.history().requireKept(release);
      Relation rows = lake.iceberg().read(TableName.of(table), release).orElseThrow().rows();
      return session.engine().rows(rows).stream().map(row -> row.count("id")).sorted().toList();
    }
  }

  /** Returns the files under a folder of the lake, with a hash of each. */
  public Map<Path, Integer> files(String folder) throws IOException {
    Map<Path, Integer> files = new TreeMap<>();
    try (Stream<Path> all = Files.walk(path(folder))) {
      for (Path file : all.filter(Files::isRegularFile).toList()) {
        files.put(file, Arrays.hashCode(Files.readAllBytes(file)));
      }
    }
    return files;
  }

  /** Returns the first file under a folder whose name ends so. */
  public Path file(String folder, String ending) throws IOException {
    return files(folder).keySet().stream()
        .filter(file -> file.toString().endsWith(ending))
        .findFirst()
        .orElseThrow();
  }

  /** Copies the project to another folder. The copy names the same PostgreSQL catalog, if any. */
  public TestLake copyTo(Path target) throws IOException {
    try (Stream<Path> files = Files.walk(project)) {
      for (Path file : files.toList()) {
        Files.copy(
            file, target.resolve(project.relativize(file)), StandardCopyOption.COPY_ATTRIBUTES);
      }
    }
    return new TestLake(target);
  }

  public void alterCatalog(String sql) {
    try (Connection connection = DriverManager.getConnection(catalogUrl);
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
  }

  /** Makes each such statement on a table of the catalog fail while the work runs. */
  public void failing(String statement, String table, Runnable work) {
    boolean isSqlite = catalogUrl.startsWith("jdbc:sqlite");
    String trigger = "CREATE TRIGGER fault BEFORE " + statement + " ON " + table + " FOR EACH ROW ";
    alterCatalog(
        isSqlite
            ? trigger + "BEGIN SELECT RAISE(ABORT, 'disk full'); END"
            : "CREATE OR REPLACE FUNCTION fail() RETURNS trigger AS $$BEGIN RAISE 'disk full';"
                + " END$$ LANGUAGE plpgsql; "
                + trigger
                + "EXECUTE FUNCTION fail()");
    assertRefused(work, COULD_NOT_RUN, "disk full");
    alterCatalog("DROP TRIGGER fault" + (isSqlite ? "" : " ON " + table));
  }

  public static AbstractThrowableAssert<?, ?> assertRefused(
      Runnable work, ExitCode exitCode, String... parts) {
    return assertThatThrownBy(work::run)
        .hasMessageContainingAll(parts)
        .isInstanceOfSatisfying(
            WeirException.class, e -> assertThat(e.exitCode()).isEqualTo(exitCode));
  }

  /** Stages changes to a locked lake, and publishes them as one release. */
  public static final class Writer {
    public final Lake lake;
    public final Lease lease;
    public final EngineSession session;
    private final Map<TableName, StagedTable> staged = new LinkedHashMap<>();

    Writer(Lake lake, Lease lease, EngineSession session) {
      this.lake = lake;
      this.lease = lease;
      this.session = session;
    }

    public StagedTable stage(String table) {
      return staged.computeIfAbsent(
          TableName.of(table), name -> lake.iceberg().stage(name, lake.history().latestRelease()));
    }

    public Writer append(String table, long... ids) {
      stage(table).evolve(IDS);
      Relation rows = new Relation.UserQuery("select unnest(" + Arrays.toString(ids) + ") as id");
      stage(table).add(Rank.of(rows, IDS, Sql.literal(1L)), ids.length, session);
      return this;
    }

    public Writer replace(String table, long... ids) {
      stage(table).replace(IDS);
      return append(table, ids);
    }

    public void publish() {
      long release = lake.history().latestRelease() + 1;
      List<TableState> states = new ArrayList<>();
      staged.forEach(
          (name, table) ->
              states.add(
                  new TableState(
                      name.name(),
                      release,
                      table.rows(),
                      0,
                      0,
                      null,
                      List.of(),
                      1,
                      null,
                      null,
                      null,
                      Map.of())));
      lake.iceberg()
          .prepare(staged, release)
          .apply(lease, () -> lake.history().addRelease(release, states, null));
      staged.clear();
    }

    /** Publishes a release that takes one table back to an earlier one. */
    public void restore(String table, long earlier) {
      long latest = lake.history().latestRelease();
      TableName name = TableName.of(table);
      List<TableState> states = List.of(lake.history().tables(earlier).get(table));
      lake.iceberg()
          .prepare(Map.of(name, lake.iceberg().restore(name, earlier, latest)), latest + 1)
          .apply(lease, () -> lake.history().addRelease(latest + 1, states, earlier));
    }
  }
}
