package dev.weir.s3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Pause;
import dev.weir.lake.store.FileHashes;
import dev.weir.pipeline.fixture.CallResult;
import dev.weir.pipeline.fixture.PipelineProject;
import dev.weir.pipeline.fixture.SuiteCheck;
import dev.weir.s3.fixture.S3Server;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class S3SourceTest {
  private static final String COLUMNS =
      """
      columns:
        id: {type: int, checks: [unique]}
      """;

  @TempDir Path temp;
  private final String bucket = S3Server.newBucket();
  @AutoClose private final Socket silent = new Socket();
  private PipelineProject project;

  @BeforeEach
  void createProject() {
    project = new PipelineProject(temp, S3Server.environment());
    source("orders", "inbox/*/orders.csv", "");
  }

  private void source(String table, String pattern, String more) {
    project.contract(
        table,
        "from: {files: '%s/%s', settle: 0s%s}%n%s".formatted(bucket, pattern, more, COLUMNS));
  }

  private void send(String key, String text) {
    S3Server.write(bucket + "/" + key, text);
  }

  private static String sha256(String text) {
    return HexFormat.of().formatHex(FileHashes.sha256().digest(text.getBytes(UTF_8)));
  }

  @Test
  void aFolderWaitsForItsWriterAndTakesColumnsFromItsKeys() {
    project.contract(
        "orders",
        "from: {files: '%s/inbox/{day}/**', delivery: folder, settle: 0s}%ncolumns: {id: int, day: date, shop: text}"
            .formatted(bucket));
    send("inbox/2026-03-01/shop=A%2FB/part-0.csv", "id\n1\n");
    send("inbox/2026-03-01/_temporary/0/part-1.csv", "id\n");
    project.run(0).says("_temporary");
    send("inbox/2026-03-01/shop=C/part-1.csv", "id\n1\n");
    send("inbox/2026-03-01/_SUCCESS", "");
    project.run(0);
    project.run(0);
    project.replay("orders").exits(0);

    assertThat(project.rows("select day::text, shop from orders order by shop"))
        .containsExactly("2026-03-01|A/B", "2026-03-01|C");
    assertThat(project.states("orders")).containsExactly("published", "joined", "joined");
  }

  @Test
  void loadsWhatTheWildcardsFindOnceAndInOrder() {
    String longName = "я".repeat(200) + ".csv";
    source("orders", "inbox/*/*.csv", "");
    List<String> keys =
        List.of(
            "inbox/9/orders.csv",
            "inbox/10/ORDERS.CSV",
            "inbox/11//orders.csv",
            "inbox/12/" + longName,
            "inbox/a b+c%20/x?.csv",
            "inbox/ночь/заказы.csv");
    keys.forEach(key -> send(key, "id\n" + keys.indexOf(key) + "\n"));
    List.of(
            "inbox/",
            "inbox/1/folder.csv/",
            "inbox/../up.csv",
            "inbox/1/.hidden.csv",
            "inbox/_temporary/a.csv",
            "inbox/1/2/deep.csv",
            "inbox2/1/a.csv")
        .forEach(key -> send(key, "id\n99\n"));

    project.status().says("6 new files");
    project.run(0);
    project.run(0);

    assertThat(project.rows("select path from quality.deliveries order by delivery"))
        .containsExactlyElementsOf(keys.stream().map(key -> bucket + "/" + key).toList());
    assertThat(project.ids()).containsExactly("0", "1", "2", "3", "4", "5");
    assertThat(project.releases()).containsExactly("1");
  }

  @Test
  void findsAFileBeyondTheFirstPageOfKeys() {
    IntStream.range(0, 2_100).forEach(i -> send("inbox/a" + i + "/other.txt", ""));
    send("inbox/z/orders.csv", "id\n1\n");

    project.run(0);

    assertThat(project.ids()).containsExactly("1");
  }

  @Test
  void aFolderIsAllThatItHoldsButItsMarkers() {
    source("orders", "inbox", ", manifest: SUMS");
    List.of("inbox", "inbox/", "inbox/1_$folder$", "inbox/1/_SUCCESS")
        .forEach(key -> send(key, ""));
    send("inbox/1/a.csv", "id\n1\n");
    send("inbox/1/SUMS", sha256("id\n1\n") + "  a.csv\n" + sha256("id\n2\n") + "  b.csv\n");
    project.run(0).says("b.csv");
    assertThat(project.releases()).isEmpty();

    send("inbox/1/b.csv", "id\n2\n");
    project.run(0);

    assertThat(project.ids()).containsExactly("1", "2");
  }

  @Test
  void redeliveriesMeanWhatTheyDoForLocalFiles() {
    send("inbox/1/orders.csv", "id\n1\n");
    project.run(0);
    send("inbox/1/orders.csv", "id\n1\n2\n");
    project.run(0);
    send("inbox/1/orders.csv", "id\n3\n4\n");
    project.run(1).says("redelivery: replace");

    project.skip(bucket + "/inbox/1/orders.csv").exits(0);

    assertThat(project.states("orders")).containsExactly("replaced", "published", "skipped");
    assertThat(project.ids()).containsExactly("1", "2");
  }

  @Test
  void anObjectThatChangesBeforeItsCopyEndsWaitsForTheNextRun() {
    send("inbox/1/orders.csv", "id\n1\n");
    send("inbox/2/orders.csv", "id\n3\n");

    assertThat(
            project.runPausedAt("Keeping", () -> send("inbox/1/orders.csv", "id\n2\n")).release())
        .isNull();
    project.run(0);

    assertThat(project.ids()).containsExactly("2", "3");
  }

  @Test
  void aManifestHoldsItsTablesUntilAllIsAsItSays() {
    source("orders", "inbox/*/orders.csv", ", manifest: manifest.json");
    source("lines", "inbox/*/lines.csv", ", manifest: manifest.json");
    send("inbox/1/orders.csv", "id\n1\n");
    project.run(0).says(bucket + "/inbox/1/manifest.json");

    send(
        "inbox/1/Manifest.JSON",
        """
        {"files": [{"name": "orders.csv", "rows": 1}, {"name": "./lines.csv"},
                   {"name": "notes/a.txt", "sha256": "%s"}]}
        """
            .formatted(sha256("right")));
    project.run(0).says(bucket + "/inbox/1/lines.csv");
    send("inbox/1/lines.csv", "id\n7\n");
    send("inbox/1/notes/a.txt", "wrong");
    project.run(1).says("notes/a.txt has the SHA-256 checksum " + sha256("wrong"));
    assertThat(project.releases()).isEmpty();

    send("inbox/1/notes/a.txt", "right");
    project.run(0);

    assertThat(project.rows("select orders.id, lines.id as line from orders, lines"))
        .containsExactly("1|7");
  }

  @Test
  void aStoreThatRefusesLeavesADeliveryItsManifest() {
    project.contract(
        "orders",
        "from: {files: '%s/orders.csv', settle: 0s, manifest: SUMS}%n%s"
            .formatted(bucket, COLUMNS));
    send("orders.csv", "id\n1\n1\n");
    send("SUMS", sha256("id\n1\n1\n") + "  orders.csv\n");
    project.run(1);
    List<String> kept = project.rows("select manifest from quality.deliveries");

    new PipelineProject(temp, S3Server.environment("AWS_SECRET_ACCESS_KEY", "wrong")).run(3);

    assertThat(project.rows("select manifest from quality.deliveries"))
        .isEqualTo(kept)
        .singleElement()
        .asString()
        .endsWith("/SUMS");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          AWS_SECRET_ACCESS_KEY | mistyped-hush              | Check the access key and the secret key
          AWS_ACCESS_KEY_ID     | mistyped-hush              | Check the access key and the secret key
          AWS_ACCESS_KEY_ID     | ''                         | there are no keys
          AWS_ENDPOINT_URL_S3   | http://me:hush@127.0.0.1:0 | the endpoint is not an address
          AWS_ENDPOINT_URL_S3   | closed                     | that the server is running
          AWS_REGION            | eu west                    | no valid region
          """)
  void troubleWithTheStoreStopsItsTableAlone(String variable, String value, String advice)
      throws IOException {
    send("inbox/1/orders.csv", "id\n1\n");
    project.contract("local", "from: {files: local.csv}\n" + COLUMNS);
    project.write("local.csv", "id\n5\n");
    PipelineProject troubled =
        new PipelineProject(
            temp,
            S3Server.environment(variable, value.equals("closed") ? closedEndpoint() : value));

    CallResult<?> run = troubled.run(3).says("Cannot list " + bucket + "/inbox/", advice);

    assertThat(run.out() + run.err() + troubled.status())
        .doesNotContain("hush", S3Server.SECRET, S3Server.KEY);
    assertThat(project.rows("select id from local")).containsExactly("5");
    project.run(0);
    assertThat(project.ids()).containsExactly("1");
  }

  /** A port that is ours until the test ends, and on which nothing listens. */
  private String closedEndpoint() throws IOException {
    silent.bind(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0));
    return "http://127.0.0.1:" + silent.getLocalPort();
  }

  @Test
  void namesABucketThatIsMissingOrMalformed() {
    project.contract("orders", "from: {files: 's3://no-such-bucket/orders.csv'}\n" + COLUMNS);
    project.run(3).says("s3://no-such-bucket/orders.csv", "There is no such bucket");

    project.contract("orders", "from: {files: 's3://*/orders.csv'}\n" + COLUMNS);
    project.run(2).says("tables/orders.yml:1", "s3://bucket/");
  }

  @Test
  void theProjectsSettingsWinOverTheStandardVariables() {
    send("inbox/1/orders.csv", "id\n1\n");
    project.write(
        "weir.yml",
        """
        s3:
          endpoint: %s
          access_key: ${env:SHOP_KEY}
          secret_key: ${env:SHOP_SECRET}
        """
            .formatted(S3Server.ENDPOINT));
    project.run(2).says("weir.yml:3", "SHOP_KEY is not set");

    new PipelineProject(
            temp,
            S3Server.environment(
                "SHOP_KEY",
                S3Server.KEY,
                "SHOP_SECRET",
                S3Server.SECRET,
                "AWS_SECRET_ACCESS_KEY",
                "other",
                "AWS_SESSION_TOKEN",
                "other"))
        .run(0);

    assertThat(project.ids()).containsExactly("1");
  }

  @Test
  void checkReadsObjectsWithoutAProject() {
    send("exports/a.csv", "id\n1\n");
    send("exports/b.csv", "id\n1\n");
    Path suite = project.write("suite.yml", COLUMNS);
    Function<String, CallResult<?>> check =
        data -> new SuiteCheck(data, suite).environment(S3Server.environment()).run();

    check.apply(bucket + "/exports/a.csv").exits(0);
    check.apply(bucket + "/exports/*.csv").exits(1).says("unique");
    check.apply(bucket + "/exports/").exits(1);
    check.apply(bucket).exits(1);
    check.apply(bucket + "/exports/c.csv").exits(2).says("There is no file at " + bucket);
    check.apply("s3://").exits(2).says("names no bucket");
  }

  @Test
  void filesOfAnotherToolsTableBlockOnlyTheTableThatReadsThem() {
    send("delta/_delta_log/00000000000000000000.json", "{}");
    send("delta/day=1/a.parquet", "x");
    send("ice/t/metadata/v1.metadata.json", "{}");
    send("ice/t/data/a.parquet", "x");
    send("inbox/1/orders.csv", "id\n1\n");

    for (String pattern : List.of("delta/*/*.parquet", "delta/day=1/*", "delta/day=1/a.parquet")) {
      source("stock", pattern, "");
      project.run(1).says("a Delta Lake table");
    }
    for (String pattern : List.of("ice/**/*.parquet", "ice/t/data")) {
      source("stock", pattern, "");
      project.run(1).says("an Iceberg table");
    }

    assertThat(project.ids()).containsExactly("1");
  }

  @Test
  @Tag("slow")
  void anObjectThatIsUploadedAgainLeavesItsTableReady() {
    send("inbox/1/orders.csv", "id\n1\n");
    project.run(0);
    // The store rounds times, so two uploads within a second look like one.
    Pause.of(Duration.ofSeconds(3));
    send("inbox/1/orders.csv", "id\n1\n");
    project.readiness().exits(0);
    send("inbox/1/orders.csv", "id\n2\n");
    project.readiness().exits(1).says("1 new file");
  }
}
