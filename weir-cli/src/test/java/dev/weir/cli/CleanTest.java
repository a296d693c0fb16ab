package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Progress;
import dev.weir.lake.upkeep.Cleanup;
import dev.weir.lake.upkeep.RetentionPolicy;
import dev.weir.pipeline.fixture.StockIceberg;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CleanTest extends ProjectTest {
  @BeforeEach
  void publishThrice() {
    project.contract("total", "from: {sql: 'select sum(amount) as amount from orders'}");
    project.contract("fixed", "from: {sql: 'select 1 as one'}");
    for (int night = 1; night <= 3; night++) {
      project.orders(night, night + ",10");
      project.run(0);
    }
  }

  private void publishedDaysAgo(int release, int days) {
    project.alterCatalog(
        "UPDATE weir_releases SET published_at = '"
            + Instant.now().minus(Duration.ofDays(days))
            + "' WHERE release = "
            + release);
  }

  private long oldestKept(String... options) {
    return project
        .weir(
            Stream.concat(Stream.of("clean", "--dry-run", "--json"), Stream.of(options))
                .toArray(String[]::new))
        .exits(0)
        .json()
        .get("oldest_release")
        .asLong();
  }

  @Test
  void expiredReleaseTakesOnlyItsOwnFiles() throws IOException {
    Map<Path, Integer> tables = project.files("lake/tables");
    Map<Path, Integer> raw = project.files("lake/raw");
    project.weir("clean", "--keep", "2", "--dry-run").exits(0).says("Would expire 1 release and");
    assertThat(project.files("lake/tables")).isEqualTo(tables);

    project.weir("clean", "--keep", "2").exits(0).says("Expired 1 release", "Kept releases 2 to 3");
    assertThat(project.files("lake/tables/total/data")).hasSize(2);
    assertThat(project.files("lake/raw")).isEqualTo(raw);
    assertThat(
            project.rows("select count(*), min(t.amount), min(one) from orders, total t, fixed", 2))
        .containsExactly("2|20|1");
    assertThat(StockIceberg.records(project, "tables.orders", 3)).isEqualTo(3);
    try (JdbcCatalog catalog = StockIceberg.open(project)) {
      Table total = catalog.loadTable(TableIdentifier.of("tables", "total"));
      assertThat(total.refs()).containsOnlyKeys("main", "release_2", "release_3");
      assertThat(total.snapshots()).hasSize(2);
    }
    project
        .weir("sql", "from orders", "--release", "1")
        .exits(2)
        .says("Release 1 has expired", "The releases are 2 to 3");
    assertThat(project.rows("select expired_at is not null from quality.releases"))
        .containsExactly("true", "false", "false");

    project
        .weir("clean", "--keep", "9")
        .exits(0)
        .says("Expired 0 releases and deleted 0 files", "Kept releases 2 to 3");
    project.orders(4, "4,10");
    project.run(0);
    assertThat(project.rows("from total")).containsExactly("40");
  }

  @Test
  void rollbackAndFailingRowsOutliveTheReleasesThatTheyCameFrom() {
    project.contract(
        "notes",
        "{from: {files: 'inbox/*/notes.csv'}, columns: {id: {type: int, checks: [{references:"
            + " orders.id, on_fail: warn}, {unique: , on_fail: warn}]}}}");
    project.deliver(4, "notes", "id", "1", "9");
    project.run(0);
    project.deliver(5, "notes", "id", "2");
    project.run(0);
    project.orders(6, "6,10");
    project.run(0);
    project.weir("rollback", "5").exits(0);
    project.weir("clean", "--keep", "1").exits(0);
    assertThat(project.rows("select count(*), min(t.amount) from orders, total t"))
        .containsExactly("3|30");
    project.weir("rollback", "5").exits(2).says("Release 5 has expired");
    assertThat(
            project
                .weir("rows", "notes", "id_references", "--delivery", "4", "--format", "csv")
                .exits(0)
                .says("have expired")
                .out()
                .lines())
        .containsExactly("delivery,line,id", "4,3,9");
    assertThat(
            project
                .weir("rows", "notes", "id_unique", "--delivery", "4", "--format", "csv")
                .exits(0)
                .out()
                .lines())
        .hasSize(1);
  }

  @Test
  void runsKeepOnlyTheLastMetadataFiles() throws IOException {
    for (int release = 4; release <= 13; release++) {
      project.weir("rollback", "3").exits(0);
    }
    assertThat(project.files("lake/tables/orders/metadata").keySet())
        .filteredOn(file -> file.toString().endsWith(".json"))
        .hasSize(11);
    assertThat(project.rows("from total", 1)).containsExactly("10");
  }

  @Test
  void releaseAgesFromTheMomentTheNextTookItsPlace() {
    publishedDaysAgo(1, 300);
    publishedDaysAgo(2, 100);
    assertThat(oldestKept()).isEqualTo(1);
    assertThat(oldestKept("--older-than", "200d")).isEqualTo(1);
    assertThat(oldestKept("--older-than", "1d")).isEqualTo(2);
    assertThat(oldestKept("--older-than", "1d", "--keep", "3")).isEqualTo(1);
    project.write("weir.yml", "retention: 30d");
    assertThat(oldestKept()).isEqualTo(2);
    assertThat(oldestKept("--older-than", "0")).isEqualTo(3);
    project.write("weir.yml", "retention: {keep: 0}");
    project.weir("clean").exits(2).says("weir.yml:1", "from 1 up");
    project.write("weir.yml", "retention: 30");
    project.weir("clean").exits(2).says("such as 30d");
  }

  @Test
  void aStreamLeavesTheReleasesAroundOtherTablesChangesAndAtFullHours() {
    for (int release = 4; release <= 9; release++) {
      project.weir("rollback", "3").exits(0);
    }
    // Releases 4 to 9 change none of these tables. Release 6 was the latest at a full hour.
    Instant hour = Instant.now().truncatedTo(ChronoUnit.HOURS).minus(Duration.ofHours(1));
    project.alterCatalog(
        "UPDATE weir_releases SET published_at = CASE WHEN release <= 6 THEN '"
            + hour.minusSeconds(1)
            + "' ELSE '"
            + hour.plusSeconds(1)
            + "' END");
    publishedDaysAgo(1, 9);
    publishedDaysAgo(2, 8);

    var unused =
        Cleanup.execute(
            project.settings(Progress.NONE),
            new RetentionPolicy(2, Duration.ofMinutes(5), true),
            false);

    assertThat(
            project.rows(
                "select release from quality.releases where expired_at is null order by 1"))
        .containsExactly("2", "3", "6", "8", "9");
    project.weir("clean", "--keep", "9").exits(0).says("Kept 5 of releases 2 to 9");
    project.weir("rollback", "5").exits(2).says("Release 5 has expired", "kept are 3 and 6");
    project.weir("rollback", "2").exits(0);
    assertThat(project.rows("from total")).containsExactly("20");
  }

  @Test
  void filesOfAFailedRunGoAndStrangersStay() throws IOException {
    project.write("lake/tables/orders/notes.txt", "mine");
    Map<Path, Integer> before = project.files("lake/tables");
    project.contract("fresh", "from: {sql: 'select 2 as two'}");
    project.orders(4, "4,10");
    project.alterCatalog(
        "CREATE TRIGGER fault BEFORE INSERT ON weir_releases BEGIN SELECT RAISE(ABORT, 'no'); END");
    project.run(3);
    assertThat(project.files("lake/tables")).hasSizeGreaterThan(before.size());
    project.weir("clean").exits(0).says("Expired 0 releases");
    assertThat(project.files("lake/tables")).isEqualTo(before);
  }

  @Test
  void nothingGoesUnlessAllThatIsNeededWasReadAndTheCommitStands() throws IOException {
    Set<Path> before = project.files("lake/tables").keySet();
    project.alterCatalog(
        "CREATE TRIGGER fault BEFORE UPDATE ON weir_releases BEGIN SELECT RAISE(ABORT, 'no'); END");
    project.weir("clean", "--keep", "1").exits(3);
    project.alterCatalog("DROP TRIGGER fault");
    assertThat(before).allMatch(Files::exists);

    Path manifest =
        before.stream()
            .filter(file -> file.toString().matches(".*/fixed/.*-m0.avro"))
            .findFirst()
            .orElseThrow();
    Files.move(manifest, temp.resolve("away"));
    project.weir("clean", "--keep", "1").exits(3).says(manifest.toString());
    Files.move(temp.resolve("away"), manifest);
    assertThat(before).allMatch(Files::exists);
  }
}
