package dev.weir.jdbc.postgres;

import dev.weir.core.Json;
import dev.weir.core.config.JsonConfigParser;
import dev.weir.core.config.Node;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Records what a snapshot saw of a PostgreSQL table, as JSON in the catalog. In a cursor of lake
 * format 1, {@code database} and {@code definitions} are empty.
 *
 * @param identity the server and the columns. Another server may have reused transaction ids.
 * @param database the database's id, because a copy of it has the same ids of tables and writers
 * @param definitions a digest of how the values of each of the {@code parts} were read
 * @param appends whether the read noted the rows that were removed
 * @param seen the transactions from {@code xmin} on that wrote {@code seenRows} of the rows
 */
public record CommitCursor(
    String identity,
    String database,
    List<Long> parts,
    List<String> definitions,
    boolean appends,
    long xmin,
    long xmax,
    long rows,
    List<Long> seen,
    long seenRows) {

  /** Returns nothing for a text that is not JSON, such as a whole read stores. */
  static Optional<CommitCursor> read(String text) {
    if (!text.startsWith("{")) {
      return Optional.empty();
    }
    Node json = JsonConfigParser.parse(text, "the cursor");
    return Optional.of(
        new CommitCursor(
            json.require("identity").text(),
            json.text("database", ""),
            numbers(json.require("parts")),
            json.get("definitions").stream()
                .flatMap(list -> list.items().stream())
                .map(Node::text)
                .toList(),
            json.bool("appends", false),
            json.require("xmin").count(),
            json.require("xmax").count(),
            json.require("rows").count(),
            numbers(json.require("seen")),
            json.require("seen_rows").count()));
  }

  String text() {
    return Json.compact(this);
  }

  /** Returns the parts whose values are still read as they were. */
  List<Long> partsDefinedAs(List<String> now) {
    Set<String> current = Set.copyOf(now);
    return IntStream.range(0, definitions.size())
        .filter(i -> current.contains(definitions.get(i)))
        .mapToObj(parts::get)
        .toList();
  }

  private static List<Long> numbers(Node list) {
    return list.items().stream().map(Node::count).toList();
  }
}
