package dev.weir.entities;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.core.ExitCode;
import dev.weir.core.Scratch;
import dev.weir.core.WeirException;
import dev.weir.core.check.Dataset;
import dev.weir.core.config.Node;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.EngineSettings;
import dev.weir.core.input.InputHints;
import dev.weir.core.sql.Relation;
import dev.weir.entities.synthetic.Population;
import dev.weir.pipeline.fixture.PipelineProject;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FileResolutionTest {
  private static final String FAMILY =
      """
      id,name,born,phone,address,seen
      001,Иванов Пётр Сергеевич,05.03.1961,+7 916 123-45-67,"ул. Ленина, д. 5, кв. 12",01.02.2025
      002,Petr Ivanov,1961-03-05,89161234567,Lenina 5-12,15.01.2026
      003,Иванова Мария Петровна,17.08.1990,+7 916 123-45-67,"ул. Ленина, д. 5, кв. 12",03.03.2024
      004,Masha Ivanova,1990-08-17,нет,Lenina 5-12,02.02.2026
      005,Иванов Сергей Петрович,02.12.1987,+7 916 123-45-67,"ул. Ленина, д. 5, кв. 12",04.04.2025
      006,Кузнецова Ольга,01.01.1900,0000000000,Садовая 1,05.05.2025
      007,Щукин Илья,01.01.1900,0000000000,Мира 77,06.06.2025
      """;

  private static final EngineSession SESSION = EngineSettings.DEFAULT.open(Scratch::temporary);

  private final List<String> notes = new ArrayList<>();
  private PipelineProject files;

  @BeforeEach
  void writeFamily(@TempDir Path temp) {
    files = new PipelineProject(temp);
    files.write("in.csv", FAMILY);
  }

  @AfterAll
  static void close() {
    SESSION.close();
  }

  private EntityResolution resolve() {
    return resolve("id", "in");
  }

  /** Resolves CSV files, with the rules and the decisions that the test has written. */
  private EntityResolution resolve(String id, String... names) {
    Path rules = file("rules.yml");
    Path decided = file("decided.csv");
    List<EntityInput> inputs = new ArrayList<>();
    for (String name : names) {
      Dataset rows =
          EntityInput.read(SESSION, file(name + ".csv").toString(), InputHints.NONE, notes::add);
      inputs.add(EntityInput.of(name, rows, Node.of("--id", id)));
    }
    ResolutionFiles outputs =
        new ResolutionFiles(
            file("out.csv"),
            file("golden.csv"),
            file("doubts.csv"),
            null,
            Files.exists(decided) ? decided : null,
            null);
    EntityResolution resolution =
        outputs.resolve(
            SESSION,
            inputs,
            Files.exists(rules) ? EntityRules.read(rules) : EntityRules.NONE,
            notes::add);
    outputs.write(resolution, Instant.EPOCH);
    return resolution;
  }

  private Path file(String name) {
    return files.root().resolve(name);
  }

  private static void assertRefused(ThrowingCallable call, ExitCode exit, String... parts) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(WeirException.class, e -> assertThat(e.exitCode()).isEqualTo(exit))
        .hasMessageContainingAll(parts);
  }

  private Map<String, String> entities() {
    return files
        .read("out.csv")
        .lines()
        .skip(1)
        .map(line -> line.split(",", -1))
        .collect(
            Collectors.toMap(
                cells -> cells.length > 2 ? cells[2] + ":" + cells[0] : cells[0],
                cells -> cells[1]));
  }

  private List<String> groups() {
    Map<String, List<String>> groups = new HashMap<>();
    new TreeMap<>(entities())
        .forEach(
            (id, entity) -> groups.computeIfAbsent(entity, unused -> new ArrayList<>()).add(id));
    return groups.values().stream().map(ids -> String.join(" ", ids)).sorted().toList();
  }

  private void decide(String... lines) {
    files.write("decided.csv", "a,b,decision\n" + String.join("\n", lines) + "\n");
  }

  @Test
  void joinsSpellingsAndKeepsRelativesApart() {
    EntityResolution.Summary summary = resolve().summary();
    assertThat(List.of(summary.entities(), summary.records())).containsExactly(5, 7);
    assertThat(summary.columns())
        .containsEntry("name", "full_name")
        .containsEntry("phone", "phone");
    assertThat(files.read("out.csv")).startsWith("id,entity_id\n001,e");
    assertThat(groups()).containsExactly("001 002", "003 004", "005", "006", "007");
  }

  @ParameterizedTest
  @CsvSource({"russian, 0.97", "companies, 0.95", "households, 0.95"})
  void reachesItsF1OnSyntheticData(String kind, double least) {
    Population population = Population.named(kind, 7).grow(1_500);
    files.write("in.csv", population.csv());
    resolve();
    assertThat(population.f1(entities())).isGreaterThan(least);
  }

  @Test
  void inventsNoDuplicatesWhereThereAreNone() {
    files.write("in.csv", Population.named("distinct", 7).grow(1_500).csv());
    resolve();
    assertThat(Population.pairs(entities().values().stream())).isLessThan(4);
  }

  /** A made-up word, which is more than two slips from nearly all others. */
  private static String word(Random random) {
    StringBuilder word = new StringBuilder();
    for (int i = 0; i < 4; i++) {
      word.append("bdglmnprstvz".charAt(random.nextInt(12)));
      word.append("aeou".charAt(random.nextInt(4)));
    }
    return word.toString();
  }

  private static String oneOf(Random random, String words) {
    String[] all = words.split(" ", -1);
    return all[random.nextInt(all.length)];
  }

  /** Resolves the rows, of which the first twenty come twice, and expects just those to match. */
  private void findsOnlyTheRepeated(String header, List<String> rows) {
    StringBuilder csv = new StringBuilder("id," + header + "\n");
    List<String> repeated = new ArrayList<>();
    for (int i = 0; i < rows.size(); i++) {
      csv.append("a" + i + "," + rows.get(i) + "\n");
      if (i < 20) {
        csv.append("b" + i + "," + rows.get(i) + "\n");
        repeated.add("a" + i + " b" + i);
      }
    }
    files.write("in.csv", csv.toString());
    resolve();
    assertThat(groups().stream().filter(group -> group.contains(" ")))
        .containsExactlyInAnyOrderElementsOf(repeated);
  }

  @Test
  void namesakesStayApartWhereDuplicatesAreRare() {
    Random random = new Random(1);
    List<String> rows = new ArrayList<>();
    for (int i = 0; i < 1_500; i++) {
      String patronymic = oneOf(random, "Иванов Петров Олегов Львов Юрьев Сергеев Андреев Борисов");
      String name =
          i % 10 == 0
              ? oneOf(random, "А. И. О. П. Н. В.") + patronymic.charAt(0) + "."
              : i % 2 == 0
                  ? oneOf(random, "Иван Олег Пётр Андрей Никита Вадим") + " " + patronymic + "ич"
                  : oneOf(random, "Анна Ольга Ирина Полина Нина Вера") + " " + patronymic + "на";
      String family = word(random) + (i % 2 == 0 ? "nov " : "nova ");
      rows.add(family + name + ",89" + (100_000_000 + random.nextInt(900_000_000)));
    }
    findsOnlyTheRepeated("ФИО,Телефон", rows);
  }

  @Test
  void subsidiariesStayApartWhereDuplicatesAreRare() {
    Random random = new Random(1);
    List<String> rows = new ArrayList<>();
    for (int i = 0; i < 1_000; i++) {
      String name = word(random) + " " + oneOf(random, "Motors Foods Capital Logistics");
      String address = " Ltd," + (1 + random.nextInt(99)) + " " + word(random) + " Street";
      rows.add(name + address);
      if (i % 10 == 9) {
        rows.add(name + " " + oneOf(random, "Europe Finance Holdings") + address);
      }
    }
    findsOnlyTheRepeated("company,address", rows);
  }

  @Test
  void nextModelOfARangeIsAnotherProduct() {
    Random random = new Random(1);
    StringBuilder csv = new StringBuilder("id,shop,title,model_no\n");
    List<String> same = new ArrayList<>();
    for (int i = 0; i < 200; i++) {
      String title = word(random) + " " + word(random) + " wireless optical mouse ";
      String model = "K" + (10_000 + random.nextInt(90_000));
      csv.append("a" + i + ",a," + title + "black," + model + "1\n");
      csv.append("b" + i + ",b," + title + (i < 40 ? "black," : "white,") + model);
      csv.append(i < 40 ? "1\n" : "2\n");
      if (i < 40) {
        same.add("a" + i + " b" + i);
      }
    }
    files.write("in.csv", csv.toString());
    files.write("rules.yml", "source: shop");
    resolve();
    assertThat(groups().stream().filter(group -> group.contains(" ")))
        .containsExactlyInAnyOrderElementsOf(same);
  }

  @Test
  void companyNamesAreComparedWordByWord() {
    files.write(
        "in.csv",
        """
        id,company
        1,Ashford Property Management Ltd
        2,Ashford Property Mgmt Limited
        3,Oakford Property Management Ltd
        4,Thornley Engineering LLC
        5,Thornley Eng.
        6,Thornley Ind.
        """);
    resolve();
    assertThat(groups()).containsExactly("1 2", "3", "4 5", "6");
  }

  @Test
  void resultDoesNotDependOnRowOrder() {
    Population population = Population.named("russian", 3).grow(600);
    files.write("in.csv", population.csv());
    resolve();
    List<String> outputs = List.of("out.csv", "golden.csv", "doubts.csv");
    List<String> first = outputs.stream().map(files::read).toList();
    files.write("in.csv", population.shuffle().csv());
    // An earlier result would lend its ids.
    files.write("out.csv", "");
    resolve();
    assertThat(outputs.stream().map(files::read)).containsExactlyElementsOf(first);
  }

  @Test
  void resultDoesNotDependOnThreads() throws Exception {
    files.write("in.csv", Population.named("companies", 3).grow(1_000).csv());
    List<List<?>> results = new ArrayList<>();
    for (int threads : List.of(1, 8)) {
      try (EngineSession session = EngineSettings.DEFAULT.open(Scratch::temporary)) {
        session.engine().rows(new Relation.UserQuery("SET threads = " + threads + "; SELECT 1"));
        assertThat(
                session
                    .engine()
                    .rows(new Relation.UserQuery("SELECT current_setting('threads') AS n"))
                    .get(0)
                    .count("n"))
            .isEqualTo(threads);
        Dataset data =
            EntityInput.read(
                session, files.root().resolve("in.csv").toString(), InputHints.NONE, note -> {});
        EntityResolution resolution =
            new EntityResolution(
                session,
                List.of(new EntityInput("in", data, "id")),
                EntityRules.NONE,
                null,
                null,
                note -> {});
        results.add(
            Stream.concat(resolution.records().rows(), resolution.doubts().rows()).toList());
      }
    }
    assertThat(results.get(0)).isEqualTo(results.get(1));
  }

  @Test
  void goldenValuesFollowTheirRulesAndNameTheirRecords() {
    files.write(
        "rules.yml", "golden: {name: longest, address: {latest: seen}}\ncolumns: {seen: ignore}");
    resolve();
    assertThat(files.read("golden.csv").lines())
        .hasSize(6)
        .contains(
            "entity_id,name,born,phone,address,seen,name_from,born_from,phone_from,address_from,seen_from",
            entities().get("003")
                + ",Иванова Мария Петровна,17.08.1990,+7 916 123-45-67,Lenina"
                + " 5-12,03.03.2024,003,003,003,004,003",
            entities().get("007") + ",Щукин Илья,,,Мира 77,06.06.2025,007,,,007,007");
  }

  @Test
  void mostFrequentValueCountsSpellingsTogether() {
    files.write(
        "in.csv",
        """
        id,inn,phone
        1,7701234560,495 111-22-33
        2,7701234560,+7 916 000-11-22
        3,7701234560,89160001122
        """);
    files.write("rules.yml", "must_match: inn");
    resolve();
    assertThat(files.read("golden.csv")).endsWith(",7701234560,+7 916 000-11-22,1,2\n");
  }

  @Test
  void idsSurviveNewRecordsAndTheLossOfOld() {
    resolve();
    Map<String, String> before = entities();
    files.write(
        "in.csv",
        FAMILY.replaceFirst("001,", "000,") + "008,Ivanova Mariya,17/08/1990,9161234567,,\n");
    resolve();
    assertThat(entities())
        .containsEntry("000", before.get("001"))
        .containsEntry("008", before.get("003"))
        .containsEntry("005", before.get("005"));
    assertThat(files.root().resolve("out.changes.csv")).doesNotExist();
  }

  @Test
  void decisionsAreObeyedAndTheirMergesAndSplitsRecorded() {
    resolve();
    Map<String, String> before = entities();
    decide("005,001,Same", "003,004,different", "006,007,", "006,gone,same");
    EntityResolution.Summary summary = resolve().summary();
    assertThat(List.of(summary.merges(), summary.splits())).containsExactly(1L, 1L);
    assertThat(notes).anyMatch(note -> note.startsWith("Passed over 1 decision"));
    assertThat(groups()).containsExactly("001 002 005", "003", "004", "006", "007");
    resolve();
    assertThat(
            files
                .read("out.changes.csv")
                .lines()
                .skip(1)
                .map(line -> line.substring(line.indexOf(',') + 1)))
        .containsExactlyInAnyOrder(
            "merge," + before.get("005") + "," + before.get("001") + ",1",
            "split," + before.get("003") + "," + entities().get("004") + ",1");
  }

  @Test
  void contradictoryDecisionsAreRefused() {
    decide("001,005,same", "005,006,same", "006,001,different");
    assertRefused(this::resolve, ExitCode.DATA_FAILED, "contradict", "001 and 006");
    decide("001,005,maybe");
    assertRefused(this::resolve, ExitCode.DATA_FAILED, "'maybe'");
    assertThat(files.root().resolve("out.csv")).doesNotExist();
  }

  @Test
  void rulesOutrankTheModelAndSkipPlaceholders() {
    files.write("rules.yml", "must_match: [phone]");
    resolve();
    assertThat(groups())
        .anyMatch(group -> group.matches("001 002 003 (004 )?005"))
        .contains("006", "007");
    files.write("rules.yml", "must_match: [phone]\nnever_match: [born]");
    assertThat(resolve().explain("001", "003").obstacle())
        .isEqualTo("a never_match rule keeps them apart");
    assertThat(groups()).containsExactly("001 002", "003 004", "005", "006", "007");
  }

  @Test
  void filesMayHaveOtherColumnsAndTheSameIds() {
    files.write(
        "crm.csv",
        """
        id,ФИО,Дата рождения,Телефон
        1,Орлова Юлия Петровна,09.07.1984,8 903 111 22 33
        2,Орлов Глеб Ильич,01.02.1980,8 903 111 22 33
        """);
    files.write(
        "shop.csv",
        """
        ID,last_name,first_name,dob,mobile
        1,Orlov,Gleb,1980-02-01,+79031112233
        2,Yulia,Orlova,1984-07-09,
        """);
    EntityResolution resolution = resolve("id", "crm", "shop");
    assertThat(groups()).containsExactly("crm:1 shop:2", "crm:2 shop:1");
    assertRefused(() -> resolution.explain("1", "2"), ExitCode.INVALID, "SOURCE:ID");
    assertThat(resolution.explain("crm:1", "shop:2").sameEntity()).isTrue();
  }

  @Test
  void sourceAllowsOneRecordOfEachInAnEntity() {
    files.write(
        "in.csv",
        """
        id,shop,title
        1,a,Acme cordless phone with answering machine KX-T310 black
        2,a,Acme cordless phone with answering machine KX-T320 black
        3,b,ACME KXT320 Cordless Phone with Answering Machine
        4,b,ACME KXT310 Cordless Phone with Answering Machine
        5,b,Garden hose reel of thirty metres on wheels
        """);
    files.write("rules.yml", "source: shop");
    resolve();
    assertThat(groups()).containsExactly("1 4", "2 3", "5");
  }

  @Test
  void namesAloneAreEnoughForCompanies() {
    files.write(
        "in.csv",
        """
        id,name
        1,ООО «Северный Ветер»
        2,Severnyy Veter LLC
        3,"Северный Ветре, ООО"
        4,ООО Южный Берег
        5,Школа №15
        6,Школа №16
        """);
    resolve();
    assertThat(groups()).containsExactly("1 2 3", "4", "5", "6");
  }

  @Test
  void twinsAndSonsNamedAfterTheirFathersStayApart() {
    files.write(
        "in.csv",
        """
        id,first_name,last_name,dob,address,phone
        1,John,Carter,1960-04-02,12 Elm Street,202-555-0111
        2,Jon,Carter,04/02/1960,12 Elm St,(202) 555-0111
        3,John,Carter,1991-10-23,12 Elm Street,202-555-0111
        4,Emma,Carter,1995-06-14,12 Elm Street,202-555-0111
        5,Olivia,Carter,1995-06-14,12 Elm Street,202-555-0111
        6,Carter,Emma,06/14/1995,12 Elm St.,2025550111
        """);
    resolve();
    assertThat(groups()).containsExactly("1 2", "3", "4 6", "5");
  }

  @Test
  void formulasAreDefusedInIdsToo() {
    files.write("in.csv", "id,=note\n=1+1,@SUM(A1)\n");
    resolve();
    assertThat(entities()).containsOnlyKeys("'=1+1");
    assertThat(files.read("golden.csv"))
        .contains("entity_id,'=note,'=note_from", ",'@SUM(A1),'=1+1");
    // The escaped id is still the record's, so its entity keeps the id that it had.
    files.write("out.csv", "id,entity_id\n'=1+1,kept\n");
    resolve();
    assertThat(entities()).containsEntry("'=1+1", "kept");
  }

  @ParameterizedTest
  @ValueSource(strings = {"id,name\n", "id\n1\n2\n", "id,name\n1,\n2,\n", "id,name\n1,Ann Lee\n"})
  void nextToNothingResolves(String data) {
    files.write("in.csv", data);
    resolve();
    assertThat(groups()).hasSize((int) data.lines().count() - 1);
  }

  @Test
  void badInputIsNamed() {
    assertRefused(() -> resolve("nam", "in"), ExitCode.INVALID, "no column 'nam'", "'name'");
    assertRefused(() -> resolve("phone", "in"), ExitCode.DATA_FAILED, "repeats an earlier id");

    files.write("rules.yml", "golden: {nme: longest}");
    assertRefused(this::resolve, ExitCode.INVALID, "rules.yml:1", "'name'");
    files.write("rules.yml", "golden: {name: latest}");
    assertRefused(this::resolve, ExitCode.INVALID, "{latest: COLUMN}");
    files.write("rules.yml", "{}");
    files.write("in.csv", "id,name\n1,Ann\n,Bob\n");
    assertRefused(this::resolve, ExitCode.DATA_FAILED, "empty in 1 record");
    files.write("in.csv", "id,name\n1,Ann\n2,Bob,x\n3,Cy\n");
    assertRefused(this::resolve, ExitCode.DATA_FAILED, "malformed record", "line 3");
  }

  @Test
  void systemsWithTheirOwnIdsHeadingsAndDatesMakeOneRecord() {
    files.write(
        "crm.csv",
        """
        customer_id,first_name,last_name,Birthday
        1,Anna,Keller,03/07/1985
        2,Tom,Ray,12/25/1970
        """);
    files.write(
        "shop.csv",
        "UserID,forename,surname,dob\n3,Anna,Keller,07/03/1985\n4,Eva,Lind,25/11/1990\n");
    files.write(
        "bills.csv",
        """
        account,surname,given name,birth_year,birth_month,birth_day
        5,RAY,THOMAS,1970.0,12.0,25.0
        6,Moss,Ida,1950,,
        """);
    files.write("rules.yml", "golden: {forename: longest}");

    EntityResolution resolution = resolve("customer_id,UserID,account", "crm", "shop", "bills");
    assertThat(files.read("golden.csv"))
        .startsWith("entity_id,first_name,last_name,Birthday,first_name_from,")
        .contains(",THOMAS,Ray,12/25/1970,", ",Ida,Moss,1950,")
        .hasLineCount(5);
    assertThat(resolution.explain("1", "3").fields())
        .anyMatch(
            line ->
                List.of(line.field(), line.a(), line.b(), line.comparison())
                    .equals(List.of("Birthday", "19850307", "19850307", "equal")));
    assertRefused(() -> resolve("customer_id", "crm", "shop"), ExitCode.INVALID, "list them all");
  }

  @Test
  void branchesOfAChainStayApartThoughTheyShareAllButTheirAddresses() {
    Random random = new Random(1);
    Supplier<String> word =
        () ->
            random
                .ints(7, 'a', 'z' + 1)
                .mapToObj(Character::toString)
                .collect(Collectors.joining());
    StringBuilder csv = new StringBuilder("id,site name,address,phone,agency,web,manager\n");
    for (int chain = 0; chain < 20; chain++) {
      String brand = word.get() + " " + word.get();
      String shared =
          "," + (2_000_000 + random.nextInt(7_000_000)) + "," + brand + "," + word.get();
      for (int site = chain * 6; site < chain * 6 + 6; site++) {
        String name = brand + " " + word.get() + " day care";
        String address = (1 + random.nextInt(900)) + " " + word.get() + " Street";
        String manager = site % 5 == 0 ? "John " + word.get() : "";
        csv.append(site + "a," + name + "," + address + shared + "," + manager + "\n");
        csv.append(site + "b," + name + " center," + address + shared + ",\n");
      }
    }
    files.write("in.csv", csv.toString());
    EntityResolution.Summary summary = resolve().summary();
    assertThat(summary.entities()).isEqualTo(120);
    assertThat(summary.largest()).isEqualTo(2);
  }
}
