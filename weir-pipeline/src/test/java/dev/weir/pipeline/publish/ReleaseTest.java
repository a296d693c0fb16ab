package dev.weir.pipeline.publish;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.fixture.OrdersFixture;
import dev.weir.pipeline.fixture.ProjectFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Tests what a release holds, and that earlier releases never change. */
class ReleaseTest extends OrdersFixture {
  @Test
  void secondRunChangesNothing() throws IOException {
    project.contract("total", "from: {sql: 'select sum(amount) as amount from orders'}");
    project.orders(1, "1,10");
    project.run(0);
    Map<Path, Integer> before = project.files("lake");
    Map<Path, Integer> log = project.files("lake/catalog-log");
    project.run(0);
    assertThat(project.files("lake/catalog-log")).isEqualTo(log);

    // The catalog notes the new time of the file, and nothing else.
    project.orders(1, "1,10");
    project.run(0).says("Nothing new. Readers see release 1.");
    Map<Path, Integer> after = project.files("lake");
    Stream.of(before, after)
        .forEach(
            files -> files.keySet().removeIf(file -> file.toString().contains("/lake/catalog")));
    assertThat(after).isEqualTo(before);
    assertThat(project.states("orders")).containsExactly("published");
    assertThat(project.rows("select distinct run from quality.results")).containsExactly("1");
  }

  @Test
  void earlierReleaseKeepsItsRowsAndColumns() {
    project.contract("total", "from: {sql: 'select sum(amount) as amount from orders'}");
    project.orders(1, "1,10");
    project.run(0);
    project.contract(
        "orders",
        ProjectFolder.ORDERS.replace("amount: {type: int", "amount: {type: bigint")
            + "  note: text");
    project.contract(
        "total", "from: {sql: 'select max(note) as amount, count(*) as n from orders'}");
    project.deliver(2, "orders", "note,id,amount", "big,2,5000000000");
    project.run(0);

    assertThat(project.rows("from orders")).containsExactly("1|10|null", "2|5000000000|big");
    assertThat(project.rows("from total")).containsExactly("big|2");
    assertThat(project.rows("select *, typeof(amount) from orders", 1))
        .containsExactly("1|10|INTEGER");
    assertThat(project.rows("from total", 1)).containsExactly("10");
    project.sql("from orders", 3L).exits(2).says("The releases are 1 to 2");
  }

  @Test
  void decimalWidens() {
    String contract =
        "from: {files: 'inbox/*/orders.csv'}\ncolumns: {id: int, amount: 'decimal(%d,2)'}";
    project.contract("orders", contract.formatted(4));
    project.orders(1, "1,10.25");
    project.run(0);
    project.contract("orders", contract.formatted(24));
    project.orders(2, "2,1234567890123456789.75");
    project.run(0);
    assertThat(project.rows("select amount::text from orders"))
        .containsExactly("10.25", "1234567890123456789.75");
  }

  @Test
  void columnCannotBeRetypedOrRemoved() {
    project.orders(1, "1,10");
    project.run(0);
    project.contract("orders", "from: {files: 'inbox/*/orders.csv'}\ncolumns: {id: text}");
    project.deliver(2, "orders", "id", "2");
    project
        .run(2)
        .says(
            "id is published as int and cannot become text",
            "amount is published and cannot be removed");
    assertThat(project.rows("from orders")).containsExactly("1|10");
  }

  @Test
  void releaseHoldsUnchangedTablesButNotLaterOnes() {
    project.orders(1, "1,10");
    project.run(0);
    project.contract("notes", "from: {files: 'inbox/*/notes.csv'}");
    project.deliver(2, "notes", "a,b", "1,x");
    project.run(0);
    assertThat(project.rows("from orders", 2)).containsExactly("1|10");
    project.sql("from notes", 1L).exits(2).says("not in release 1");
  }

  @Test
  void rawCopyIsTheDeliveryByteForByteEvenIfBlocked() throws Exception {
    byte[] good = "\uFEFFid;amount\r\n1;10\r\n\r\n".getBytes(UTF_8);
    byte[] bad = {'i', 'd', 0, (byte) 0xFF, '\r'};
    project.write("inbox/1/orders.csv", good);
    project.write("inbox/2/orders.csv", bad);
    project.run(1);
    List<String> copies = project.rows("select raw from quality.deliveries order by delivery");
    assertThat(project.root().resolve("lake").resolve(copies.get(0))).hasBinaryContent(good);
    assertThat(project.root().resolve("lake").resolve(copies.get(1))).hasBinaryContent(bad);
    assertThat(copies.get(0))
        .contains(HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(good)));
  }

  @Test
  void unfinishedFilesAreLeftAlone() {
    project.contract("orders", ProjectFolder.ORDERS.replace("*/orders.csv", "*"));
    Stream.of(".a.csv", "b.csv.tmp", "c.csv.part")
        .forEach(name -> project.write("inbox/" + name, "id,amount\n1,1\n"));
    project.run(0).says("nothing has been delivered");
  }

  @Test
  void runWaitsUntilAFileIsStill() throws IOException {
    project.contract("orders", ProjectFolder.ORDERS.replace("csv'}", "csv', settle: 1s}"));
    Path file = project.write("inbox/1/orders.csv", "id,amount\n1,1");
    Files.setLastModifiedTime(file, FileTime.from(Instant.now().plusSeconds(3600)));
    project.runPausedAt("Waiting for inbox/1", () -> project.orders(1, "1,10", "2,20"));
    assertThat(project.rows("from orders")).containsExactly("1|10", "2|20");
  }
}
