package dev.weir.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.testkit.PostgresServer;
import org.junit.jupiter.api.Test;

class PostgresServerTest {
  @Test
  void oneDatabaseGoesDownAlone() {
    PostgresServer.Database one = PostgresServer.newDatabase();
    PostgresServer.Database other = PostgresServer.newDatabase();
    one.goDown();
    assertThatThrownBy(() -> one.column("select 1"))
        .hasMessageContaining("not currently accepting");
    assertThat(other.column("select 'a' < 'B'")).containsExactly("t");
    one.comeBack();
    assertThat(one.column("select 1")).containsExactly("1");
  }
}
