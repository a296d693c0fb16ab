package dev.weir.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testkit.PostgresServer;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Changes in PostgreSQL that give rows other values without writing them. */
class DatabaseDefinitionTest extends DatabaseFixture {
  private static final String INCREMENTAL =
      "from: {database: {connection: shop, table: %s, incremental: true}}\n";

  /**
   * A table of {@code id} and {@code v}, and what then changes {@code v}.
   *
   * @param value a type and a value of it, as a column's definition
   */
  private record Change(String table, String value, String sql) {}

  private static final String MOOD = "alter type mood rename value 'sad' to 'blue'";

  private static final List<Change> CHANGES =
      List.of(
          new Change("of_enum", "mood default 'sad'", MOOD),
          new Change("of_array", "mood[] default '{sad}'", "select 1"),
          new Change("of_domain", "feelings default '{sad}'", "select 1"),
          new Change("of_composite", "felt default '(1,{sad})'", "select 1"),
          new Change("of_range", "moods default '[sad,ok]'", "select 1"),
          new Change("of_multirange", "moods_multirange default '{[sad,ok]}'", "select 1"),
          new Change("of_pair", "pair default '(1,2)'", "alter type pair drop attribute b"),
          new Change("of_name", "regclass default 'named'", "alter table named rename to renamed"),
          new Change(
              "added_again",
              "int default 1",
              "alter table added_again drop v, add v int default 2"),
          new Change("unpadded", "text default 'a '", "alter table unpadded alter v type bpchar"),
          new Change(
              "swapped",
              "int default 1",
              "alter table swapped rename to gone; alter table standby rename to swapped"),
          new Change(
              "guarded",
              "int default 1",
              "create policy p on guarded using (id < 2); alter table guarded enable row level"
                  + " security; insert into guarded values (2)"));

  private void createTypes() {
    shop.execute(
        "create type mood as enum ('sad', 'ok')",
        "create domain feelings as mood[]",
        "create type felt as (times int, how feelings)",
        "create type moods as range (subtype = mood)",
        "create type pair as (a int, b int)",
        "create table named ()",
        "create table standby as select 1 as id, 2 as v");
  }

  /** Beside each merged table lies one that is read whole, and so is right. */
  private void mergeAndCopy(String table) {
    project.contract(table, INCREMENTAL.formatted(table) + "key: id");
    project.contract(
        table + "_whole", "from: {database: {connection: shop, table: " + table + "}}");
  }

  private List<String> rowsOf(List<String> tables, String suffix) {
    return project.rows(
        tables.stream()
            .map(table -> "select '%s', id, v::text from %<s%s".formatted(table, suffix))
            .collect(Collectors.joining(" union all ", "", " order by all")));
  }

  @Test
  void aMergeTakesValuesThatChangedWithoutAWrite() {
    createTypes();
    List<String> tables = CHANGES.stream().map(Change::table).toList();
    for (Change change : CHANGES) {
      shop.execute(
          "create table %s (id int, v %s); insert into %1$s values (1)"
              .formatted(change.table(), change.value()));
      mergeAndCopy(change.table());
    }
    project.run(0);
    List<String> before = rowsOf(tables, "");
    shop.execute(CHANGES.stream().map(Change::sql).toArray(String[]::new));
    project.run(0);
    assertThat(rowsOf(tables, ""))
        .isEqualTo(rowsOf(tables, "_whole"))
        .filteredOn(before::contains)
        .containsExactly("guarded|1|1");
  }

  @Test
  void aPartitionThatChangedWhileItWasDetachedIsMergedAgainAlone() {
    shop.execute(
        "create table orders (id int, v int) partition by list (id)",
        "create table one partition of orders for values in (1)",
        "create table two partition of orders for values in (2)",
        "insert into orders values (1, 1), (2, 1)");
    project.contract("orders", INCREMENTAL.formatted("orders") + "key: id");
    project.run(0);
    shop.execute(
        "alter table orders detach partition two",
        "alter table two drop v, add v int default 2",
        "alter table orders attach partition two for values in (2)");
    project.run(0);
    shop.execute("vacuum freeze analyze", "grant select on orders to public");
    project.run(0);
    assertThat(project.rows("from orders order by id")).containsExactly("1|1", "2|2");
    assertThat(delivered("orders")).containsExactly("2", "1");
  }

  @Test
  void aMergeTakesOldRowsThatRowSecurityShowsLater() {
    String reader = "reader_" + shop.name();
    shop.execute(
        "create table orders as select generate_series(1, 3) as id",
        "create role " + reader + " login password '" + PostgresServer.PASSWORD + "'",
        "grant select on orders to " + reader,
        "create policy p on orders using (id < 2)",
        "alter table orders enable row level security");
    project.write("weir.yml", project.read("weir.yml").replace("user: weir", "user: " + reader));
    project.contract("orders", INCREMENTAL.formatted("orders") + "key: id");
    project.run(0);
    shop.execute("alter policy p on orders using (id < 3)");
    project.run(0);
    assertThat(project.ids()).containsExactly("1", "2");
    shop.execute("alter table orders disable row level security");
    project.run(0);
    assertThat(project.ids()).containsExactly("1", "2", "3");
  }

  @Test
  void anAppendDoesNotTakeARowAgainBecauseItIsPrintedAnotherWay() {
    createTypes();
    shop.execute(
        "create table orders (id int, v mood default 'sad', w int default 1, span interval default"
            + " '1 day', bytes bytea default 'a', at timestamptz default now(), x float8 default"
            + " 0.1::float8 + 0.2)",
        "create view seen as select id, v from orders",
        "insert into orders values (1), (2)");
    project.contract("orders", INCREMENTAL.formatted("orders"));
    project.contract("seen", INCREMENTAL.formatted("seen"));
    project.run(0);
    shop.execute(MOOD, "alter table orders drop w, add w int default 2");
    Stream.of(
            "intervalstyle = iso_8601",
            "bytea_output = escape",
            "datestyle = german",
            "timezone = 'America/Lima'",
            "extra_float_digits = -3")
        .forEach(setting -> shop.execute("alter database " + shop.name() + " set " + setting));
    shop.execute("delete from orders where id = 2", "insert into orders values (3)");
    project.run(0);
    shop.execute("update orders set id = id");
    project.run(0);
    for (String table : List.of("orders", "seen")) {
      assertThat(project.rows("select id, v from " + table + " order by id"))
          .containsExactly("1|sad", "2|sad", "3|blue");
    }
  }
}
