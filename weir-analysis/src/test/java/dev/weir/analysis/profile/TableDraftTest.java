package dev.weir.analysis.profile;

import static dev.weir.analysis.DataFolder.SESSION;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.analysis.DataFolder;
import dev.weir.core.Json;
import dev.weir.core.check.Tables;
import dev.weir.core.config.Environment;
import dev.weir.core.contract.Contract;
import dev.weir.core.contract.SuiteReader;
import dev.weir.core.gate.FileCheck;
import dev.weir.core.input.InputHints;
import dev.weir.core.result.Verdict;
import dev.weir.core.settings.Definitions;
import dev.weir.report.text.CheckText;
import dev.weir.report.text.ProfileText;
import dev.weir.report.text.TerminalStyle;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TableDraftTest {
  private static final String ORDERS =
      """
      SELECT i AS order_id, (hash(i, 1) % 5000)::BIGINT AS customer_id, 'user' || hash(i, 2) % 900 || '@example.com' AS email,
        ['pending', 'paid', 'NO', '007'][1 + (hash(i, 3) % 4)::INT] AS status, 'SKU-' || (9000 + i) AS sku_code,
        round(exp((hash(i, 4) % 700) / 100), 2)::DECIMAL(9,2) AS amount, (hash(i, 5) % 1000) / 7 - 50 AS score,
        TIMESTAMP '2026-01-01' + to_hours(i) AS created_at, if(i % 9 = 0, 'ring twice', NULL) AS note
      FROM range(FIRST, LAST) t(i)\
      """;

  private static String orders(int first, int last) {
    return ORDERS.replace("FIRST", "" + first).replace("LAST", "" + last);
  }

  @TempDir Path folder;
  private DataFolder files;
  private String contract;

  /** Holds an exit code with the text that a user would see. */
  private record Printed(int exit, String text) {
    Printed exits(int expected) {
      assertThat(exit).as(text).isEqualTo(expected);
      return this;
    }

    Printed says(String... parts) {
      assertThat(text).contains(parts);
      return this;
    }
  }

  @BeforeEach
  void start() {
    files = new DataFolder(folder);
  }

  /** Drafts the contract that {@link #check} then uses. */
  private Printed draft(String data) {
    TableDraft draft =
        TableDraft.of(
            SESSION, FileCheck.find(SESSION, data, InputHints.NONE), UnaryOperator.identity());
    contract = draft.contract(data, InputHints.NONE);
    TerminalStyle plain = new TerminalStyle(false);
    return new Printed(
        0,
        ProfileText.of(data, draft.profile(), draft.notes(), plain)
            + ProfileText.hidden(draft.hidden(), plain));
  }

  private Printed check(String data) {
    Contract read =
        SuiteReader.read(
            Path.of(files.write("draft.yml", contract)),
            data,
            Map.of(),
            Definitions.builtIn(),
            new Environment(Map.of()),
            note -> {});
    Verdict verdict = FileCheck.run(SESSION, data, read, Tables.NONE);
    return new Printed(
        verdict.exitCode().number(), CheckText.of(data, verdict, new TerminalStyle(false)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "parquet", "jsonl"})
  void aDraftPassesLaterDataAndCatchesFaults(String format) {
    String own = files.copy(orders(1, 400), "orders." + format);
    String later = orders(200_000, 203_000);

    assertThat(draft(own).says("399 rows", "pending").text() + contract)
        .doesNotContain("example.com");
    check(own).exits(0);
    check(files.copy(later, "later." + format)).exits(0);
    check(files.copy(orders(500, 503), "few." + format)).exits(0);
    for (String fault :
        List.of("200001 AS order_id", "'lost' AS status", "'nobody' AS email", "-1 AS amount")) {
      String column = fault.replaceFirst(".* ", "");
      String broken =
          "SELECT * REPLACE (if(order_id = 200002, "
              + fault.replace(" AS ", ", " + column + ") AS ")
              + ") FROM ("
              + later
              + ")";
      check(files.copy(broken, "broken." + format)).exits(1).says(column + "_");
    }
  }

  @Test
  void spellingsAndPlaceholdersAreKept() {
    String header = "Paid On;Sum, €;zip;weight;country\n";
    draft(
            files.write(
                "a.csv",
                header + "31/01/2026;1.234,50;10115;NA;DE\n01/02/2026;7,25;20095;1.5;FR\n1;2\n"))
        .says("left out 1 malformed record");

    assertThat(contract).contains("parse: 'dd/MM/yyyy'", "missing: [NA]", "max_invalid: 67%");
    check(folder + "/a.csv").exits(0);
    check(files.write("b.csv", header + "02/03/2026;1.100;01067;2.25;DE\n")).exits(0);

    draft(files.write("c.csv", "country,weight\nNA,1\nDE,NA\nFR,2\n"));
    assertThat(contract).doesNotContain("\nmissing").contains("type: bigint\n    missing: [NA]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "jsonl"})
  void aStrayTextLeavesNumbersNumbers(String format) {
    String rows =
        "SELECT i AS id, if(i = 250, STRAY::JSON, (i * 0.25)::JSON) AS amount FROM range(400) t(i)"
            .replace("STRAY", "'\"pending\"'");
    String own =
        files.copy(
            format.equals("csv") ? "SELECT id, amount ->> '$' AS amount FROM (" + rows + ")" : rows,
            "sums." + format);

    draft(own);
    assertThat(contract)
        .contains("type: decimal(18,2)  # numbers but for 'pending'", "max_invalid: 1%");
    check(own).exits(0);
    check(files.copy("SELECT i AS id, 'x' AS amount FROM range(50) t(i)", "words.csv")).exits(1);
  }

  @Test
  void aStrayThatMayBePersonalIsNotNamed() {
    draft(
        files.copy(
            "SELECT i AS id, if(i = 250, 'ann@example.com', i::TEXT) AS amount, if(i = 9, '007',"
                + " i::TEXT) AS agent FROM range(400) t(i)",
            "sums.csv"));
    assertThat(contract)
        .doesNotContain("example.com")
        .contains("1 stray text", "agent:\n    type: text");
  }

  @Test
  void aCounterIsTheKeyAndRareConstantsAreAClosedSet() {
    String rows =
        "SELECT hash(i) % 9000000 AS order_id, i * 5000 + 17 AS txn_id, 'P' || hash(i, 1) AS"
            + " payment_number, CASE WHEN i > 297 THEN 'on_hold' WHEN i % 2 = 0 THEN 'paid' ELSE"
            + " 'open' END AS state FROM range(300) t(i)";

    draft(files.copy(rows, "shop_payments_export.csv"));
    assertThat(contract).contains("key: [payment_number]", "- in: [on_hold, open, paid]\nchecks:");
    draft(files.copy(rows, "ledger.csv"));
    assertThat(contract).contains("key: [txn_id]");
    draft(files.copy("SELECT txn_id AS id, * FROM (" + rows + ")", "payments.csv"));
    assertThat(contract).contains("key: [id]", "- unique  # it identifies a row too");
  }

  @Test
  void nestedNumbersGetRoomToo() {
    draft(files.write("a.jsonl", "{\"at\": {\"lat\": 52.5, \"path\": [13.4049541]}}\n"));

    check(files.write("b.jsonl", "{\"at\": {\"lat\": 52.525, \"path\": [13.404954123456789]}}\n"))
        .exits(0);
  }

  @Test
  void anyNameAndValueSurvivesTheDraft() {
    List<String> odd =
        List.of(
            "null",
            "true",
            "1e3",
            "a: b",
            "#x",
            "it's",
            "\"q\"",
            " pad ",
            "- x",
            "*",
            "a.b",
            "x[]",
            "${env:HOME}",
            "\u202Eevil",
            "two\nlines",
            "\u0085",
            "\\n",
            "да",
            "😀",
            "~");
    String rows =
        IntStream.range(0, 200)
            .mapToObj(
                i ->
                    Json.compact(
                        odd.stream()
                            .collect(
                                Collectors.toMap(
                                    name -> name,
                                    name ->
                                        name.equals("a.b")
                                            ? (Object) i
                                            : odd.get(i % odd.size())))))
            .collect(Collectors.joining("\n"));
    String data = files.write("odd.jsonl", rows);

    assertThat(draft(data).text()).doesNotContain("\u202E");
    assertThat(contract).contains("- in: [");
    assertThat(check(data).exits(0).text()).doesNotContain("warn");
  }

  @Test
  void everyTypeOfAFileIsDeclared() {
    String data =
        files.copy(
            """
            SELECT uuid() AS id, (i / 10)::FLOAT AS f, [i, 2] AS l, {'a b': i, 'c': {'d': 1}} AS s, {'lat': 1.5} AS t, MAP {'k': i} AS m, TIME '10:00' AS clock,
              TIMESTAMP_NS '2026-01-01' AS ns, now() AS tz, if(i = 3, 'nan'::DOUBLE, i) AS n, 1e300 * i AS huge, 1e-300 * i AS tiny, i::UBIGINT AS u,
              NULL::INT AS nothing, i % 2 = 0 AS flag, if(i = 1, DATE '9999-12-31', DATE '2026-01-01') AS until
            FROM range(300) t(i)\
            """,
            "all.parquet");

    draft(data).says("s.c.d");
    check(data).exits(0);
    draft(files.copy("SELECT 1 AS id WHERE false", "none.parquet")).says("0 rows");
    check(folder + "/none.parquet").exits(0);
  }

  @Test
  void thinEvidenceOnlyWarnsWhileGrossFaultsStillBlock() {
    String rows =
        """
        SELECT i AS id, CASE WHEN i = 7 THEN 'held' WHEN i = 400 THEN 'lost' ELSE 'paid' END AS status,
          CASE WHEN i % 100 = 3 THEN 'Western' WHEN i = 401 THEN 'Musical' ELSE 'Drama' END AS genre,
          CASE WHEN i = 9 THEN 500 WHEN i = 402 THEN 90000 ELSE 0 END AS cost,
          if(i = 403, NULL, 'Film ' || md5(i::TEXT)) AS title,
          nullif(i % 2, 0) AS a, nullif(i % 3, 0) AS b, nullif(i % 4, 0) AS c, nullif(i % 5, 0) AS d, nullif(i % 6, 0) AS e
        FROM range(600) t(i)\
        """;
    draft(files.copy(rows + " WHERE i < 300", "films.csv"));
    String later = rows + " WHERE i >= 300";
    check(files.copy(later, "later.csv"))
        .exits(0)
        .says("'lost'")
        .says("'Musical'")
        .says("90000")
        .says("title = null");
    check(files.copy("SELECT * REPLACE (-cost AS cost) FROM (" + later + ")", "later.csv"))
        .exits(1);
    check(files.copy("SELECT * REPLACE (NULL AS title) FROM (" + later + ")", "later.csv"))
        .exits(1);
  }
}
