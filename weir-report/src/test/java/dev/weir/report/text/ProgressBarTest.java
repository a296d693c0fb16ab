package dev.weir.report.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class ProgressBarTest {
  @Test
  void lineShowsTheShareDoneIfItIsKnown() {
    assertThat(ProgressBar.line("Reading", 0.25, Duration.ofSeconds(3)))
        .isEqualTo("Reading [#####---------------] 25% 3s");
    assertThat(ProgressBar.line("Reading", -1, Duration.ofSeconds(3))).isEqualTo("Reading 3s");
  }

  @Test
  void lineFitsEightyColumnsAndCannotMoveTheCursor() {
    assertThat(ProgressBar.line("\033[2J\n".repeat(50), 7, Duration.ofHours(9)))
        .hasSizeLessThan(80)
        .doesNotContain("\033", "\n")
        .contains("100%");
  }

  @Test
  void closeErasesWhatWasPainted() {
    CompletableFuture<Boolean> painted = new CompletableFuture<>();
    StringWriter screen =
        new StringWriter() {
          @Override
          public void flush() {
            if (toString().contains("Reading")) {
              painted.complete(true);
            }
          }
        };
    try (ProgressBar bar = ProgressBar.on(new PrintWriter(screen))) {
      bar.step("Reading");
      painted.join();
    }
    assertThat(screen.toString()).contains("Reading").endsWith("\r\033[K");
  }
}
