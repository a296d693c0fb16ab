package dev.weir.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.fixture.ErasingProject;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class DatabaseErasureTest extends DatabaseFixture {
  @Test
  void aRowThatTheSourceStillHasStaysOut() {
    ErasingProject lake = new ErasingProject(project.root(), project.environment());
    shop.execute(
        "create table users (id int primary key, email text)",
        "insert into users values (1, 'ann@old.org'), (2, 'bob@old.org')");
    table("users", "key: [id]");
    lake.run(0);
    shop.execute("update users set email = 'ann@new.org' where id = 1");
    lake.run(0);

    lake.erase("users", "email = 'ann@old.org'").exits(0);

    shop.execute("insert into users values (3, 'cid@old.org')");
    lake.run(0);
    lake.assertGone("ann@");
    assertThat(lake.rows("select id from users order by 1")).containsExactly("2", "3");
  }
}
