package dev.weir.cli;

import dev.weir.core.Lists;
import dev.weir.core.Scratch;
import dev.weir.core.sql.Sql;
import dev.weir.pipeline.fixture.PipelineProject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A project whose lake has every kind of file, and that can be put back as it was. */
final class RichLake {
  /** The Iceberg tables that belong to orders, or to a product of it. */
  static final List<String> OF_ORDERS =
      List.of("orders", "quarantine.orders", "violations.orders__small", "total");

  private static final List<String> OTHERS = List.of("shops", "payments", "people");

  final CommandLineProject project;
  private final Path pristine;

  RichLake(Path temp, Consumer<CommandLineProject> more) throws IOException {
    project = new CommandLineProject(temp.resolve("project"));
    pristine = temp.resolve("pristine");
    more.accept(project);
    writeContracts();
    PipelineProject pipeline = new PipelineProject(project.root());
    project.write("inbox/1/shops/east.csv", "id,email\n1,a@example.com\n");
    project.write("inbox/1/shops/west.csv", "id,email\n2,a@example.com\n");
    project.write(
        "inbox/1/shops/manifest.json",
        "{\"files\": [{\"name\": \"east.csv\"}, {\"name\": \"west.csv\"}]}");
    orders(1, "1,1,10,U", "2,2,3,U", "3,1,-1,U", "4,9,2,U", "5,1,-2,U");
    project.deliver(1, "payments", "id,day", "1,1");
    pipeline.run(0);
    orders(2, "1,1,20,U", "2,2,3,D", "6,2,4,U");
    project.deliver(2, "payments", "id,day", "-2,2");
    pipeline.run(1);
    pipeline.readmit("orders", pipeline.quarantineCsv("orders").replace(",-1,", ",1,")).exits(0);
    project.write("corrected.csv", pipeline.quarantineCsv("orders").replace(",-2,", ",2,"));
    project.write("suite.yml", "columns: {o: {checks: [{references: orders.id}]}}");
    project.write("checked.csv", "o\n1\n6\n");
    copy(project.root(), pristine);
  }

  private void writeContracts() {
    project.contract(
        "shops",
        """
        from: {files: 'inbox/*/shops/*.csv', delivery: folder, manifest: manifest.json}
        load: replace
        columns: {id: int, email: text}
        """);
    project.contract(
        "orders",
        """
        from: {files: 'inbox/*/orders.csv', manifest: none}
        load: merge
        key: [id]
        watermark: day
        delete_when: op = 'D'
        columns:
          id: int
          shop: {type: int, checks: [{references: shops.id, on_fail: wait}]}
          amount: {type: int, checks: [{between: {min: 0}, on_fail: quarantine, mostly: 0.1}]}
          op: text
          day: int
        checks:
          - {name: small, holds: amount < 5, on_fail: warn}
        """);
    project.contract(
        "payments",
        """
        from: {files: 'inbox/*/payments.csv'}
        watermark: day
        columns: {id: {type: int, checks: [{between: {min: 0}}]}, day: int}
        """);
    project.contract("total", "from: {sql: 'select sum(amount)::int as amount from orders'}");
    project.contract(
        "paid",
        "from: {sql: 'select id, amount from orders join payments using (id)', align: [orders,"
            + " payments]}");
    project.contract("people", "from: {entities: {of: [shops], must_match: [email]}}");
  }

  void orders(int day, String... rows) {
    project.deliver(
        day,
        "orders",
        "id,shop,amount,op,day",
        Stream.of(rows).map(row -> row + "," + day).collect(Collectors.joining("\n")));
  }

  /** Returns a query that gives all rows of these tables, with one row for each table. */
  static String rowsOf(List<String> tables) {
    Function<String, String> query =
        table ->
            "select '"
                + table
                + "' as name, string_agg(t::text, ';' order by t::text) as content from "
                + table
                + " t";
    return String.join(" union all ", Lists.map(tables, query)) + " order by name";
  }

  static String everyRow() {
    return rowsOf(Sql.concat(OF_ORDERS, OTHERS, List.of("paid")));
  }

  /** Returns the lake's files by kind. Two are of one kind if their paths differ only in ids. */
  Map<String, List<Path>> filesByKind() throws IOException {
    Path lake = project.root().resolve("lake");
    Map<String, List<Path>> kinds = new TreeMap<>();
    for (Path file : new TreeSet<>(project.files("lake").keySet())) {
      String path = lake.relativize(file).toString();
      if (!path.matches("(docs|work)/.*|\\.gitignore")) {
        String kind =
            path.replaceFirst("^([^/]+)/[^/]+/", "$1/*/")
                .replaceAll("[0-9a-f][0-9a-f-]{7,}|[0-9]+", "N");
        kinds.computeIfAbsent(kind, unused -> new ArrayList<>()).add(file);
      }
    }
    return kinds;
  }

  Path original(Path withinProject) {
    return pristine.resolve(withinProject);
  }

  void reset() throws IOException {
    copy(pristine, project.root());
  }

  static void copy(Path from, Path to) throws IOException {
    Scratch.deleteTree(to);
    try (Stream<Path> files = Files.walk(from)) {
      for (Path file : files.toList()) {
        Files.copy(file, to.resolve(from.relativize(file)), StandardCopyOption.COPY_ATTRIBUTES);
      }
    }
  }
}
