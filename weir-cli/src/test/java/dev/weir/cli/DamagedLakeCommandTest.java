package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.fixture.LakeDamage;
import dev.weir.pipeline.fixture.LakeDamage.Kind;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Every command that reads a table refuses a damaged one. */
class DamagedLakeCommandTest extends CommandLineFixture {
  private static final String DAMAGED = "The table orders is damaged";

  @BeforeEach
  void publishTwice() {
    project.orders(1, "1,10");
    project.run(0);
    project.orders(2, "2,20");
    project.run(0);
  }

  @Test
  void everyReaderRefusesAChangedDataFile() throws IOException {
    project.orders(3, "1,30");
    project.run(1);
    for (Path file : LakeDamage.files(project, "tables.orders", Kind.DATA)) {
      LakeDamage.flip(file, 20);
    }
    project.weir("profile", "orders").exits(3).says(DAMAGED);
    project.weir("diff", "orders@1", "orders").exits(3).says(DAMAGED);
    project.weir("rows", "orders", "id_unique").exits(3).says(DAMAGED);
    project.weir("rollback", "1").exits(3).says(DAMAGED);
    project.weir("docs").exits(3).says(DAMAGED);
    assertThat(project.docs()).contains(DAMAGED);
    String suite =
        project.write("s.yml", "columns: {o: {checks: [{references: orders.id}]}}").toString();
    project
        .weir("check", project.write("o.csv", "o\n1\n").toString(), "--suite", suite)
        .exits(3)
        .says(DAMAGED);
  }
}
