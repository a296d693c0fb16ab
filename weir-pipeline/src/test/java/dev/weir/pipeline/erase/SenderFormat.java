package dev.weir.pipeline.erase;

import static dev.weir.formats.fixture.TestWorkbooks.number;
import static dev.weir.formats.fixture.TestWorkbooks.row;
import static dev.weir.formats.fixture.TestWorkbooks.text;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.weir.core.Json;
import dev.weir.core.Lists;
import dev.weir.formats.fixture.TestArchives;
import dev.weir.formats.fixture.TestAvroFiles;
import dev.weir.formats.fixture.TestWorkbooks;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** Writes the same people in each of the ways in which senders do. */
enum SenderFormat {
  CSV("csv"),
  CSV_IN_UTF_16("csv"),
  CSV_WITH_TITLE_AND_TOTAL("csv"),
  CSV_IN_GZIP("csv.gz"),
  CSV_IN_ZIP("zip"),
  JSON_LINES("jsonl"),
  JSON_ON_ONE_LINE("json"),
  JSON_IN_ENVELOPE("json"),
  JSON_BY_COLUMN("json"),
  JSON_SPLIT("json"),
  XML("xml"),
  WORKBOOK("xlsx"),
  PARQUET("parquet"),
  AVRO("avro");

  /** The contracts of the tests leave {@code note} out at first. */
  record Person(int id, String note, int points) {
    String email() {
      return "person" + id + "@example.org";
    }

    private String csv() {
      return "%s,%s,\"%s\",%s\n".formatted(id, email(), note.replace("\"", "\"\""), points);
    }

    private String json() {
      return "{\"id\":%s,\"email\":\"%s\",\"note\":%s,\"points\":%s}"
          .formatted(id, email(), Json.compact(note), points);
    }
  }

  private static final String HEADER = "id,email,note,points\n";

  final String extension;

  SenderFormat(String extension) {
    this.extension = extension;
  }

  byte[] write(List<Person> people) throws IOException, SQLException {
    String csv = HEADER + each(people, Person::csv, "");
    String array = "[" + each(people, Person::json, ",") + "]";
    int half = people.size() / 2;
    return switch (this) {
      case CSV -> csv.getBytes(UTF_8);
      case CSV_IN_UTF_16 -> csv.getBytes(UTF_16);
      case CSV_WITH_TITLE_AND_TOTAL ->
          ("Members\n\n" + csv + "Total,,," + people.stream().mapToInt(Person::points).sum() + "\n")
              .getBytes(UTF_8);
      case CSV_IN_GZIP -> TestArchives.gzip(csv);
      case CSV_IN_ZIP ->
          TestArchives.zip(
              "a.csv", HEADER + each(people.subList(0, half), Person::csv, ""),
              "b.csv", HEADER + each(people.subList(half, people.size()), Person::csv, ""),
              "README.txt", each(people, Person::email, "\n"));
      case JSON_LINES -> (each(people, Person::json, "\n") + "\n").getBytes(UTF_8);
      case JSON_ON_ONE_LINE -> array.getBytes(UTF_8);
      case JSON_IN_ENVELOPE ->
          "{\"to\":\"%s\",\n\"data\":%s}"
              .formatted(each(people, Person::email, " "), array)
              .getBytes(UTF_8);
      case JSON_BY_COLUMN ->
          Json.compact(
                  new TreeMap<>(
                      Map.of(
                          "id",
                          Lists.map(people, Person::id),
                          "email",
                          Lists.map(people, Person::email),
                          "note",
                          Lists.map(people, Person::note),
                          "points",
                          Lists.map(people, Person::points))))
              .getBytes(UTF_8);
      case JSON_SPLIT ->
          "{\"columns\":[\"id\",\"email\",\"note\",\"points\"],\"data\":%s}"
              .formatted(
                  Json.pretty(
                      Lists.map(people, it -> List.of(it.id, it.email(), it.note, it.points))))
              .getBytes(UTF_8);
      case XML ->
          ("<people>\n" + each(people, SenderFormat::xml, "\n") + "</people>").getBytes(UTF_8);
      case WORKBOOK -> workbook(people);
      case PARQUET -> parquet(people);
      case AVRO ->
          TestAvroFiles.avro(
              "deflate",
              "{'name':'id','type':'int'},{'name':'email','type':'string'},{'name':'note','type':'string'},{'name':'points','type':'long'}",
              people.stream().map(Person::json).toArray(String[]::new));
    };
  }

  private static String each(List<Person> people, Function<Person, String> text, String between) {
    return people.stream().map(text).collect(joining(between));
  }

  private static String xml(Person it) {
    return "<person id='%s'><email>%s</email><note>%s</note><points>%s</points></person>"
        .formatted(it.id, it.email(), it.note, it.points);
  }

  private static byte[] workbook(List<Person> people) throws IOException {
    StringBuilder rows =
        new StringBuilder(row(1, text("id"), text("email"), text("note"), text("points")));
    for (int i = 0; i < people.size(); i++) {
      Person it = people.get(i);
      rows.append(
          row(i + 2, number("" + it.id), text(it.email()), text(it.note), number("" + it.points)));
    }
    return TestWorkbooks.book(
        false, rows.toString(), row(1, text(each(people, Person::email, " "))));
  }

  private static byte[] parquet(List<Person> people) throws IOException, SQLException {
    Path file = Files.createTempFile("people", ".parquet");
    String rows =
        each(
            people,
            it -> "(%s,'%s','%s',%s)".formatted(it.id, it.email(), it.note, it.points),
            ",");
    try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
        Statement copy = duckDb.createStatement()) {
      copy.execute(
          ("COPY (SELECT *, uuid() AS token, [1.5] AS scores, '\\xAA'::BLOB AS photo, MAP {'a': 1}"
               + " AS tags, INTERVAL 1 DAY AS term, TIMESTAMP_NS '2026-01-01 00:00:00.123456789' AS"
               + " seen FROM (VALUES %s) t(id, email, note, points)) TO '%s'")
              .formatted(rows, file));
      return Files.readAllBytes(file);
    } finally {
      Files.delete(file);
    }
  }
}
