package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests the options and the output of {@code weir resolve}. */
class ResolveCommandTest {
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

  private CommandLineProject files;

  @BeforeEach
  void writeFamily(@TempDir Path temp) {
    files = new CommandLineProject(temp);
    files.write("in.csv", FAMILY);
  }

  /** Words that end in .csv or .yml are files of the test. */
  private CommandLineProject.Result command(String line) {
    return CommandLineProject.command(
        Stream.of(("resolve " + line).split(" ", -1))
            .map(
                word ->
                    word.matches(".*\\.(csv|yml)") ? files.root().resolve(word).toString() : word)
            .toArray(String[]::new));
  }

  private CommandLineProject.Result resolve(String options) {
    return command(("in.csv --id id --out out.csv " + options).strip());
  }

  @Test
  void writesItsFilesAndSummarisesThem() {
    files.write("rules.yml", "golden: {name: longest}");
    resolve("--rules rules.yml --golden golden.csv --doubts doubts.csv")
        .exits(0)
        .says(
            "Found 5 entities in 7 records",
            "The largest has 2 records",
            "name (full_name)",
            "phone (phone)");
    assertThat(files.read("out.csv")).startsWith("id,entity_id\n001,e");
    assertThat(files.read("golden.csv")).hasLineCount(6);
    assertThat(files.read("doubts.csv")).startsWith("a,b,decision");

    files.write("decided.csv", "a,b,decision\n005,001,same\n003,004,different\n006,gone,same\n");
    resolve("--decisions decided.csv --changes log.csv")
        .exits(0)
        .says("1 merge and 1 split", "Passed over 1 decision");
    String log = files.read("log.csv");
    resolve("--decisions decided.csv --changes log.csv").exits(0);
    assertThat(files.read("log.csv")).isEqualTo(log).hasLineCount(3);
  }

  @Test
  void saysWhatKeepsTwoRecordsApart() {
    files.write("in.csv", "id,shop,name\n1,a,Ann Lee\n2,a,Ann Lee\n");
    resolve("--source shop --explain 1 2").exits(0).says("one record from each source at most");
  }

  @Test
  void explainsFieldByField() {
    command("in.csv --id id --explain 003 004")
        .exits(0)
        .says("given name", "masha", "another form", "missing", "They are one entity.");
    var evidence = command("in.csv --id id --explain 001 005 --json").exits(0).json();
    double bits =
        evidence.get("prior").asDouble()
            + evidence.get("rival").asDouble()
            + evidence
                .get("fields")
                .valueStream()
                .mapToDouble(field -> field.get("weight").asDouble())
                .sum();
    assertThat(evidence.get("probability").asDouble())
        .isLessThan(0.1)
        .isCloseTo(1 / (1 + Math.pow(2, -bits)), org.assertj.core.data.Offset.offset(1e-9));
  }

  @Test
  void hidesTheSensitiveValuesOfATable() {
    files.contract(
        "crm",
        "from: {files: 'inbox/*/crm.csv'}\n"
            + "columns: {id: int, name: text, email: {type: text, sensitive: true}}");
    files.deliver(
        1,
        "crm",
        "id,name,email",
        "1,Орлова Юлия,secret1@example.com",
        "2,Орлов Глеб,secret2@example.com");
    files.run(0);
    assertThat(files.weir("resolve", "crm", "--id", "id", "--explain", "1", "2").exits(0).out())
        .contains("(hidden)", "orlov")
        .doesNotContain("secret");
  }

  @Test
  void refusesOptionsThatWouldLoseData() {
    command("in.csv --id id --out in.csv").exits(2).says("will not write there");
    command("in.csv --id id").exits(2).says("--out");
  }
}
