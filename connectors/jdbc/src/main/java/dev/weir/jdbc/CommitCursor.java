package dev.weir.jdbc;

import dev.weir.core.Json;
import dev.weir.core.config.JsonConfigParser;
import dev.weir.core.config.Node;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * What a snapshot saw of a PostgreSQL table. In a cursor of lake format 1, {@code database} and
 * {@code definitions} are empty.
 *
 * @param identity the server and the columns. Another server may have reused transaction ids.
 * @param database its id. A copy of a database has the same ids of tables and of writers.
 * @param definitions a digest of how the values of each of the {@code parts} were read
 * @param appends whether the read noted the rows that were removed
 * @param seen the writers, from {@code xmin} on, of {@code seenRows} of the rows
 */
record CommitCursor(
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

  /** Empty for a text that is no JSON, which a whole read has noted. */
  static Optional<CommitCursor> read(String text) {
    if (!text.startsWith("{")) {
      return Optional.empty();
    }
    Node json = JsonConfigParser.parse(text, "the cursor");
    return Optional.of(
        new CommitCursor(
            json.require("identity").text(),
            json.get("database").map(Node::text).orElse(""),
            numbers(json.require("parts")),
            json.get("definitions").stream()
                .flatMap(list -> list.items().stream())
                .map(Node::text)
                .toList(),
            json.get("appends").map(Node::bool).orElse(false),
            json.require("xmin").count(),
            json.require("xmax").count(),
            json.require("rows").count(),
            numbers(json.require("seen")),
            json.require("seen_rows").count()));
  }

  String text() {
    return Json.compact(
        Map.of(
            "identity", identity,
            "database", database,
            "parts", parts,
            "definitions", definitions,
            "appends", appends,
            "xmin", xmin,
            "xmax", xmax,
            "rows", rows,
            "seen", seen,
            "seen_rows", seenRows));
  }

  /** The parts whose values are still read as they were. */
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
