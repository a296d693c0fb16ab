package dev.weir.s3;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Progress;
import dev.weir.core.Scratch;
import dev.weir.core.check.Dataset;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.journal.TableStatistics.Effort;
import dev.weir.core.settings.Settings;
import dev.weir.core.store.ObjectStore;
import dev.weir.lake.catalog.database.CatalogReport;
import dev.weir.lake.damage.Damage;
import dev.weir.lake.upkeep.CatalogRepair;
import dev.weir.pipeline.RepairRun;
import dev.weir.pipeline.fixture.LakeDamage;
import dev.weir.pipeline.fixture.PipelineProject;
import dev.weir.pipeline.fixture.ProjectFolder;
import dev.weir.pipeline.inspect.TableLookup;
import dev.weir.s3.fixture.S3Server;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class S3LakeTest {
  @TempDir Path temp;
  private final String bucket = S3Server.newBucket();
  private final String lake = bucket + "/shop/lake";
  private PipelineProject project;

  @BeforeEach
  void createProject() {
    project = project("project", lake + "/");
    project.orders(1, "1,10");
  }

  private PipelineProject project(String name, String location) {
    PipelineProject made = new PipelineProject(temp.resolve(name), S3Server.environment());
    made.write("weir.yml", "lake: " + location + "\n");
    made.contract("orders", ProjectFolder.ORDERS);
    return made;
  }

  private void dropCache() {
    Scratch.deleteTree(project.root().resolve("lake/cache"));
  }

  private PipelineProject copy(String name) throws IOException {
    Path to = temp.resolve(name);
    try (Stream<Path> files = Files.walk(project.root())) {
      for (Path file : files.toList()) {
        Files.copy(
            file, to.resolve(project.root().relativize(file)), StandardCopyOption.COPY_ATTRIBUTES);
      }
    }
    return new PipelineProject(to, project.environment());
  }

  @Test
  void aDamagedCopyIsFetchedAgainAndADamagedObjectStopsItsTable() throws IOException {
    project.contract("other", "{from: {files: 'inbox/*/other.csv'}, columns: {id: int}}");
    project.run(0);
    for (Path copy : project.files("lake/cache").keySet()) {
      if (Files.size(copy) > 10) {
        LakeDamage.flip(copy, 10);
      }
    }
    assertThat(project.ids()).containsExactly("1");
    project.replayDryRun("orders").exits(0);

    int night = 1;
    for (String ending : List.of(".parquet", ".avro", ".metadata.json")) {
      S3Server.store()
          .list(lake + "/tables/orders/")
          .map(ObjectStore.Entry::location)
          .filter(location -> location.endsWith(ending))
          .toList()
          .forEach(
              ending.equals(".avro")
                  ? S3Server.store()::delete
                  : location -> S3Server.write(location, "other"));
      dropCache();
      night++;
      project.orders(night, night + ",10");
      project.deliver(night, "other", "id", "" + night);
      project.readiness("orders").exits(3).says("is damaged", "verify --repair");
      project.sql("from orders").exits(3).says("The table orders is damaged: " + lake);
      project.run(3).says("The table orders is damaged");
      assertThat(project.rows("from other")).hasSize(night - 1);
      project.readiness("orders").exits(3).says("is damaged");
      project.replay("orders").exits(0);
      project.readiness("orders").exits(0);
      assertThat(project.ids()).hasSize(night);
    }
  }

  @Test
  void verifyReadsTheBucketAndLeavesTheCacheAlone() throws IOException {
    project.run(0);
    Map<Path, Integer> local = project.files("lake");
    project.verify().exits(0);
    List<String> changed = new ArrayList<>();
    for (String folder : List.of("raw/orders/", "tables/orders/data/")) {
      String location =
          S3Server.store().list(lake + "/" + folder).findFirst().orElseThrow().location();
      S3Server.write(location, "other");
      changed.add(location.substring(lake.length() + 1));
    }

    assertThat(project.verify().exits(1).value().damage())
        .extracting(Damage::file)
        .isEqualTo(changed);
    assertThat(project.files("lake")).isEqualTo(local);
  }

  @Test
  @Tag("slow")
  void repairsEveryKindOfObject() {
    project.run(0);
    List<String> before = project.ids();
    for (String folder : List.of("raw/orders/", "tables/orders/")) {
      S3Server.store()
          .list(lake + "/" + folder)
          .toList()
          .forEach(object -> S3Server.write(object.location(), "other"));
    }

    assertThat(RepairRun.repair(project.settings(), (run, journal) -> {}).damage()).isEmpty();

    dropCache();
    project.verify().exits(0);
    assertThat(project.ids()).isEqualTo(before);
  }

  @Test
  void mergesAndRollsBackAPartitionedTable() {
    project.contract(
        "orders",
        """
        from: {files: 'inbox/*/orders.csv'}
        load: merge
        key: [id]
        partition_by: [shop]
        columns: {id: {type: int}, shop: {type: text}}
        """);
    project.deliver(1, "orders", "id,shop", "1,a b?#%", "2,../Москва");
    project.run(0);
    dropCache();
    project.deliver(10, "orders", "id,shop", "1,ten");
    project.deliver(9, "orders", "id,shop", "1,nine");
    project.run(0);
    dropCache();
    assertThat(project.rows("select id, shop from orders order by id"))
        .containsExactly("1|ten", "2|../Москва");

    project.rollback(1).exits(0);
    project.clean(1).exits(0);
    dropCache();

    assertThat(project.rows("select id, shop from orders order by id"))
        .containsExactly("1|a b?#%", "2|../Москва");
  }

  @Test
  void cleanDeletesInTheBucketWhatNoReleaseNeeds() {
    project.run(0);
    project.replay("orders").exits(0);
    assertThat(S3Server.under(lake + "/tables/orders/data/")).hasSize(2);

    project.clean(1).exits(0);

    assertThat(S3Server.under(lake + "/tables/orders/data/")).hasSize(1);
    dropCache();
    assertThat(project.ids()).containsExactly("1");
  }

  @Test
  void aSourceInTheSameBucketNeverTakesTheLakesOwnFiles() {
    project.contract(
        "orders",
        ProjectFolder.ORDERS.replace(
            "'inbox/*/orders.csv'", "'" + bucket + "/**/*.csv', settle: 0s"));
    S3Server.write(bucket + "/inbox/orders.csv", "id,amount\n1,1\n");

    project.run(0);
    project.run(0);

    assertThat(project.states("orders")).containsExactly("published");
  }

  @Test
  void refusesAPrefixThatHoldsOtherThingsOrAnotherLake() {
    S3Server.write(lake + "/", "");
    S3Server.write(lake + "2/notes.txt", "");
    project.run(0);
    List<String> before = S3Server.under(bucket + "/");

    project("second", lake).run(2).says("it is a lake already, with another catalog");
    project("second", lake + "2").run(2).says("it holds " + lake + "2/notes.txt");
    assertThat(S3Server.under(bucket + "/")).isEqualTo(before);

    project("second", lake + "3").run(0);
    project("second", lake).relocateTakingOver().exits(2).says("holds another lake");
  }

  @Test
  void onlyOneCopyOfAProjectMayWrite() throws IOException {
    project.run(0);
    PipelineProject copy = copy("copy");
    copy.orders(2, "2,20");

    assertThat(copy.ids()).containsExactly("1");
    copy.run(3).says("another copy of this catalog");
    copy.clean().exits(3);
    copy.relocate().exits(2).says("--take-over");
    copy.relocateTakingOver().exits(0);
    copy.run(0);

    assertThat(copy.ids()).containsExactly("1", "2");
    project.run(3).says("another copy of this catalog");
  }

  @Test
  void anOlderCatalogAtTheSamePathMayNotCleanOrWrite() throws IOException {
    project.run(0);
    PipelineProject backup = copy("backup");
    project.orders(2, "2,20");
    project.run(0);
    List<String> files = S3Server.under(lake);
    Scratch.deleteTree(project.root());
    Files.move(backup.root(), project.root());

    project.clean().exits(3).says("lacks changes", "weir verify --repair");
    project.run(3);
    assertThat(S3Server.under(lake)).isEqualTo(files);

    CatalogRepair.execute(project.settings());
    project.orders(3, "3,30");
    project.run(0);
    assertThat(project.ids()).containsExactly("1", "2", "3");
  }

  @Test
  @Tag("slow")
  void theBucketAloneGivesAnotherMachineTheLakeAndShutsOutTheFirst() {
    project.run(0);
    PipelineProject other = project("other", lake);
    other.sql("from orders").exits(3).says("weir verify --repair");
    other.run(2).says("weir verify --repair");
    assertThat(CatalogRepair.check(other.settings()).isUsable()).isFalse();

    CatalogRepair.execute(other.settings());
    other.orders(2, "2,20");
    other.run(0);

    assertThat(other.ids()).containsExactly("1", "2");
    project.run(3).says("another copy of this catalog");
    CatalogRepair.execute(project.settings());
    project.run(3).says("another copy of this catalog");
    assertThat(CatalogRepair.check(other.settings()).findings()).isEmpty();
  }

  @Test
  @Tag("slow")
  void aCopyOfThePrefixOpensOnAnotherKindOfCatalog() throws IOException {
    project.run(0);
    Path file = temp.resolve("object");
    for (String key : S3Server.under(lake + "/")) {
      S3Server.store().get(lake + "/" + key, file);
      S3Server.store().put(file, lake + "2/" + key);
      Files.delete(file);
    }
    PipelineProject copy = project("copy", lake);
    copy.usePostgres();
    copy.write("weir.yml", copy.read("weir.yml") + "lake: " + lake + "2\n");

    CatalogRepair.execute(copy.settings());
    copy.orders(2, "2,20");
    copy.run(0);
    copy.write("weir.yml", "lake: " + lake + "2\n");
    CatalogRepair.execute(copy.settings());
    copy.clean(1).exits(0);

    assertThat(copy.ids()).containsExactly("1", "2");
    project.run(0);
    assertThat(project.ids()).containsExactly("1");
  }

  @Test
  @Tag("slow")
  void aDamagedMarkOrLogObjectIsFoundBehindTheCacheAndWrittenAgain() {
    project.run(0);
    for (String key :
        List.of(
            "weir-lake.id",
            "catalog-log/head",
            "catalog-log/" + S3Server.under(lake + "/catalog-log/").get(0))) {
      S3Server.write(lake + "/" + key, "other");
      assertThat(CatalogRepair.check(project.settings()).findings())
          .extracting(CatalogReport.Finding::path)
          .containsExactly(key);
      assertThat(CatalogRepair.execute(project.settings())).hasSize(1);
      assertThat(CatalogRepair.check(project.settings()).findings()).isEmpty();
    }
    project.run(0);
  }

  @Test
  void aLocalLakeMovesIntoABucket() throws IOException {
    project.write("weir.yml", "");
    project.run(0);
    project.write("weir.yml", "lake: " + lake);
    project.run(3).says("weir relocate");
    Path folder = project.root().resolve("lake");
    for (String part : List.of("raw", "tables", "quarantine")) {
      project
          .files("lake/" + part)
          .keySet()
          .forEach(file -> S3Server.store().put(file, lake + "/" + folder.relativize(file)));
      Scratch.deleteTree(folder.resolve(part));
    }

    project.relocate().exits(0);
    project.orders(2, "2,20");
    project.run(0);

    assertThat(project.ids()).containsExactly("1", "2");
  }

  @Test
  @Tag("slow")
  void machinesThatShareAServersCatalogNeedNoCommonFolder() throws IOException {
    project.usePostgres();
    project.write(
        "weir.yml",
        project.read("weir.yml").replaceAll("(?m)^lake:.*", "")
            + "\nlake: "
            + lake
            + "\ns3: {folder: local}\n");
    PipelineProject other = copy("other");
    project.run(0);

    assertThat(other.ids()).containsExactly("1");
    other.orders(2, "2,20");
    other.run(0);
    Scratch.deleteTree(project.root().resolve("local"));
    project.run(0);

    assertThat(project.ids()).containsExactly("1", "2");
    other.writeDocs(Effort.QUICK).exits(0);
    assertThat(other.root().resolve("local/docs")).isDirectory();
  }

  @Test
  void troubleWithTheStoreIsNamedAndLosesNothing() {
    PipelineProject wrong =
        new PipelineProject(project.root(), S3Server.environment("AWS_SECRET_ACCESS_KEY", "hush"));
    project("lost", "s3://no-such-bucket").run(3).says("There is no such bucket");
    wrong.run(3).says("Check the access key");
    project.run(0);
    project.orders(2, "2,20");

    wrong.run(3).says("Check the access key");
    wrong.sql("select * from orders").exits(3).says("Check the access key");
    wrong.status().exits(0);

    project.run(0);
    assertThat(project.ids()).containsExactly("1", "2");
  }

  @Test
  void namesAFileThatTheBucketHasLostOrChanged() {
    project.run(0);
    String raw = lake + "/raw/" + S3Server.under(lake + "/raw/").get(0);
    S3Server.write(raw, "id,amount\n7,10\n");
    dropCache();
    project.replay("orders").exits(3).says("Put the original back at " + raw);
    S3Server.write(raw, "id,amount\n1,10\n");
    project.replayDryRun("orders").exits(0);

    String data =
        lake + "/tables/orders/data/" + S3Server.under(lake + "/tables/orders/data/").get(0);
    S3Server.store().delete(data);
    dropCache();
    project.sql("select * from orders").exits(3).says(data + " is missing");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "s3://",
        "gs://bucket/lake",
        "s3://bucket/a/../b",
        "s3://bucket//a",
        "s3://bucket/*"
      })
  void refusesWhatIsNoLocation(String location) {
    project("odd", location).run(2).says("weir.yml:1", "s3://bucket/prefix");
  }

  @Test
  void aTableThatACommandNamesStaysInAFullCacheUntilItIsRead() throws IOException {
    project.write("weir.yml", "lake: " + lake + "\ns3: {cache: 128MB}\n");
    project.run(0);
    Settings settings = project.settings(Progress.NONE);
    Dataset orders = TableLookup.find(settings, "orders").orElseThrow();
    Path other = project.write("lake/cache/other/large", "");
    try (RandomAccessFile sparse = new RandomAccessFile(other.toFile(), "rw")) {
      sparse.setLength(200L << 20);
    }
    Files.setLastModifiedTime(other, FileTime.from(Instant.now().plusSeconds(60)));
    project.replayDryRun("orders").exits(0);
    try (EngineSession session = settings.engine().open(Scratch::temporary)) {
      assertThat(session.engine().rows(orders.rows())).hasSize(1);
    }
  }
}
