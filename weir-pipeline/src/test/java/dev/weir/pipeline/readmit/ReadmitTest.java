package dev.weir.pipeline.readmit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.fixture.PipelineProject;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReadmitTest {
  private static final String ORDERS =
      """
      from: {files: 'inbox/*/orders.%s'}
      max_invalid: 100
      %s
      columns:
        id: int
        amount: {type: int, checks: [{between: {min: %s}, on_fail: quarantine, max_failures: 99}]}
      """;

  private PipelineProject project;

  @BeforeEach
  void start(@TempDir Path root) {
    project = new PipelineProject(root);
  }

  private void contract(String keys, int least) {
    project.contract("orders", ORDERS.formatted("csv", keys, least));
  }

  private List<String> orders() {
    return project.rows("select id, amount from orders order by all");
  }

  private long quarantined() {
    return Long.parseLong(project.rows("select count(*) from quarantine.orders").get(0));
  }

  private String edited(String... pairs) {
    String csv = project.quarantineCsv("orders");
    for (int i = 0; i < pairs.length; i += 2) {
      assertThat(csv).contains(pairs[i]);
      csv = csv.replaceFirst(Pattern.quote(pairs[i]), pairs[i + 1]);
    }
    return csv;
  }

  /** Asserts the rows, that the counts add up, and that a replay leaves all as it is. */
  private void holds(String... rows) {
    String counts =
        "select delivery, delivered, loaded, quarantined, waiting, superseded, deleted from"
            + " quality.deliveries where state = 'published' order by 1";
    List<String> before = project.rows(counts);
    String quarantine = project.quarantineCsv("orders");
    assertThat(orders()).containsExactly(rows);
    assertThat(
            project.rows(
                "select count(*) from quality.deliveries where delivered <> loaded + quarantined"))
        .containsExactly("0");
    assertThat(
            project.rows(
                "select sum(quarantined) from quality.deliveries where state = 'published'"))
        .containsExactly(String.valueOf(quarantined()));
    project.replay("orders").exits(0);
    assertThat(orders()).containsExactly(rows);
    assertThat(project.rows(counts)).isEqualTo(before);
    assertThat(project.quarantineCsv("orders")).isEqualTo(quarantine);
  }

  @Test
  void mendsBrokenRulesValuesThatDidNotParseAndMalformedLines() {
    contract("", 0);
    project.contract("total", "from: {sql: select sum(amount) as total from orders}");
    project.orders(1, "1,10", "2,-20", "3,3O", "4,40,", "5,5,0", "6,-6");
    project.run(0);
    String csv = edited(",2,-20,", ",2,20,", ",3,3O,", ",3,30,", "\"5,5,0\"", "\"5,50\"");

    project
        .readmit("orders", csv)
        .exits(0)
        .says("takes 3 records", "line 3, amount: -20 -> 20", "line 7: amount: amount_between");

    assertThat(project.rows("select * from total")).containsExactly("150");
    assertThat(project.readmit("orders", csv).exits(0).value().delivery()).isNull();
    holds("1|10", "2|20", "3|30", "4|40", "5|50");
    assertThat(project.rows("select delivery from quality.decisions")).containsExactly("2");
  }

  @Test
  void admitsRecordsAsTheyAreOnceARuleIsLoosened() {
    contract("", 0);
    project.orders(1, "1,10", "2,-2", "3,-30");
    project.run(0);
    assertThat(project.readmit("orders").exits(0).value().run().release()).isNull();
    contract("", -5);

    project.readmit("orders").exits(0).says("Readmitted 1 of 2 records; 1 stays in quarantine.");

    assertThat(orders()).containsExactly("1|10", "2|-2");
    assertThat(project.rows("select line from quarantine.orders")).containsExactly("4");
  }

  @Test
  @Tag("slow")
  void aReplayKeepsTheLastCorrectionEvenIfTheOriginalOrAnEarlierOneNowPasses() {
    contract("", 0);
    project.orders(1, "1,10", "2,-20");
    project.run(0);
    String first = edited(",2,-20,", ",2,-2,");
    project.readmit("orders", first).exits(0).says("NOT READMITTED");
    project.readmit("orders", edited(",2,-2,", ",2,2,")).exits(0);
    project.readmit("orders", first).exits(0).says("Nothing to readmit");
    holds("1|10", "2|2");
    contract("", -100);
    holds("1|10", "2|2");
    project.contract("orders", PipelineProject.ORDERS);
    holds("1|10", "2|2");
  }

  @Test
  @Tag("slow")
  void aRollbackUndoesAReadmissionAndAnotherRestoresIt() {
    contract("", 0);
    project.orders(1, "1,10", "2,-20");
    project.run(0);
    String csv = edited(",2,-20,", ",2,20,");
    project.readmit("orders", csv).exits(0);
    project.rollback(1).exits(0);
    assertThat(project.states("orders").toString()).contains("reverted");
    project.run(0);
    holds("1|10");
    project.rollback(2).exits(0);
    holds("1|10", "2|20");
    project.rollback(1).exits(0);
    project.readmit("orders", csv).exits(0);
    holds("1|10", "2|20");
  }

  @Test
  @Tag("slow")
  void inAMergeAMendedRowBeatsOnlyOlderVersions() {
    contract("load: merge\nkey: [id]\ndelete_when: amount = 0", 0);
    project.orders(1, "1,1", "2,1", "3,1");
    project.orders(
        2, "1,-2", "2,-2", "3,-2", "4,-2", "4,7", "5,7", "5,-2", "6,-2", "6,0", "7,7", "7x,0");
    project.orders(3, "2,3", "3,0");
    project.run(0);

    project.readmit("orders", edited(",7x,0,", ",7,0,").replace(",-2,", ",2,")).exits(0);

    assertThat(quarantined()).isZero();
    holds("1|2", "2|3", "4|7", "5|2");
  }

  @Test
  @Tag("slow")
  void underReplaceOnlyTheLatestSnapshotGainsRowsAndItsKeyHolds() {
    contract("load: replace\nkey: [id]", 0);
    project.orders(1, "1,1", "2,1", "9,-1");
    project.orders(2, "1,2", "2,-2", "3,-3");
    project.run(0);

    project
        .readmit("orders", edited(",9,-1,", ",9,1,", ",2,-2,", ",2,2,", ",3,-3,", ",1,3,"))
        .exits(0)
        .says("(1 superseded)", "another record of the snapshot has this key");

    holds("1|2", "2|2");
  }

  @Test
  @Tag("slow")
  void aMendedRowNeedsItsParentAndAFreeKeyAndFreesItsChildren() {
    contract("key: [id]", 0);
    project.contract(
        "lines",
        """
        from: {files: 'inbox/*/lines.csv'}
        columns:
          order_id: {type: int, checks: [{references: orders.id, on_fail: wait}]}
        """);
    project.orders(1, "1,10", "2,-20", "3,-30");
    project.deliver(1, "lines", "order_id", "1", "2", "11");
    project.run(0);

    project
        .readmit("orders", edited(",2,-20,", ",2,20,", ",3,-30,", ",1,30,"))
        .exits(0)
        .says("unique");
    assertThat(project.rows("select * from lines order by 1")).containsExactly("1", "2");
    project.readmit("lines", project.quarantineCsv("lines").replaceFirst(",11,", ",1,")).exits(0);

    holds("1|10", "2|20");
    project.replay("orders", "lines").exits(0);
    assertThat(project.rows("select * from lines order by 1")).containsExactly("1", "1", "2");
    assertThat(project.rows("select count(*) from quarantine.lines")).containsExactly("0");
  }

  @Test
  @Tag("slow")
  void aCheckOfTheWholeTableOrOfTheDeliveryBlocksIt() {
    for (String check :
        List.of(
            "{name: cap, sql: select * from orders where amount > 100}",
            "{name: cap, sql: 'select * from {batch} where amount > 100'}",
            "{name: cap, sum: {column: amount, max: 100}}")) {
      contract("checks: [" + check + "]", 0);
      project.orders(1, "1,10", "2,-20");
      project.run(0);
      List<String> releases = project.releases();

      project
          .readmit("orders", edited(",2,-20,", ",2,200,"))
          .exits(1)
          .says("NOT READMITTED", "cap");

      assertThat(project.releases()).isEqualTo(releases);
      assertThat(project.states("orders")).hasSize(1);
    }
  }

  @Test
  @Tag("slow")
  void tellsEqualRecordsOnOneLineApart() {
    project.contract(
        "orders",
        """
        from: {files: 'inbox/*/orders.json'}
        max_invalid: 9
        columns:
          id: {type: int, checks: [{unique: {}, on_fail: quarantine, max_failures: 9}]}
          amount: int
        """);
    String record = "{\"id\":2,\"amount\":5}";
    project.write(
        "inbox/1/orders.json",
        "[{\"id\":1,\"amount\":1}," + record + "," + record + ",{\"id\":4,\"amount\":\"x\"}]");
    project.run(0);

    project.readmit("orders", edited(",2,5,", ",1,5,", "\"\"x\"\"", "44")).exits(0);
    holds("1|1", "2|5", "4|44");
    project.readmit("orders", edited(",1,5,", ",3,5,")).exits(0);
    holds("1|1", "2|5", "3|5", "4|44");
  }

  @Test
  @Tag("slow")
  void takesTheRowsOfOneCheck() {
    contract("", 0);
    project.orders(1, "1,10", "2,-20", "3,x");
    project.run(0);
    String broken = project.failingRows("orders", "amount_between").value().csv();
    String unparsed = project.failingRows("orders", "records").value().csv();

    project.readmit("orders", broken.replace("-20", "20")).exits(0);
    project.readmit("orders", unparsed.replace("3,x", "3,30")).exits(0);

    holds("1|10", "2|20", "3|30");
  }

  @Test
  @Tag("slow")
  void refusesRowsThatNameNoQuarantinedRecord() {
    contract("redelivery: replace", 0);
    project.contract("other", "from: {files: 'inbox/*/other.csv'}");
    project.orders(1, "1,10", "2,-20");
    project.deliver(1, "other", "a", "1");
    project.run(0);
    String csv = edited(",2,-20,", ",2,20,");
    String header = "delivery,line,id,amount\n";

    project
        .readmit("orders", header + "1,2,1,11\n")
        .exits(2)
        .says("row 2 corrects delivery 1, line 2, which is not in quarantine");
    project
        .readmit("orders", header + "1,9,1,11\n,,7,7\n")
        .exits(2)
        .says("no such record", "row 3 does not say");
    project
        .readmit("orders", header + "1,3,2,1\n1,3,2,2\n")
        .exits(2)
        .says("the same record as row 2");
    project
        .readmit("orders", header + "1,3,2,(hidden)\n")
        .exits(2)
        .says("row 2, column amount, has the placeholder");
    project.readmit("orders", header + "1,3,2,1,5\n").exits(2).says("more cells than the header");
    project
        .readmit("orders", "id,amount\n2,20\n")
        .exits(2)
        .says("needs the columns delivery, line");
    project.readmit("other", csv).exits(2).says("belongs to the table orders");
    project.orders(1, "1,10", "2,-21");
    project.run(0);
    project.readmit("orders", csv).exits(2).says("which is replaced, so the file is out of date");
  }

  @Test
  @Tag("slow")
  void keepsOtherCellsExactlyComputesAnewAndHidesSensitiveValues() {
    project.contract(
        "orders",
        """
        from: {files: 'inbox/{region}/orders.csv', delimiter: ';'}
        max_invalid: 9
        columns:
          id: int
          region: text
          day: {type: date, parse: dd.MM.yyyy}
          email: {type: text, sensitive: true, checks: [{like: '%@%', on_fail: quarantine, max_failures: 9}]}
          amount: {type: int, compute: amount * 100}
          twice: {type: int, compute: amount * 2}
        """);
    project.write(
        "inbox/eu/orders.csv",
"""
id;day;email;amount
1;13.03.2026;a@b;1
2;04.03.2026;secret;2
3;4.3;c@d;3
4;05.03.2026;e@f;4;4
""");
    project.run(0);

    String said =
        project
            .readmit(
                "orders",
                edited(",secret,2,", ",secret@x,5,", ",4.3,", ",03.04.2026,", "e@f;4;4", "e@f;4"))
            .exits(0)
            .says("email: (hidden) -> (hidden)", "amount: 2 -> 5")
            .out();

    assertThat(said).doesNotContain("secret", "e@f");
    assertThat(project.rows("select * from orders where id > 1 order by 1"))
        .containsExactly(
            "2|eu|2026-03-04|secret@x|500|1000",
            "3|eu|2026-04-03|c@d|300|600",
            "4|eu|2026-03-05|e@f|400|800");
    holds("1|100", "2|500", "3|300", "4|400");
  }

  @Test
  @Tag("slow")
  void splitsACorrectedLineByTheHeaderOfItsOwnFile() {
    contract("", 0);
    project.contract(
        "orders",
        project.read("tables/orders.yml").replace("orders.csv'", "*.csv', delivery: folder"));
    project.deliver(1, "a", "id,amount", "1,1", "2,2,0");
    project.deliver(1, "b", "amount,id", "3,3", "4,0,4");
    project.write("inbox/1/_SUCCESS", "");
    project.run(0);

    project.readmit("orders", edited("2,2,0", "2,20", "4,0,4", "40,4")).exits(0);

    holds("1|1", "2|20", "3|3", "4|40");
  }

  @Test
  @Tag("slow")
  void aRowThatWasGivenUpReturnsOnceItsParentHasCome() {
    project.contract("orders", PipelineProject.ORDERS);
    project.contract(
        "lines",
        "from: {files: 'inbox/*/lines.csv'}\n"
            + "columns: {of: {type: int, checks: [{references: orders.id, on_fail: wait}]}}");
    project.orders(1, "1,10");
    project.deliver(1, "lines", "of", "1", "2");
    project.run(0);
    project.skip("inbox/1/lines.csv").exits(0);
    project.run(0);
    assertThat(project.readmit("lines").exits(0).value().delivery()).isNull();
    project.orders(2, "2,20");
    project.run(0);

    project.readmit("lines").exits(0);

    assertThat(project.rows("select * from lines order by 1")).containsExactly("1", "2");
  }

  @Test
  @Tag("slow")
  void survivesTheRebuildThatACorrectedFileCausesInAMerge() {
    contract("load: merge\nkey: [id]", 0);
    project.orders(1, "1,10", "2,-20");
    project.orders(2, "2,99", "3,30");
    project.run(0);
    project.readmit("orders", edited(",2,-20,", ",2,20,")).exits(0).says("(1 superseded)");

    project.orders(2, "3,30");
    project.run(0);

    holds("1|10", "2|20", "3|30");
  }

  @Test
  @Tag("slow")
  void readsAnAddedSpellingAndFollowsARenamedColumn() {
    String columns = "from: {files: 'inbox/*/orders.csv'}\nmax_invalid: 9\ncolumns: {id: int, %s}";
    project.contract("orders", columns.formatted("day: {type: date, parse: iso}"));
    project.deliver(1, "orders", "id,day", "1,2026-03-01", "2,02.03.2026", "3,never");
    project.run(0);
    String spelled = "type: date, parse: [iso, dd.MM.yyyy]";
    project.contract("orders", columns.formatted("day: {" + spelled + "}"));

    project.readmit("orders").exits(0).says("Readmitted 1 of 2");
    project.readmit("orders", edited(",never,", ",2026-03-03,")).exits(0);
    project.contract("orders", columns.formatted("sold: {" + spelled + ", aliases: [day]}"));
    project.replay("orders").exits(0);

    assertThat(project.rows("select sold from orders order by id"))
        .containsExactly("2026-03-01", "2026-03-02", "2026-03-03");
  }

  @Test
  @Tag("slow")
  void theWatermarkAndTheViolationsFollow() {
    contract(
"""
watermark: id
partition_by: [id]
checks: [{name: small, holds: amount < 15, on_fail: warn}]
""",
        0);
    project.orders(1, "1,10", "2,-20");
    project.run(0);

    project.readmit("orders", edited(",2,-20,", ",2,20,")).exits(0);

    assertThat(project.rows("select id, release from violations.orders__small"))
        .containsExactly("2|2");
    assertThat(project.status("orders").json().findValue("watermark").asText()).isEqualTo("2");
    holds("1|10", "2|20");
  }

  @Test
  @Tag("slow")
  void aReadmissionThatFailsAtItsLastStepLeavesNoEntry() {
    contract("", 0);
    project.orders(1, "1,10", "2,-20");
    project.run(0);
    String csv = edited(",2,-20,", ",2,20,");
    project.alterCatalog(
        "CREATE TRIGGER stop BEFORE INSERT ON weir_decisions BEGIN SELECT RAISE(ABORT, 'stop');"
            + " END");

    project.readmit("orders", csv).exits(3);

    assertThat(project.states("orders")).hasSize(1);
    assertThat(orders()).containsExactly("1|10");
    project.alterCatalog("DROP TRIGGER stop");
    project.readmit("orders", csv).exits(0);
    holds("1|10", "2|20");
  }

  @Test
  @Tag("slow")
  void worksOnAPostgresCatalog() {
    project.usePostgres();
    contract("", 0);
    project.orders(1, "1,10", "2,-20");
    project.run(0);

    project.readmit("orders", edited(",2,-20,", ",2,20,")).exits(0);

    holds("1|10", "2|20");
  }

  @ParameterizedTest
  @Tag("slow")
  @ValueSource(strings = {"", "load: merge\nkey: id", "load: replace\nallow_loss: true"})
  void aFileThatHasGrownKeepsItsCorrections(String keys) {
    contract(keys, 0);
    project.orders(1, "1,10", "2,-20");
    project.run(0);
    project.readmit("orders", edited(",2,-20,", ",2,20,")).exits(0);
    project.orders(1, "1,10", "2,-20", "3,3,0", "4,40");
    project.run(0).says("Readmitted 1 of 1 record.");
    project.readmit("orders", edited("\"3,3,0\"", "\"3,30\"")).exits(0);
    project.orders(1, "1,10", "2,-20", "3,3,0", "4,40", "5,-5");
    project.run(0);
    holds("1|10", "2|20", "3|30", "4|40");
  }

  @Test
  @Tag("slow")
  void aRecordThatTheSenderCompletesLosesItsCorrection() {
    contract("", 0);
    String file = "inbox/2026-03-01/orders.csv";
    project.write(file, "id,amount\n1,10\n2,-20\n3,-3");
    project.run(0);
    project.readmit("orders", edited(",2,-20,", ",2,20,", ",3,-3,", ",3,3,")).exits(0);
    project.write(file, "id,amount\n1,10\n2,-20\n3,-30\n");
    project.run(0).says("made to 1 of those records no longer apply.");
    assertThat(orders()).containsExactly("1|10", "2|20");
  }

  @Test
  @Tag("slow")
  void aValueThatWasWrittenUnderAnotherZoneIsNoCorrection() {
    String text = ORDERS.formatted("csv", "", 0) + "  at: {type: timestamptz, zone: %s}\n";
    project.contract("orders", text.formatted("UTC"));
    project.write(
        "inbox/2026-03-01/orders.csv", "id,amount,at\n1,1,\n2,-2,2026-03-01 10:00:00\n3,-3,\n");
    project.run(0);
    String csv = edited(",2,-2,", ",2,2,", ",3,-3,", ",3,3,");
    project.contract("orders", text.formatted("Europe/Berlin"));

    project.readmit("orders", csv).exits(2).says("column at, may show an old value");
    project.readmit("orders", csv.replaceFirst(".*,2,2,.*\\R", "")).exits(0);
    project.readmit("orders", edited(",2,-2,", ",2,2,")).exits(0);
    assertThat(project.rows("select id, hour(\"at\") from orders order by 1"))
        .containsExactly("1|null", "2|9", "3|null");
  }

  @Test
  @Tag("slow")
  void reportsTheWarningsOnAdmittedRecords() {
    contract("checks: [{holds: amount < 100, on_fail: warn}]", 0);
    project.orders(1, "1,10", "2,-20");
    project.run(0);
    project.orders(2, "3,10", "4,-40");
    project.run(0);

    project
        .readmit("orders", edited(",2,-20,", ",2,200,", ",4,-40,", ",4,400,"))
        .exits(0)
        .says("warning", "amount = 200", "amount = 400");
    holds("1|10", "2|200", "3|10", "4|400");
  }
}
