package dev.weir.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WriteBehindOutputStreamTest {
  @Test
  void keepsTheOrderOfLargeAndSmallWritesFromOneBuffer(@TempDir Path folder) throws IOException {
    Random random = new Random(1);
    java.io.ByteArrayOutputStream expected = new java.io.ByteArrayOutputStream();
    byte[] buffer = new byte[400_000];
    try (OutputStream out = new WriteBehindOutputStream(folder.resolve("file"))) {
      for (int i = 0; i < 30; i++) {
        random.nextBytes(buffer);
        int length = random.nextInt(buffer.length - 7);
        out.write(buffer, 7, length);
        expected.write(buffer, 7, length);
      }
    }

    assertThat(Arrays.mismatch(Files.readAllBytes(folder.resolve("file")), expected.toByteArray()))
        .isEqualTo(-1);
  }

  @Test
  @org.junit.jupiter.api.condition.EnabledOnOs(org.junit.jupiter.api.condition.OS.LINUX)
  void aFullDiskIsReportedByClose() throws IOException {
    OutputStream out = new WriteBehindOutputStream(Path.of("/dev/full"));
    out.write(new byte[1 << 20], 0, 1 << 20);

    assertThatThrownBy(out::close).isInstanceOf(IOException.class).hasMessageContaining("No space");
  }
}
