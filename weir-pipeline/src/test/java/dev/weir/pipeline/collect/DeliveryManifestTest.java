package dev.weir.pipeline.collect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.fixture.PipelineProject;
import dev.weir.pipeline.fixture.ProjectFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests deliveries that come with a manifest of their files. */
class DeliveryManifestTest {
  private static final String ROWS = "id,amount\n1,10\n2,20\n";
  private static final String NOTES = "note\nhello\n";
  private static final String MANIFEST = "inbox/1/manifest.json";

  private final PipelineProject project;

  DeliveryManifestTest(@TempDir Path folder) {
    project = new PipelineProject(folder);
    declare("manifest: manifest.json", "");
  }

  private void declare(String options, String more) {
    project.contract(
        "orders", ProjectFolder.ORDERS.replace(".csv'}", ".csv', " + options + "}") + more);
  }

  private static String sum(String algorithm, String text) {
    try {
      return HexFormat.of()
          .formatHex(MessageDigest.getInstance(algorithm).digest(text.getBytes(UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError(e);
    }
  }

  private static String entry(String name, String text, int rows) {
    return "{\"name\": \"%s\", \"sha256\": \"%s\", \"rows\": %d}"
        .formatted(name, sum("SHA-256", text), rows);
  }

  private static String json(String... entries) {
    return "{\"files\": [" + String.join(", ", entries) + "], \"watermark\": \"2026-03-01\"}";
  }

  @Test
  void waitsForTheWholeManifestAndHoldsLaterNights() {
    project.write("inbox/1/orders.csv", ROWS);
    project.orders(2, "3,30");
    project.write("inbox/2/manifest.json", "{\"files\": [{\"name\": \"orders.csv\"}]}");
    project.run(0).says("WAITING", "has waited since 20", "for " + MANIFEST, "and 1 more");
    project.status().exits(0).says("waiting", "has waited since 20", "for " + MANIFEST);

    String manifest = json(entry("orders.csv", ROWS, 2));
    project.write(MANIFEST, manifest.substring(0, manifest.indexOf(']')));
    project.run(0).says("the rest of " + MANIFEST);
    assertThat(project.states("orders")).containsExactly("waiting", "waiting");

    project.write(MANIFEST, manifest);
    project.run(0);
    assertThat(project.ids()).containsExactly("1", "2", "3");
    assertThat(project.rows("select watermark from quality.deliveries order by delivery"))
        .containsExactly("2026-03-01", "null");
    String kept = project.rows("select manifest from quality.deliveries where delivery = 1").get(0);
    assertThat(project.read("lake/" + kept)).isEqualTo(manifest);
    project.run(0).says("Nothing new");
  }

  @Test
  void aManifestAloneHoldsItsPlaceUntilMaxWait() {
    project.write(MANIFEST, json(entry("orders.csv", ROWS, 2)));
    project.orders(2, "3,30");
    project.write("inbox/2/manifest.json", "{\"files\": [{\"name\": \"orders.csv\"}]}");
    project.run(0).says("for inbox/1/orders.csv, which " + MANIFEST + " lists");
    project.alterCatalog("update weir_deliveries set arrived_at = '2020-01-01T00:00:00Z'");
    project.run(1).says("max_wait", "within 7 days", "since 2020-01-01", " skip 2");
    project.status().exits(1).says("max_wait");
    declare("manifest: manifest.json", "max_wait: 99999d\n");
    project.run(0).says("WAITING");

    project.write("inbox/1/orders.csv", ROWS);
    project.run(0);
    assertThat(project.rows("select id from orders")).containsExactlyInAnyOrder("1", "2", "3");
    assertThat(project.states("orders")).containsExactly("published", "published");
  }

  @Test
  void anUploadInProgressNeverLoadsAndClearsByItself() throws IOException {
    declare("manifest: manifest.json, settle: 1h", "redelivery: append\n");
    project.write(MANIFEST, json(entry("orders.csv", ROWS, 2)));
    project.write("inbox/1/orders.csv", "id,amount\n1,10\n0,00\n");
    project.run(0).says("an upload to end");
    project.replay("orders").exits(0).says("NOT REPLAYED");
    assertThat(project.releases()).isEmpty();
    Files.writeString(project.root().resolve("inbox/1/orders.csv"), ROWS);
    project.run(0);
    assertThat(project.ids()).containsExactly("1", "2");
  }

  @Test
  void whatDiffersFromTheManifestBlocksUntilItIsCorrected() {
    project.write("inbox/1/orders.csv", ROWS);
    project.write(MANIFEST, json(entry("orders.csv", "other", 2)));
    project.run(1).says(sum("SHA-256", ROWS), sum("SHA-256", "other"), "corrected manifest");
    project.replay("orders").exits(1);
    project.write(MANIFEST, json(entry("orders.csv", ROWS, 3)));
    project.run(1).says("has 2 records, but " + MANIFEST + " says 3");
    project.write(MANIFEST, json(entry("orders.csv", ROWS, 2)));
    project.orders(2, "3,30");
    project.write("inbox/2/manifest.json", json(entry("other.csv", ROWS, 2)));
    project.run(1).says("does not list inbox/2/orders.csv; it lists inbox/2/other.csv");
    assertThat(project.ids()).containsExactly("1", "2");
    project.write(
        "inbox/2/manifest.json",
        json("{\"name\": \"orders.csv\"}", "{\"name\": \"../1/orders.csv\"}"));
    project.run(1).says("within the manifest's folder");
    project.write("inbox/2/manifest.json", "{\"files\": [{\"name\": \"orders.csv\",}]}");
    project.run(1).says("inbox/2/manifest.json:1", "not valid JSON");
  }

  @Test
  void tablesOfOneManifestPublishTogether() {
    project.contract("notes", "from: {files: 'inbox/*/notes.csv'}\ncolumns: {note: text}\n");
    project.write("inbox/1/orders.csv", ROWS);
    String readme = entry("readme.txt", "read me", 0);
    project.write(
        MANIFEST, json(entry("orders.csv", ROWS, 2), entry("notes.csv", NOTES, 5), readme));
    project.run(0).says("inbox/1/notes.csv, inbox/1/readme.txt, which");
    project.write("inbox/1/notes.csv", NOTES);
    project.write("inbox/1/readme.txt", "read");
    project.run(1).says("inbox/1/readme.txt has the SHA-256");
    project.write("inbox/1/readme.txt", "read me");
    project.run(1).says("has 1 record, but", "publishes together with notes");
    assertThat(project.releases()).isEmpty();
    project.write(
        MANIFEST, json(entry("orders.csv", ROWS, 2), entry("notes.csv", NOTES, 1), readme));
    project.run(0);
    assertThat(project.rows("select tables from quality.releases"))
        .containsExactly("notes, orders");
  }

  @Test
  void aListingCutBetweenLinesPublishesNoTable() {
    declare("manifest: SUMS", "");
    project.contract(
        "notes", "from: {files: 'inbox/*/notes.csv', manifest: SUMS}\ncolumns: {note: text}\n");
    project.write("inbox/1/orders.csv", ROWS);
    project.write("inbox/1/notes.csv", NOTES);
    String first = sum("MD5", NOTES) + "  notes.csv\n";
    project.write("inbox/1/SUMS", first);
    project.run(1).says("does not list inbox/1/orders.csv");
    assertThat(project.releases()).isEmpty();
    project.write("inbox/1/SUMS", first + sum("MD5", ROWS) + "  orders.csv\n");
    project.run(0);
    assertThat(project.rows("select tables from quality.releases"))
        .containsExactly("notes, orders");
  }

  @Test
  void dropsAtOnePathStayApart() {
    String from = "from: {files: inbox/%s.csv, manifest: manifest.json}\nredelivery: append\n";
    String strict = "columns: {id: int, amount: {type: int, checks: [{between: {max: 1}}]}}\n";
    project.contract("orders", from.formatted("orders") + "columns: {id: int, amount: int}\n");
    project.contract("audit", from.formatted("audit") + strict);
    project.write("inbox/orders.csv", ROWS);
    project.write("inbox/audit.csv", ROWS);
    project.write(
        "inbox/manifest.json", json(entry("orders.csv", ROWS, 2), entry("audit.csv", ROWS, 2)));
    project.run(1);
    String next = "id,amount\n3,1\n";
    project.write("inbox/orders.csv", next);
    project.write(
        "inbox/manifest.json", json(entry("orders.csv", next, 1), entry("audit.csv", next, 1)));
    project.contract("audit", from.formatted("audit") + strict.replace("max: 1", "max: 99"));
    project.run(1).says("inbox/audit.csv has the SHA-256");
    assertThat(project.ids()).containsExactly("1", "2");
    project.write("inbox/audit.csv", next);
    project.run(0);
    assertThat(project.ids()).containsExactly("1", "2", "3");
    assertThat(project.states("audit")).containsExactly("published", "published");
  }

  @Test
  void readsListingsAsToolsWriteThem() {
    declare("manifest: '{file}.sum'", "");
    List<String> forms =
        List.of(
            "%s  orders.csv\n",
            "%S *./orders.csv\r\n",
            "\uFEFFSHA256 (orders.csv) = %s",
            "# sums\n\nMD5 (orders.csv) = %S\r\n",
            "%s  orders.csv\n");
    for (int night = 0; night < forms.size(); night++) {
      String rows = "id,amount\n" + night + ",1\n";
      project.write("inbox/" + night + "/orders.csv", rows);
      project.write(
          "inbox/" + night + "/orders.csv.sum",
          forms.get(night).formatted(sum(night < 3 ? "SHA-256" : "MD5", rows)));
    }
    project.orders(5, "5,1");
    project.write("inbox/5/orders.csv.sum", sum("MD5", "other") + "  ord");
    project.run(0).says("the rest of inbox/5/orders.csv.sum");
    assertThat(project.ids()).hasSize(5);
    project.write("inbox/5/orders.csv.sum", sum("MD5", "other") + "  orders.csv\n");
    project.run(1).says("MD5 checksum " + sum("MD5", "id,amount\n5,1\n"));
  }

  @Test
  void anOldManifestDoesNotSpeakForANewFileAndIsNoDelivery() {
    project.contract(
        "orders",
        "from: {files: inbox, manifest: manifest.json}\nredelivery: append\ncolumns: {id: int}\n");
    String manifest = "{\"files\": [{\"name\": \"orders.csv\"}]}";
    project.write("inbox/orders.csv", "id\n1\n");
    project.write("inbox/manifest.json", manifest);
    project.run(0);
    project.write("inbox/orders.csv", "id\n2\n");
    project.run(0).says("a new inbox/manifest.json");
    assertThat(project.ids()).containsExactly("1");
    project.write("inbox/manifest.json", manifest);
    project.run(0);
    assertThat(project.ids()).containsExactly("1", "2");
  }

  @Test
  void anUnreadableInboxStopsOnlyItsTable() throws IOException {
    project.contract("orders", ProjectFolder.ORDERS);
    project.contract("notes", "from: {files: 'notes/**.csv'}\ncolumns: {note: text}\n");
    project.orders(1, "1,10");
    Path folder = project.write("notes/a.csv", NOTES).resolveSibling("");
    Path loop = Files.createSymbolicLink(folder.resolve("loop"), folder);
    project.run(3).says("BLOCKED notes", "Cannot list notes/**.csv", "Remove the cause");
    project.status().exits(3).says("Cannot list notes/**.csv");
    assertThat(project.ids()).containsExactly("1");
    Files.delete(loop);
    project.run(0);
    project.status().exits(0);
    assertThat(project.rows("select note from notes")).containsExactly("hello");
  }

  @Test
  void aFileThatComesBeforeTheManifestOfItsFolderDoesNotPublishAlone() {
    String from = "from: {files: '%s'%s}\ncolumns: {note: text}\n";
    project.contract("notes", from.formatted("inbox/*/notes.csv", ""));
    project.contract("unlisted", from.formatted("inbox/*/unlisted.csv", ""));
    project.contract("free", from.formatted("inbox/*/free.csv", ", manifest: none"));
    project.contract("apart", from.formatted("inbox/apart.csv", ""));
    Stream.of("1/notes", "1/unlisted", "1/free", "apart")
        .forEach(name -> project.write("inbox/" + name + ".csv", NOTES));
    project.run(0).says("for " + MANIFEST + ", which another table expects", "manifest: none");
    project.write(MANIFEST, json(entry("orders.csv", ROWS, 2), entry("notes.csv", NOTES, 1)));
    project.run(0);
    project.write("inbox/1/orders.csv", ROWS);
    project.run(0);
    assertThat(project.rows("select tables from quality.releases order by release"))
        .containsExactly("apart, free", "unlisted", "notes, orders");
  }

  @Test
  void aFileWaitsWhileItsFolderHasTheManifestOfTheNightBefore() {
    project.contract(
        "orders", "from: {files: inbox/orders*.csv, manifest: manifest.json}\nload: replace\n");
    project.contract("notes", "from: {files: inbox/notes*.csv}\nload: replace\n");
    for (String night : List.of("1", "2")) {
      project.write("inbox/notes" + night + ".csv", NOTES);
      project.run();
      assertThat(project.releases()).hasSize(Integer.parseInt(night) - 1);
      project.write("inbox/orders" + night + ".csv", ROWS);
      project.write(
          "inbox/manifest.json",
          json(
              entry("orders" + night + ".csv", ROWS, 2),
              entry("notes" + night + ".csv", NOTES, 1)));
      project.run(0);
    }
    assertThat(project.rows("select tables from quality.releases"))
        .containsExactly("notes, orders", "notes, orders");
  }
}
