package dev.weir.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.fixture.ErasingProject;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class DatabaseRawErasureTest extends DatabaseFixture {
  @ParameterizedTest
  @ValueSource(strings = {"load: append", "load: replace", "load: merge\nkey: [id]"})
  void aRowThatTheDatabaseStillHasStaysOut(String load) {
    ErasingProject lake = new ErasingProject(project.root(), project.environment());
    shop.execute(
        "create table orders (id int, email text, note text)",
        "insert into orders values (1, 'ann@mail.org', E'two\\n"
            + "\"lines\"'), (2, 'bob@mail.org', ''), (3, 'cid@mail.org', E'a\\n"
            + "4,b')");
    table("orders", load);
    lake.run(0);
    lake.erase("orders", "id = 1").exits(0);
    lake.erase("orders", "id = 2").exits(0);
    lake.replay("orders").exits(0);
    assertThat(lake.rows("select id, note from orders")).containsExactly("3|a\n4,b");

    shop.execute(
        "update orders set id = id", "insert into orders values (4, 'dan@mail.org', null)");
    lake.run(0);
    lake.run(0);
    assertThat(lake.ids()).containsExactly("3", "4");
    lake.assertGone("ann@mail.org", "bob@mail.org");
  }
}
