package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Each command that changes the lake brings the Data Docs up to date. */
class CommandUpdatesDocsTest extends CommandLineFixture {
  private static final String INDEX = "lake/docs/index.html";

  @BeforeEach
  void publish() {
    project.orders(1, "1,10");
    project.run(0);
  }

  @Test
  void skipTakesTheAdviceOffThePage() {
    project.orders(2, "2,20", "3,-1");
    project.run(1);
    assertThat(project.read(INDEX)).contains(" skip 2");
    project.weir("skip", "2").exits(0).says("Skipped delivery 2");
    assertThat(project.read(INDEX)).doesNotContain(" skip 2");
  }

  @Test
  void aRunThatClearsABlockWithoutAReleaseTakesTheAdviceOffThePage() {
    project.orders(1, "2,20");
    project.run(1);
    assertThat(project.read(INDEX)).contains(" skip 2");
    project.orders(1, "1,10");
    project.run(0);
    assertThat(project.read(INDEX)).doesNotContain(" skip 2");
  }
}
