package dev.weir.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.fixture.ProjectFolder;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Appends from tables with random histories, and compares with a model: each read delivers the rows
 * that the table has and did not have at the read before. {@code -Dweir.histories=N} tries more.
 */
class DatabaseHistoryTest extends DatabaseFixture {
  private static final int READS = 8;
  private static final List<String> SHAPES = List.of("plain", "keyed", "viewed");

  static Stream<Arguments> histories() {
    return IntStream.range(0, Integer.getInteger("weir.histories", 1))
        .boxed()
        .flatMap(seed -> Stream.of(Arguments.of("sqlite", seed), Arguments.of("postgresql", seed)));
  }

  private String connectTo(String database) {
    String url =
        database.equals("sqlite")
            ? "jdbc:sqlite:" + project.root().resolve("shop.db")
            : shop.jdbcUrlWithLogin();
    project.write("weir.yml", "connections: {shop: '" + url + "'}");
    return url;
  }

  @ParameterizedTest
  @MethodSource("histories")
  void eachReadDeliversWhatTheReadBeforeLacked(String database, int seed) {
    String url = connectTo(database);
    Random random = new Random(seed);
    List<History> tables = SHAPES.stream().map(shape -> new History(shape, url)).toList();
    for (int read = 0; read < READS; read++) {
      for (History table : tables) {
        for (int changes = random.nextInt(4); changes > 0; changes--) {
          table.change(random);
        }
        table.read();
      }
      project.run(0);
    }
    for (History table : tables) {
      assertThat(project.rows("select id || ',' || v from " + table.name))
          .as("%s after %s", table.name, table.log)
          .containsExactlyInAnyOrderElementsOf(table.expected);
    }
  }

  /** A table of the database, and what the lake must have of it. */
  private final class History {
    private final String name;
    private final String url;
    private final List<String> log = new ArrayList<>();
    private final List<String> rows = new ArrayList<>();
    private final List<String> expected = new ArrayList<>();
    private List<String> lastRead = List.of();

    History(String name, String url) {
      this.name = name;
      this.url = url;
      execute("create table %s (id int" + (isKeyed() ? " primary key" : "") + ", v int)");
      execute("create view %s_view as select * from %<s");
      project.contract(
          name,
          "from: {database: {connection: shop, table: %s}}\nload: append\n%s"
              .formatted(
                  name.equals("viewed") ? "viewed_view" : name,
                  isKeyed() ? "redelivery: append" : ""));
    }

    private boolean isKeyed() {
      return name.equals("keyed");
    }

    private void execute(String sql) {
      log.add(sql.formatted(name));
      ProjectFolder.execute(url, sql.formatted(name));
    }

    void change(Random random) {
      int id = random.nextInt(3);
      String row = id + "," + random.nextInt(2);
      Predicate<String> hasId = each -> each.startsWith(id + ",");
      switch (random.nextInt(9)) {
        case 0 -> {
          execute(
              url.contains("sqlite") || random.nextBoolean() ? "delete from %s" : "truncate %s");
          rows.clear();
        }
        case 1, 2 -> {
          execute("delete from %s where id = " + id);
          rows.removeIf(hasId);
        }
        case 3 -> {
          execute("update %s set v = " + row.substring(2) + " where id = " + id);
          rows.replaceAll(each -> hasId.test(each) ? row : each);
        }
        default -> {
          if (!isKeyed() || rows.stream().noneMatch(hasId)) {
            execute("insert into %s values (" + row + ")");
            rows.add(row);
          }
        }
      }
    }

    void read() {
      log.add("read");
      List<String> added = new ArrayList<>(rows);
      lastRead.forEach(added::remove);
      expected.addAll(added);
      lastRead = List.copyOf(rows);
    }
  }

  private void runAfter(String url, int exit, String... statements) {
    Stream.of(statements).forEach(sql -> ProjectFolder.execute(url, sql));
    project.run(exit);
  }

  @ParameterizedTest
  @ValueSource(strings = {"sqlite", "postgresql"})
  void aKeyThatComesBackIsNewAndAChangeThatIsTakenBackIsNot(String database) {
    String url = connectTo(database);
    table("orders", "load: append");
    runAfter(
        url,
        0,
        "create table orders (id int primary key, v int)",
        "insert into orders values (1, 1), (2, 1), (3, 1)");
    runAfter(url, 0, "delete from orders where id = 1");
    runAfter(url, 0, "delete from orders where id = 2", "insert into orders values (1, 1)");
    runAfter(url, 1, "update orders set v = 9 where id = 3");
    runAfter(url, 1, "insert into orders values (4, 1)");
    runAfter(url, 1);
    runAfter(url, 0, "update orders set v = 1 where id = 3");
    assertThat(project.ids()).containsExactly("1", "1", "2", "3", "4");
  }

  @ParameterizedTest
  @ValueSource(strings = {"sqlite", "postgresql"})
  void aBlockedReadStillSeesThatARowIsGone(String database) {
    String url = connectTo(database);
    table("orders", "load: append", "checks: [not_null: id]");
    runAfter(url, 0, "create table orders (id int)", "insert into orders values (1)");
    runAfter(url, 1, "delete from orders", "insert into orders values (null)");
    runAfter(url, 0, "update orders set id = 2", "insert into orders values (1)");
    assertThat(project.ids()).containsExactly("1", "1", "2");
  }

  @Test
  void rowsThatDifferOnlyInALaterColumnAreToldApart() {
    String url = connectTo("sqlite");
    table("orders", "load: append", "extra_columns: keep");
    runAfter(url, 0, "create table orders (id int)", "insert into orders values (1)");
    runAfter(url, 0, "alter table orders add v int", "insert into orders values (2, 1)");
    runAfter(url, 0, "delete from orders where id = 2", "insert into orders values (2, 2)");
    assertThat(project.rows("from orders order by all")).containsExactly("1|null", "2|1", "2|2");
  }

  /** Format 1 noted no rows that were gone, and its cursors lack the keys that are removed here. */
  @Test
  void aLakeOfFormatOneLearnsWhichRowsAreGone() {
    String url = connectTo("postgresql");
    table("orders", "load: append");
    runAfter(
        url, 0, "create table orders (id int)", "insert into orders values (1), (2), (3), (4)");
    runAfter(url, 0, "delete from orders where id < 3");
    project.alterCatalog("delete from weir_removed_rows");
    project.alterCatalog(
        "update weir_files set version = json_remove(version, '$.database', '$.definitions',"
            + " '$.appends')");
    runAfter(url, 0, "insert into orders values (1)");
    runAfter(url, 0, "delete from orders where id = 3", "insert into orders values (2)");
    assertThat(project.ids()).containsExactly("1", "1", "2", "2", "3", "4");
  }
}
