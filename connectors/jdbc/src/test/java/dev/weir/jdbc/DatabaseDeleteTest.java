package dev.weir.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests {@code delete_when} on rows that PostgreSQL marks as deleted. */
class DatabaseDeleteTest extends DatabaseFixture {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "watermark: version",
        "watermark: version\nextra_columns: ignore\ncolumns: {id: int, version: int}"
      })
  void aMarkedRowLeavesAndComesBackWhenItsMarkIsCleared(String settings) {
    shop.execute(
        "create table orders (id int primary key, version int not null, gone_at timestamptz)",
        "insert into orders values (1, 1, null), (2, 1, null), (3, 1, now())");
    table("orders", "load: merge", "key: id", "delete_when: gone_at is not null", settings);
    project.run(0);
    assertThat(project.ids()).containsExactly("1", "2");

    shop.execute("update orders set version = 2, gone_at = now() where id = 1");
    project.run(0);
    assertThat(project.ids()).containsExactly("2");

    shop.execute("update orders set version = 3, gone_at = null where id = 3");
    project.run(0);
    assertThat(project.ids()).containsExactly("2", "3");

    shop.goDown();
    project.replay("orders").exits(0);
    assertThat(project.ids()).containsExactly("2", "3");
  }
}
